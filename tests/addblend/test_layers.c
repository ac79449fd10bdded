// A layer's sums, modes and mistakes.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

// The tint that adds this many steps of 31.
static color_t grey(int steps) {
    int level = (steps * 255 + 15) / 31;
    return RGBA32(level, level, level, 255);
}

static void expect_near(int x, int y, double level, double tolerance) {
    assertf(fabs(mean_red(x, y) - level) <= tolerance, "%.2f at %d,%d is not %.2f", mean_red(x, y), x, y, level);
}

// Squares from (16, 16) to (48, 48).
static const rdpq_blitparms_t doubled = {.scale_x = 2, .scale_y = 2};

static void add_squares(int count, color_t tint) {
    for (int i = 0; i < count; i++) addblend_sprite(&square, 16, 16, &doubled, tint);
}

static void white_layers(void) {
    const int counts[] = {1, 8, 9, 16, 100};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        begin(ADDBLEND_ADD);
        add_squares(counts[i], white);
        end();
        for (int x = 16; x < 44; x++) expect_grey(x, x, 31);
        expect_grey(8, 8, 0);
    }
}

TEST(any_number_of_white_layers_is_white) { passes_at_each_resolution(white_layers); }

// Red fills the layer many times over, while green stays low enough to show a draw that was lost or doubled.
static color_t random_tint(uint64_t *seed) {
    color_t tint = RGBA32(255, 0, 0, 255);
    if (random_between(seed, 0, 9) == 0) tint.g = 120;
    if (random_between(seed, 0, 1)) tint.a = random_between(seed, 0, 255);
    return tint;
}

static void add_random_sprite(const surface_t *texture, uint64_t *seed) {
    rdpq_blitparms_t parms = {.cx = SIZE / 2, .cy = SIZE / 2, .flip_x = random_between(seed, 0, 3) == 0};
    parms.flip_y = random_between(seed, 0, 3) == 0;
    if (random_between(seed, 0, 3)) parms.scale_x = random_float(seed, 0.01F, 6);
    if (random_between(seed, 0, 3)) parms.scale_y = random_float(seed, 0.01F, 6);
    if (random_between(seed, 0, 1)) parms.theta = random_float(seed, -7, 7);
    float x = random_float(seed, -10, WIDTH + 10), y = random_float(seed, -10, HEIGHT + 10);
    addblend_sprite(texture, x, y, &parms, random_tint(seed));
}

static void add_random_particles(const surface_t *texture, uint64_t *seed, bool in_world) {
    addblend_particle_t particles[60];
    int count = random_between(seed, 1, COUNT_OF(particles));
    float x = random_float(seed, 0, WIDTH), y = random_float(seed, 0, HEIGHT), spread = random_float(seed, 0, 40);
    for (addblend_particle_t *p = particles; p < particles + count; p++) {
        *p = (addblend_particle_t){.x = x + random_float(seed, -spread, spread)};
        p->y = y + random_float(seed, -spread, spread);
        p->size = random_float(seed, 0, random_between(seed, 0, 40) ? 14 : 300);
        p->color = random_tint(seed);
        p->color.g = p == particles ? p->color.g : 0;
        if (random_between(seed, 0, 1)) p->turn = next_random(seed);
    }
    const addblend_camera_t flat = {.rows = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}, .pixels_per_unit = 1};
    if (in_world)
        addblend_billboards(&flat, &(addblend_sheet_t){.texture = texture}, particles, count);
    else
        addblend_particles(&(addblend_sheet_t){.texture = texture}, particles, count);
}

static void add_random_rectangles(uint64_t *seed) {
    float scale = addblend_declare(ADDBLEND_GLOW, 0, 0, 0, 0, 0);
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(RGBA32(255, 0, 0, 255));
    for (int i = 0; i < 3; i++) {
        int x = random_between(seed, 0, WIDTH), y = random_between(seed, 0, HEIGHT),
            copies = random_between(seed, 1, 7);
        addblend_declare_more((float)x, (float)y, (float)x + 20, (float)y + 9, 255 * copies);
        while (copies--) rdpq_fill_rectangle(x * scale, y * scale, (x + 20) * scale, (y + 9) * scale);
    }
}

