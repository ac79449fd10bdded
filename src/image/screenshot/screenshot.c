#include "image/screenshot/screenshot.h"

#include "base/bits.h"
#include "image/png.h"

#include <math.h>
#include <stb/stb_image.h>
#include <stdlib.h>

enum { SMALLEST_SIDE = 16, COLUMNS = 320 };

static bool decode_jpeg(const glow64_bytes *file, glow64_image *image, glow64_error *error) {
    if (!glow64_is_jpeg(file->data, file->size)) return glow64_fail(error, "neither a PNG nor a JPEG file");
    int width, height;
    uint8_t *rgb = NULL;
    if (stbi_info_from_memory(file->data, (int)file->size, &width, &height, NULL)) {
        if (!glow64_image_size_allowed(width, height, error)) return false;
        rgb = stbi_load_from_memory(file->data, (int)file->size, &width, &height, NULL, 3);
    }
    if (!rgb) return glow64_fail(error, "the JPEG is damaged or cut short");
    glow64_image_resize(image, width, height);
    memcpy(image->rgb, rgb, glow64_image_size(image));
    stbi_image_free(rgb);
    return true;
}

bool glow64_screenshot_read(const char *path, glow64_image *image, glow64_error *error) {
    glow64_bytes file;
    if (!glow64_read_file(path, GLOW64_PNG_MAX_SIZE, "a screenshot", &file, error)) return false;
    glow64_error cause;
    const bool decoded = glow64_is_png(file.data, file.size) ? glow64_png_decode(file.data, file.size, image, &cause)
                                                             : decode_jpeg(&file, image, &cause);
    free(file.data);
    return decoded || glow64_fail(error, "%s: %s", path, cause.message);
}

// Video has black at 16 and white at 235. A capture may leave them there, or stretch a picture that was not so.
static float with_levels(glow64_levels levels, float value) {
    if (levels == GLOW64_LEVELS_NARROWED) return 16 + value * 219 / 255;
    return levels == GLOW64_LEVELS_WIDENED ? fmaxf(0, fminf(255, (value - 16) * 255 / 219)) : value;
}

// Capture and JPEG both keep brightness far better than colour, which therefore counts for less.
static float error_at(const glow64_overlay *overlay, int x, int y) {
    const float *expected = glow64_cell(&overlay->expected, x, y), *actual = glow64_cell(&overlay->actual, x, y);
    const float red = actual[0] - expected[0], blue = actual[2] - expected[2];
    const float brightness = 0.299F * red + 0.587F * (actual[1] - expected[1]) + 0.114F * blue;
    return fmaxf(fabsf(brightness), fmaxf(fabsf(red - brightness), fabsf(blue - brightness)) / 4);
}

// Scaling softens a picture or sharpens it, by an amount that is the same all along one axis. This finds the amount by
// least squares, and applies it to the expected picture.
static void match_sharpness(glow64_overlay *overlay, int across, int down) {
    glow64_grid *expected = &overlay->expected;
    float(*bends)[3] = glow64_allocated(calloc((size_t)expected->columns * expected->rows, sizeof *bends));
    double product = 0, square = 1;
    for (int y = overlay->first[1] + down; y < overlay->end[1] - down; y++) {
        for (int x = overlay->first[0] + across; x < overlay->end[0] - across; x++) {
            for (int c = 0; c < 3; c++) {
                const float own = glow64_cell(expected, x, y)[c];
                const float bend = glow64_cell(expected, x - across, y - down)[c] +
                                   glow64_cell(expected, x + across, y + down)[c] - 2 * own;
                bends[y * expected->columns + x][c] = bend;
                product += bend * (glow64_cell(&overlay->actual, x, y)[c] - own);
                square += bend * bend;
            }
        }
    }
    const float softening = fmax(-0.1, fmin(0.25, product / square));
    for (int i = 0; i < expected->columns * expected->rows; i++)
        for (int c = 0; c < 3; c++) expected->cells[i][c] += softening * bends[i][c];
    free(bends);
}

static glow64_likeness measure(const glow64_image *picture, const glow64_image *screenshot, glow64_levels levels,
                               const glow64_compare_rules *rules, glow64_image *difference) {
    glow64_image adjusted = {0};
    glow64_image_resize(&adjusted, picture->width, picture->height);
    for (size_t i = 0; i < glow64_image_size(picture); i++)
        adjusted.rgb[i] = (uint8_t)lrintf(with_levels(levels, picture->rgb[i]));
    glow64_likeness found = {.place = glow64_align(&adjusted, screenshot), .levels = levels};
    // A cell is one of the console's pixels, or more if the screenshot has less than two of its own for each.
    const double cell =
        fmax(fmax((double)picture->width / COLUMNS, 1), 2 / fmin(found.place.x.step, found.place.y.step));
    glow64_overlay overlay = glow64_overlay_of(&adjusted, screenshot, &found.place, cell, 0);
    match_sharpness(&overlay, 1, 0);
    match_sharpness(&overlay, 0, 1);
    size_t compared = 0, visible = 0;
    for (uint32_t y = 0; y < picture->height; y++) {
        const int row = min32(y / cell, overlay.expected.rows - 1);
        for (uint32_t x = 0; x < picture->width; x++) {
            const int column = min32(x / cell, overlay.expected.columns - 1);
            const bool is_seen = column >= overlay.first[0] && column < overlay.end[0] && row >= overlay.first[1] &&
                                 row < overlay.end[1];
            const bool counts = is_seen && !glow64_is_ignored(rules, x, y);
            const float error = counts ? error_at(&overlay, column, row) : 0;
            visible += is_seen;
            compared += counts;
            found.mean_error += error;
            if (error > found.worst_error) found.worst_error = error, found.worst_x = x, found.worst_y = y;
            if (difference)
                glow64_paint_difference(glow64_image_at(difference, x, y), glow64_image_at(picture, x, y), !counts,
                                        error > GLOW64_SCREENSHOT_TOLERANCE + rules->tolerance ? (uint8_t)error : 0);
        }
    }
    found.mean_error = compared ? found.mean_error / compared : INFINITY;
    found.seen = (double)visible / picture->width / picture->height;
    glow64_overlay_free(&overlay);
    glow64_image_free(&adjusted);
    return found;
}

bool glow64_screenshot_compare(const glow64_image *picture, const glow64_image *screenshot,
                               const glow64_compare_rules *rules, glow64_likeness *likeness, glow64_image *difference,
                               glow64_error *error) {
    if (min32(min32(picture->width, picture->height), min32(screenshot->width, screenshot->height)) < SMALLEST_SIDE)
        return glow64_fail(error, "a picture and its screenshot need at least %d pixels each way", SMALLEST_SIDE);
    *likeness = measure(picture, screenshot, GLOW64_LEVELS_FULL, rules, NULL);
    for (glow64_levels levels = GLOW64_LEVELS_NARROWED; levels < GLOW64_LEVELS_COUNT && likeness->mean_error > 1;
         levels++) {
        const glow64_likeness other = measure(picture, screenshot, levels, rules, NULL);
        if (other.mean_error < likeness->mean_error / 2) *likeness = other;
    }
    if (isinf(likeness->mean_error))
        return glow64_fail(error, "nothing to compare: all that the screenshot shows is ignored");
    if (difference) {
        glow64_image_resize(difference, picture->width, picture->height);
        measure(picture, screenshot, likeness->levels, rules, difference);
    }
    return true;
}
