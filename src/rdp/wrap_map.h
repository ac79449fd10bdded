// Where pixels have wrapped: one bit per position, with room on either side of a row for a vector.
#pragma once

#include "rdp/commands/footprint.h"

typedef enum { WRAP_IN_BLENDER, WRAP_IN_COMBINER, WRAP_KINDS } rdp_wrap_kind;

enum { WRAP_MARGIN = 64, WRAP_ROW_WORDS = (RDP_MAX_COLUMNS + 2 * WRAP_MARGIN) / 64 };

typedef struct {
    bool row_is_marked[RDP_MAX_ROWS];
    uint64_t rows[RDP_MAX_ROWS][WRAP_KINDS][WRAP_ROW_WORDS];
} rdp_wrap_map;

// Bit i is the pixel at (x + i, y).
static inline void rdp_mark_wraps(rdp_wrap_map *map, rdp_wrap_kind kind, int32_t x, int32_t y, uint64_t bits) {
    const uint32_t column = x + WRAP_MARGIN;
    uint64_t *words = &map->rows[y][kind][column / 64];
    words[0] |= bits << column % 64;
    words[1] |= bits >> 1 >> (63 - column % 64);
    map->row_is_marked[y] |= bits != 0;
}

// Counts the marks, and clears them.
glow64_wraps glow64_rdp_collect_wraps(rdp_wrap_map *map);
