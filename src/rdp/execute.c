// Runs commands on one unit. Primitives collect in the batch until a command changes something that they share.
#include "rdp/commands/missing_sync.h"
#include "rdp/pipeline.h"

enum { PREFETCH_WORDS = 256 };

static void refresh(rdp_unit *unit) {
    pipeline *p = (pipeline *)unit;
    p->plan_is_current = false;
    p->tiles.current = p->tiles.yuv = 0;
    for (unsigned index = 0; index < 8; index++)
        p->tiles.yuv |= (unit->state.tiles[index].format == FORMAT_YUV) << index;
}

INLINE void flush(pipeline *p) {
    if (p->primitives.count) draw_primitives(p);
}

INLINE void take_primitive(pipeline *p, const uint64_t *words, const uint64_t *horizon) {
    const rdp_unit *unit = &p->unit;
    const rdp_row_range whole = rdp_rows_of(&unit->state.scissor, unit->state.modes.cycle_type, *words);
    const rdp_row_range range = {max32(whole.first, unit->first_row), min32(whole.end, unit->end_row)};
    if (range.first >= range.end) return;

    const rdp_opcode opcode = rdp_opcode_of(*words);
    const unsigned tile = opcode == RDP_FILL_RECTANGLE ? 0 : rdp_tile_of(*words);
    const unsigned max_level = rdp_is_triangle(opcode) ? bit_field(*words, 51, 3) : 0;
    if (tile != p->primitives.tile || max_level != p->primitives.max_level) flush(p);
    p->primitives.tile = tile;
    p->primitives.max_level = max_level;
    if (!p->plan_is_current) make_plan(p);
    if (p->plan.copies && opcode == RDP_TEXTURE_RECTANGLE && copy_sprite(p, words, range)) return;
    add_primitive(p, words, range);

    if (rdp_shows_later_colors(&p->plan.needs, *words)) {
        const uint64_t *next = words + rdp_command_length(opcode);
        p->late = (late_commands){.words = next, .count = count_late_commands(next, horizon), .rows = whole};
    }
    const bool is_full = p->primitives.count == MOST_PRIMITIVES || p->rows.count >= USUAL_ROWS;
    if (is_full || p->late.count || p->plan.needs.feedback) draw_primitives(p);
}

static void draw_observed(pipeline *p, const uint64_t *words, const uint64_t *horizon) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    const bool watched = !observer->watching || observer->watching(observer->user);
    if (watched != p->observed) p->plan_is_current = false;
    p->observed = watched;
    p->traced = watched && observer->pixel;
    p->work = (glow64_rdp_work){0};
    take_primitive(p, words, horizon);
    flush(p);
    if (watched && observer->drawn) observer->drawn(observer->user, &p->work);
}

// Whether each primitive of a batch has its own copy of this register, or none needs it.
INLINE bool may_change_in_batch(const pipeline *p, uint64_t word) {
    const rdp_state *state = &p->unit.state;
    switch (rdp_opcode_of(word)) {
    case RDP_SET_PRIM_COLOR:
        return bit_field(word, 32, 13) == ((unsigned)state->min_lod << 8 | state->prim_lod_fraction);
    case RDP_SET_ENV_COLOR:
    case RDP_SET_PRIM_DEPTH:
    case RDP_SET_TEXTURE_IMAGE: return true;
    default: return false;
    }
}

INLINE void set_register(pipeline *p, uint64_t word) {
    rdp_state *state = &p->unit.state;
    const rdp_opcode opcode = rdp_opcode_of(word);
    if (!rdp_changes_register(state, word)) return;
    const bool in_batch = may_change_in_batch(p, word);
    if (!in_batch) flush(p);
    glow64_rdp_state_apply(state, word);
    if (in_batch) return;

    const unsigned tile = 1U << rdp_tile_of(word);
    if (opcode == RDP_SET_TILE) {
        const bool had_yuv = p->tiles.yuv;
        p->tiles.yuv = (p->tiles.yuv & ~tile) | (state->tiles[rdp_tile_of(word)].format == FORMAT_YUV ? tile : 0);
        if (p->tiles.yuv && !had_yuv) p->plan_is_current = false;
    }
    if (opcode == RDP_SET_TILE || opcode == RDP_SET_TILE_SIZE || rdp_is_load(opcode))
        p->tiles.current &= ~tile;
    else if (rdp_changes_plan(opcode))
        p->plan_is_current = false;
}

static void execute(rdp_unit *unit, const uint64_t *words, size_t count, const uint64_t *horizon) {
    pipeline *p = (pipeline *)unit;
    FOR_COMMANDS(command, words, count) {
        const rdp_opcode opcode = rdp_opcode_of(*command);
        if (rdp_is_primitive(opcode)) {
            // Skipping other bands' triangles outruns the processor's own prefetching.
            if (horizon - command > PREFETCH_WORDS + 16)
                for (int line = 0; line < 3; line++) __builtin_prefetch(command + PREFETCH_WORDS + 8 * line);
            if (rdp_sees_drawing(&unit->observer))
                draw_observed(p, command, horizon);
            else if (!unit->skips_primitives)
                take_primitive(p, command, horizon);
        } else if (opcode > RDP_SYNC_FULL) {
            set_register(p, *command);
            if (!rdp_is_load(opcode)) continue;
            flush(p);
            load_tmem(unit, *command);
        }
    }
    flush(p);
}

const rdp_stages RDP_STAGES = {
    .unit_size = sizeof(pipeline), .refresh = refresh, .execute = execute, .measure = measure};
