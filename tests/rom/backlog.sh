#!/usr/bin/env bash
# A ROM whose CPU keeps waiting for room in libdragon's queue runs to its end.
. "$(dirname "$0")/common.sh"
need_libdragon

"$root/scripts/rom" "$root/tests/rom/backlog.c" -o backlog.z64
"$GLOW64" render backlog.z64 --until finished 2>log.txt || fail "$(tail -n 1 log.txt)"
