#!/bin/sh
# glow64 inspect, as a user runs it. The argument is the glow64 program.
set -eu
glow64=$1
program=$(dirname "$0")/programs/ninth.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME="$work/cache"
unset N64_INST

# Fails unless the latest output has each argument.
expect() {
    for text; do
        grep -qF -- "$text" "$work/out" && continue
        echo "missing: $text"
        cut -c 1-400 "$work/out"
        exit 1
    done
}

# The place in the program that ends with this comment.
line_of() { echo "ninth.c:$(grep -n "// $1\$" "$program" | cut -d: -f1)"; }

inspect() { "$glow64" inspect "$@" >"$work/out" 2>&1; }

refused() {
    message=$1
    shift
    status=0
    inspect "$@" || status=$?
    expect "$message"
    [ "$status" = 2 ]
}

inspect "$program"
expect "ninth, frame 0" "the part in RGBA32 is an extrapolation" "no frame rate" \
    "200 pixels wrapped, the first at 80,80" "$(line_of layers), 9 draws"
grep -Eq "^ +0\.000 +[0-9]\.[0-9]*[1-9][0-9]* +76800  $(line_of conversion)$" "$work/out" # the RSP's time
[ "$(grep -c started "$work/out")" = 1 ]
[ "$(grep -c Warnings "$work/out")" = 0 ]

inspect "$program" --pixel 85,85
expect "Pixel 85,85 of surface 1 (320x240 RGBA32)" "[$(line_of clear)]" "[$(line_of layers)]" \
    "(255, 255, 255) * 4/32 + (248, 248, 248) * 32/32 = (279, 279, 279)" "green 279 becomes 23" \
    "RSP converts surface 1 into surface 0  [$(line_of conversion)]" "(23, 23, 23) = min(each, 31)" \
    "ends as (189, 189, 189)"

inspect "$program" --pixel 75,75 --surface 1
expect "ends as (248, 248, 248)"

inspect "$program" --frame 1
expect "the RDP's noise" "$(line_of noise): a draw"

# A built-in scene, whose layer is clamped in place and scaled up.
inspect hundred-layers-half --pixel 160,120
expect "RSP rewrites surface" "scaled up 2 times" "ends as (255, 255, 255)" ".c:"
[ "$(grep -c WRAPS "$work/out")" = 0 ]

refused "has no frame 2: its last is 1" "$program" --frame 2
refused "pixel 320,0 is outside the 320x240 picture" "$program" --pixel 320,0
refused "has no surface 2" "$program" --surface 2
refused "expected X,Y" "$program" --pixel 5
cp "$program" "$work/kept.c"
refused "is not a .html file" "$program" -o "$work/kept.c"
cmp "$program" "$work/kept.c"
refused "not both" "$program" --frame 1 --field 1
refused "$work/none/page.html" "$program" -o "$work/none/page.html"
