#include "inspect/record/record.h"

#include <stdlib.h>

enum { FIVE_BIT_MAX = 31 };

void record_init(frame_record *record, record_purpose purpose) {
    // The tallies cost memory only where they are used.
    *record = (frame_record){.purpose = purpose,
                             .steps = store_create(purpose.history_bytes, purpose.keep == KEEP_FOR_PAGE),
                             .tallies = glow64_allocated(calloc(GLOW64_RDRAM_8MIB, sizeof(pixel_tally))),
                             .outlined_actions = RECORD_MAX_ACTIONS};
}

void record_free(frame_record *record) {
    for (int i = 0; i < record->surface_count; i++) {
        free(record->surfaces[i].pixels);
        free(record->surfaces[i].hidden);
    }
    for (uint32_t i = 0; i < record->action_count; i++) {
        free(record->actions[i].text);
        for (int k = 0; k < FORMULAS; k++) free(record->actions[i].formulas[k]);
    }
    for (uint32_t i = 0; i < record->line_count; i++) free(record->lines[i].text);
    free(record->actions);
    free(record->tallies);
    free(record->runs);
    free(record->lines);
    store_destroy(record->steps);
    glow64_image_free(&record->television);
}

static void choose_kept_rows(frame_record *record, int index) {
    const record_purpose *purpose = &record->purpose;
    const record_surface *surface = &record->surfaces[index];
    bool is_focus = index == purpose->focus.surface;
    // A smaller layer covers the screen all the same, and may have a few columns to spare.
    uint32_t width = max32(surface->layout.width, 1),
             scale = (record->surfaces[SCREEN].layout.width + width / 2) / width;
    surface_steps *steps = &record->steps->surfaces[index];
    steps->focus_band = purpose->focus.at.y / (is_focus ? 1 : max32(scale, 1)) / BAND_ROWS;
    // Only a 32-bit pixel can be the source of another.
    bool all = purpose->keep == KEEP_FOR_PAGE || (!is_focus && surface->format == PIXELS_RGBA32);
    if (purpose->keep != KEEP_TOTALS) steps->reach = all ? STORE_MAX_BANDS : is_focus;
}

int record_add_surface(frame_record *record, glow64_framebuffer layout, bool is_depth) {
    if (record->surface_count == RECORD_MAX_SURFACES) return NO_SURFACE;
    unsigned bytes = layout.bytes_per_pixel;
    pixel_format format = is_depth     ? PIXELS_DEPTH
                          : bytes == 4 ? PIXELS_RGBA32
                          : bytes == 2 ? PIXELS_RGBA16
                                       : PIXELS_8_BIT;
    record->surfaces[record->surface_count] =
        (record_surface){.layout = layout, .format = format, .depth_surface = NO_SURFACE};
    choose_kept_rows(record, record->surface_count);
    return record->surface_count++;
}

int record_surface_at(const frame_record *record, uint32_t address) {
    if (holds(&record->surfaces[SCREEN].layout, address)) return SCREEN;
    for (int i = record->surface_count - 1; i > SCREEN; i--)
        if (holds(&record->surfaces[i].layout, address)) return i;
    return NO_SURFACE;
}

action *record_add_action(frame_record *record, action added) {
    record->actions = glow64_grow(record->actions, record->action_count, sizeof added);
    added.first_run = record->run_count;
    record->actions[record->action_count] = added;
    return &record->actions[record->action_count++];
}

// Rows are drawn in either direction.
static void add_to_outline(frame_record *record, action *latest, position at) {
    if (record->purpose.keep != KEEP_FOR_PAGE) return;
    pixel_run *run = latest->run_count ? &record->runs[record->run_count - 1] : NULL;
    if (run && run->y == at.y && (at.x == (uint32_t)run->x + run->length || at.x + 1 == run->x)) {
        run->x = min32(run->x, at.x);
        run->length++;
    } else if (record->run_count < RECORD_MAX_RUNS) {
        record->runs = glow64_grow(record->runs, record->run_count, sizeof *run);
        record->runs[record->run_count++] = (pixel_run){.x = at.x, .y = at.y, .length = 1};
        latest->run_count++;
    } else {
        record->outlined_actions = min32(record->outlined_actions, record->action_count - 1);
    }
}

static uint8_t highest(const uint8_t color[3]) { return max32(color[RED], max32(color[GREEN], color[BLUE])); }

static void add_draws(pixel_tally *tally, unsigned draws) { tally->draws = min32(tally->draws + draws, UINT16_MAX); }

