#!/usr/bin/env bash
# Several files, -I, -D and assets reach the ROM whatever their names hold, and a failed build keeps the old ROM.
. "$(dirname "$0")/common.sh"
need_libdragon

folder="Zoë's \"best\" \$(game) #1; a\\b"
mkdir -p "$folder"/{'my headers','filesystem/level 1',assets,tmp}
export TMPDIR=$scratch/$folder/tmp
cd "$folder"
echo '#define BESIDE "beside"' >beside.h
echo '#define INCLUDED "included"' >'my headers/included.h'
echo 'const char *other(void) { return "other"; }' >'other file.c'
printf 'first' >'filesystem/level 1/note.txt'
cp "$root/tests/programs/assets/crate.png" 'filesystem/a box.png'
cp "$root/tests/programs/assets/logo.png" 'assets/a box.png'
cp "$root/tests/programs/assets/logo.png" assets/
cat >'main file.c' <<'END'
#include "beside.h"
#include <included.h>
#include <libdragon.h>
#include <stdio.h>
const char *other(void);
int main(void) {
    debug_init_isviewer();
    dfs_init(DFS_DEFAULT_LOCATION);
    char note[16];
    fgets(note, sizeof note, fopen("rom:/level 1/note.txt", "r"));
    int box = sprite_load("rom:/a box.sprite")->width, logo = sprite_load("rom:/logo.sprite")->width;
    debugf("%s %s %s %s %s %d %d.\n", BESIDE, INCLUDED, DEFINED, other(), note, box, logo);
}
END
expected='beside included $a '\''b'\'' other first 32 184.'
program=('main file.c' 'other file.c' -I 'my headers' -D 'DEFINED="$a '\''b'\''"')
"$root/scripts/rom" "${program[@]}" -o 'my game.z64'
"$GLOW64" render 'my game.z64' --until "$expected"
"$GLOW64" render --rom "${program[@]}" --until "$expected"
"$GLOW64" render --host "${program[@]}" --until "$expected"

cp 'my game.z64' kept.z64
echo 'this is not C' >'other file.c'
"$root/scripts/rom" "${program[@]}" -o 'my game.z64' 2>message && fail "a broken program was built"
grep -qF 'other file.c:1' message || fail "the message does not name the line: $(cat message)"
cmp 'my game.z64' kept.z64
[[ -z $(ls -A tmp) ]] || fail "scratch files were left: $(ls -A tmp)"
