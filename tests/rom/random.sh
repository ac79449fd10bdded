#!/usr/bin/env bash
# usage: random.sh [SEED]. random.c prints the same lines on the host and from its ROM, which lacks no sync.
. "$(dirname "$0")/common.sh"
need_libdragon

program=("$root/tests/rom/random.c" -D "SEED=${1:-1}")
"$root/scripts/rom" "${program[@]}" -o random.z64
log_of rom.txt random.z64 --until finished
"$GLOW64" render --host "${program[@]}" --until finished 2>host.txt || fail "$(tail -n 5 host.txt)"
[[ $(grep -c '^case' rom.txt) == 200 ]] || fail "the ROM did not print every case"
diff <(grep '^case' host.txt) <(grep '^case' rom.txt)
