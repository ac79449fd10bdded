#!/usr/bin/env bash
# What host and console share compiles for big-endian MIPS. Debian's compiler has no libdragon, so it gets the host's.
. "$(dirname "$0")/common.sh"
command -v mips-linux-gnu-gcc >/dev/null || skip "mips-linux-gnu-gcc is not installed"

for source in "$root"/{src/draw,src/addblend,scenes,scenes/effects}/*.c; do
    mips-linux-gnu-gcc -EB -std=gnu99 -Wall -Wextra -Werror -I"$root"/{include/host,include,src,src/draw,scenes} \
        -c "$source" -o shared.o || fail "$source does not compile"
done
