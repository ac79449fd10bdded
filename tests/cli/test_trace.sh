# The manual's example of a microcode trace, run as it stands, prints what the manual shows.
source "$(dirname "$0")/common.sh"
if ! command -v mips-linux-gnu-as >/dev/null; then
    echo "skipped: needs mips-linux-gnu-as, from the package binutils-mips-linux-gnu"
    exit 77
fi
block_from() { sed -n "/$1/,/^\`\`\`/{/^\`\`\`/!p}" "$here/../../docs/commands.md"; }
glow64() { run 0 "$@"; }

ln -s "$here/../../src" src
eval "$(block_from '^cat >red.s')"
holds diff "$scratch/out" <(block_from '^   cycle  pc ')