static void add_random_glows(const surface_t textures[2], uint64_t seed) {
    next_random(&seed);
    const surface_t *texture = &textures[random_between(&seed, 0, 2) / 2];
    int kind = random_between(&seed, 0, 9);
    if (kind < 6)
        add_random_sprite(texture, &seed);
    else if (kind < 9)
        add_random_particles(texture, &seed, kind == 8);
    else
        add_random_rectangles(&seed);
}

static void expect_composite(uint16_t background, addblend_precision precision, addblend_mode_t mode) {
    const addblend_blending how = {
        .layer = addblend_layer_surface(layer), .resolution = resolution, .precision = precision, .mode = mode};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        uint16_t expected = composited_pixel(&how, background, x, y);
        assertf(screen_at(x, y) == expected, "%04x at %d,%d, not %04x", screen_at(x, y), x, y, expected);
    }
}

// Each call is drawn alone to find its contribution, which also tries the skipping and clearing of tiles. The rig fails
// the test if any pixel wraps.
static void random_glows(void) {
    enum { CALLS = 160 };
    static struct { int red, green, greens; } sums[HEIGHT][WIDTH];
    memset(sums, 0, sizeof sums);
    // The second is too large for TMEM, so it is drawn in pieces.
    const surface_t textures[] = {square, surface_alloc(FMT_RGBA32, 40, 40)}, *surface = addblend_layer_surface(layer);
    uint64_t seed = 1;
    for (int i = 0; i < 40 * 40; i++) ((uint32_t *)textures[1].buffer)[i] = next_random(&seed) | 0xC0C000C0;
    const color_t background = RGBA32(40, 120, 200, 255);

    for (int call = 0; call < CALLS; call++) {
        addblend_mode_t mode = call % 2 ? ADDBLEND_AVERAGE : ADDBLEND_ADD_QUARTER; // which are always coarse
        begin_over(background, mode, NULL);
        add_random_glows(textures, call);
        end();
        expect_composite(color_to_packed16(background), ADDBLEND_COARSE, mode);
        for (int i = 0; i < surface->width * surface->height; i++) {
            int x = i % surface->width, y = i / surface->width;
            sums[y][x].red += channel_of(layer_at(x, y), 0);
            sums[y][x].green += channel_of(layer_at(x, y), 1);
            sums[y][x].greens += channel_of(layer_at(x, y), 1) > 0;
        }
    }

    begin_over(background, ADDBLEND_ADD, NULL);
    for (int call = 0; call < CALLS; call++) add_random_glows(textures, call);
    end();
    expect_composite(color_to_packed16(background), ADDBLEND_COARSE, ADDBLEND_ADD);
    int highest = 0;
    for (int i = 0; i < surface->width * surface->height; i++) {
        int x = i % surface->width, y = i / surface->width;
        uint32_t pixel = clamped_pixel(layer_at(x, y), ADDBLEND_COARSE);
        // Each draw may be rounded the other way.
        assertf(sums[y][x].red < 62 || channel_of(pixel, 0) == 31, "red at %d,%d is not full", x, y);
        assertf(abs(channel_of(pixel, 1) - min32(sums[y][x].green, 31)) <= sums[y][x].greens + 1,
                "green at %d,%d is %d, for a sum of %d", x, y, channel_of(pixel, 1), sums[y][x].green);
        highest = max32(highest, sums[y][x].red);
    }
    assertf(highest > 2 * 256, "no sum would have wrapped");
}

TEST(every_kind_of_glow_adds_up_and_never_wraps) { passes_at_each_resolution(random_glows); }

static void understated_peak(void) {
    begin(ADDBLEND_ADD);
    addblend_declare(ADDBLEND_GLOW, 0, 0, 8, 8, 255);
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(white);
    for (int i = 0; i < 9; i++) rdpq_fill_rectangle(0, 0, 8, 8);
    end();
}

