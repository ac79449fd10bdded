# Every interface of the benchmark runs. No time is judged.
source "$(dirname "$0")/../cli/common.sh"
mkdir temporary
export TMPDIR=$PWD/temporary

run 0 bench --smallest --runs 1
holds [ "$(cut -d' ' -f1 "$scratch/out" | xargs)" = \
    "interface library scene program rom script profile tv clip capture microcode test diff inspect png" ]

# This peer can replay and nothing else.
printf '#!/bin/sh\necho "$*" >>"$TMPDIR/../asked"\n[ "$1" = replay ]\n' >peer
chmod +x peer
run 0 bench --only capture --only rom --smallest --runs 2 --threads 1 --peer peer
holds grep -qE '^rom .* - +-$' "$scratch/out"
holds grep -qE '^capture .* [0-9.]+ +[0-9.]+$' "$scratch/out"
holds [ "$(grep -cx 'replay 100x30.rdp --threads=1' asked)" = 3 ]

launcher=(env PATH=/nonexistent)
run 0 bench --only clip
prints "skipped, as it needs ffmpeg"
launcher=()

run 0 bench square.c --smallest --runs 1
prints "square.c   1 frame"

echo 'int main(void) { return }' >broken.c
refuses "broken.c, 1 frame: render failed" bench broken.c
refuses "missing.z64" bench missing.z64
refuses "expected one of library scene" bench --only everything
refuses "expected the path of a program" bench --peer missing
"$program" bench --runs 1 | head -n 1 >/dev/null || true # the reader goes away
holds [ -z "$(ls -A temporary)" ]
holds [ ! -e "$XDG_CACHE_HOME" ]
