# Clips, the television's picture, and screenshots of it.
source "$(dirname "$0")/common.sh"

refuses "cannot write a .jpg file; end the name in .png" render square.c -o square.jpg
refuses "not a .avi file" render square.c --frames 0-3 -o square.avi
refuses "not a .png file" render square.c --frames 0-3 -o square.png
run 0 render square.c --frames 0-3 -o square.v2/
run 0 render square.c -o 0.png
refuses "cannot write a .bmp file" diff 0.png 0.png -o difference.bmp
refuses "cannot write a .txt file" inspect square.c -o page.txt
launcher=(env PATH=/nonexistent)
refuses "Clips need ffmpeg" render flares --frames 0-3 -o flares.gif
launcher=()
holds [ "$(ls)" = "$(printf '%s\n' 0.png square.c square.v2)" ]

run 0 render square.c --tv --frames 1-2 -o tv
run 1 diff 0.png tv/square-0001.png
prints "expected 320x240, got 640x480"
# The square covers 11,20 to 14,23 and moves by one pixel. Resampling smears each of its sides over one more.
run 1 diff tv/square-0001.png tv/square-0002.png
prints "48 of 307200 pixels differ, by up to 248, within 21,40 to 31,47"

command -v ffmpeg >/dev/null || { echo "skipped: the rest needs ffmpeg" && exit 77; }
ffmpeg() { command ffmpeg -v error -nostdin -y "$@"; }
# The frames' starts, in hundredths of a second.
starts() { ffprobe -v error -show_entries packet=pts_time -of csv=p=0 "$1" | awk '/./ { printf "%.0f ", 100 * $1 }'; }
size() { ffprobe -v error -show_entries stream=width,height -of csv=p=0 "$1"; }

run 0 render explosion --frames 3-8 -o explosion.apng
run 0 render explosion --frames 3-8 -o frames
ffmpeg -i explosion.apng -fps_mode passthrough -start_number 3 decoded-%d.png
for frame in {3..8}; do same "frames/explosion-000$frame.png" "decoded-$frame.png"; done
holds [ ! -e decoded-9.png ]

# A program that makes 20 frames a second keeps that pace, and one that makes 60 gives a GIF the 50 that it can show.
for suffix in gif apng mp4 webm; do
    run 0 render square.c -D 'AFTER_FRAME=display_set_fps_limit(20)' --frames 4-7 -o "slow.$suffix"
    holds [ "$(starts "slow.$suffix" | cut -d' ' -f1,3)" = "0 10" ]
done
holds [ "$(size slow.mp4)" = 1280,960 ]
run 0 render square.c --frames 0-6 --tv -o fast.gif
holds [ "$(starts fast.gif)" = "0 2 4 6 8 10 " ]
holds [ "$(size fast.gif)" = 640,480 ]

# Neither a failure nor an interrupt touches the clip that was there.
cp fast.gif before.gif
files=$(ls -A)
refuses "ends after 3 frames" render square.c -DFRAMES=3 --frames 0-9 -o fast.gif
"$program" render square.c -D 'AFTER_FRAME=debugf("drawn\n")' --frames 0-999999 -o fast.gif 2>"$scratch/err" &
until grep -q drawn "$scratch/err"; do sleep 0.05; done
kill $!
wait $! && fail "the interrupted run succeeded"
holds cmp before.gif fast.gif
holds [ "$(ls -A)" = "$files" ]

run 0 render explosion --tv --frames 3-4 -o tv
ffmpeg -i tv/explosion-0003.png -vf scale=1344:1008,pad=1920:1080:280:40 -q:v 4 screenshot.jpg
run 0 diff tv/explosion-0003.png screenshot.jpg --screenshot
prints "the screenshot matches"
holds grep -qE 'offset (279\.[5-9]|280\.[0-4]),(39\.[5-9]|40\.[0-4]) and scale 2\.(099|10.) by 2\.(099|10.)' "$scratch/out"
run 1 diff tv/explosion-0004.png screenshot.jpg --screenshot -o difference.png
prints "the screenshot differs"
holds [ "$(size difference.png)" = 640,480 ]
run 0 diff tv/explosion-0004.png screenshot.jpg --screenshot --tolerance 200
refuses "nothing to compare" diff tv/explosion-0004.png screenshot.jpg --screenshot --ignore 0,0,640,480
refuses "only \`diff --screenshot\`" diff tv/explosion-0003.png screenshot.jpg
refuses "neither a PNG nor a JPEG" diff tv/explosion-0003.png square.c --screenshot
head -c 100 screenshot.jpg >short.jpg
refuses "the JPEG is damaged" diff tv/explosion-0003.png short.jpg --screenshot

# As an analogue capture card gives it: squeezed, cropped, and with video's black and white.
ffmpeg -i tv/explosion-0003.png -vf "scale=700:500,crop=700:460:0:20,pad=720:480:12:8,format=rgb24,lutrgb=$(
    printf '%s=16+val*219/255:' r g b)a=val" card.png
run 0 diff tv/explosion-0003.png card.png --screenshot
prints "narrowed to 16-235"
