# A full disk, a read-only folder or an interrupt never damages a golden, and never passes for success.
source "$(dirname "$0")/common.sh"
update=(test flares-wrapping --name flares --goldens g --update) # changes every golden

run 0 test flares --goldens g --frames 0-3 --update
cp -R g original

refuses "No space left" render flares -o /dev/full
status=0
"$program" list >/dev/full 2>"$scratch/err" || status=$?
holds [ $status = 2 ]

launcher=(prlimit --fsize=2000)
refuses "File too large" "${update[@]}"
holds diff -r g original

# Permissions bind root only without this capability.
launcher=()
[ "$(id -u)" != 0 ] || launcher=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
chmod a-w g
refuses "cannot write g/flares-0.png: Permission denied" "${update[@]}" --threads 1 # or any frame may come first
holds diff -r g original
run 0 test flares --goldens g
refuses "Permission denied" test flares --goldens g --report g
refuses "Permission denied" render flares --frames 0-1 -o g/more
chmod u+w g
launcher=()

truncate -s 65M huge.png
refuses "the limit for a PNG is 64 MiB" diff huge.png huge.png
words big 80371240 >huge.z64
truncate -s 257M huge.z64
refuses "the limit for a ROM is 252 MiB" render huge.z64 -o a.png
refuses "too many to test" test flares --goldens g --frames 0-999999

# The pipe closes once the children have ended too.
for signal in INT TERM; do
    mkfifo "$signal.pipe"
    env --default-signal "$program" test flares --goldens $signal --frames 0-99999 --update >"$signal.pipe" &
    exec 3<"$signal.pipe"
    until [ -e $signal/flares-3.png ]; do sleep 0.02; done
    kill -s $signal $!
    status=0
    wait $! || status=$?
    holds [ $status -gt 128 ]
    holds timeout 20 cat <&3
    holds [ -z "$(find $signal -type f ! -name '*.png')" ]
    run 0 test flares --goldens $signal
done
