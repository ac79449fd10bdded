// addblend as a game uses it. Each case is a libdragon program, which checks its own pixels with assertf.
#include "addblend/definitions.h"
#include "base/bits.h"
#include "seeded.h"
#include "suites.h"
#include "testing.h"

#include <glow64/host.h>
#include <stdlib.h>

// Neither a whole number of strips nor of tiles.
enum { WIDTH = 108, HEIGHT = 75, SIZE = 16 };

static const color_t white = {255, 255, 255, 255};
static surface_t screen, square;
static addblend_resolution_t resolution;
static addblend_layer_t *layer;
static void (*body)(void);

static int program(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    addblend_init();
    screen = surface_alloc(FMT_RGBA16, WIDTH, HEIGHT);
    square = surface_alloc(FMT_RGBA32, SIZE, SIZE);
    memset(square.buffer, 255, SIZE * square.stride);
    layer = addblend_layer_new(WIDTH, HEIGHT, resolution);
    body();
    addblend_layer_free(layer);
    addblend_close();
    return 0;
}

static bool run(void (*to_run)(void), addblend_resolution_t at, glow64_error *error) {
    body = to_run;
    resolution = at;
    return glow64_host_run(&(glow64_host_desc){.playback.threads = 1}, program, error);
}

static void passes(void (*to_run)(void), addblend_resolution_t at) {
    glow64_error error;
    if (!run(to_run, at, &error)) fail_msg("at resolution %d: %s", at, error.message);
}

static void passes_at_each_resolution(void (*to_run)(void)) {
    for (int at = ADDBLEND_FULL; at <= ADDBLEND_QUARTER; at++) passes(to_run, at);
}

static void begin_over(color_t background, addblend_mode_t mode, const surface_t *depth) {
    rdpq_attach(&screen, NULL);
    rdpq_clear(background);
    addblend_begin(layer, mode, &screen, depth);
}

static void begin(addblend_mode_t mode) { begin_over(RGBA32(0, 0, 0, 255), mode, NULL); }

static void end(void) {
    addblend_end();
    rdpq_detach_wait();
}

static uint16_t screen_at(int x, int y) { return ((uint16_t *)screen.buffer)[y * WIDTH + x]; }

static uint32_t layer_at(int x, int y) {
    const surface_t *surface = addblend_layer_surface(layer);
    return ((uint32_t *)surface->buffer)[y * surface->width + x];
}

static void expect_grey(int x, int y, int level) {
    assertf(screen_at(x, y) >> 1 == level * 0x421, "%04x at %d,%d is not grey %d", screen_at(x, y), x, y, level);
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
        // A clamp would have brought it down.
        if (counts[i] == 8) assertf(layer_at(8 << (2 - resolution), 8 << (2 - resolution)) >> 24 == 248, "clamped");
    }
}

TEST(any_number_of_white_layers_is_white_and_eight_need_no_clamp) { passes_at_each_resolution(white_layers); }

static void add_random_sprite(const surface_t *texture, uint64_t seed) {
    next_random(&seed);
    rdpq_blitparms_t parms = {.cx = SIZE / 2, .cy = SIZE / 2, .flip_x = random_between(&seed, 0, 3) == 0};
    parms.flip_y = random_between(&seed, 0, 3) == 0;
    if (random_between(&seed, 0, 3)) parms.scale_x = (float)random_between(&seed, 2, 60) / 10;
    if (random_between(&seed, 0, 3)) parms.scale_y = (float)random_between(&seed, 2, 60) / 10;
    if (random_between(&seed, 0, 1)) parms.theta = (float)random_between(&seed, -70, 70) / 10;
    float x = (float)random_between(&seed, -100, 10 * WIDTH + 100) / 10;
    float y = (float)random_between(&seed, -100, 10 * HEIGHT + 100) / 10;
    // Red fills the layer many times over, while blue stays low enough to show a pixel drawn twice.
    color_t tint = RGBA32(255, 0, 15, 255);
    tint.g = random_between(&seed, 0, 60);
    if (random_between(&seed, 0, 1)) tint.a = random_between(&seed, 0, 255);
    addblend_sprite(texture, x, y, &parms, tint);
}

static void expect_composite(uint16_t background, addblend_mode_t mode) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        uint16_t expected = addblend_composited(background, addblend_layer_surface(layer), resolution, mode, x, y);
        assertf(screen_at(x, y) == expected, "%04x at %d,%d, not %04x", screen_at(x, y), x, y, expected);
    }
}

// Each sprite is drawn alone to find its contribution, which also tries the skipping and clearing of regions.
static void random_sprites(void) {
    enum { SPRITES = 240 };
    static int sums[HEIGHT][WIDTH][3];
    memset(sums, 0, sizeof sums);
    // Too large for TMEM, so it is drawn in pieces.
    surface_t noise = surface_alloc(FMT_RGBA32, 40, 40);
    uint64_t seed = 1;
    for (int i = 0; i < 40 * 40; i++) ((uint32_t *)noise.buffer)[i] = next_random(&seed) | 0xC00000C0;
    const surface_t *surface = addblend_layer_surface(layer), *textures[] = {&square, &noise};
    const color_t background = RGBA32(40, 120, 200, 255);

    for (int sprite = 0; sprite < SPRITES; sprite++) {
        addblend_mode_t mode = sprite / 2 % 4;
        begin_over(background, mode, NULL);
        add_random_sprite(textures[sprite % 2], sprite);
        end();
        expect_composite(color_to_packed16(background), mode);
        for (int i = 0; i < surface->width * surface->height * 3; i++) {
            int x = i / 3 % surface->width, y = i / 3 / surface->width;
            sums[y][x][i % 3] += layer_at(x, y) >> (24 - i % 3 * 8) & 255;
        }
    }

    begin_over(background, ADDBLEND_ADD, NULL);
    for (int sprite = 0; sprite < SPRITES; sprite++) add_random_sprite(textures[sprite % 2], sprite);
    end();
    expect_composite(color_to_packed16(background), ADDBLEND_ADD);
    int highest = 0;
    for (int i = 0; i < surface->width * surface->height * 3; i++) {
        int x = i / 3 % surface->width, y = i / 3 / surface->width, sum = sums[y][x][i % 3];
        int value = addblend_clamped(layer_at(x, y)) >> (24 - i % 3 * 8) & 255;
        assertf(value == min32(sum, 31), "channel %d at %d,%d is %d, for a sum of %d", i % 3, x, y, value, sum);
        highest = max32(highest, sum);
    }
    assertf(highest > 2 * 256, "no sum would have wrapped");
}

