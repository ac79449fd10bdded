# No source writes over another's goldens, however the two come to share a name.
source "$(dirname "$0")/common.sh"
unchanged() { holds diff -r fixtures/golden "$scratch/kept"; }
keep() { rm -rf "$scratch/kept" && cp -r fixtures/golden "$scratch/kept"; }

# A slip leaves nothing behind.
refuses "Name the source to update" test --update
holds [ ! -e fixtures ]

# A golden of the user's that has a built-in scene's name, with nothing to say whose it is, as 0.1.0 left it.
mkdir -p fixtures/golden
run 0 render square.c -o fixtures/golden/blender-0.png
keep
run 0 test
prints "none of yours"
refuses "Name the source to update" test --update
refuses "holds your own goldens" test --update --goldens fixtures/golden
refuses "holds your own goldens" test blender --update
refuses "holds your own goldens" test flares --update
refuses "holds your own goldens" render blender -o fixtures/golden/blender-0.png
refuses "holds your own goldens" render flares --frames 0 -o fixtures/golden/
run 1 test blender
holds [ "$(grep -c -- --update "$scratch/out")" = 0 ]
unchanged
cp square.c blender.c
run 0 test blender.c --update -DRED=100
prints "updated fixtures/golden/blender-0.png"

# The same name in another folder, with another suffix, in another case, and by --name.
mkdir other
sed 's/RED 255/RED 50/' square.c >other/blender.c
cp other/blender.c Blender.c
keep
refuses "belong to ../../blender.c, not to other/blender.c" test other/blender.c --update
refuses "belong to ../../blender.c" test other/blender.c --update --frames 7
refuses "belong to ../../blender.c" test Blender.c --update
refuses "belong to ../../blender.c" test square.c --name blender --update
refuses "holds your own goldens" test blender --update
refuses "belong to ../../blender.c" render other/blender.c --frames 0 -o fixtures/golden
refuses "belong to ../../blender.c" render square.c -o fixtures/golden/blender-0.png
refuses "holds your own goldens" render flares -o fixtures/golden/flares-0.png
run 0 render blender.c -DRED=100 -o fixtures/golden/blender-0.png
run 0 test square.c --name blender -DRED=100 --update # the pictures match, so there is nothing to write
unchanged

# It is the same source from another folder, after the project has moved, and after the file has.
(cd other && run 0 test ../blender.c --goldens ../fixtures/golden --update -DRED=101)
cd .. && mv work moved && cd moved
run 0 test blender.c --update -DRED=102
refuses "belong to" test other/blender.c --update
mv blender.c other/renamed.c
run 0 test other/renamed.c --name blender --update -DRED=103
# Deleting the goldens hands the name over.
refuses "belong to ../../other/renamed.c" test other/blender.c --update
rm fixtures/golden/blender-0.png
run 0 test other/blender.c --update

# A folder of the built-in scenes' goldens is theirs, with or without the list of sources.
run 0 test blender --goldens scenes --update
cp fixtures/golden/blender-0.png scenes/
run 0 test blender flares --goldens scenes --update
prints "updated scenes/blender-0.png"
refuses "belong to a built-in scene" test other/blender.c --goldens scenes --update
rm scenes/.glow64-sources
refuses "belong to a built-in scene" test other/blender.c --goldens scenes --update
run 0 test blender --frames 1 --goldens scenes --update
