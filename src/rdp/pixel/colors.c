// Gives the lanes the values of the registers that they use. The primitive and environment colours may differ between
// the primitives of a batch.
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
        for (int channel = 0; channel < CHANNELS; channel++) {
            p->filled[CONSTANT_ENV + channel].end = 0;
            for (int32_t column = max32(first_clock + i - row_start, 0); column < s->pixels; column++)
                p->lanes.constants[CONSTANT_ENV + channel][s->left_lane + column] =
                    bit_field(late->words[i], 24 - 8 * channel, 8);
        }
    }
}

// Lanes keep a value from batch to batch, so this seldom stores anything.
INLINE void fill(pipeline *p, int constant, int16_t value) {
    filled_lanes *filled = &p->filled[constant];
    size_t lane = value == filled->value ? filled->end : 0;
    for (const size_t end = p->lanes.end + LANES; lane < end; lane += LANES)
        store(p->lanes.constants[constant] + lane, splat(value));
    *filled = (filled_lanes){.value = value, .end = lane};
}

static void spread_color(pipeline *p, const int32_t *colors, int first) {
    lane_list *b = &p->lanes;
    const unsigned wanted = p->plan.constants >> first & ((1U << CHANNELS) - 1);
    bool varies = false;
    for (int32_t primitive = 1; primitive < p->primitives.count; primitive++) varies |= colors[primitive] != colors[0];
    for (unsigned left = wanted; left; left &= left - 1) {
        const int channel = __builtin_ctz(left), shift = 24 - 8 * channel;
        if (!varies) {
            fill(p, first + channel, colors[0] >> shift & 0xFF);
            continue;
        }
        table values = {0};
        UNROLLED for (int done = 0; done < MOST_PRIMITIVES; done += WIDE_LANES)
            store_narrowed(values + done, load_wide(colors + done) >> shift & 0xFF);
        FOR_VECTORS(lane, b) store(b->constants[first + channel] + lane, of_primitives(values, b, lane));
        p->filled[first + channel].end = 0;
    }
}

INLINE int16_t value_of(const rdp_state *state, int constant) {
    if (constant >= CONSTANT_KEY_SCALE) return state->key_scale[constant - CONSTANT_KEY_SCALE];
    if (constant >= CONSTANT_KEY_CENTER) return state->key_center[constant - CONSTANT_KEY_CENTER];
    if (constant >= CONSTANT_BLEND) return state->blend_color[constant - CONSTANT_BLEND];
    if (constant >= CONSTANT_FOG) return state->fog_color[constant - CONSTANT_FOG];
    switch (constant) {
    case CONSTANT_ONE: return 256;
    case CONSTANT_K4: return nine_bits(splat(state->convert[4]))[0];
    case CONSTANT_K5: return state->convert[5];
    default: return state->prim_lod_fraction;
    }
}

void find_constants(pipeline *p) {
    for (uint32_t left = p->plan.constants & -(1U << CONSTANT_ONE); left; left &= left - 1)
        fill(p, __builtin_ctz(left), value_of(&p->unit.state, __builtin_ctz(left)));
    if (p->plan.needs.prim_color) spread_color(p, p->primitives.prim_color, CONSTANT_PRIM);
    if (p->plan.needs.env_color) spread_color(p, p->primitives.env_color, CONSTANT_ENV);
    if (!p->late.count) return;
    FOR_SPANS(s, p) {
        if (p->rows.primitive[s.row] == p->primitives.count - 1) apply_late_colors(p, &s);
    }
}