TEST(sprites_give_the_clamped_sum_of_their_contributions) { passes_at_each_resolution(random_sprites); }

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

static void both_alphas(void) {
    for (int level = 0; level < 32; level++) {
        for (int in_texture = 0; in_texture < 2; in_texture++) {
            int alpha = 8 * level + 4;
            uint32_t *texels = square.buffer;
            for (int i = 0; i < SIZE * SIZE; i++) texels[i] = 0xFFFFFF00 | (in_texture ? alpha : 255);
            begin(ADDBLEND_ADD);
            add_squares(1, RGBA32(255, 255, 255, in_texture ? 255 : alpha));
            end();
            expect_grey(32, 32, level);
        }
    }
}

TEST(opacity_and_the_textures_alpha_each_have_32_levels) { passes(both_alphas, ADDBLEND_FULL); }

static void smoke_between_glows(void) {
    for (int whole_frame = 0; whole_frame <= (resolution == ADDBLEND_FULL); whole_frame++) {
        begin(whole_frame ? ADDBLEND_REPLACE : ADDBLEND_ADD);
        add_squares(8, white);
        addblend_smoke(&square, 32, 16, &doubled, RGBA32(64, 64, 64, 132));
        add_squares(1, RGBA32(36, 36, 36, 255));
        end();
        expect_grey(20, 32, 31);
        expect_grey(40, 32, 31 / 2 + 8 / 2 + 4);
        expect_grey(56, 32, 8 / 2);
    }
}

TEST(smoke_dims_the_clamped_glow_and_later_glows_shine_over_it) { passes_at_each_resolution(smoke_between_glows); }

static void glows_behind_a_wall(void) {
    surface_t depth = surface_alloc(FMT_RGBA16, WIDTH, HEIGHT);
    rdpq_attach(&screen, &depth);
    rdpq_clear_z(0xFFFC);
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_mode_zbuf(true, true);
    rdpq_mode_zoverride(true, 0.5F, 0);
    rdpq_fill_rectangle(0, 0, 32, HEIGHT);
    rdpq_detach();

    begin_over(RGBA32(0, 0, 0, 255), ADDBLEND_ADD, &depth);
    add_squares(1, RGBA32(12, 12, 12, 255));
    addblend_depth(0.75F);
    add_squares(1, RGBA32(84, 84, 84, 255));
    addblend_depth(0.25F);
    add_squares(1, RGBA32(20, 20, 20, 255));
    end();
    expect_grey(31, 32, 1 + 2);
    expect_grey(32, 32, 1 + 10 + 2);
}

TEST(a_depth_buffer_hides_glows) { passes(glows_behind_a_wall, ADDBLEND_FULL); }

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
        addblend_sprite(&square, 64, 16, &doubled, RGBA32(84, 84, 84, 255));
        end();
        expect_grey(32, 32, 31);
        expect_grey(80, 32, 10);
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
    add_squares(1, RGBA32(36, 36, 36, 255));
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
    "depth buffer needs an ADDBLEND_FULL layer",
    "addblend_sprite comes before addblend_begin",
    "call addblend_init()",
    "addblend_sprite is inside a block",
    "already begun",
    "peak is 2040",
    "depth is 2",
    "FMT_CI4 texture needs addblend_palette",
    "from 8,0 to 24,16 are no part of a 16x16 texture",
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
    case 10: begin_over(white, ADDBLEND_ADD, &screen); break;
    case 11: add_squares(1, white); break;
    case 12: addblend_close(), convert(square, corner); break;
    case 13: rspq_block_begin(), add_squares(1, white); break;
    case 14: begin(ADDBLEND_ADD); break;
    case 15: addblend_declare(ADDBLEND_GLOW, 0, 0, 8, 8, 8 * 255); break;
    case 16: addblend_depth(2); break;
    case 17: addblend_smoke(&indexed, 0, 0, NULL, white); break;
    case 18: addblend_sprite(&square, 0, 0, &(rdpq_blitparms_t){.s0 = 8}, white); break;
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
        cmocka_unit_test(any_number_of_white_layers_is_white_and_eight_need_no_clamp),
        cmocka_unit_test(sprites_give_the_clamped_sum_of_their_contributions),
        cmocka_unit_test(a_sprite_moves_by_the_screens_pixels_in_a_smaller_layer),
        cmocka_unit_test(opacity_and_the_textures_alpha_each_have_32_levels),
        cmocka_unit_test(smoke_dims_the_clamped_glow_and_later_glows_shine_over_it),
        cmocka_unit_test(a_depth_buffer_hides_glows),
        cmocka_unit_test(declared_primitives_never_wrap),
        cmocka_unit_test(a_whole_frame_replaces_the_screen),
        cmocka_unit_test(the_rsp_and_the_cpu_convert_alike),
        cmocka_unit_test(each_misuse_is_an_assertion_that_names_it),
    };
    return cmocka_run_group_tests_name("layers", tests, NULL, NULL) + run_sprite_tests();
}
