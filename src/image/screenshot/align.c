// Each axis is first searched whole, on the means of the columns or rows. The best match is then refined on both
// pictures, from coarse cells to fine ones, by following the slopes of their colours (Lucas and Kanade's method).
#include "image/screenshot/align.h"

#include "base/bits.h"

#include <math.h>
#include <stdlib.h>

enum { X, Y, AXES };
enum { PROFILE_CELLS = 256, SHORTEST = PROFILE_CELLS / 5, MOST_CROPPED = PROFILE_CELLS / 8 };

static glow64_grid profile_of(const glow64_image *image, int axis, int cells, const float *border) {
    const int columns = axis == X ? cells : 1, rows = axis == Y ? cells : 1;
    return glow64_grid_of(image, (glow64_ruler){0, (double)image->width / columns},
                          (glow64_ruler){0, (double)image->height / rows}, columns, rows, border);
}

// The cosine between the two profiles, as differences from the border, when the picture's starts at this cell.
static double likeness_at(const glow64_grid *seen, const float (*placed)[3], int start, int length,
                          const float *border) {
    float product = 0, square = 0;
    for (int i = max32(0, -start); i < min32(length, PROFILE_CELLS - start); i++) {
        for (int c = 0; c < 3; c++) {
            const float expected = placed[i][c] - border[c];
            product += expected * (seen->cells[start + i][c] - border[c]);
            square += expected * expected;
        }
    }
    return square > 0 ? product / sqrtf(square) : 0;
}

static glow64_ruler search_axis(const glow64_image *picture, const glow64_image *screenshot, int axis,
                                const float *border) {
    const double cell = (double)(axis == X ? screenshot->width : screenshot->height) / PROFILE_CELLS;
    const uint32_t pixels = axis == X ? picture->width : picture->height;
    const glow64_grid seen = profile_of(screenshot, axis, PROFILE_CELLS, border);
    // The picture's profile at one cell a pixel, as a picture that can be resized.
    const glow64_grid own = profile_of(picture, axis, pixels, border);
    glow64_image line = {0};
    glow64_image_resize(&line, pixels, 1);
    for (uint32_t i = 0; i < 3 * pixels; i++) line.rgb[i] = (uint8_t)lrintf(own.cells[i / 3][i % 3]);

    glow64_ruler best = {0, PROFILE_CELLS * cell / pixels};
    double best_likeness = 0;
    for (int length = SHORTEST; length <= PROFILE_CELLS + MOST_CROPPED; length++) {
        const glow64_grid placed = profile_of(&line, X, length, border);
        for (int start = -MOST_CROPPED; start + length <= PROFILE_CELLS + MOST_CROPPED; start++) {
            const double likeness = likeness_at(&seen, (const float(*)[3])placed.cells, start, length, border);
            if (likeness <= best_likeness) continue;
            best_likeness = likeness;
            best = (glow64_ruler){.start = start * cell, .step = length * cell / pixels};
        }
        free(placed.cells);
    }
    glow64_image_free(&line);
    free(own.cells);
    free(seen.cells);
    return best;
}

glow64_overlay glow64_overlay_of(const glow64_image *picture, const glow64_image *screenshot,
                                 const glow64_placement *place, double cell, int margin) {
    const int counts[AXES] = {max32(1, picture->width / cell) + 2 * margin,
                              max32(1, picture->height / cell) + 2 * margin};
    const glow64_ruler own = {-margin * cell, cell}, rulers[AXES] = {place->x, place->y};
    glow64_overlay overlay = {.expected = glow64_grid_of(picture, own, own, counts[X], counts[Y], place->border)};
    glow64_ruler seen[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        seen[axis] = (glow64_ruler){rulers[axis].start + own.start * rulers[axis].step, cell * rulers[axis].step};
        // The blur reaches one cell further.
        overlay.first[axis] =
            (int)fmin(fmax(ceil((place->seen[axis][0] - seen[axis].start) / seen[axis].step) + 1, 0), counts[axis]);
        overlay.end[axis] =
            (int)fmax(fmin(floor((place->seen[axis][1] - seen[axis].start) / seen[axis].step) - 1, counts[axis]), 0);
    }
    overlay.actual = glow64_grid_of(screenshot, seen[X], seen[Y], counts[X], counts[Y], place->border);
    glow64_grid_blur(&overlay.expected);
    glow64_grid_blur(&overlay.actual);
    return overlay;
}

void glow64_overlay_free(glow64_overlay *overlay) {
    free(overlay->expected.cells);
    free(overlay->actual.cells);
}

