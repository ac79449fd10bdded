#!/usr/bin/env bash
# usage: program.sh PROGRAM.c. Its ROM draws its goldens and the host's first 30 frames, also on a television.
. "$(dirname "$0")/common.sh"
need_libdragon

allowed=(--allow render-target) # corners.c has an odd scissor on purpose
rom=$(basename "$1" .c).z64
"$root/scripts/rom" "$1" -o "$rom"
"$GLOW64" test "${allowed[@]}" "$rom" --goldens "$root/tests/programs/golden"
"$GLOW64" render --host "$1" --frames 0-29 -o host
"$GLOW64" test "${allowed[@]}" "$rom" --goldens host
"$GLOW64" test "${allowed[@]}" --host "$1" --tv --frames 0-2 --update --goldens tv
"$GLOW64" test "${allowed[@]}" "$rom" --tv --goldens tv