static void tally_drawn(pixel_tally *tally, const record_surface *surface, const glow64_rdp_pixel *pixel) {
    if (pixel->fate == GLOW64_PIXEL_BEHIND && tally->hidden_draws < UINT8_MAX) tally->hidden_draws++;
    if (pixel->fate != GLOW64_PIXEL_WRITTEN) return;
    add_draws(tally, 1);
    tally->level = highest(pixel->result);
    if (pixel->wrapped) tally->wrapped |= pixel->combiner_wrapped ? WRAPPED_IN_COMBINER : WRAPPED_IN_BLENDER;
    tally->written = true;
    unsigned dropped_bits = surface->layout.bytes_per_pixel == 2 ? 3 : 0;
    for (int c = RED; c <= BLUE; c++) tally->stored[c] = pixel->result[c] >> dropped_bits;
}

static void add_depth_step(frame_record *record, int surface, const glow64_rdp_pixel *pixel) {
    const glow64_framebuffer *layout = &record->surfaces[surface].layout;
    if (!holds(layout, pixel->depth.address)) return;
    pixel_tally *tally = &record->tallies[pixel->depth.address];
    add_draws(tally, pixel->depth.written);
    if (pixel->fate == GLOW64_PIXEL_BEHIND && tally->hidden_draws < UINT8_MAX) tally->hidden_draws++;
    pixel_choice where = {surface, position_of(layout, pixel->depth.address)};
    if (!store_keeps(record->steps, surface, where.at.y)) return;
    step made;
    step_of_depth(&made, pixel);
    store_add(record->steps, where, record->action_count - 1, &made);
}

void record_add_drawn(frame_record *record, const glow64_rdp_pixel *pixel) {
    action *draw = &record->actions[record->action_count - 1];
    bool covered = pixel->fate != GLOW64_PIXEL_UNCOVERED;
    draw->wrapped += pixel->fate == GLOW64_PIXEL_WRITTEN && pixel->wrapped;
    if (draw->depth_surface != NO_SURFACE && covered) add_depth_step(record, draw->depth_surface, pixel);
    if (draw->surface == NO_SURFACE) return;
    const record_surface *surface = &record->surfaces[draw->surface];
    if (!holds(&surface->layout, pixel->address)) return;
    tally_drawn(&record->tallies[pixel->address], surface, pixel);

    pixel_choice where = {draw->surface, position_of(&surface->layout, pixel->address)};
    if (covered) add_to_outline(record, draw, where.at);
    if (!store_keeps(record->steps, where.surface, where.at.y)) return;
    step made;
    step_of_draw(&made, draw, surface->format, pixel);
    store_add(record->steps, where, record->action_count - 1, &made);
}

void record_add_rewrite(frame_record *record, position at, const rewrite *change) {
    action *writer = &record->actions[record->action_count - 1];
    const record_surface *surface = &record->surfaces[writer->surface];
    writer->pixels++;
    add_to_outline(record, writer, at);
    if (store_keeps(record->steps, writer->surface, at.y)) {
        step made;
        step_of_rewrite(&made, surface->format, change);
        store_add(record->steps, (pixel_choice){writer->surface, at}, record->action_count - 1, &made);
    }

    pixel_tally *tally = &record->tallies[address_of(&surface->layout, at)];
    tally->written = true;
    memcpy(tally->stored, change->after, sizeof tally->stored);
    if (change->source_kind == SOURCE_NONE) {
        tally->level = highest(change->after) << (surface->layout.bytes_per_pixel == 2 ? 3 : 0);
        return;
    }
    const pixel_tally *source =
        &record->tallies[address_of(&record->surfaces[change->source.surface].layout, change->source.at)];
    add_draws(tally, source->draws);
    tally->hidden_draws = min32(tally->hidden_draws + source->hidden_draws, UINT8_MAX);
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

uint32_t surface_depth(const record_surface *surface, position at) {
    return rdp_depth_of(load_be16(surface->pixels + (address_of(&surface->layout, at) - surface->layout.address)));
}

unsigned surface_coverage(const record_surface *surface, position at) {
    uint32_t offset = address_of(&surface->layout, at) - surface->layout.address;
    if (surface->format == PIXELS_RGBA32) return 1 + (surface->pixels[offset + ALPHA] >> 5);
    if (surface->format == PIXELS_RGBA16)
        return 1 + ((surface->pixels[offset + 1] & 1) << 2 | surface->hidden[offset / 2]);
    return 8;
}

bool is_clamp_of(const uint8_t narrow[3], const uint8_t wide[3]) {
    for (int c = RED; c <= BLUE; c++)
        if (narrow[c] != min32(wide[c], FIVE_BIT_MAX)) return false;
    return true;
}
