#!/usr/bin/env bash
# In a scene's ROM, a draw and its mistake lead to the scene's own line, past libdragon and glow64's blit.
. "$(dirname "$0")/common.sh"
need_libdragon

program=$root/tests/cli/mistakes.c
line="mistakes.c:$(grep -n '// unused$' "$program" | cut -d: -f1)"
"$GLOW64" inspect "$program" --rom -DUNUSED --pixel 2,2 >report.txt
grep -q "^  #.* Texture Rectangle .*\[$line\]" report.txt || fail "the draw lacks $line: $(cat report.txt)"
"$GLOW64" test "$program" --rom -DUNUSED -DFROM=7 --frames 9 --update >report.txt
grep -qF "note: $line: a primitive has" report.txt || fail "the note lacks $line: $(cat report.txt)"
