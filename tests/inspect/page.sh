#!/bin/sh
# Uses the inspector's page in headless Chromium.
. "$(dirname "$0")/common.sh"

browser=$(command -v chromium || command -v google-chrome) || {
    echo "skipped: Chromium is not installed"
    exit 77
}

named="$work/<img src=x>.c"
cp "$program" "$named"
"$glow64" inspect "$named" --frame 1 -o "$work/page.html" >"$work/out" 2>&1
{
    echo "<script>"
    cat "$(dirname "$0")/use_page.js"
    echo "</script>"
} >>"$work/page.html"

"$browser" --headless --no-sandbox --disable-gpu --host-resolver-rules="MAP * ~NOTFOUND" --user-data-dir="$work/profile" \
    --window-size=1400,1000 --enable-logging=stderr --virtual-time-budget=600000 --dump-dom "file://$work/page.html" \
    2>&1 >/dev/null | grep CONSOLE >"$work/out" || true

expect "title: <img src=x> frame 1" "uses the RDP's noise" "opens with: Pixel 80,80 of the screen" \
    "clicked: Pixel 85,86 of the screen ends as (189, 189, 189)" "wrapped: <img src=x>.c:" \
    "(255, 255, 255) × 4/32 + (248, 248, 248) × 32/32 = (279, 279, 279)" "red 279 becomes 23" \
    "(23, 23, 23) = min(each, 31)" "Frame320×240: 189,189,189 255,255,255" "Wraps200 pixels: 255,61,240 102,102,102" \
    "followed: Pixel 85,86 of surface 1 ends as (23, 23, 23)" "Set Fog Color(0, 0, 0, 32)" "injected: 0"
