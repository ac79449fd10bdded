#!/usr/bin/env bash
# addblend in a ROM: the manual's programs, built as it says, and the scenes' frame times on the console's clock.
# usage: console.sh GLOW64
glow64=$1
if [[ -z ${N64_INST:-} ]]; then
    echo 'skipped: $N64_INST does not name a libdragon'
    exit 77
fi
. "$(dirname "$0")/../rom/common.sh"

# block LANGUAGE N: the manual's Nth block of code in that language.
block() { awk -v start="\`\`\`$1" -v n="$2" '/^```$/ { on = 0 } on; $0 == start { on = ++seen == n }' "$root/docs/adding-glows.md"; }

echo "a plain Makefile with the include line draws the host's picture"
block c 1 >main.c
{
    echo "BUILD_DIR = build"
    echo "GLOW64 = $root"
    echo 'include $(N64_INST)/include/n64.mk'
    block make 1
    echo 'game.z64: $(BUILD_DIR)/game.elf'
    echo '$(BUILD_DIR)/game.elf: $(BUILD_DIR)/main.o'
} >Makefile
make -j2 game.z64 >make.log 2>&1 || { cat make.log && fail "it does not build"; }
"$glow64" test main.c --host --frames 2 --goldens golden --update >/dev/null
cp game.z64 main.z64
"$glow64" test main.z64 --frames 2 --goldens golden

echo "so does one that copies the files, as release 0.1.0 had it"
mkdir -p copied/addblend
cp -r "$root"/include/addblend.h "$root"/src/addblend/{*.[ch],console} "$root"/src/draw/{numbers.h,{pieces,queue,sine}.[ch]} copied/addblend
cp main.c copied
sed '/addblend.mk/c N64_CFLAGS += -Iaddblend\n$(BUILD_DIR)/game.elf: $(patsubst %,$(BUILD_DIR)/%.o,$(basename $(wildcard addblend/*.c addblend/console/*.[cS])))' \
    Makefile >copied/Makefile
make -C copied -j2 game.z64 >make.log 2>&1 || { cat make.log && fail "the copy does not build"; }
cp copied/game.z64 main.z64
"$glow64" test main.z64 --frames 2 --goldens golden

if [[ -e $N64_INST/include/t3d.mk ]]; then
    echo "the tiny3d program's wall hides the far side of its ring"
    block c 3 >ring.c
    sed 's/ADDBLEND_ADD, screen, &depth/ADDBLEND_ADD, screen, NULL/' ring.c >through.c
    "$glow64" test ring.c --frames 2 --goldens ring --update >/dev/null
    "$glow64" render through.c --frame 2 -o through.png
    ! "$glow64" diff ring/ring-2.png through.png >/dev/null || fail "the depth buffer changes nothing"
else
    echo "skipped: the tiny3d program, as this libdragon has no tiny3d"
fi

echo "the scenes draw the host's pictures, with no console mistake"
for scene in sparks explosion temple; do
    "$glow64" test $scene --host --frames 0-2 --goldens scenes --update >/dev/null
    "$glow64" test $scene --rom --frames 0-2 --goldens scenes
done

# within MS SCENE FRAMES: the mean frame. These times are the model's, and do not depend on this machine.
within() {
    "$glow64" profile "$2" --frames "$3" | awk -v most="$1" '$1 == "mean" { print; found = $5 <= most } END { exit !found }' ||
        fail "$2 takes over $1 ms"
}
within 16.7 sparks 2-9
within 16.7 sparks-full 2-9
within 16.7 explosion 2-181
within 33.3 temple 2-9