TEST(the_rig_notices_a_wrap) {
    glow64_error error;
    assert_false(run(understated_peak, ADDBLEND_FULL, &error));
    assert_non_null(strstr(error.message, "pixels wrapped"));
}

// The centre of a soft glow's light follows it to about a pixel, also when it is mirrored about its corner.
static void slow_motion(void) {
    for (int i = 0; i < SIZE * SIZE; i++) {
        int dx = i % SIZE - SIZE / 2, dy = i / SIZE - SIZE / 2;
        ((uint32_t *)square.buffer)[i] = 0xFFFFFF00 | 5 * max32(49 - dx * dx - dy * dy, 0);
    }
    for (int step = 0; step < 8; step++) {
        int scale = step < 4 ? 2 : -2, centre = 32 + step, corner = centre - scale * SIZE / 2;
        begin(ADDBLEND_ADD);
        addblend_sprite(&square, corner, corner, &(rdpq_blitparms_t){.scale_x = scale, .scale_y = scale}, white);
        end();
        int light = 0, x = 0, y = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int red = screen_at(i % WIDTH, i / WIDTH) >> 11;
            light += red;
            x += red * (i % WIDTH - centre);
            y += red * (i / WIDTH - centre);
        }
        assertf(abs(x) < 1.2 * light && abs(y) < 1.2 * light, "step %d is off by %d,%d over %d", step, x, y, light);
    }
}

TEST(a_sprite_moves_by_the_screens_pixels_in_a_smaller_layer) { passes_at_each_resolution(slow_motion); }

static void fades(void) {
    for (int alpha = 0; alpha < 256; alpha += 3) {
        for (int in_texture = 0; in_texture < 2; in_texture++) {
            uint32_t *texels = square.buffer;
            for (int i = 0; i < SIZE * SIZE; i++) texels[i] = 0xFFFFFF00 | (in_texture ? alpha : 255);
            begin(ADDBLEND_ADD);
            add_squares(1, RGBA32(255, 255, 255, in_texture ? 255 : alpha));
            end();
            expect_near(32, 32, alpha * 31 / 255.0, 0.35);
        }
    }
}

TEST(a_fade_by_either_alpha_is_finer_than_5_bits) { passes_at_each_resolution(fades); }

static void faint_glows(void) {
    addblend_particle_t motes[128];
    for (size_t i = 0; i < COUNT_OF(motes); i++)
        motes[i] = (addblend_particle_t){.x = 80, .y = 32, .size = 20, .color = RGBA32(1, 1, 1, 255)};
    for (int coarse = 0; coarse < 2; coarse++) {
        for (int level = 1; level <= 7; level += 2) {
            begin(ADDBLEND_ADD);
            for (int i = 0; i < 3 * coarse; i++) addblend_sprite(&square, 0, 56, NULL, white);
            add_squares(24, RGBA32(level, level, level, 255));
            addblend_particles(&(addblend_sheet_t){.texture = &square}, motes, COUNT_OF(motes));
            end();
            expect_near(32, 32, 24 * level * 31 / 255.0, 1.25);
            expect_near(76, 28, 16, 4);
        }
    }
}

TEST(many_faint_glows_add_up_beside_bright_ones_too) { passes_at_each_resolution(faint_glows); }

static void multiply_and_screen(void) {
    const color_t background = RGBA32(20 * 8, 20 * 8, 20 * 8, 255);
    const struct {
        addblend_mode_t mode;
        color_t tint;
        int count;
        double level;
    } cases[] = {
        {ADDBLEND_MULTIPLY, white, 5, 20},         {ADDBLEND_MULTIPLY, black, 1, 0},
        {ADDBLEND_MULTIPLY, black, 20, 0},         {ADDBLEND_MULTIPLY, {64, 64, 64, 255}, 1, 5},
        {ADDBLEND_MULTIPLY, {0, 0, 0, 64}, 1, 15}, {ADDBLEND_SCREEN, {128, 128, 128, 255}, 1, 25.5},
        {ADDBLEND_SCREEN, white, 20, 31},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_over(background, cases[i].mode, NULL);
        add_squares(cases[i].count, cases[i].tint);
        addblend_particles(&(addblend_sheet_t){.texture = &square},
                           &(addblend_particle_t){.x = 80, .y = 32, .size = 24, .color = cases[i].tint}, 1);
        end();
        expect_near(32, 32, cases[i].level, 0.25);
        expect_near(76, 28, cases[i].level, 0.25);
        expect_grey(8, 8, 20);
    }
}

