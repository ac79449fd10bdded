#!/usr/bin/env bash
# Runs the gallery's program, as a ROM or on the host, and gives its log to `glow64 verify`.
# usage: gallery.sh rom|host SOURCE_DIR GLOW64 WRITE_CHECKSUMS
set -euo pipefail
mode=$1 root=$2 glow64=$3 write_checksums=$4
if [[ $mode == rom && -z ${N64_INST:-} ]]; then
    echo 'skipped: $N64_INST does not name a libdragon'
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache

# build TABLE.c: sets `gallery` to the words that name the program with that table of checksums.
build() {
    gallery=("$root"/src/rom/gallery/*.c "$root"/scenes/*.c "$root"/scenes/effects/*.c "$1" -I "$root/scenes" -I "$root/src")
    [[ $mode == rom ]] || return 0
    "$root/scripts/rom" "${gallery[@]}" -o gallery.z64
    gallery=(gallery.z64)
}

record() { "$glow64" render "${gallery[@]}" --until 'log complete' -o screen.png 2>"$1" || { tail "$1" && false; }; }

# expect STATUS TEXT LOG
expect() {
    local status=0
    "$glow64" verify "$3" -o pictures >said 2>&1 || status=$?
    [[ $status == "$1" ]] && grep -qF -- "$2" said && return
    echo "verify $3: expected status $1 and \"$2\", got status $status and:" && cat said && false
}

"$write_checksums" every.c --every-technique
count=$(grep -c '{"' every.c)
build every.c
record every.log
expect 0 "$count of $count frames match the host" every.log
grep -q "$count of $count frames passed, log complete" every.log
[[ ! -e pictures ]]

sed 's/^/[12:00:01.250] /; s/$/\r/' every.log | iconv -t UTF-16 >windows.log
expect 0 "$count of $count frames match the host" windows.log
grep -v 'log complete' every.log >short.log
expect 2 'cut short' short.log
sed 's/ beams-half / comets /' every.log >other.log
expect 2 'scene "comets"' other.log
expect 2 'log version' every.c
expect 2 'missing.log' missing.log

# A log of release 0.1.0's gallery, whose scenes have other pixels today.
expect 0 '15 of 15 frames match the host' "$root/tests/verify/0.1.0.log"
sed '/ temple /s/drew [0-9a-f]* pass/drew 12345678 FAIL/' "$root/tests/verify/0.1.0.log" >older.log
expect 1 "the ROM is 0.1.0's" older.log

# Two wrong checksums, on a 16-bit and a 32-bit picture, and a right one.
grep -v '{"\(explosion\|beams\|spell\|sparks\|temple\|hundred\|playstation\|blender\|flares-[wcfqi]\)' every.c |
    sed '/flares-\(eighth\|rsp\)/s/0x[0-9a-f]*/0x12345678/' >spoiled.c
build spoiled.c
record spoiled.log
grep -q '1 of 3 frames passed, log complete' spoiled.log
expect 1 'the ROM expects checksum 12345678' spoiled.log

# Under other names, the pixels in that log are a console's that differ from the host's.
sed 's/ flares-eighth / flares-ideal /; s/ flares-rsp / flares-wrapping /' spoiled.log >different.log
expect 1 'pixels differ, by up to' different.log
for pair in eighth:ideal rsp:wrapping; do
    "$glow64" render "flares-${pair%:*}" -o drawn.png 2>/dev/null
    "$glow64" diff drawn.png "pictures/flares-${pair#*:}-0-actual.png"
    [[ -s pictures/flares-${pair#*:}-0-difference.png ]]
done
grep -v 'bytes 640 ' different.log >holed.log
expect 1 'a damaged copy' holed.log

# The menu: into the gallery and pause, the next effect, the next technique, and no text.
"$glow64" render "${gallery[@]}" --press Start+A@10-12,Right@14-16,Down@18-20,B@22-24 --frame 28 -o menu.png 2>/dev/null
"$glow64" render explosion-quarter -o chosen.png
"$glow64" diff chosen.png menu.png
