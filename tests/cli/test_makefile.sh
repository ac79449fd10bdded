# The first ten minutes: glow64 init, make update-goldens, make test.
source "$(dirname "$0")/common.sh"
unset MAKEFLAGS MFLAGS MAKELEVEL

# An install whose path has a space, on the PATH.
mkdir -p "$scratch/my tools/share/glow64"
cp "$program" "$scratch/my tools/glow64"
cp -r "$here/../../include" "$scratch/my tools/share/glow64/"
PATH="$scratch/my tools:$PATH"

make_ends() { # STATUS TARGET...
    local status=0
    make "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
    [ "$status" = "$1" ] || fail "make ${*:2} ended with $status"
}

# The game's "ROM" is a program, which glow64 tells by its suffix.
printf 'RED = 255\nall: game.c\ngame.c: square.c Makefile\n\tsed "s/RED 255/RED $(RED)/" $< >$@' >Makefile
run 0 init
prints "Added to Makefile"
cp Makefile before
echo "rom: game.c" >>glow64.yml
run 0 init
prints "already"
holds cmp Makefile before
holds grep -q '^rom: game.c' glow64.yml

make_ends 0 update-goldens
prints "added glow64-goldens/title-screen/title.png"
prints "added glow64-goldens/first-moves/playing.png"
make_ends 0 test
prints "2 passed"
make_ends 0 test "TEST=title's; screen" GLOW64_FLAGS="--test title"
prints "1 passed"
TEST=unrelated make_ends 0 test
prints "2 passed"

mv glow64.yml menus.yml
make_ends 2 test
complains "glow64.yml"
make_ends 0 update-goldens GLOW64_FILE=menus.yml
prints "added menus-goldens/"
mv menus.yml glow64.yml

rm game.c
make_ends 2 test RED=100
prints "FAIL title screen, picture title"
prints "make update-goldens makes them the goldens"

# A plain make still only builds, wherever the line stands, and a test of the game's own runs too.
rm game.c
{ tail -n 1 before && head -n 4 before && printf 'test:\n\t@echo its own\n'; } >Makefile
make_ends 0
holds [ "$(cat "$scratch/out")" = 'sed "s/RED 255/RED 255/" square.c >game.c' ]
rm game.c
make_ends 0 test
prints "2 passed"
prints "its own"

# Whoever has no glow64 can still build.
rm game.c "$scratch/my tools/glow64"
if ! command -v glow64 >/dev/null; then
    make_ends 0
    quiet
fi