TEST(sprites_multiply_and_screen_only_where_they_are) { passes_at_each_resolution(multiply_and_screen); }

static void flashes(void) {
    surface_t dot = surface_make_sub(&square, 0, 0, 2, 2);
    for (int by_sprite = 0; by_sprite < 2; by_sprite++) {
        begin(ADDBLEND_ADD);
        if (by_sprite) {
            addblend_sprite(&dot, 0, 0, &(rdpq_blitparms_t){.scale_x = WIDTH / 2.0F, .scale_y = HEIGHT / 2.0F}, white);
        } else {
            float scale = addblend_declare(ADDBLEND_GLOW, 0, 0, WIDTH, HEIGHT, 255);
            rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
            rdpq_set_prim_color(white);
            rdpq_fill_rectangle(0, 0, WIDTH * scale, HEIGHT * scale);
        }
        end();
        for (int i = 0; i < WIDTH * HEIGHT; i++) expect_grey(i % WIDTH, i / WIDTH, 31);
    }
}

TEST(a_flash_reaches_the_last_row_and_column) { passes_at_each_resolution(flashes); }

static void composite_later(void) {
    surface_t elsewhere = surface_alloc(FMT_RGBA16, 8, 8);
    begin(ADDBLEND_ADD);
    add_squares(9, white);
    addblend_end_drawing();
    rdpq_detach_wait();
    expect_grey(32, 32, 0);
    rdpq_attach_clear(&elsewhere, NULL);
    addblend_composite(layer);
    rdpq_detach_wait();
    expect_grey(32, 32, 31);
}

TEST(the_composite_can_come_after_other_work) { passes_at_each_resolution(composite_later); }

static void smoke_between_glows(void) {
    for (int whole_frame = 0; whole_frame <= (resolution == ADDBLEND_FULL); whole_frame++) {
        begin(whole_frame ? ADDBLEND_REPLACE : ADDBLEND_ADD);
        add_squares(8, white);
        addblend_smoke(&square, 32, 16, &doubled, RGBA32(64, 64, 64, 132));
        add_squares(1, grey(4));
        end();
        expect_grey(20, 32, 31);
        expect_near(40, 32, 31 / 2.0 + 8 / 2.0 + 4, 1.5);
        expect_grey(56, 32, 8 / 2);
    }
}

TEST(smoke_dims_the_clamped_glow_and_later_glows_shine_over_it) { passes_at_each_resolution(smoke_between_glows); }

static void glows_behind_a_wall(void) {
    const surface_t depth = wall_before(32);
    begin_over(RGBA32(0, 0, 0, 255), ADDBLEND_ADD, &depth);
    add_squares(1, grey(1));
    addblend_depth(0.75F);
    add_squares(1, grey(10));
    addblend_smoke(&square, 16, 52, &doubled, white);
    addblend_depth(0.25F);
    add_squares(1, grey(2));
    end();
    expect_near(24, 32, 1 + 2, 0.3);
    expect_near(32, 32, 1 + 10 + 2, 0.3);
    expect_near(24, 56, 0, 0);
    expect_near(32, 56, 30, 1);
}

TEST(a_depth_buffer_hides_glows) { passes_at_each_resolution(glows_behind_a_wall); }

