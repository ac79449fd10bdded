#!/usr/bin/env bash
# Checks that a folder includes only from folders above it in the table of docs/architecture.md.
#
#   layers.sh ROOT
set -euo pipefail

# Prints each break of the rule in the tree at $1.
breaks() (
    cd "$1"
    declare -A rank
    count=0
    while read -r folder; do rank[$folder]=$((++count)); done < <(sed -n 's/^| `\(src\/[a-z]*\|scenes\)` |.*/\1/p' docs/architecture.md)
    for folder in src/*/ scenes/; do [[ ${rank[${folder%/}]-} ]] || echo "$folder is not in the table"; done

    while IFS=: read -r file name; do
        # Where the compiler looks, in its order. Headers under include/ are interfaces, which anyone may use.
        for header in "${file%/*}/$name" "src/$name" "src/draw/$name" "scenes/$name" ""; do [[ -f $header ]] && break; done
        [[ $header == *..* ]] && header=$(realpath --relative-to=. "$header")
        [[ $header =~ ^(src/[a-z]+|scenes)/ ]] || continue
        used=${BASH_REMATCH[1]}
        [[ $file =~ ^(src/[a-z]+|scenes)/ ]]
        ((${rank[$used]-0} <= ${rank[${BASH_REMATCH[1]}]-0})) || echo "$file includes $header, which is below it"
    done < <(grep -rIE '^ *# *include' src scenes | sed -E 's/:[^"<]*["<]([^">]*)[">].*/:\1/')
)

# First, that it can fail.
sample=$(mktemp -d)
trap 'rm -rf "$sample"' EXIT
mkdir -p "$sample"/{docs,scenes,src/{base,cli,stray}}
printf '| `%s` | |\n' src/base scenes src/cli >"$sample/docs/architecture.md"
echo '#include "base/low.h"' >"$sample/src/cli/high.h"
echo '#include "../cli/high.h"' >"$sample/src/base/low.h"
diff <(breaks "$sample") - <<EOT
src/stray/ is not in the table
src/base/low.h includes src/cli/high.h, which is below it
EOT

! breaks "$1" | grep .
