#include "rdp/wrap_map.h"

glow64_wraps glow64_rdp_collect_wraps(rdp_wrap_map *map) {
    glow64_wraps wraps = {.left = UINT16_MAX, .top = UINT16_MAX};
    for (int32_t y = 0; y < RDP_MAX_ROWS; y++) {
        if (!map->row_is_marked[y]) continue;
        wraps.top = min32(wraps.top, y);
        wraps.bottom = y;
        for (int32_t word = 0; word < WRAP_ROW_WORDS; word++) {
            const uint64_t in_combiner = map->rows[y][WRAP_IN_COMBINER][word];
            const uint64_t bits = map->rows[y][WRAP_IN_BLENDER][word] | in_combiner;
            if (!bits) continue;
            wraps.pixels += __builtin_popcountll(bits);
            wraps.in_combiner += __builtin_popcountll(in_combiner);
            wraps.left = min32(wraps.left, 64 * word + __builtin_ctzll(bits) - WRAP_MARGIN);
            wraps.right = max32(wraps.right, 64 * word + 63 - __builtin_clzll(bits) - WRAP_MARGIN);
        }
        map->row_is_marked[y] = false;
        memset(map->rows[y], 0, sizeof map->rows[y]);
    }
    return wraps.pixels ? wraps : (glow64_wraps){0};
}
