# render --watch
source "$(dirname "$0")/common.sh"

refuses "built in" render flares -o flares.png --watch
mkdir assets
refuses "among the files that are watched" render square.c -o assets/out.png --watch
run 0 render square.c -DRED=100 -o 100.png
run 0 render square.c -DRED=200 -o 200.png

mkdir lib
echo '#define RED 100' >lib/color.h
printf '#include "lib/color.h"\n#include "square.c"\n' >effect.c
"$program" render effect.c -o out.png --watch 2>"$scratch/watched" &
watcher=$!
trap 'kill $watcher; wait; rm -rf "$scratch"' EXIT

rounds=0
await_round() {
    local deadline=$((SECONDS + 120))
    ((++rounds))
    until (($(grep -c 'Watching for' "$scratch/watched") >= rounds)); do
        ((SECONDS < deadline)) || fail "round $rounds never came: $(cat "$scratch/watched")"
        sleep 0.05
    done
}
# As editors do.
save() { echo "$2" >"$scratch/draft" && mv "$scratch/draft" "$1" && await_round; }

await_round
same out.png 100.png
save lib/color.h '#error <b>mistake'
same out.png 100.png
holds grep -q '&#60;b&#62;mistake' out.png.html
save lib/color.h '#include "../later.h"'
save later.h '#define RED 200'
same out.png 200.png
grep -q mistake out.png.html && fail "the page still shows the error"
rm out.png
save assets/level.txt 1
same out.png 200.png
