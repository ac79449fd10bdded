// The real instruction words against their definitions in C.
#include "bench.h"

#include "../seeded.h"
#include "addblend/definitions.h"
#include "addblend/kernels.h"
#include "base/bits.h"
#include "testing.h"

// The last is so slow that a kernel which does not wait for its DMA must go wrong.
static glow64_dma_rate rate_for(int trial) {
    const glow64_dma_rate rates[] = {GLOW64_DMA_RATE_ARES, GLOW64_DMA_RATE_CONSOLE, {100, 200}};
    return rates[trial % 3];
}

// Mostly the values at which something changes.
static uint32_t random_rgba32(uint64_t *seed) {
    static const uint8_t edges[] = {0, 0, 1, 15, 16, 30, 31, 32, 127, 128, 255};
    uint32_t pixel = 0;
    for (int channel = 0; channel < 4; channel++) {
        int kind = random_between(seed, 0, 3), edge = edges[random_between(seed, 0, COUNT_OF(edges) - 1)];
        pixel = pixel << 8 | (kind < 2 ? edge : random_between(seed, 0, kind == 2 ? 31 : 255));
    }
    return random_between(seed, 0, 7) ? pixel : pixel & 255;
}

static void fill_rgba32(const surface_t *surface, uint64_t seed) {
    for (int y = 0; y < surface->height; y++) {
        for (int x = 0; x < surface->width; x++) *rgba32_at(surface, x, y) = random_rgba32(&seed);
    }
}

// Black, whatever its alpha, but for a few faint pixels: the composite skips what is black.
static void fill_sparsely(const surface_t *surface, uint64_t seed) {
    for (int y = 0; y < surface->height; y++) {
        for (int x = 0; x < surface->width; x++) {
            uint32_t faint = UINT32_C(8) << 8 * random_between(&seed, 1, 3);
            *rgba32_at(surface, x, y) = (random_between(&seed, 0, 150) ? 0 : faint) | next_random(&seed) >> 24;
        }
    }
}

static uint16_t random_rgba16(uint64_t *seed) {
    uint16_t color = addblend_converted(random_rgba32(seed));
    return color ^ (next_random(seed) >> 31);
}

// No gap, a small one, or one that DMA cannot skip.
static int random_stride(uint64_t *seed, int width, int pixel_bytes) {
    int kind = random_between(seed, 0, 7);
    return pixel_bytes * width + (kind < 3 ? 0 : kind < 7 ? 4 * pixel_bytes * random_between(seed, 1, 40) : 4096);
}

static void check_conversion(const surface_t *from, const surface_t *to) {
    addblend_queue_convert(from, to);
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            uint32_t pixel = *rgba32_at(from, x, y);
            if (*rgba16_at(to, x, y) == addblend_converted(pixel)) continue;
            fail_msg("%08x became %04x at %d,%d of %dx%d", pixel, *rgba16_at(to, x, y), x, y, to->width, to->height);
        }
    }
}

TEST(the_definitions_give_values_worked_by_hand) {
    assert_int_equal(addblend_converted(0x15051C00), 21 << 11 | 5 << 6 | 28 << 1 | 1);
    assert_int_equal(addblend_converted(0x20FF0000), 31 << 11 | 31 << 6 | 1);
    assert_int_equal(addblend_clamped(0xF81F01E0), 0x1F1F01E0);

    uint32_t pixels[4] = {0x140AC800, 0x040A0000, 0, 0}; // (20, 10, 200) and (4, 10, 0), over black
    surface_t layer = surface_make_linear(pixels, FMT_RGBA32, 2, 2);
    const uint16_t scene = 15 << 11 | 15 << 6 | 15 << 1;
    const struct {
        addblend_resolution_t resolution;
        addblend_mode_t mode;
        int x, y, red, green, blue;
    } cases[] = {
        {ADDBLEND_FULL, ADDBLEND_ADD, 0, 0, 31, 25, 31},         {ADDBLEND_FULL, ADDBLEND_SUBTRACT, 0, 0, 0, 5, 0},
        {ADDBLEND_FULL, ADDBLEND_ADD_QUARTER, 0, 0, 20, 17, 22}, {ADDBLEND_FULL, ADDBLEND_AVERAGE, 0, 0, 17, 12, 23},
        {ADDBLEND_FULL, ADDBLEND_AVERAGE, 0, 1, 15, 15, 15},     {ADDBLEND_HALF, ADDBLEND_ADD, 1, 0, 27, 25, 31},
        {ADDBLEND_HALF, ADDBLEND_ADD, 1, 1, 21, 20, 23},         {ADDBLEND_QUARTER, ADDBLEND_ADD, 3, 0, 23, 25, 23},
        {ADDBLEND_QUARTER, ADDBLEND_ADD, 0, 1, 30, 22, 31},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(addblend_composited(scene, &layer, cases[i].resolution, cases[i].mode, cases[i].x, cases[i].y),
                         cases[i].red << 11 | cases[i].green << 6 | cases[i].blue << 1);
    }
}

