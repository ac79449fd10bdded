#!/usr/bin/env bash
# scripts/rom names what is wrong, exits with 2, and leaves the user's files alone.
. "$(dirname "$0")/common.sh"

refused() {
    local expected=$1 status=0
    shift
    "$root/scripts/rom" "$@" 2>message || status=$?
    [[ $status == 2 ]] && grep -qF -- "$expected" message || fail "rom $*: status $status, $(cat message)"
}

echo 'int main(void) { return 0; }' | tee game.c >other.c
unset N64_GCCPREFIX N64_INST
refused 'N64_INST' game.c -o game.z64
refused 'https://github.com/DragonMinded/libdragon/wiki/Installing-libdragon' game.c -o game.z64
N64_INST=$scratch refused "$scratch/bin/mips64-elf-gcc is missing" game.c -o game.z64
refused 'needs -o' game.c
refused '--fast' game.c --fast -o game.z64
refused 'lost.c: No such file' lost.c -o game.z64
refused 'no folder of assets named art' game.c --assets art -o game.z64
refused 'no folder to hold out/game.z64' game.c -o out/game.z64
refused 'ends in .z64' game.c -o other.c
cmp game.c other.c
[[ ! -e game.z64 ]] || fail "a refusal left a ROM"