static void declared_blocks(void) {
    float scale = 1.0F / (float)(1 << resolution);
    rspq_block_begin();
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(white);
    for (int i = 0; i < 7; i++) rdpq_fill_rectangle(16 * scale, 16 * scale, 48 * scale, 48 * scale);
    rspq_block_t *block = rspq_block_end();

    for (int runs = 1; runs <= 6; runs++) {
        begin(ADDBLEND_ADD);
        for (int i = 0; i < runs; i++) {
            assertf(addblend_declare(ADDBLEND_GLOW, 16, 16, 48, 48, 7 * 255) == scale, "the scale");
            rspq_block_run(block);
            add_squares(2, white);
        }
        addblend_sprite(&square, 64, 16, &doubled, grey(10));
        end();
        expect_grey(32, 32, 31);
        expect_near(80, 32, 10, 1);
    }
    rspq_block_free(block);
}

TEST(declared_primitives_never_wrap) { passes_at_each_resolution(declared_blocks); }

static void whole_frame(void) {
    begin_over(white, ADDBLEND_REPLACE, NULL);
    add_squares(8, white);
    addblend_declare(ADDBLEND_SOLID, 0, 0, 64, HEIGHT, 255);
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(RGBA32(80, 80, 80, 255));
    rdpq_fill_rectangle(0, 0, 64, HEIGHT);
    add_squares(1, grey(4));
    end();
    expect_grey(0, 0, 10);
    expect_grey(32, 32, 14);
    expect_grey(WIDTH - 1, HEIGHT - 1, 0);

    begin_over(white, ADDBLEND_KEEP, NULL);
    end();
    expect_grey(32, 32, 31);
}

TEST(a_whole_frame_replaces_the_screen) { passes(whole_frame, ADDBLEND_FULL); }

static void both_conversions(void) {
    static uint16_t by_cpu[320 * 240];
    surface_t from = surface_alloc(FMT_RGBA32, 320, 240), to = surface_alloc(FMT_RGBA16, 320, 240);
    uint64_t seed = 2;
    for (int i = 0; i < 320 * 240; i++) ((uint32_t *)from.buffer)[i] = next_random(&seed) & 0x3F9F1FFF;
    rsp_rgba_8888_to_5551(from.buffer, to.buffer);
    rspq_wait();
    cpu_rgba_8888_to_5551(from.buffer, by_cpu);
    assertf(memcmp(by_cpu, to.buffer, sizeof by_cpu) == 0, "they differ");

    memset(screen.buffer, 0, HEIGHT * screen.stride);
    surface_t from_part = surface_make_sub(&from, 100, 50, 20, 9), to_part = surface_make_sub(&screen, 4, 3, 20, 9);
    addblend_convert(&from_part, &to_part);
    rspq_wait();
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH - 4, y = i / WIDTH - 3;
        uint16_t expected = x >= 0 && x < 20 && y >= 0 && y < 9 ? by_cpu[(50 + y) * 320 + 100 + x] : 0;
        assertf(screen_at(x + 4, y + 3) == expected, "at %d,%d of the part", x, y);
    }
}

TEST(the_rsp_and_the_cpu_convert_alike) { passes(both_conversions, ADDBLEND_FULL); }

static const char *const complaints[] = {
    "target's format is FMT_RGBA32",
    "source's width is 6",
    "target's stride is 36 bytes",
    "target is not aligned",
    "source's size is 16x16, and the target's is 108x75",
    "source's size is 644x1",
    "layer's width is 322",
    "layer's size is 320x481",
    "screen's size is 16x16",
    "whole frame needs an ADDBLEND_FULL layer",
    "addblend_composite comes before addblend_end_drawing",
    "addblend_sprite comes before addblend_begin",
    "call addblend_init()",
    "addblend_sprite is inside a block",
    "already begun",
    "peak is 2040",
    "depth is 2",
    "FMT_CI4 texture needs addblend_palette",
    "from 8,0 to 24,16 are no part of a 16x16 texture",
    "frame is 4, and its sheet has 4",
    "cannot be cut into 3x1 frames",
    "must follow addblend_declare",
    "awaits addblend_composite",
    "layer is in use",
};
static size_t misuse;

static void convert(surface_t from, surface_t to) { addblend_convert(&from, &to); }

