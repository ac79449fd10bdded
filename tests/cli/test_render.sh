# Frames of scenes and programs, and `diff`.
source "$(dirname "$0")/common.sh"

# A frame is the same alone and in a run, however the run is shared out.
run 0 render flares -o 21.png --frame 21
quiet
for threads in 1 3; do
    run 0 render flares -o "a/$threads" --frames 0-23,40 --threads $threads
    run 0 render square.c -o "a/$threads" --frames 1-12 --threads $threads
done
holds [ "$(ls a/1 | wc -l)" = 37 ]
holds diff -r a/1 a/3
same 21.png a/1/flares-0021.png

run 0 render flares-wrapping -o wrapping.png
complains "pixels wrapped, within"

# The square covers 11,20 to 14,23 in frame 1, and moves by one pixel.
run 1 diff a/1/square-0001.png a/1/square-0002.png -o difference.png
prints "8 of 76800 pixels differ, by up to 255, within 11,20 to 15,23"
prints "difference  difference.png"
holds [ -s difference.png ]
run 1 diff a/1/square-0001.png a/1/square-0002.png --ignore clock=11,20,1,4
prints "4 of 76796 pixels differ, by up to 255, within 15,20 to 15,23"
prints "clock"
run 0 diff a/1/square-0001.png a/1/square-0002.png --ignore 11,20,1,4 --ignore 15,20,1,4
refuses "nothing to compare" diff 21.png wrapping.png --ignore 0,0,320,240
refuses "one of the pictures" diff 21.png wrapping.png -o ./21.png
refuses "square.c: not a PNG" diff 21.png square.c

run 0 render square.c -D WIDTH=256 -o narrow.png
run 1 diff 21.png narrow.png
prints "the sizes differ: expected 320x240, got 256x240"
run 0 render square.c -DRED=248-8 -o dim.png --frame 1
run 1 diff dim.png a/1/square-0001.png --tolerance 7
run 0 diff dim.png a/1/square-0001.png --tolerance 8

run 0 render square.c -o pressed --frames 1-3 --press A@2
same pressed/square-0001.png a/1/square-0001.png
run 1 diff pressed/square-0002.png a/1/square-0002.png
prints "16 of 76800"
same pressed/square-0003.png a/1/square-0003.png

# The text may come in pieces.
talk='AFTER_FRAME=rspq_wait(); debugf("fra"); debugf("me %d\n", frame)'
run 0 render square.c -D "$talk" --until "frame 4" -o until.png
complains "frame 4"
same until.png a/1/square-0004.png
run 0 render square.c -D "$talk" --until "frame 4" -o until.png --frame 2
complains "frame 4"
same until.png a/1/square-0002.png
refuses "ended without printing 'frame 4'" render square.c -D "$talk" -DFRAMES=3 --until "frame 4"

refuses "ends after 3 frames, so it has no frame 3" render square.c -DFRAMES=3 --frame 3 -o late.png
run 0 render square.c -DFRAMES=0 -o late.png
complains "showed no picture"
holds [ ! -e late.png ]
