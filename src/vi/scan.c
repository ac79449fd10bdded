// Scans a field out, line by line. Each row of the framebuffer is fetched and filtered once, and kept while lines use
// it.
#include "vi/fetch.h"
#include "vi/filters.h"
#include "vi/gamma.h"
#include "vi/resample.h"

// A line mixes two filtered rows, which come from four rows of the framebuffer.
enum { FETCHED_ROWS = 4, FILTERED_ROWS = 2 };

typedef struct {
    source_row fetched[FETCHED_ROWS];
    colors filtered[FILTERED_ROWS], with_divots, mixed;
    line_plan plan;
    const vi_field *field;
    size_t count; // pixels of each row that are worked on, in whole vectors
    int32_t fetched_numbers[FETCHED_ROWS], filtered_numbers[FILTERED_ROWS];
    bool missed_fetch[FILTERED_ROWS];
} scanner;

static const source_row *fetched_row(scanner *self, int32_t number) {
    const vi_field *field = self->field;
    const uint32_t slot = (uint32_t)number % FETCHED_ROWS;
    if (self->fetched_numbers[slot] != number) {
        self->fetched_numbers[slot] = number;
        const uint32_t pixel = field->origin + number * field->width + vi_pixel_at(field->x.start) - 1;
        fetch_row(field, &self->fetched[slot], pixel, self->count);
    }
    return &self->fetched[slot];
}

static const colors *filtered_row(scanner *self, int32_t number, bool missed_fetch) {
    const vi_field *field = self->field;
    if (!field->antialias && !field->dither_filter) return &fetched_row(self, number)->color;
    const uint32_t slot = (uint32_t)number % FILTERED_ROWS;
    colors *filtered = &self->filtered[slot];
    if (self->filtered_numbers[slot] == number && self->missed_fetch[slot] == missed_fetch) return filtered;
    self->filtered_numbers[slot] = number;
    self->missed_fetch[slot] = missed_fetch;

    const neighbourhood rows = {.above = fetched_row(self, number - 1),
                                .own = fetched_row(self, number),
                                .below = fetched_row(self, missed_fetch ? number : number + 1)};
    const bool divot = field->divot && field->antialias;
    filter_row(field, rows, divot ? &self->with_divots : filtered, self->count);
    if (divot) remove_divots(rows.own, &self->with_divots, filtered, self->count);
    return filtered;
}

static void draw_line(const scanner *self, const colors *row, uint32_t y, uint8_t *restrict rgb) {
    const vi_field *field = self->field;
    const size_t width = field->x.end - field->x.first;
    const bool gamma = field->gamma, dither = field->gamma_dither;
    union {
        i16v vectors[LINE_VECTORS];
        int16_t pixels[GLOW64_TV_WIDTH];
    } line[CHANNELS];
    for (size_t vector = 0; vector * PIXELS_PER_VECTOR < width; vector++) {
        const u16v noise = dither ? gamma_noise(field->seed, y, vector * PIXELS_PER_VECTOR) : (u16v){0};
#pragma GCC unroll 3
        for (int c = 0; c < CHANNELS; c++) {
            const i16v color = resample(&self->plan, row->channel[c], vector);
            line[c].vectors[vector] = gamma || dither ? apply_gamma(gamma, color, noise, c) : color;
        }
    }
    for (size_t x = 0; x < width; x++)
        for (int c = 0; c < CHANNELS; c++) rgb[3 * x + c] = line[c].pixels[x];
}

void VI_SCANNER(const vi_field *field, uint8_t *rgb, size_t stride) {
    scanner self;
    self.field = field;
    // The last pixel's right neighbour, and one more on each side for the divot filter.
    const size_t pixels = vi_pixel_at((field->x.end - field->x.first) * field->x.step) + 5;
    self.count = (pixels + VECTOR_BYTES - 1) / VECTOR_BYTES * VECTOR_BYTES;
    for (int i = 0; i < FETCHED_ROWS; i++) self.fetched_numbers[i] = INT32_MIN;
    for (int i = 0; i < FILTERED_ROWS; i++) self.filtered_numbers[i] = INT32_MIN;
    plan_line(field, &self.plan);

    bool repeated = false; // the previous line's row is this line's too
    for (int32_t y = 0; y < field->y.end - field->y.first; y++, rgb += stride) {
        const uint32_t position = field->y.start + y * field->y.step;
        const int32_t number = vi_pixel_at(position), weight = field->resample ? vi_weight_at(position) : 0;
        const bool repeats = vi_pixel_at(position + field->y.step) == (uint32_t)number;
        const colors *row = filtered_row(&self, number, false);
        if (weight) {
            mix_rows(row, filtered_row(&self, number + 1, repeated && !repeats), weight, &self.mixed, self.count);
            row = &self.mixed;
        }
        draw_line(&self, row, y, rgb);
        repeated = repeats;
    }
}
