# For the scripts of this folder, whose argument is the glow64 program.
set -eu
glow64=$1
program=$(dirname "$0")/programs/ninth.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME="$work/cache"

# Fails unless the latest output has each argument.
expect() {
    for text; do
        grep -qF -- "$text" "$work/out" && continue
        echo "missing: $text"
        cut -c 1-400 "$work/out"
        exit 1
    done
}

# The place in the program that ends with this comment.
line_of() { echo "ninth.c:$(grep -n "// $1\$" "$program" | cut -d: -f1)"; }
