#include "self_check.h"

#include "verify/log_format.h"
#include "viewer.h"

enum { MAX_CHECKS = GLOW64_EFFECT_COUNT * GLOW64_TECHNIQUE_COUNT * GLOW64_SCENE_MAX_GOLDENS, RESULT_LINES = 16 };

static struct {
    const gallery_check *checks;
    int count, passes;
    bool passed[MAX_CHECKS];
} results;

static unsigned pixel_size(const surface_t *picture) { return TEX_FORMAT_BITDEPTH(surface_get_format(picture)) / 8; }
static unsigned picture_size(const surface_t *picture) { return (unsigned)picture->stride * picture->height; }

// One line's worth of bytes, taken from whole pixels so that the order is the console's on the host too.
static void read_bytes(const surface_t *picture, unsigned offset, uint8_t bytes[GLOW64_LOG_BYTES_PER_LINE]) {
    unsigned size = pixel_size(picture);
    for (unsigned i = 0; i < GLOW64_LOG_BYTES_PER_LINE; i += size) {
        const void *pixel = (const uint8_t *)picture->buffer + offset + i;
        uint32_t value = size == 2 ? *(const uint16_t *)pixel : *(const uint32_t *)pixel;
        for (unsigned byte = 0; byte < size; byte++) bytes[i + byte] = value >> 8 * (size - 1 - byte);
    }
}

static uint32_t checksum_of(const surface_t *picture) {
    uint32_t sum = GLOW64_LOG_EMPTY_CHECKSUM;
    for (unsigned offset = 0; offset < picture_size(picture); offset += GLOW64_LOG_BYTES_PER_LINE) {
        uint8_t bytes[GLOW64_LOG_BYTES_PER_LINE];
        read_bytes(picture, offset, bytes);
        sum = glow64_log_checksum(sum, bytes, sizeof bytes, pixel_size(picture));
    }
    return sum;
}

static void print_bytes(const surface_t *picture) {
    for (unsigned offset = 0; offset < picture_size(picture); offset += GLOW64_LOG_BYTES_PER_LINE) {
        uint8_t bytes[GLOW64_LOG_BYTES_PER_LINE];
        char digits[2 * sizeof bytes + 1] = {0};
        read_bytes(picture, offset, bytes);
        for (unsigned i = 0; i < 2 * sizeof bytes; i++)
            digits[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
        debugf(GLOW64_LOG_MARK "bytes %u %s\n", offset, digits);
    }
}

static color_t verdict_color(bool passed) { return passed ? RGBA32(96, 255, 128, 255) : RGBA32(255, 72, 72, 255); }
static const char *verdict(bool passed) { return passed ? "pass" : "FAIL"; }

static bool run_check(int index, const gallery_check *check) {
    glow64_scene scene;
    bool known = glow64_scene_find(check->scene, &scene);
    assertf(known, "the checksums are for a scene \"%s\", which this ROM lacks", check->scene);
    // A scene's first frame also records its scenery, so the second is the one to time.
    viewer_draw(&scene, check->frame);
    viewer_show();
    viewer_frame frame = viewer_draw(&scene, check->frame);
    uint32_t drawn = checksum_of(frame.picture);
    bool passed = drawn == check->checksum;
    debugf(GLOW64_LOG_MARK "frame %d %s %lu %dx%dx%u expected %08lx drew %08lx %s draw %lu us convert %lu us\n", index,
           check->scene, (unsigned long)check->frame, frame.picture->width, frame.picture->height,
           8 * pixel_size(frame.picture), (unsigned long)check->checksum, (unsigned long)drawn, verdict(passed),
           frame.draw_us, frame.convert_us);
    if (!passed) print_bytes(frame.picture);

    viewer_print(0, verdict_color(passed), "%d/%d %s: %s", index + 1, results.count, check->scene, verdict(passed));
    viewer_show();
    return passed;
}

void self_check_run(const gallery_check *checks) {
    results.checks = checks;
    results.count = results.passes = 0;
    while (checks[results.count].scene) results.count++;
    assertf(results.count <= MAX_CHECKS, "%d checks, and room for %d", results.count, MAX_CHECKS);

    debugf(GLOW64_LOG_MARK "log version %d with %d frames\n", GLOW64_LOG_VERSION, results.count);
    for (int i = 0; i < results.count; i++) {
        results.passed[i] = run_check(i, &checks[i]);
        results.passes += results.passed[i];
    }
    debugf(GLOW64_LOG_MARK "%d of %d frames passed, log complete\n", results.passes, results.count);
}

void self_check_show_results(void) {
    viewer_clear();
    viewer_print(0, verdict_color(results.passes == results.count), "glow64 self-check: %d of %d frames passed",
                 results.passes, results.count);
    int line = 0;
    for (int passed = 0; passed < 2; passed++) {
        for (int i = 0; i < results.count && line < RESULT_LINES; i++) {
            if (results.passed[i] != passed) continue;
            const gallery_check *check = &results.checks[i];
            viewer_print(2 + line++, verdict_color(passed), "%s  %-24s frame %lu", verdict(passed), check->scene,
                         (unsigned long)check->frame);
        }
    }
    viewer_print(RESULT_LINES + 3, RGBA32(255, 255, 255, 255), "press start for the gallery");
    viewer_show();
}
