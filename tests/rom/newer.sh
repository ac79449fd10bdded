#!/usr/bin/env bash
# A ROM builds with the headers of 2026, whose blits have allow_xform in place of nx and ny, and notices the change.
. "$(dirname "$0")/common.sh"
need_libdragon

mkdir -p libdragon/mips64-elf
ln -s "$N64_INST"/{bin,include} libdragon
ln -s "$N64_INST/mips64-elf/lib" libdragon/mips64-elf
cp -r "$N64_INST/mips64-elf/include" libdragon/mips64-elf
export N64_GCCPREFIX=${N64_GCCPREFIX:-$N64_INST} N64_INST=$PWD/libdragon
cat >scene.c <<'END'
#include <libdragon.h>
int main(void) { debugf("%s;", (rdpq_blitparms_t){.FIELD = 1}.FIELD ? "has it" : ""); }
END
if has_name nx; then log_of said scene.c -D FIELD=nx --until 'has it;'; fi
sed -i 's/int nx;/bool allow_xform;/; /int ny;/d' libdragon/mips64-elf/include/rdpq_tex.h
log_of said scene.c -D FIELD=allow_xform --until 'has it;'
