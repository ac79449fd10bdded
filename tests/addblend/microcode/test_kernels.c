// The real instruction words against their definitions in C.
#include "bench.h"

#include "../definitions.h"
#include "../seeded.h"
#include "testing.h"

// The last is so slow that a kernel which does not wait for its DMA must go wrong.
static glow64_dma_rate rate_for(int trial) {
    const glow64_dma_rate rates[] = {GLOW64_DMA_RATE_ARES, GLOW64_DMA_RATE_CONSOLE, {100, 200}};
    return rates[trial % 3];
}

// Mostly the values at which something changes.
static uint32_t random_rgba32(uint64_t *seed) {
    static const uint8_t edges[] = {0, 0, 1, 15, 16, 30, 31, 32, 123, 124, 125, 127, 128, 255};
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
    uint16_t color = converted_pixel(random_rgba32(seed));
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
            if (*rgba16_at(to, x, y) == converted_pixel(pixel)) continue;
            fail_msg("%08x became %04x at %d,%d of %dx%d", pixel, *rgba16_at(to, x, y), x, y, to->width, to->height);
        }
    }
}

TEST(the_definitions_give_values_worked_by_hand) {
    assert_int_equal(converted_pixel(0x15051C00), 21 << 11 | 5 << 6 | 28 << 1 | 1);
    assert_int_equal(converted_pixel(0x20FF0000), 31 << 11 | 31 << 6 | 1);
    assert_int_equal(clamped_pixel(0xF81F01E0, ADDBLEND_COARSE), 0x1F1F01E0);

    uint32_t pixels[4] = {0x140AC800, 0x040A0000, 0, 0}; // (20, 10, 200) and (4, 10, 0), over black
    surface_t layer = surface_make_linear(pixels, FMT_RGBA32, 2, 2);
    const uint16_t scene = 15 << 11 | 15 << 6 | 15 << 1;
    const struct {
        addblend_resolution_t resolution;
        addblend_mode_t mode;
        int x, y, red, green, blue;
    } cases[] = {
        {ADDBLEND_FULL, ADDBLEND_ADD, 0, 0, 31, 25, 31},
        {ADDBLEND_FULL, ADDBLEND_SUBTRACT, 0, 0, 0, 5, 0},
        {ADDBLEND_FULL, ADDBLEND_ADD_QUARTER, 0, 0, 20, 17, 22},
        {ADDBLEND_FULL, ADDBLEND_AVERAGE, 0, 0, 17, 12, 23},
        {ADDBLEND_FULL, ADDBLEND_AVERAGE, 0, 1, 15, 15, 15},
        {ADDBLEND_FULL, ADDBLEND_MULTIPLY, 0, 0, 6, 11, 0}, // 5.3, 10.2 and 0, where the dither rounds up
        {ADDBLEND_FULL, ADDBLEND_SCREEN, 0, 0, 26, 21, 31}, // 25.3, 20.2 and 31
        {ADDBLEND_HALF, ADDBLEND_ADD, 1, 0, 27, 25, 31},    // blue is 30.5
        {ADDBLEND_HALF, ADDBLEND_ADD, 1, 1, 21, 20, 23},    // 22.75
        {ADDBLEND_HALF, ADDBLEND_ADD, 3, 0, 19, 25, 15},    // beyond the last pixel
        {ADDBLEND_QUARTER, ADDBLEND_ADD, 3, 0, 23, 25, 23}, // 22.75
        {ADDBLEND_QUARTER, ADDBLEND_ADD, 0, 1, 30, 23, 31}, // green is 22.5
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const addblend_blending how = {
            .layer = &layer, .resolution = cases[i].resolution, .precision = ADDBLEND_COARSE, .mode = cases[i].mode};
        assert_int_equal(composited_pixel(&how, scene, cases[i].x, cases[i].y),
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

TEST(clamping_and_coarsening_change_their_box_and_nothing_else) {
    uint64_t seed = 4;
    for (int trial = 0; trial < 300; trial++) {
        int width = 4 * random_between(&seed, 1, trial % 2 ? 160 : 12), height = random_between(&seed, 1, 40);
        surface_t layer = bench_rgba32(0, width, height, random_stride(&seed, width, 4));
        addblend_box box = {0, random_between(&seed, 0, height - 1) & ~1, width, height};
        if (trial % 5) {
            box.x0 = 2 * random_between(&seed, 0, width / 2 - 1);
            box.x1 = 2 * random_between(&seed, box.x0 / 2 + 1, width / 2);
            box.y1 = random_between(&seed, box.y0 + 1, height);
        }
        fill_rgba32(&layer, trial);
        bench_open(rate_for(trial));
        addblend_precision precision = trial / 3 % 2 ? ADDBLEND_FINE : ADDBLEND_COARSE;
        bool coarsens = trial / 6 % 2;
        if (coarsens)
            addblend_queue_coarsen(&layer, box);
        else
            addblend_queue_clamp(&layer, precision, box);
        bench_close();

        uint64_t again = trial;
        for (int i = 0; i < width * height; i++) {
            int x = i % width, y = i / width;
            bool inside = x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
            uint32_t pixel = random_rgba32(&again);
            if (inside) pixel = coarsens ? coarsened_pixel(pixel, x, y) : clamped_pixel(pixel, precision);
            assert_int_equal(*rgba32_at(&layer, x, y), pixel);
        }
    }
}

// A write destroys a pixel's coverage. That may reach 3 pixels beyond a change, and bridge a gap between two.
static void check_writes(const surface_t *screen, int y, const bool changed[]) {
    for (int x = 0; x < screen->width; x++) {
        if (!bench_take_written(rgba16_at(screen, x, y))) continue;
        int left = 0, right = 0;
        while (left < 99 && (x - left < 0 || !changed[x - left])) left++;
        while (right < 99 && (x + right >= screen->width || !changed[x + right])) right++;
        if (min32(left, right) > 3 && left + right > 15) fail_msg("%d,%d was written needlessly", x, y);
    }
}

// Fills the screen from `seed`, composites one box, and checks every pixel.
static void check_composite(const addblend_blending *how, const surface_t *screen, addblend_box box, uint64_t seed) {
    uint64_t again = seed;
    for (int i = 0; i < screen->width * screen->height; i++) {
        uint16_t *pixel = rgba16_at(screen, i % screen->width, i / screen->width);
        *pixel = random_rgba16(&seed);
        bench_take_written(pixel);
    }
    addblend_queue_composite(how, screen, box);
    for (int y = 0; y < screen->height; y++) {
        bool changed[ADDBLEND_MAX_WIDTH];
        for (int x = 0; x < screen->width; x++) {
            uint16_t scene = random_rgba16(&again), actual = *rgba16_at(screen, x, y);
            bool inside = x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
            uint16_t expected = inside ? composited_pixel(how, scene, x, y) : scene;
            changed[x] = expected != scene;
            if (actual == expected) continue;
            fail_msg("resolution %d, mode %d, precision %d: %04x became %04x, not %04x, at %d,%d of %d,%d to %d,%d",
                     how->resolution, how->mode, how->precision, scene, actual, expected, x, y, box.x0, box.y0, box.x1,
                     box.y1);
        }
        check_writes(screen, y, changed);
    }
}

static surface_t layer_for(int width, int height, addblend_resolution_t resolution) {
    width >>= resolution;
    return bench_rgba32(0, width, ((height - 1) >> resolution) + 1, 4 * ((width + 3) & ~3));
}

TEST(composite_is_right_in_every_mode_and_writes_only_near_a_change) {
    static const addblend_mode_t modes[] = {ADDBLEND_ADD,     ADDBLEND_SUBTRACT, ADDBLEND_ADD_QUARTER,
                                            ADDBLEND_AVERAGE, ADDBLEND_MULTIPLY, ADDBLEND_SCREEN};
    uint64_t seed = 5;
    for (int trial = 0; trial < 1296; trial++) {
        int width = 4 * random_between(&seed, 1, trial % 7 ? 24 : 100);
        int height = trial % 101 == 0 ? 480 : random_between(&seed, 1, 30);
        addblend_box box = {8 * random_between(&seed, 0, min32(2, (width - 1) / 8)),
                            8 * random_between(&seed, 0, min32(1, (height - 1) / 8)), width, height};
        if (random_between(&seed, 0, 1)) box.x1 = max32(box.x0 + 8, width - 1) & ~7;
        if (random_between(&seed, 0, 1)) box.y1 = max32(box.y0 + 8, height - 1) & ~7;
        box = addblend_box_within(box, width, height);
        const surface_t layer = layer_for(width, height, trial / 3 % 3);
        const addblend_blending how = {.layer = &layer,
                                       .resolution = trial / 3 % 3,
                                       .mode = modes[trial / 9 % 6],
                                       .precision = trial / 54 % 2 ? ADDBLEND_FINE : ADDBLEND_COARSE};
        (trial / 108 % 2 ? fill_sparsely : fill_rgba32)(&layer, trial);
        for (int i = 0; how.resolution == ADDBLEND_FULL && how.mode > ADDBLEND_SUBTRACT && i < width * height; i++)
            *rgba32_at(&layer, i, 0) = clamped_pixel(*rgba32_at(&layer, i, 0), how.precision);
        surface_t screen =
            bench_rgba16(8 * random_between(&seed, 0, 9), width, height, 2 * width + 8 * random_between(&seed, 0, 200));
        bench_open(rate_for(trial));
        check_composite(&how, &screen, box, next_random(&seed));
        bench_close();
    }
}

static uint64_t composite_cycles(addblend_resolution_t resolution, addblend_mode_t mode, int level) {
    const surface_t screen = bench_rgba16(0, 320, 240, 640), layer = layer_for(320, 240, resolution);
    memset(screen.buffer, 0x42, (size_t)screen.stride * screen.height);
    memset(layer.buffer, level, (size_t)layer.stride * layer.height);
    bench_open(GLOW64_DMA_RATE_CONSOLE);
    const addblend_blending how = {
        .layer = &layer, .resolution = resolution, .precision = ADDBLEND_COARSE, .mode = mode};
    addblend_queue_composite(&how, &screen, (addblend_box){0, 0, 320, 240});
    return bench_close();
}

TEST(adding_takes_under_37_cycles_for_8_pixels) {
    for (int resolution = ADDBLEND_FULL; resolution <= ADDBLEND_QUARTER; resolution++) {
        uint64_t adding = composite_cycles(resolution, ADDBLEND_ADD, 9);
        print_message("320x240 from 1/%d: %llu cycles to add, %llu to multiply, and %llu if black\n", 1 << resolution,
                      (unsigned long long)adding,
                      (unsigned long long)composite_cycles(resolution, ADDBLEND_MULTIPLY, 9),
                      (unsigned long long)composite_cycles(resolution, ADDBLEND_ADD, 0));
        assert_in_range(adding, 1, 37 * 320 * 240 / 8);
    }
}

// The bench checks that the kernels keep to their workspace; test_particles.c checks what they draw.
TEST(a_particle_takes_less_of_the_rsp_than_of_the_rdp) {
    enum { RDP_CYCLES = 145 }; // of 4x4 pixels
    for (int turned = 0; turned < 2; turned++) {
        int count = turned ? ADDBLEND_TURNED_BATCH : ADDBLEND_UPRIGHT_BATCH;
        bench_open(GLOW64_DMA_RATE_CONSOLE);
        addblend_platform_draw(turned, count, (const uint32_t[]){count << 24 | 1 << 16 | 32768, 8 << 16 | 8, 0});
        uint64_t cycles = bench_close() / count;
        print_message("%s particle: %llu cycles\n", turned ? "a turned" : "an upright", (unsigned long long)cycles);
        assert_in_range(cycles, 1, turned ? 2 * RDP_CYCLES : RDP_CYCLES / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_definitions_give_values_worked_by_hand),
        cmocka_unit_test(conversion_is_right_for_every_colour),
        cmocka_unit_test(conversion_is_right_for_every_width_and_any_stride),
        cmocka_unit_test(conversion_takes_under_half_the_cycles_of_the_posts_microcode),
        cmocka_unit_test(clamping_and_coarsening_change_their_box_and_nothing_else),
        cmocka_unit_test(composite_is_right_in_every_mode_and_writes_only_near_a_change),
        cmocka_unit_test(adding_takes_under_37_cycles_for_8_pixels),
        cmocka_unit_test(a_particle_takes_less_of_the_rsp_than_of_the_rdp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
