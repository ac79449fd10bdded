# Sourced by each test here, which then runs in a scratch folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

skip() {
    echo "skipped: $1"
    exit 77
}

# log_of FILE SOURCE OPTION...: keeps what a source prints, which must include no hazard.
log_of() {
    "$GLOW64" render "${@:2}" 2>"$1" || fail "$(tail -n 5 "$1")"
    ! grep -E '^warning: .*\[(missing-sync|dirty-cache|stale-cache|race)\]' "$1" || fail "$2 would go wrong on a console"
}

need_libdragon() { [[ ${N64_INST-} ]] || skip "N64_INST does not name an installed libdragon"; }
has_name() { grep -qw "$1" "$N64_INST"/mips64-elf/include/*.h; }
