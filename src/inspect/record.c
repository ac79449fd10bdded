#include "inspect/record.h"

#include <stdlib.h>

enum { FULL_REACH = 1024, FIVE_BIT_MAX = 31 };

void record_init(frame_record *record) {
    // The tallies cost memory only where they are used.
    *record = (frame_record){.steps = glow64_grow(NULL, 0, sizeof(step)),
                             .tallies = glow64_allocated(calloc(GLOW64_RDRAM_8MIB, sizeof(pixel_tally))),
                             .reach = FULL_REACH};
}

void record_free(frame_record *record) {
    for (int i = 0; i < record->surface_count; i++) free(record->surfaces[i].pixels);
    for (action *next = record->actions; next && next < record->actions + record->action_count; next++) {
        free(next->text);
        free(next->combiner);
        free(next->blender[0]);
        free(next->blender[1]);
    }
    free(record->actions);
    free(record->steps);
    free(record->tallies);
    glow64_strings_free(&record->lines);
}

int record_surface_at(const frame_record *record, uint32_t address) {
    if (holds(&record->surfaces[SCREEN].layout, address)) return SCREEN;
    for (int i = record->surface_count - 1; i > SCREEN; i--)
        if (holds(&record->surfaces[i].layout, address)) return i;
    return NO_SURFACE;
}

action *record_add_action(frame_record *record, action added) {
    record->actions = glow64_grow(record->actions, record->action_count, sizeof added);
    record->actions[record->action_count] = added;
    return &record->actions[record->action_count++];
}

bool record_has_steps(const frame_record *record, int surface, uint32_t row) {
    return (uint32_t)abs((int)row - (int)record->surfaces[surface].focus_row) < record->reach;
}

static bool is_kept(const frame_record *record, uint32_t action_index, uint32_t address) {
    if (record->reach == FULL_REACH) return true;
    int surface = record->actions[action_index].surface;
    return record->reach &&
           record_has_steps(record, surface, position_of(&record->surfaces[surface].layout, address).y);
}

bool record_narrow(frame_record *record) {
    if (record->reach == 0) return false;
    record->reach /= 2;
    uint32_t kept = 0;
    for (const step *next = record->steps; next < record->steps + record->step_count; next++)
        if (is_kept(record, next->action, next->address)) record->steps[kept++] = *next;
    record->step_count = kept;
    return true;
}

// Returns a zeroed step of the latest action, or NULL if its row is not kept.
static step *new_step(frame_record *record, uint32_t address) {
    while (record->step_count == RECORD_MAX_STEPS) record_narrow(record);
    if (!is_kept(record, record->action_count - 1, address)) return NULL;
    record->steps = glow64_grow(record->steps, record->step_count, sizeof(step));
    step *added = memset(&record->steps[record->step_count++], 0, sizeof *added);
    added->action = record->action_count - 1;
    added->address = address;
    return added;
}

static uint8_t highest(const uint8_t color[3]) { return max32(color[RED], max32(color[GREEN], color[BLUE])); }

static void add_draws(pixel_tally *tally, unsigned draws) { tally->draws = min32(tally->draws + draws, UINT16_MAX); }

void record_add_drawn(frame_record *record, const glow64_rdp_pixel *pixel) {
    action *draw = &record->actions[record->action_count - 1];
    bool written = pixel->fate == GLOW64_PIXEL_WRITTEN;
    draw->wrapped += written && pixel->wrapped;
    if (draw->surface == NO_SURFACE || pixel->address >= GLOW64_RDRAM_8MIB) return;
    step *added = new_step(record, pixel->address);
    if (added) added->drawn = *pixel;
    if (added && pixel->blend_count == 2 && !draw->usage.first_blend) added->drawn.blend[0] = (glow64_rdp_blend){0};
    if (!written) return;

    pixel_tally *tally = &record->tallies[pixel->address];
    add_draws(tally, 1);
    tally->level = highest(pixel->result);
    tally->wrapped |= pixel->wrapped;
    tally->written = true;
    unsigned dropped_bits = record->surfaces[draw->surface].layout.bytes_per_pixel == 2 ? 3 : 0;
    for (int c = RED; c <= BLUE; c++) tally->stored[c] = pixel->result[c] >> dropped_bits;
}

void record_add_rewrite(frame_record *record, uint32_t address, const rewrite *change) {
    action *writer = &record->actions[record->action_count - 1];
    writer->pixels++;
    step *added = new_step(record, address);
    if (added) added->rewritten = *change;

    pixel_tally *tally = &record->tallies[address];
    tally->written = true;
    memcpy(tally->stored, change->after, sizeof tally->stored);
    if (change->source_kind == SOURCE_NONE) {
        bool narrow = record->surfaces[writer->surface].layout.bytes_per_pixel == 2;
        tally->level = highest(change->after) << (narrow ? 3 : 0);
        return;
    }
    const pixel_tally *source = &record->tallies[change->source];
    add_draws(tally, source->draws);
    tally->level = highest(change->source_color);
    tally->wrapped |= source->wrapped;
}

void stored_color(const uint8_t *pixel, unsigned bytes_per_pixel, uint8_t color[3]) {
    for (int c = RED; c <= BLUE; c++)
        color[c] =
            bytes_per_pixel == 2 ? bit_field(load_be16(pixel), 11 - 5 * c, 5) : pixel[bytes_per_pixel == 4 ? c : 0];
}

void surface_color(const record_surface *surface, position at, uint8_t color[3]) {
    const glow64_framebuffer *layout = &surface->layout;
    stored_color(surface->pixels + (address_of(layout, at) - layout->address), layout->bytes_per_pixel, color);
}

void shown_color(const record_surface *surface, position at, uint8_t color[3]) {
    surface_color(surface, at, color);
    for (int c = RED; c <= BLUE && surface->layout.bytes_per_pixel == 2; c++) color[c] = color[c] << 3 | color[c] >> 2;
}

bool is_clamp_of(const uint8_t narrow[3], const uint8_t wide[3]) {
    for (int c = RED; c <= BLUE; c++)
        if (narrow[c] != min32(wide[c], FIVE_BIT_MAX)) return false;
    return true;
}
