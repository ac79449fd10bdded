#!/usr/bin/env bash
# usage: target.sh CMAKE BUILD_FOLDER. The `rom` target makes the gallery, whose self-check passes and lacks no sync.
. "$(dirname "$0")/common.sh"
need_libdragon

rm -f "$2/glow64.z64"
"$1" --build "$2" --target rom
log_of log "$2/glow64.z64" --until 'log complete'
"$GLOW64" verify log
