#!/usr/bin/env bash
# usage: program.sh PROGRAM.c. Its ROM draws its goldens and the host's first 30 frames, also on a television.
. "$(dirname "$0")/common.sh"
need_libdragon

program=$1 options=()
[[ $1 == */stopwatch.c ]] && options=(--press A@0,A@3,A+Right@7-9,stick=50:0@12-14,A@20) # as its goldens were made
check() { "$GLOW64" test "$program" "${options[@]}" "$@"; }
check --rom --goldens "$root/tests/programs/golden"
check --host --frames 0-29 --update --goldens host
check --rom --goldens host
check --host --tv --frames 0-2 --update --goldens tv
check --rom --tv --goldens tv