TEST(conversion_is_right_for_every_colour) {
    surface_t from = bench_rgba32(0, 512, 256, 2048), to = bench_rgba16(0, 512, 256, 1024);
    uint64_t seed = 1;
    bench_open(GLOW64_DMA_RATE_ARES);
    for (uint32_t color = 0; color < 1 << 24;) {
        for (int i = 0; i < 512 * 256; i++) *rgba32_at(&from, i, 0) = color++ << 8 | next_random(&seed) >> 24;
        check_conversion(&from, &to);
    }
    bench_close();
}

TEST(conversion_is_right_for_every_width_and_any_stride) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 480; trial++) {
        int width = 4 + trial / 3 * 4, height = trial % 53 == 0 ? 300 : random_between(&seed, 1, 4000 / width);
        height = min32(height, 300);
        int from_stride = random_stride(&seed, width, 4), to_stride = random_stride(&seed, width, 2);
        surface_t from = bench_rgba32(16 * random_between(&seed, 0, 9), width, height, from_stride);
        surface_t to = bench_rgba16(8 * random_between(&seed, 0, 9), width, height, to_stride);
        fill_rgba32(&from, trial);
        bench_open(rate_for(trial));
        check_conversion(&from, &to);
        bench_close();
    }
}

static uint64_t conversion_cycles(int width, int height, glow64_dma_rate rate) {
    surface_t from = bench_rgba32(0, width, height, 4 * width), to = bench_rgba16(0, width, height, 2 * width);
    fill_rgba32(&from, 3);
    bench_open(rate);
    check_conversion(&from, &to);
    uint64_t cycles = bench_close();
    print_message("%dx%d at %u bytes per 100 cycles: %llu cycles\n", width, height, rate.bytes_per_100_cycles,
                  (unsigned long long)cycles);
    return cycles;
}

TEST(conversion_takes_under_half_the_cycles_of_the_posts_microcode) {
    enum { POSTS_CYCLES = 192153 };
    assert_in_range(conversion_cycles(320, 240, GLOW64_DMA_RATE_ARES), 1, POSTS_CYCLES / 2);
    assert_in_range(conversion_cycles(320, 240, GLOW64_DMA_RATE_CONSOLE), 1, POSTS_CYCLES / 2);
    assert_in_range(conversion_cycles(640, 480, GLOW64_DMA_RATE_ARES), 1, 4 * POSTS_CYCLES / 2);
}

TEST(clamping_changes_its_box_and_nothing_else) {
    uint64_t seed = 4;
    for (int trial = 0; trial < 300; trial++) {
        int width = 4 * random_between(&seed, 1, trial % 2 ? 160 : 12), height = random_between(&seed, 1, 40);
        surface_t layer = bench_rgba32(0, width, height, random_stride(&seed, width, 4));
        addblend_box box = {0, random_between(&seed, 0, height - 1), width, height};
        if (trial % 5) {
            box.x0 = 2 * random_between(&seed, 0, width / 2 - 1);
            box.x1 = 2 * random_between(&seed, box.x0 / 2 + 1, width / 2);
            box.y1 = random_between(&seed, box.y0 + 1, height);
        }
        fill_rgba32(&layer, trial);
        bench_open(rate_for(trial));
        addblend_queue_clamp(&layer, box);
        bench_close();

        uint64_t again = trial;
        for (int i = 0; i < width * height; i++) {
            int x = i % width, y = i / width;
            bool inside = x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
            uint32_t pixel = random_rgba32(&again);
            assert_int_equal(*rgba32_at(&layer, x, y), inside ? addblend_clamped(pixel) : pixel);
        }
    }
}

