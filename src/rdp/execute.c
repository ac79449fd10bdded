// Runs commands on one unit.
#include "rdp/commands/missing_sync.h"
#include "rdp/pipeline.h"

enum { PREFETCH_WORDS = 256 };

static void refresh(rdp_unit *unit) {
    pipeline *p = (pipeline *)unit;
    p->plan_is_current = p->constants_are_current = false;
    p->current_tiles = p->yuv_tiles = 0;
    for (unsigned index = 0; index < 8; index++)
        p->yuv_tiles |= (unit->state.tiles[index].format == FORMAT_YUV) << index;
}

// Walks the edges, and drops the empty rows from the end of the range.
static rdp_row_range find_rows(pipeline *p, const rdp_outline *outline, rdp_row_range range, bool with_next_row) {
    const edge_rows *rows = &p->rows;
    walk_edges(&p->rows, &p->unit.state.scissor, outline, (rdp_row_range){range.first, range.end + with_next_row});
    int32_t count = range.end - range.first;
    while (count > 0 && !(rows->valid[count - 1] && rows->left[count - 1] <= rows->right[count - 1])) count--;
    return (rdp_row_range){range.first, range.first + count};
}

static rdp_shape_size measure(const rdp_scissor *scissor, rdp_cycle_type cycle_type, const uint64_t *words) {
    const rdp_row_range range = rdp_rows_of(scissor, cycle_type, *words);
    rdp_outline outline;
    edge_rows rows;
    rdp_read_outline(&outline, cycle_type, words);
    walk_edges(&rows, scissor, &outline, range);
    rdp_shape_size size = {0};
    for (int32_t i = 0; i < range.end - range.first; i++)
        if (rows.valid[i] && rows.left[i] <= rows.right[i])
            size = (rdp_shape_size){size.rows + 1, size.pixels + rows.right[i] - rows.left[i] + 1, range.first + i};
    return size;
}

static void draw(pipeline *p, const uint64_t *words) {
    rdp_unit *unit = &p->unit;
    const rdp_cycle_type cycle_type = unit->state.modes.cycle_type;
    rdp_row_range range = rdp_rows_of(&unit->state.scissor, cycle_type, *words);
    p->late.rows = range;
    range = (rdp_row_range){max32(range.first, unit->first_row), min32(range.end, unit->end_row)};
    if (range.first >= range.end) return;

    rdp_outline *outline = &p->primitive.outline;
    rdp_read_outline(outline, cycle_type, words);
    const int direction = outline->rightwards ? 1 : -1;
    if (!p->plan_is_current || (p->plan.lanes_past && p->plan.direction != direction)) make_plan(p, direction);
    p->plan.direction = direction;
    p->late.words = words + rdp_command_length(rdp_opcode_of(*words));
    p->late.count = rdp_shows_later_colors(&p->plan.needs, *words) ? count_late_commands(p->late.words, p->horizon) : 0;
    if (p->plan.has_late_colors != (p->late.count > 0)) make_plan(p, direction);
    range = find_rows(p, outline, range, p->plan.needs.next_row);
    if (range.first == range.end) return;
    if (cycle_type == CYCLE_FILL) {
        fill_rows(p, range);
        return;
    }

    if (!p->constants_are_current) spread_constants(p);
    decode_attributes(p, words);
    for (int32_t y = range.first; y < range.end;) {
        y = fill_batch(p, y, range.end);
        if (cycle_type == CYCLE_COPY)
            copy_batch(p);
        else
            draw_batch(p, y == range.end);
    }
}

static void draw_observed(pipeline *p, const uint64_t *words) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    const bool watched = !observer->watching || observer->watching(observer->user);
    if (watched != p->observed) p->plan_is_current = false;
    p->observed = watched;
    p->traced = watched && observer->pixel;
    p->work = (glow64_rdp_work){0};
    draw(p, words);
    if (watched && observer->drawn) observer->drawn(observer->user, &p->work);
}

static void set_register(pipeline *p, uint64_t word) {
    rdp_unit *unit = &p->unit;
    const unsigned tile = rdp_tile_of(word);
    if (!glow64_rdp_state_apply(&unit->state, word)) return;
    if (rdp_changes_plan(rdp_opcode_of(word))) p->plan_is_current = false;
    switch (rdp_opcode_of(word)) {
    case RDP_SET_TILE: {
        bool had_yuv = p->yuv_tiles;
        p->yuv_tiles = (p->yuv_tiles & ~(1 << tile)) | (unit->state.tiles[tile].format == FORMAT_YUV) << tile;
        if (p->yuv_tiles && !had_yuv) p->plan_is_current = false;
        p->current_tiles &= ~(1 << tile);
        break;
    }
    case RDP_LOAD_TILE:
    case RDP_LOAD_BLOCK:
    case RDP_LOAD_TLUT:
    case RDP_SET_TILE_SIZE: p->current_tiles &= ~(1 << tile); break;
    case RDP_SET_OTHER_MODES: p->current_tiles = 0; break;
    case RDP_SET_TEXTURE_IMAGE: break;
    default: p->constants_are_current = false;
    }
}

static void execute(rdp_unit *unit, const uint64_t *words, size_t count, const uint64_t *horizon) {
    pipeline *p = (pipeline *)unit;
    p->horizon = horizon;
    FOR_COMMANDS(command, words, count) {
        const rdp_opcode opcode = rdp_opcode_of(*command);
        // Skipping other bands' triangles outruns the processor's own prefetching.
        if (horizon - command > PREFETCH_WORDS + 16)
            for (int line = 0; line < 3; line++) __builtin_prefetch(command + PREFETCH_WORDS + 8 * line);
        if (!rdp_is_primitive(opcode))
            set_register(p, *command);
        else if (rdp_sees_drawing(&unit->observer))
            draw_observed(p, command);
        else if (!unit->skips_primitives)
            draw(p, command);
        if (rdp_is_load(opcode)) load_tmem(unit, *command);
    }
}

const rdp_stages RDP_STAGES = {sizeof(pipeline), refresh, execute, measure};
