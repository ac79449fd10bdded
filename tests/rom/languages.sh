#!/usr/bin/env bash
# A scene's ROM takes C++, assembly, microcode, libraries and assets' options, and is rebuilt for a change to any input.
. "$(dirname "$0")/common.sh"
need_libdragon
tools=${N64_GCCPREFIX:-$N64_INST}/bin/mips64-elf

mkdir assets lib
cp "$root/tests/programs/assets/crate.png" assets
printf a >byte
echo 'int from_library(void) { return VALUE; }' >library.c
printf '.data\n.globl included\nincluded: .incbin "byte"\n' >data.S
printf '#include <rsp.inc>\n.data\n.incbin "byte"\n.text\n.globl _start\n_start: break\n' >rsp_tiny.S
cat >main.cpp <<'END'
#include <libdragon.h>
extern "C" int from_library(void);
extern "C" char included[], rsp_tiny_data_start[];
template <class T> T twice(T x) { return x + x; }
int main() {
    dfs_init(DFS_DEFAULT_LOCATION);
    const char *format = tex_format_name(sprite_get_format(sprite_load("rom:/crate.sprite")));
    debugf("%d %c %c %s;", twice(from_library()), *included, *rsp_tiny_data_start, format);
    return STATUS;
}
END
make_library() { "$tools-gcc" -march=vr4300 -DVALUE="$1" -c library.c && "$tools-ar" rcs lib/libmine.a library.o; }
scene=(main.cpp data.S rsp_tiny.S -L lib -l mine)
prints() { log_of said "${scene[@]}" -D STATUS=0 --until "$@"; }
refused() { ! "$GLOW64" render "${@:2}" -o none.png 2>said && grep -qF -- "$1" said || fail "lacks $1: $(cat said)"; }

make_library 2
prints '4 a a FMT_'
grep -qF "main.cpp: runs as a ROM, with the libdragon in $N64_INST" said || fail "the way is not said"
made=$(ls cache/glow64)
prints '4 a a FMT_'
[[ $(ls cache/glow64) == "$made" ]] || fail "something was built again"
printf b >byte
prints '4 b b FMT_'
make_library 3
prints '6 b b FMT_I8;' --convert 'cr*.png=--format I8'

refused 'status 3' "${scene[@]}" -D STATUS=3
refused 'is not PATTERN=FLAGS' "${scene[@]}" -D STATUS=0 --convert 'lost.png=--format I8'
refused 'no libyours.a' main.cpp -l yours
refused 'the host compiles only C' main.cpp --host
mkdir filesystem
touch -d '1 hour ago' filesystem/crate.sprite
refused 'assets/crate.png has changed since filesystem/crate.sprite' "${scene[@]}" -D STATUS=0
