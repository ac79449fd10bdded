#include "rdp/threads/schedule.h"

#include "rdp/commands/needs.h"
#include "rdp/commands/primitive.h"
#include "rdp/threads/workers.h"

#include <stdlib.h>

// Work is counted in pixels of 1-cycle mode.
enum { PRIMITIVE_WORK = 48, ROW_WORK = 10, LOW_TRIANGLE = 8, MAX_PRIMITIVES = 16384 };

// What the primitives of a stretch have in common. They all overwrite the same carried registers, so that only the
// stretch's last pixel decides what those hold afterwards.
typedef struct {
    rdp_image image;
    uint32_t depth_address;
    rdp_scissor scissor;
    rdp_cycle_type cycle_type;
    bool image_read, depth_test, depth, divisible;
} target;

typedef struct {
    const uint64_t *words;
    size_t count;
    bool divisible;
    rdp_row_range rows;
    int64_t work;
    uint32_t primitive_count;
    uint32_t primitives[MAX_PRIMITIVES];  // where each starts
    int32_t work_steps[RDP_MAX_ROWS + 1]; // a row's work, less that of the row before
} stretch;

struct rdp_schedule {
    const rdp_stages *stages;
    unsigned threads;
    uint32_t work_per_thread;
    rdp_workers *workers;
    rdp_unit *units[RDP_MAX_THREADS]; // the first is the caller's
    stretch stretch;
};

rdp_unit *glow64_rdp_unit_create(const rdp_stages *stages) {
    rdp_unit *unit = aligned_alloc(64, stages->unit_size);
    if (!unit) return NULL;
    memset(unit, 0, stages->unit_size);
    unit->end_row = RDP_MAX_ROWS;
    return unit;
}

rdp_schedule *glow64_rdp_schedule_create(const rdp_stages *stages, unsigned threads, uint32_t work_per_thread) {
    rdp_schedule *schedule = calloc(1, sizeof *schedule);
    if (!schedule) return NULL;
    schedule->stages = stages;
    schedule->threads = threads;
    schedule->work_per_thread = work_per_thread;
    return schedule;
}

void glow64_rdp_schedule_destroy(rdp_schedule *schedule) {
    if (!schedule) return;
    glow64_rdp_workers_destroy(schedule->workers);
    for (unsigned i = 1; i < RDP_MAX_THREADS; i++) free(schedule->units[i]);
    free(schedule);
}

static bool inside_memory(rdp_layout layout, const rdp_state *state, const glow64_rdram *rdram) {
    int32_t rows = (state->scissor.bottom_right.y + 3) / 4;
    return rdp_pixel_address(layout, rows * state->color_image.width) <= rdram->size;
}

static target target_of(const rdp_state *state, const glow64_rdram *rdram) {
    const rdp_needs needs = glow64_rdp_needs_of(state);
    const rdp_layout color = rdp_color_layout(state);
    bool in_order =
        needs.feedback || needs.memory_lag || needs.stale_memory || needs.rows_overlap || needs.images_overlap;
    bool whole_words = color.pixel_shift && color.address % 2 == 0;
    bool inside =
        inside_memory(color, state, rdram) && (!needs.depth || inside_memory(rdp_depth_layout(state), state, rdram));
    return (target){state->color_image,
                    state->depth_address,
                    state->scissor,
                    state->modes.cycle_type,
                    state->modes.image_read,
                    state->modes.depth_test,
                    needs.depth,
                    !in_order && whole_words && inside && !glow64_rdp_drawing_hang(state)};
}

static bool same_corner(rdp_corner a, rdp_corner b) { return a.x == b.x && a.y == b.y; }

static bool same_target(const target *a, const target *b) {
    return a->image.address == b->image.address && a->image.width == b->image.width && a->image.size == b->image.size &&
           a->depth_address == b->depth_address && same_corner(a->scissor.top_left, b->scissor.top_left) &&
           same_corner(a->scissor.bottom_right, b->scissor.bottom_right) &&
           a->scissor.interlaced == b->scissor.interlaced && a->scissor.odd_rows == b->scissor.odd_rows &&
           a->cycle_type == b->cycle_type && a->image_read == b->image_read && a->depth_test == b->depth_test &&
           a->depth == b->depth && a->divisible == b->divisible;
}

