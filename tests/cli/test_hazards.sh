# What would go wrong on a console, as each command says it.
source "$(dirname "$0")/common.sh"
cp "$here/mistakes.c" .
line_of() { echo "mistakes.c:$(grep -n "// $1\$" mistakes.c | cut -d: -f1)"; }

for command in "render -o a.png" "test --frames 0" inspect; do
    # shellcheck disable=SC2086
    refuses "$(line_of hang): an RDP command would hang a console: copy mode" $command mistakes.c -DHANG
done
holds test ! -e a.png
run 0 render mistakes.c -DHANG -o a.png --allow rdp-hang
quiet
refuses "'hang' is no kind of hazard; the kinds are" render mistakes.c -o a.png --allow hang

run 0 render mistakes.c -DUNTEXTURED -DFROM=7 --frames 6-9 -o frames
complains "warning: $(line_of untextured): the combiner takes a texture"
holds test "$(grep -c warning "$scratch/err")" = 1
run 0 render mistakes.c -DUNTEXTURED -DFROM=7 --frame 6 -o a.png
quiet
run 1 test mistakes.c -DUNTEXTURED -DFROM=7 --frames 6,9 --update
prints "$(line_of untextured): the combiner takes a texture"
prints "can change frame 9"
run 0 test mistakes.c -DUNTEXTURED -DFROM=7 --allow noise,primitive

run 0 render mistakes.c -DUNUSED -o a.png
quiet
run 0 test mistakes.c -DUNUSED --name unused --frames 0-3 --update
prints "note: $(line_of unused): a primitive has texture coordinates, but the combiner takes no texture [primitive]"
run 0 inspect mistakes.c -DUNUSED
prints "note: $(line_of unused): a primitive has"