// Fills the screen from `seed`, composites one strip, and checks every pixel.
static void check_composite(const surface_t *layer, addblend_resolution_t resolution, addblend_mode_t mode,
                            const surface_t *screen, addblend_box strip, uint64_t seed) {
    uint64_t again = seed;
    int width = screen->width;
    for (int i = 0; i < width * screen->height; i++) *rgba16_at(screen, i % width, i / width) = random_rgba16(&seed);
    addblend_queue_composite(layer, resolution, mode, screen, strip);
    for (int i = 0; i < width * screen->height; i++) {
        int x = i % width, y = i / width;
        uint16_t scene = random_rgba16(&again), actual = *rgba16_at(screen, x, y);
        bool inside = x >= strip.x0 && x < strip.x1 && y >= strip.y0 && y < strip.y1;
        uint16_t expected = inside ? addblend_composited(scene, layer, resolution, mode, x, y) : scene;
        if (actual == expected) continue;
        fail_msg("resolution %d, mode %d: %04x became %04x, not %04x, at %d,%d of the strip %d,%d to %d,%d", resolution,
                 mode, scene, actual, expected, x, y, strip.x0, strip.y0, strip.x1, strip.y1);
    }
}

TEST(composite_is_right_in_every_mode_and_resolution) {
    uint64_t seed = 5;
    for (int trial = 0; trial < 3600; trial++) {
        addblend_resolution_t resolution = trial / 3 % 3;
        addblend_box strip = {.x0 = 8 * random_between(&seed, 0, 2), .y0 = 4 * random_between(&seed, 0, 2)};
        strip.x1 = strip.x0 + 4 * min32(random_between(&seed, 1, 14), 8);
        strip.y1 = strip.y0 + (trial % 41 == 0 ? 470 : random_between(&seed, 1, 70));
        int width = strip.x1 + 4 * random_between(&seed, 0, 1), height = strip.y1 + 1;
        int layer_width = (width >> resolution) + 4 - (width >> resolution) % 2;
        surface_t layer = bench_rgba32(0, layer_width, (height >> resolution) + 2, 4 * layer_width);
        surface_t screen =
            bench_rgba16(8 * random_between(&seed, 0, 9), width, height, 2 * width + 8 * random_between(&seed, 0, 200));
        (trial / 36 % 2 ? fill_sparsely : fill_rgba32)(&layer, trial);
        bench_open(rate_for(trial));
        check_composite(&layer, resolution, trial / 9 % 4, &screen, strip, next_random(&seed));
        bench_close();
    }
}

static uint64_t composite_cycles(const surface_t *layer, addblend_resolution_t resolution, glow64_dma_rate rate) {
    surface_t screen = bench_rgba16(0, 320, 240, 640);
    bench_open(rate);
    for (int x = 0; x < 320; x += ADDBLEND_STRIP_WIDTH) {
        addblend_box strip = {x, 0, x + ADDBLEND_STRIP_WIDTH, 240};
        addblend_queue_composite(layer, resolution, ADDBLEND_ADD, &screen, strip);
    }
    return bench_close();
}

TEST(composite_takes_under_30_cycles_for_8_pixels_and_less_if_they_are_black) {
    surface_t layer = bench_rgba32(0, 324, 241, 4 * 324);
    for (int trial = 0; trial < 6; trial++) {
        glow64_dma_rate rate = rate_for(trial % 2);
        memset(layer.buffer, 0, (size_t)layer.stride * layer.height);
        uint64_t black = composite_cycles(&layer, trial / 2, rate);
        memset(layer.buffer, 1, (size_t)layer.stride * layer.height);
        uint64_t lit = composite_cycles(&layer, trial / 2, rate);
        print_message("320x240 from 1/%d at %u bytes per 100 cycles: %llu cycles, or %llu if black\n", 1 << trial / 2,
                      rate.bytes_per_100_cycles, (unsigned long long)lit, (unsigned long long)black);
        assert_in_range(lit, 1, 30 * 320 * 240 / 8);
        assert_in_range(black, 1, lit * 2 / 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_definitions_give_values_worked_by_hand),
        cmocka_unit_test(conversion_is_right_for_every_colour),
        cmocka_unit_test(conversion_is_right_for_every_width_and_any_stride),
        cmocka_unit_test(conversion_takes_under_half_the_cycles_of_the_posts_microcode),
        cmocka_unit_test(clamping_changes_its_box_and_nothing_else),
        cmocka_unit_test(composite_is_right_in_every_mode_and_resolution),
        cmocka_unit_test(composite_takes_under_30_cycles_for_8_pixels_and_less_if_they_are_black),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