// Where an edge is, in quarter pixels and inside the scissor, so many quarter rows after its start.
static int32_t scissored_x(rdp_edge edge, uint32_t quarters, const rdp_scissor *scissor) {
    return clamp32((int32_t)(edge.x + quarters * edge.slope) >> 14, scissor->top_left.x, scissor->bottom_right.x);
}

// How many pixels wide a primitive is at a quarter row.
static int32_t width_at(const rdp_outline *outline, const rdp_scissor *scissor, int32_t line) {
    int32_t minor = line < outline->middle ? scissored_x(outline->upper, line - outline->top, scissor)
                                           : scissored_x(outline->lower, line - outline->middle, scissor);
    return abs(scissored_x(outline->major, line - outline->top, scissor) - minor) / 4;
}

static void add_primitive(stretch *to, const rdp_state *state, const uint64_t *words) {
    const rdp_row_range rows = rdp_rows_of(state, *words);
    const int32_t height = rows.end - rows.first;
    if (height <= 0) return;
    to->primitives[to->primitive_count++] = words - to->words;
    // Measuring takes time that no other thread can share, so a low triangle is taken to be as wide as it is high.
    int32_t width = height;
    if (height > LOW_TRIANGLE || !rdp_is_triangle(rdp_opcode_of(*words))) {
        rdp_outline outline;
        rdp_read_outline(&outline, state, words);
        // A quarter and three quarters of the way down.
        width = (width_at(&outline, &state->scissor, 4 * rows.first + height) +
                 width_at(&outline, &state->scissor, 4 * rows.end - height)) /
                2;
    }
    int32_t per_row = (ROW_WORK + width) >> (state->modes.cycle_type >= CYCLE_COPY);
    to->work_steps[rows.first] += per_row + PRIMITIVE_WORK;
    to->work_steps[rows.first + 1] -= PRIMITIVE_WORK;
    to->work_steps[rows.end] -= per_row;
    to->work += per_row * height + PRIMITIVE_WORK;
    to->rows = (rdp_row_range){min32(to->rows.first, rows.first), max32(to->rows.end, rows.end)};
}

// A load must not meet the drawing of other threads, whether before it or after.
static bool load_must_wait(const rdp_state *state, uint64_t word, rdp_extent color, rdp_extent depth) {
    rdp_extent source = glow64_rdp_load_extent(state, word);
    return glow64_rdp_load_hang(state, word) || rdp_extents_overlap(source, color) ||
           (depth.size && rdp_extents_overlap(source, depth));
}

// Finds the stretch that starts with the primitive at `words`.
static void find_stretch(stretch *found, const rdp_unit *unit, const uint64_t *words, size_t count) {
    if (found->rows.first < found->rows.end)
        memset(found->work_steps + found->rows.first, 0, (found->rows.end + 1 - found->rows.first) * sizeof(int32_t));
    rdp_state state = unit->state;
    const target first = target_of(&state, unit->rdram);
    const rdp_extent color = glow64_rdp_color_extent(&state),
                     depth = first.depth ? glow64_rdp_depth_extent(&state) : (rdp_extent){0};
    found->words = words;
    found->divisible = first.divisible;
    found->rows = (rdp_row_range){RDP_MAX_ROWS, 0};
    found->work = found->primitive_count = 0;

    bool target_may_differ = false;
    size_t at = 0;
    for (unsigned length; at < count && found->primitive_count < MAX_PRIMITIVES; at += length) {
        const rdp_opcode opcode = rdp_opcode_of(words[at]);
        length = rdp_command_length(opcode);
        if (length > count - at) break;
        if (rdp_is_primitive(opcode)) {
            if (target_may_differ) {
                const target next = target_of(&state, unit->rdram);
                if (!same_target(&first, &next)) break;
                target_may_differ = false;
            }
            // Copying leftwards writes the byte before a span, which may lie in the row above.
            if (first.cycle_type == CYCLE_COPY && rdp_is_triangle(opcode)) found->divisible = false;
            if (found->divisible) add_primitive(found, &state, words + at);
        } else if (rdp_is_load(opcode)) {
            if (first.divisible && load_must_wait(&state, words[at], color, depth)) break;
        } else if (rdp_changes_plan(opcode) || opcode == RDP_SET_TEXTURE_IMAGE) {
            glow64_rdp_state_apply(&state, words[at]);
            target_may_differ |= opcode != RDP_SET_TEXTURE_IMAGE;
        }
    }
    found->count = at;
}

