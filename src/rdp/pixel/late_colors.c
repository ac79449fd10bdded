// A rectangle that is followed by new environment colours without a Sync Pipe. See commands/missing_sync.h.
#include "rdp/commands/missing_sync.h"
#include "rdp/pipeline.h"

unsigned count_late_commands(const uint64_t *next, const uint64_t *horizon) {
    unsigned up_to_last_color = 0;
    for (unsigned i = 0; i < LEAK_CLOCKS && next + i < horizon && !rdp_ends_leak(rdp_opcode_of(next[i])); i++)
        if (rdp_opcode_of(next[i]) == RDP_SET_ENV_COLOR) up_to_last_color = i + 1;
    return up_to_last_color;
}

void find_late_colors(pipeline *p) {
    const late_commands *late = &p->late;
    FOR_SPANS(s, &p->batch.whole) {
        // A row includes the pixel that its right edge touches.
        const int32_t row_clocks = max32(p->rows.right[s->y - p->rows.first] + 1 - s->left, SHORTEST_ROW_CLOCKS);
        const int32_t first_clock = rdp_next_command_clock(late->rows.end - late->rows.first, row_clocks);
        for (int32_t column = 0; column < s->pixels; column++) {
            const int32_t arrived = (s->y - late->rows.first) * row_clocks + column - first_clock + 1;
            uint8_t color[CHANNELS];
            memcpy(color, p->unit.state.env_color, sizeof color);
            for (int32_t i = 0; i < min32(arrived, late->count); i++)
                if (rdp_opcode_of(late->words[i]) == RDP_SET_ENV_COLOR) store_be32(color, late->words[i]);
            for (int channel = 0; channel < CHANNELS; channel++)
                p->batch.environment[channel][s->lane + column] = color[channel];
        }
    }
}
