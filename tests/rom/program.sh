#!/usr/bin/env bash
# usage: program.sh PROGRAM.c. Its ROM draws its goldens and the host's first 30 frames, also on a television.
. "$(dirname "$0")/common.sh"
need_libdragon

rom=$(basename "$1" .c).z64
"$root/scripts/rom" "$1" -o "$rom"
"$GLOW64" test "$rom" --goldens "$root/tests/programs/golden"
"$GLOW64" render --host "$1" --frames 0-29 -o host
"$GLOW64" test "$rom" --goldens host
"$GLOW64" test --host "$1" --tv --frames 0-2 --update --goldens tv
"$GLOW64" test "$rom" --tv --goldens tv