static void draw_band(void *context, unsigned band) {
    rdp_schedule *schedule = context;
    schedule->stages->refresh(schedule->units[band]);
    schedule->stages->execute(schedule->units[band], schedule->stretch.words, schedule->stretch.count);
}

// Returns how many bands there are threads and memory for.
static unsigned prepare_units(rdp_schedule *schedule, unsigned wanted) {
    const rdp_unit *own = schedule->units[0];
    if (!schedule->workers) schedule->workers = glow64_rdp_workers_create(schedule->threads - 1);
    if (!schedule->workers) return 1;
    for (unsigned band = 1; band < wanted; band++) {
        if (!schedule->units[band]) schedule->units[band] = glow64_rdp_unit_create(schedule->stages);
        if (!schedule->units[band]) return band;
        *schedule->units[band] = *own;
        schedule->units[band]->observer = (glow64_rdp_observer){0};
    }
    return wanted;
}

// Gives each band an equal share of the work. A span that the scissor cuts at the image's edge also reads the first
// pixel of the next row, and `last_row` hands that on to later primitives, so no band may end with it.
static void cut_bands(rdp_schedule *schedule, unsigned bands, int32_t last_row) {
    const stretch *whole = &schedule->stretch;
    int32_t y = whole->rows.first;
    int64_t row_work = 0, work_above = 0;
    for (unsigned band = 0; band < bands; band++) {
        schedule->units[band]->first_row = band ? y : 0;
        for (; y < whole->rows.end && work_above < whole->work * (band + 1) / bands; y++) {
            row_work += whole->work_steps[y];
            work_above += row_work;
        }
        schedule->units[band]->end_row = band + 1 < bands ? y : RDP_MAX_ROWS;
    }
    for (unsigned band = 1; band < bands; band++)
        if (schedule->units[band]->first_row == last_row + 1)
            schedule->units[band - 1]->end_row = schedule->units[band]->first_row = last_row;
}

// Returns false if the stretch is better drawn by one thread.
static bool draw_in_bands(rdp_schedule *schedule) {
    const stretch *whole = &schedule->stretch;
    rdp_unit *own = schedule->units[0];
    // Every thread reads all of the commands.
    int64_t worthwhile = (whole->work - (int64_t)whole->count) / schedule->work_per_thread;
    if (!whole->divisible || worthwhile < 2) return false;
    unsigned bands = worthwhile < schedule->threads ? worthwhile : schedule->threads;
    int32_t last_row = -1;
    for (uint32_t i = whole->primitive_count; i > 0 && last_row < 0; i--)
        last_row = schedule->stages->last_row(own, whole->words + whole->primitives[i - 1]);
    if (last_row < 0) return false;

    bands = prepare_units(schedule, bands);
    if (bands < 2) return false;
    cut_bands(schedule, bands, last_row);
    glow64_rdp_workers_run(schedule->workers, draw_band, schedule, bands);
    for (unsigned band = 1; band < bands; band++) {
        const rdp_unit *unit = schedule->units[band];
        if (unit->first_row <= last_row && last_row < unit->end_row) own->carry = unit->carry;
    }
    own->end_row = RDP_MAX_ROWS;
    own->shared_stretches++;
    schedule->stages->refresh(own);
    return true;
}

size_t glow64_rdp_schedule_execute(rdp_schedule *schedule, rdp_unit *unit, const uint64_t *words, size_t count) {
    schedule->units[0] = unit;
    size_t done = 0;
    while (done < count && !unit->hang) {
        size_t length = 0;
        while (done + length < count && !rdp_is_primitive(rdp_opcode_of(words[done + length]))) length++;
        if (!length) {
            find_stretch(&schedule->stretch, unit, words + done, count - done);
            length = schedule->stretch.count;
            if (!length) break;
            if (draw_in_bands(schedule)) {
                done += length;
                continue;
            }
        }
        done += schedule->stages->execute(unit, words + done, length);
    }
    return done;
}