static void commit_misuse(void) {
    surface_t corner = surface_make_sub(&screen, 0, 0, SIZE, SIZE);
    surface_t indexed = surface_make_linear(square.buffer, FMT_CI4, SIZE, SIZE);
    if (misuse >= 13) begin(ADDBLEND_ADD);
    switch (misuse) {
    case 0: convert(square, square); break;
    case 1: convert(surface_make_sub(&square, 0, 0, 6, 6), corner); break;
    case 2: convert(square, surface_make(screen.buffer, FMT_RGBA16, SIZE, SIZE, 36)); break;
    case 3: convert(square, surface_make_sub(&screen, 2, 0, SIZE, SIZE)); break;
    case 4: convert(square, screen); break;
    case 5: convert(surface_alloc(FMT_RGBA32, 644, 1), screen); break;
    case 6: addblend_layer_new(322, 240, ADDBLEND_FULL); break;
    case 7: addblend_layer_new(320, 481, ADDBLEND_FULL); break;
    case 8: addblend_begin(layer, ADDBLEND_ADD, &corner, NULL); break;
    case 9: begin(ADDBLEND_REPLACE); break;
    case 10: addblend_composite(layer); break;
    case 11: add_squares(1, white); break;
    case 12: addblend_close(), convert(square, corner); break;
    case 13: rspq_block_begin(), add_squares(1, white); break;
    case 14: begin(ADDBLEND_ADD); break;
    case 15: addblend_declare(ADDBLEND_GLOW, 0, 0, 8, 8, 8 * 255); break;
    case 16: addblend_depth(2); break;
    case 17: addblend_smoke(&indexed, 0, 0, NULL, white); break;
    case 18: addblend_sprite(&square, 0, 0, &(rdpq_blitparms_t){.s0 = 8}, white); break;
    case 19: addblend_particles(&(addblend_sheet_t){&square, 2, 2}, &(addblend_particle_t){.frame = 4}, 1); break;
    case 20: addblend_particles(&(addblend_sheet_t){.texture = &square, .columns = 3}, NULL, 0); break;
    case 21: addblend_declare_more(0, 0, 8, 8, 255); break;
    case 22: addblend_end_drawing(), begin(ADDBLEND_ADD); break;
    default: addblend_layer_free(layer);
    }
}

TEST(each_misuse_is_an_assertion_that_names_it) {
    for (misuse = 0; misuse < COUNT_OF(complaints); misuse++) {
        glow64_error error;
        assert_false(run(commit_misuse, ADDBLEND_HALF, &error));
        if (!strstr(error.message, complaints[misuse]))
            fail_msg("\"%s\" is not in: %s", complaints[misuse], error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_white_layers_is_white),
        cmocka_unit_test(every_kind_of_glow_adds_up_and_never_wraps),
        cmocka_unit_test(the_rig_notices_a_wrap),
        cmocka_unit_test(a_sprite_moves_by_the_screens_pixels_in_a_smaller_layer),
        cmocka_unit_test(a_fade_by_either_alpha_is_finer_than_5_bits),
        cmocka_unit_test(many_faint_glows_add_up_beside_bright_ones_too),
        cmocka_unit_test(sprites_multiply_and_screen_only_where_they_are),
        cmocka_unit_test(a_flash_reaches_the_last_row_and_column),
        cmocka_unit_test(the_composite_can_come_after_other_work),
        cmocka_unit_test(smoke_dims_the_clamped_glow_and_later_glows_shine_over_it),
        cmocka_unit_test(a_depth_buffer_hides_glows),
        cmocka_unit_test(declared_primitives_never_wrap),
        cmocka_unit_test(a_whole_frame_replaces_the_screen),
        cmocka_unit_test(the_rsp_and_the_cpu_convert_alike),
        cmocka_unit_test(each_misuse_is_an_assertion_that_names_it),
    };
    return cmocka_run_group_tests_name("layers", tests, NULL, NULL) + run_sprite_tests() + run_particle_tests();
}