// Moves and stretches one axis by least squares. `cell` and `margin` are the overlay's.
static void refine_axis(const glow64_overlay *overlay, int axis, double cell, int margin, glow64_ruler *ruler) {
    const glow64_grid *expected = &overlay->expected;
    const double half = (axis == X ? expected->columns : expected->rows) / 2.0;
    // Sums of slope² times 1, position and position², and of slope × error times 1 and position. The first values hold
    // still an axis along which the picture does not change.
    double weights[3] = {100, 0, 100}, pulls[2] = {0, 0};
    for (int y = max32(overlay->first[Y], 1); y < min32(overlay->end[Y], expected->rows - 1); y++) {
        for (int x = max32(overlay->first[X], 1); x < min32(overlay->end[X], expected->columns - 1); x++) {
            const float *before = glow64_cell(expected, x - (axis == X), y - (axis == Y));
            const float *after = glow64_cell(expected, x + (axis == X), y + (axis == Y));
            const double position = ((axis == X ? x : y) + 0.5) / half - 1;
            for (int c = 0; c < 3; c++) {
                const double slope = (after[c] - before[c]) / 2;
                const double error = glow64_cell(expected, x, y)[c] - glow64_cell(&overlay->actual, x, y)[c];
                weights[0] += slope * slope;
                weights[1] += slope * slope * position;
                weights[2] += slope * slope * position * position;
                pulls[0] += slope * error;
                pulls[1] += slope * error * position;
            }
        }
    }
    const double determinant = weights[0] * weights[2] - weights[1] * weights[1];
    // In cells: how far the middle moves, and how much further the end does. A slope says nothing beyond a cell or so.
    const double shift = fmax(-1, fmin(1, (pulls[0] * weights[2] - pulls[1] * weights[1]) / determinant));
    const double stretch = fmax(-1, fmin(1, (pulls[1] * weights[0] - pulls[0] * weights[1]) / determinant));
    ruler->start += (shift + stretch * (margin / half - 1)) * cell * ruler->step;
    ruler->step *= 1 + stretch / half;
}

// How much of a column or row is not the border, from 0 to 1.
static double content_of(const glow64_image *image, int axis, uint32_t line, const float *border) {
    enum { NOISE = 24 };
    const uint32_t length = axis == X ? image->height : image->width;
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++) {
        const uint8_t *rgb = axis == X ? glow64_image_at(image, line, i) : glow64_image_at(image, i, line);
        count += fabsf(rgb[0] - border[0]) + fabsf(rgb[1] - border[1]) + fabsf(rgb[2] - border[2]) > NOISE;
    }
    return (double)count / length;
}

// A capture may cut the picture's edge off and put its border there. That shows as a straight edge, a little way into
// the picture, which the picture does not have. Without one, the picture is seen as far as the screenshot goes.
static void find_crop(const glow64_image *picture, const glow64_image *screenshot, int axis, glow64_placement *place) {
    const int32_t size = axis == X ? screenshot->width : screenshot->height;
    const glow64_ruler ruler = axis == X ? place->x : place->y;
    const int32_t pixels = axis == X ? picture->width : picture->height;
    for (int side = 0; side < 2; side++) {
        const int32_t inwards = side ? -1 : 1;
        int32_t line = side ? size - 1 : 0, left = size - 4;
        while (left-- > 0 && content_of(screenshot, axis, line, place->border) == 0) line += inwards;
        const double beyond = (line - ruler.start) / ruler.step - inwards * 0.007 * pixels; // in the picture
        const double depth = side ? 1 - beyond / pixels : beyond / pixels;
        const bool is_cropped = depth > 0 && depth < (double)MOST_CROPPED / PROFILE_CELLS &&
                                content_of(picture, axis, (uint32_t)beyond, place->border) > 0.25 &&
                                content_of(screenshot, axis, line + 3 * inwards, place->border) > 0.25;
        place->seen[axis][side] = is_cropped ? line + 3 * inwards : side * size;
    }
}

glow64_placement glow64_align(const glow64_image *picture, const glow64_image *screenshot) {
    enum { MARGIN = 3, ROUNDS = 4, COARSEST_COLUMNS = 40, FINEST_COLUMNS = 160 };
    glow64_placement place;
    const glow64_ruler corner = {0, 1};
    const glow64_grid border = glow64_grid_of(screenshot, corner, corner, 1, 1, (float[3]){0});
    memcpy(place.border, border.cells, sizeof place.border);
    free(border.cells);
    place.x = search_axis(picture, screenshot, X, place.border);
    place.y = search_axis(picture, screenshot, Y, place.border);
    for (int axis = 0; axis < AXES; axis++) find_crop(picture, screenshot, axis, &place);
    for (int columns = COARSEST_COLUMNS; columns <= FINEST_COLUMNS; columns *= 2) {
        const double cell = (double)max32(picture->width, picture->height) / columns;
        for (int round = 0; round < ROUNDS; round++) {
            glow64_overlay overlay = glow64_overlay_of(picture, screenshot, &place, cell, MARGIN);
            refine_axis(&overlay, X, cell, MARGIN, &place.x);
            refine_axis(&overlay, Y, cell, MARGIN, &place.y);
            glow64_overlay_free(&overlay);
        }
    }
    return place;
}
