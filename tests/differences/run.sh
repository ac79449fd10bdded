#!/usr/bin/env bash
# usage: run.sh gcc|clang|rom LIST. Each case of the list is a heading and the code of `run`, after prelude.h:
#
#   == NAME: VALUES          what it prints, both ways
#   == NAME: refused TEXT    what the host says instead, at the line that ends in "// here"
#
# "// not clang" leaves a case out for that compiler, and "// needs NAME" for a libdragon without that name.
here=$(cd "$(dirname "$0")" && pwd)
list=$(realpath "$2")
. "$here/../rom/common.sh"
if [[ $1 == rom ]]; then
    need_libdragon
    way=--rom
else
    command -v "$1" >/dev/null || skip "$1 is not installed"
    way=--host
    export GLOW64_CC=$1
fi

mkdir filesystem
printf '\x12\x34\x56\x78\x9A\xBC\xDE\xF1\x3F\x80\x00\x00\x00\x01\x00\x02name\0\0\0\0\xF8\x01\x07\xC1\x00\x3F\xFF\xFF' >filesystem/data.bin
echo '-12 34' >filesystem/text.txt
awk '/^== / { name = substr($2, 1, length($2) - 1); print substr($0, length(name) + 6) >(name ".expected")
               $0 = "#include <prelude.h>" }
     name { print >(name ".c") }' "$list"

failures=0
for program in *.c; do
    expected=$(<"${program%.c}.expected") status=0
    [[ $way == --rom && $expected == refused* ]] && continue
    grep -q "// not $1" "$program" && continue
    needed=$(sed -n 's|.*// needs ||p' "$program")
    [[ $way == --rom && $needed ]] && ! has_name "$needed" && echo "skipped: $program, for lack of $needed" && continue
    "$GLOW64" render $way "$program" -I "$here" --until ';' 2>said || status=$?
    if [[ $expected == refused* ]]; then
        line=$(grep -n '// here$' "$program" | cut -d: -f1) || true
        [[ $status == 2 ]] && grep 'glow64: ' said | grep -F -- "${expected#refused }" | grep -qF "$program${line:+:$line}" && continue
    else
        [[ $status == 0 && $(grep '^= .*;' said) == "= $expected ;" ]] && continue
    fi
    echo "$program: expected $expected; got $(tail -n 4 said)"
    failures=$((failures + 1))
done
((failures == 0)) || fail "$failures of the cases"
