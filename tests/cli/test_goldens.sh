# The life of a golden: made, passed, failed, reported and updated.
source "$(dirname "$0")/common.sh"
check() { run "$1" test --goldens g "${@:2}"; }
identity() { stat -c %i "$1"; } # an atomic write makes a new file

refuses "nothing to test for square.c" test square.c --goldens g
check 1 square.c --frames 3
prints "there is no golden g/square-3.png"
holds [ ! -e g ]
cp glow64-results/square-3-actual.png candidate.png

check 0 square.c --frames 0,3 --update
prints "added g/square-3.png"
same candidate.png g/square-3.png
check 0 square.c
prints "2 passed, 0 failed"
quiet
holds [ ! -e glow64-results/square-3-actual.png ]

# Only frame 3 changes.
check 1 square.c --press A@3 --report report
prints "FAIL square frame 3: 16 of 76800 pixels differ, by up to 255, within 13,20 to 16,23"
prints "report/square-3-difference.png"
same report/square-3-expected.png g/square-3.png
holds grep -q 'tests="2" failures="1" errors="0"' report/junit.xml
holds [ "$(grep -o 'src="data:image/png' report/report.html | wc -l)" = 3 ]
check 0 square.c --press A@3 --ignore square=13,20,4,4
before=$(identity g/square-0.png)
check 0 square.c --press A@3 --update
prints "updated g/square-3.png"
prints "1 passed, 1 written"
holds [ "$(identity g/square-0.png)" = "$before" ]
check 0 square.c --press A@3
check 0 square.c --update

check 1 square.c -DWIDTH=256
prints "the sizes differ"
check 1 square.c -DFRAMES=2
prints "no longer makes g/square-3.png"
cp g/square-0.png g/renamed-0.png
cp g/square-0.png g/square.png # without a frame, it checks nothing
check 0 square.c
prints "no source in this run makes 2 goldens in g: renamed-0.png, square.png"
rm g/square.png
check 0 square.c --name renamed

head -c 100 g/square-0.png >g/renamed-0.png
refuses "g/renamed-0.png: the PNG is cut short" test square.c --goldens g --name renamed
check 0 square.c --name renamed --update
same g/renamed-0.png g/square-0.png

# What `render` writes serves as goldens.
cp square.c drawn.c
run 0 render drawn.c --frames 7-8 -o g
check 0 drawn.c
prints "2 passed"
cp g/drawn-0007.png g/drawn-7.png
refuses "same frame" test drawn.c --goldens g
rm g/drawn-7.png
cp square.c flares.c
refuses "would share the goldens" test flares flares.c --goldens g

check 0 square.c --budget 16.7
prints "the slowest frame of square"
prints "without the CPU"
check 1 square.c --budget 0.01
prints "2 of 2 frames are over the budget of 0.01 ms"
# Frames that are only timed need no goldens.
check 1 square.c --name timed --budget 0.01 --frames 5-14
prints "10 of 10 frames are over"
prints "0 passed, 1 failed"
check 0 square.c --name timed --budget 16.7
check 1 square.c --name timed --budget 16.7 --frames 5-14 -DFRAMES=8
prints "it ends after 8 frames"

# The television's goldens and the framebuffer's lie side by side.
refuses "has no square-FRAME.tv.png" test square.c --goldens g --tv
check 0 square.c --tv --frames 3 --update
run 0 render square.c --tv --frame 3 -o tv.png
same tv.png g/square-3.tv.png
check 0 square.c --tv
prints "1 passed"
check 0 square.c
prints "2 passed"
check 1 square.c --tv --press A@3
prints "glow64-results/square-3.tv-actual.png"

# One source's crash leaves the others' results, and its name stays text.
name='<img src=x onerror="go()">&'
echo 'int main(void) { __builtin_trap(); }' >"$name.c"
check 2 "$name.c" square.c --frames 0 --report report --update
complains "crashed"
prints "2 passed, 0 failed, 1 error, 1 not reached"
for file in report/junit.xml report/report.html; do
    holds grep -qF '&#60;img src=x onerror=&#34;go()&#34;&#62;&#38;' $file
    holds [ "$(grep -cF '<img src=x' $file)" = 0 ]
done
# Jenkins' schema allows `skipped` on a suite, and not on the list of them.
holds grep -qE '^<testsuites name="glow64" time="[0-9.]+" tests="4" failures="0" errors="1">$' report/junit.xml
holds grep -qE '<testsuite name="square" time="[0-9.]+" tests="2" failures="0" errors="0" skipped="0">' report/junit.xml
holds grep -qE '<testcase classname="square" name="frame 3" time="[0-9.]+">' report/junit.xml

cp -r report earlier
refuses "gone.c" test gone.c --report report
refuses "cannot read gone.c" test square.c --with gone.c --goldens g --report report
refuses "nothing to test" test square.c --name nothing --goldens g --report report
holds diff -r report earlier

# The reports have what the compiler said.
printf '#warning the first message\nint main(void) { return a < b; }\n' >broken.c
check 2 broken.c --frames 0 --report report
for file in report/junit.xml report/report.html; do
    holds grep -qF 'the first message' $file
    holds grep -qF 'broken.c:2:' $file
done
echo 'int main(void) { return 0; }' >silent.c
refuses "without showing a picture" test silent.c --goldens g --frames 0

echo 'int red(void) { return 255; }' >colors.c
check 0 square.c --with colors.c -D 'RED=({ int red(void); red(); })'

noise='AFTER_FRAME=rdpq_attach(display_get(), NULL); rdpq_set_mode_standard();'
noise+='rdpq_mode_combiner(RDPQ_COMBINER1((NOISE, 0, PRIM, 0), (0, 0, 0, 1)));'
noise+='rdpq_fill_rectangle(0, 0, 8, 8); rdpq_detach_show()'
check 1 square.c --name noisy -D "$noise" --frames 1 --update
prints "FAIL noisy hazard noise: "
prints "add '--allow noise'"
check 1 square.c --name noisy -D "$noise" --allow race
check 0 square.c --name noisy -D "$noise" --allow noise
