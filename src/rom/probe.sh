#!/bin/sh
# usage: probe.sh TOOL_PREFIX LIBDRAGON.a CFLAGS...
# Prints a header that says what this libdragon has. The layout of what it keeps private is read from its own debugging
# information, so that where one changes or goes, agreement.c follows it or leaves it alone.
set -eu
tools=$1 library=$2
shift 2

for field in nx allow_xform; do
    if echo "int size = sizeof((rdpq_blitparms_t){0}.$field);" |
        "${tools}gcc" "$@" -include libdragon.h -fsyntax-only -x c - 2>/dev/null; then
        echo "#define BLITS_HAVE_$(echo $field | tr a-z A-Z)"
    fi
done

"${tools}readelf" --debug-dump=info "$library" | awk '
    /DW_TAG_/ { member = "" }
    /DW_AT_name.*: cycle_type_(known|frozen)$/ && !seen[$NF]++ { member = toupper($NF) }
    member && /DW_AT_bit_size/ && $NF != 2 { member = "" }
    member && /DW_AT_data_bit_offset/ { print "#define " member "_BIT " $NF }'

"${tools}nm" -S "$library" | awk '
    $3 ~ /^[BDGSC]$/ && ($4 == "last_tload" || $4 == "rdpq_tracking") { print "#define " toupper($4) "_SIZE 0x" $2 }'
