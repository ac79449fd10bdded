// The primitive and environment colours, which may differ between the primitives of a batch.
#include "rdp/commands/missing_sync.h"
#include "rdp/pipeline.h"

int32_t count_late_commands(const uint64_t *next, const uint64_t *horizon) {
    int32_t up_to_last_color = 0;
    for (int32_t i = 0; i < LEAK_CLOCKS && next + i < horizon && !rdp_ends_leak(rdp_opcode_of(next[i])); i++)
        if (rdp_opcode_of(next[i]) == RDP_SET_ENV_COLOR) up_to_last_color = i + 1;
    return up_to_last_color;
}

// For a rectangle that new environment colours follow without a Sync Pipe. See commands/missing_sync.h.
static void apply_late_colors(pipeline *p, const span *s) {
    const late_commands *late = &p->late;
    // A row includes the pixel that its right edge touches.
    const int32_t row_clocks = max32(p->rows.right[s->row] + 1 - s->left, SHORTEST_ROW_CLOCKS);
    const int32_t row_start = (s->y - late->rows.first) * row_clocks;
    const int32_t first_clock = rdp_next_command_clock(late->rows.end - late->rows.first, row_clocks);
    for (int32_t i = 0; i < late->count; i++) {
        if (rdp_opcode_of(late->words[i]) != RDP_SET_ENV_COLOR) continue;
        for (int32_t column = max32(first_clock + i - row_start, 0); column < s->pixels; column++)
            for (int channel = 0; channel < CHANNELS; channel++)
                p->lanes.env_color[channel][s->left_lane + column] = bit_field(late->words[i], 24 - 8 * channel, 8);
    }
}

static void spread_color(lane_list *b, const int32_t *colors, lanes *to) {
    table channels[CHANNELS] = {0};
    UNROLLED for (int channel = 0; channel < CHANNELS; channel++)
        store_narrowed(channels[channel], load_wide(colors) >> (24 - 8 * channel) & 0xFF);
    FOR_VECTORS(lane, b) {
        UNROLLED for (int channel = 0; channel < CHANNELS; channel++)
            store(to[channel] + lane, of_primitives(channels[channel], b, lane));
    }
}

void find_register_colors(pipeline *p) {
    if (p->plan.needs.prim_color) spread_color(&p->lanes, p->primitives.prim_color, p->lanes.prim_color);
    if (p->plan.needs.env_color) spread_color(&p->lanes, p->primitives.env_color, p->lanes.env_color);
    if (!p->late.count) return;
    FOR_SPANS(s, p) {
        if (p->rows.primitive[s.row] == p->primitives.count - 1) apply_late_colors(p, &s);
    }
}
