# Sourced by each test, whose argument is the glow64 program. Leaves it in an empty folder with square.c.
set -euo pipefail
program=$(realpath "$1")
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache
unset N64_INST # programs run on the host here; tests/rom has the other way
mkdir "$scratch/work"
cd "$scratch/work"
cp "$here/square.c" .
launcher=()

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*"
    tail -n 30 "$scratch/out" "$scratch/err"
    exit 1
}

# run STATUS ARGUMENT...: glow64 must end with that status.
run() {
    local expected=$1 status=0
    shift
    "${launcher[@]}" "$program" "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
    [ "$status" = "$expected" ] || fail "glow64 $* ended with $status, not $expected"
}

prints() { grep -qF -- "$1" "$scratch/out" || fail "stdout lacks: $1"; }
complains() { grep -qF -- "$1" "$scratch/err" || fail "stderr lacks: $1"; }
quiet() { ! grep -qv ": runs on the host, as " "$scratch/err" || fail "stderr is not empty"; }
holds() { "$@" || fail "not true: $*"; }
same() { run 0 diff "$1" "$2"; }

# refuses TEXT ARGUMENT...: glow64 must fail with status 2 and that text.
refuses() {
    run 2 "${@:2}"
    complains "$1"
}

# words ORDER HEX...: writes 32-bit words, big- or little-endian.
words() {
    local order=$1 word
    for word in "${@:2}"; do
        printf -v word %08x "0x$word"
        [ "$order" = big ] || word=${word:6:2}${word:4:2}${word:2:2}${word:0:2}
        printf '%b' "\\x${word:0:2}\\x${word:2:2}\\x${word:4:2}\\x${word:6:2}"
    done
}
