#include "image/compare.h"

#include "base/bits.h"

#include <stdlib.h>

bool glow64_sizes_differ(const glow64_difference *difference) {
    return memcmp(difference->expected_size, difference->actual_size, sizeof difference->actual_size) != 0;
}

bool glow64_is_ignored(const glow64_compare_rules *rules, uint32_t x, uint32_t y) {
    for (size_t i = 0; i < rules->ignored_count; i++) {
        const glow64_region *region = &rules->ignored[i];
        if (x >= region->x && x - region->x < region->width && y >= region->y && y - region->y < region->height)
            return true;
    }
    return false;
}

static void count_pixel(glow64_difference *difference, uint32_t x, uint32_t y, uint32_t distance) {
    if (difference->pixels++ == 0) difference->left = x, difference->top = y;
    if (x < difference->left) difference->left = x;
    if (x > difference->right) difference->right = x;
    if (distance > difference->largest) difference->largest = distance;
    difference->bottom = y;
}

void glow64_paint_difference(uint8_t *to, const uint8_t *expected, bool ignored, uint8_t distance) {
    uint8_t grey = (uint8_t)((expected[0] + 2 * expected[1] + expected[2]) / 12);
    memcpy(to, distance ? (uint8_t[]){255, distance, 0} : (uint8_t[]){grey, grey, grey + (ignored ? 112 : 0)}, 3);
}

glow64_difference glow64_compare(const glow64_image *expected, const glow64_image *actual,
                                 const glow64_compare_rules *rules, glow64_image *picture) {
    static const glow64_compare_rules exact;
    if (!rules) rules = &exact;
    glow64_difference difference = {.expected_size = {expected->width, expected->height},
                                    .actual_size = {actual->width, actual->height}};
    if (glow64_sizes_differ(&difference)) return difference;
    uint32_t width = expected->width;
    if (picture) glow64_image_resize(picture, width, expected->height);
    for (uint32_t y = 0; y < expected->height; y++) {
        const uint8_t *a = glow64_image_at(expected, 0, y), *b = glow64_image_at(actual, 0, y);
        difference.compared += width;
        if (!picture && !rules->ignored_count && memcmp(a, b, 3 * (size_t)width) == 0) continue;
        for (uint32_t x = 0; x < width; x++, a += 3, b += 3) {
            uint32_t distance = (uint32_t)max32(abs(a[0] - b[0]), max32(abs(a[1] - b[1]), abs(a[2] - b[2])));
            const bool ignored = glow64_is_ignored(rules, x, y);
            difference.compared -= ignored;
            if (ignored || distance <= rules->tolerance) distance = 0;
            if (distance) count_pixel(&difference, x, y, distance);
            if (picture) glow64_paint_difference(glow64_image_at(picture, x, y), a, ignored, (uint8_t)distance);
        }
    }
    return difference;
}

char *glow64_describe_difference(const glow64_difference *difference) {
    if (glow64_sizes_differ(difference))
        return glow64_format("the sizes differ: expected %ux%u, got %ux%u", difference->expected_size[0],
                             difference->expected_size[1], difference->actual_size[0], difference->actual_size[1]);
    if (!difference->pixels) return glow64_format("all %u pixels match", difference->compared);
    return glow64_format("%u of %u pixels differ%s, by up to %u, within %u,%u to %u,%u", difference->pixels,
                         difference->compared, difference->pixels == 1 ? "s" : "", difference->largest,
                         difference->left, difference->top, difference->right, difference->bottom);
}

void glow64_describe_rules(const glow64_compare_rules *rules, glow64_strings *lines) {
    for (size_t i = 0; i < rules->ignored_count; i++)
        glow64_strings_take(lines, glow64_format("the region %s is ignored", rules->ignored[i].label));
    if (rules->tolerance)
        glow64_strings_take(lines, glow64_format("differences of up to %u are ignored", rules->tolerance));
}

bool glow64_compared_any(const glow64_difference *difference, glow64_error *error) {
    return difference->compared || glow64_sizes_differ(difference) ||
           glow64_fail(error, "the ignored regions cover the whole picture, so there is nothing to compare");
}
