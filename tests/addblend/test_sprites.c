// Where a sprite lands and which texels it shows, against geometry.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

static color_t color_at(int x, int y) { return color_from_packed32(layer_at(x, y)); }

static rdpq_blitparms_t random_parms(uint64_t *seed, const surface_t *map, float largest_scale) {
    rdpq_blitparms_t parms = {.s0 = random_between(seed, 0, 3)};
    parms.t0 = random_between(seed, 0, 3);
    parms.width = map->width - parms.s0 - random_between(seed, 0, 3);
    parms.height = map->height - parms.t0 - random_between(seed, 0, 3);
    parms.cx = random_between(seed, 0, parms.width);
    parms.cy = random_between(seed, 0, parms.height);
    parms.flip_x = random_between(seed, 0, 1);
    parms.flip_y = random_between(seed, 0, 1);
    parms.scale_x = random_float(seed, 0.16F, largest_scale);
    parms.scale_y = random_float(seed, 0.16F, largest_scale);
    if (random_between(seed, 0, 3) == 0) parms.scale_x = -parms.scale_x;
    if (random_between(seed, 0, 3)) parms.theta = (float)M_PI_2 * (float)random_between(seed, -4, 4);
    if (random_between(seed, 0, 2)) parms.theta += random_float(seed, -1, 1) * random_float(seed, 0, 1);
    return parms;
}

// Point sampling shows the texel at or before a coordinate.
static void expect_texel(int shown, double past_edge, int start, int size, bool flipped) {
    double texel = start + fmax(flipped ? size - 1 - past_edge : past_edge, 0), slack = 0.1;
    assertf(shown == (int)fmax(texel - slack, start) % 32 || shown == (int)fmin(texel + slack, start + size - 1) % 32,
            "texel %d is shown for %f", shown, texel);
}

// Returns how many pixels are well inside it.
static int expect_sprite(float x, float y, const rdpq_blitparms_t *parms) {
    double angle = parms->theta, sine = sin(angle), cosine = cos(angle);
    int inside = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        double dx = column - (double)x, dy = row - (double)y;
        double s = (dx * cosine - dy * sine) / parms->scale_x + parms->cx;
        double t = (dx * sine + dy * cosine) / parms->scale_y + parms->cy;
        double pixels_inside =
            fmin(fmin(s, parms->width - s) * fabsf(parms->scale_x), fmin(t, parms->height - t) * parms->scale_y);
        color_t pixel = color_at(column, row);
        assertf(fabs(pixels_inside) < 0.25 ? pixel.b <= 1 : pixel.b == (pixels_inside > 0),
                "%d,%d is %f pixels inside, and was drawn %d times", column, row, pixels_inside, pixel.b);
        if (pixels_inside < 0.25) continue;
        expect_texel(pixel.r, s, parms->s0, parms->width, parms->flip_x);
        expect_texel(pixel.g, t, parms->t0, parms->height, parms->flip_y);
        inside++;
    }
    return inside;
}

// A pixel outside the sprite's box would stay in the layer, and fail the next round.
static void random_placements(void) {
    // One that fits TMEM, one that is cut into rows, and one into columns too.
    const surface_t maps[] = {make_map(16, 16), make_map(60, 70), make_map(400, 20)};
    uint64_t seed = 1;
    int inside = 0;
    for (int round = 0; round < 600; round++) {
        const surface_t *map = &maps[round % 3];
        rdpq_blitparms_t parms = random_parms(&seed, map, round % 12 == 0 ? 300 : 3); // some beyond the RDP's reach
        if (round % 12 == 3) parms.scale_x *= 2000;                                   // a beam
        if (round % 12 == 3 && round % 24 < 12) parms.cx = 0;
        float x = random_float(&seed, -10, WIDTH + 10), y = random_float(&seed, -10, HEIGHT + 10);
        begin(ADDBLEND_KEEP);
        rdpq_mode_filter(FILTER_POINT);
        addblend_sprite(map, x, y, &parms, white);
        end();
        inside += expect_sprite(x, y, &parms);
    }
    assertf(inside > 600 * 700, "only %d pixels were checked", inside);
}

TEST(a_sprite_covers_its_parallelogram_once_with_the_right_texels) { passes(random_placements, ADDBLEND_FULL); }

static void flipped_crop(void) {
    surface_t map = make_map(16, 16);
    begin(ADDBLEND_KEEP);
    addblend_sprite(&map, 8, 8, &(rdpq_blitparms_t){.s0 = 4, .width = 8, .flip_x = true}, white);
    addblend_sprite(&map, 8, 40, &(rdpq_blitparms_t){.s0 = 4, .width = 8, .flip_x = true, .scale_x = 8}, white);
    end();
    for (int i = 0; i < 8; i++) assertf(color_at(8 + i, 8 + i).r == 11 - i && color_at(8 + i, 8 + i).g == i, "%d", i);
    assertf(color_at(8 + 63, 40).r == 4, "the texel beside the crop shows");
}

TEST(a_filtered_sprite_is_sharp_at_its_own_size_and_keeps_to_its_crop) { passes(flipped_crop, ADDBLEND_FULL); }

static void changing_textures(void) {
    static _Alignas(8) uint16_t reds[256], greens[256];
    reds[3] = color_to_packed16(RGBA32(255, 0, 0, 255));
    greens[3] = color_to_packed16(RGBA32(0, 255, 0, 255));
    surface_t map = make_map(16, 16), indexed = surface_alloc(FMT_CI8, 8, 8);
    memset(indexed.buffer, 3, (size_t)8 * 8);

    begin(ADDBLEND_KEEP);
    addblend_sprite(&map, 0, 0, &(rdpq_blitparms_t){.s0 = 2, .width = 8}, white);
    addblend_sprite(&map, 10, 0, &(rdpq_blitparms_t){.s0 = 7, .width = 8}, white);
    addblend_palette(reds);
    addblend_sprite(&indexed, 20, 0, NULL, white);
    addblend_palette(greens);
    addblend_sprite(&indexed, 30, 0, NULL, white);
    addblend_declare(ADDBLEND_GLOW, 0, 0, 0, 0, 0);
    rdpq_tex_upload(TILE0, &map, NULL);
    addblend_sprite(&indexed, 40, 0, NULL, white);
    addblend_sprite(&map, 50, 0, NULL, white);
    addblend_sprite(&map, 70, 0, NULL, white);
    end();
    const int expected[][3] = {{6, 8, 4}, {16, 13, 4}, {24, 31, 0}, {34, 0, 31}, {44, 0, 31}, {55, 5, 4}, {79, 9, 4}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        color_t pixel = color_at(expected[i][0], 4);
        assertf(abs(pixel.r - expected[i][1]) <= 1 && abs(pixel.g - expected[i][2]) <= 1, "sprite %d is %d,%d", (int)i,
                pixel.r, pixel.g);
    }
}

TEST(each_sprite_has_its_own_texels_and_palette) { passes(changing_textures, ADDBLEND_FULL); }

static void wild_numbers(void) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e30F, 1e-30F, 20000, -9000, 1};
    enum { COUNT = sizeof wild / sizeof *wild };
    surface_t map = make_map(16, 16);
    for (int i = 0; i < COUNT * COUNT * COUNT; i++) {
        float place = wild[i % COUNT], scale = wild[i / COUNT % COUNT], theta = wild[i / COUNT / COUNT];
        begin(ADDBLEND_KEEP);
        addblend_sprite(&map, place, 40, &(rdpq_blitparms_t){.cx = 8, .scale_x = scale, .theta = theta}, white);
        addblend_sprite(&map, 40, place, &(rdpq_blitparms_t){.cy = 8, .scale_y = scale, .theta = theta}, white);
        end();
    }
    begin(ADDBLEND_KEEP);
    end();
    for (int i = 0; i < WIDTH * HEIGHT; i++) assertf(color_at(i % WIDTH, i / WIDTH).b == 0, "pixel %d stayed", i);
}

TEST(wild_numbers_leave_nothing_in_the_layer) { passes(wild_numbers, ADDBLEND_FULL); }

// The texture is cut into rows and columns, whose edges all meet somewhere.
static void pieces_at_many_angles(void) {
    const surface_t map = make_map(384, 24);
    for (int i = 0; i < 150; i++) {
        const rdpq_blitparms_t parms = {.cx = 128,
                                        .cy = 12,
                                        .scale_x = 0.3855872F,
                                        .scale_y = 0.3855872F * (float)(1 + i % 5),
                                        .theta = 0.0463504F * (float)i};
        begin(ADDBLEND_KEEP);
        addblend_sprite(&map, 54, 37, &parms, white);
        end();
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            assertf(color_at(pixel % WIDTH, pixel / WIDTH).b <= 1, "pixel %d of round %d was drawn twice", pixel, i);
    }
}

TEST(the_pieces_of_a_large_texture_share_no_pixel) { passes(pieces_at_many_angles, ADDBLEND_FULL); }

static int light_on_screen(void) {
    int light = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) light += screen_at(i % WIDTH, i / WIDTH) >> 11;
    return light;
}

// A white pixel's light is 31, however it is spread.
static void thin_sparks(void) {
    for (int step = 0; step < 96; step++) {
        float x = 40 + 0.25F * (float)step, y = 30 + 0.125F * (float)step;
        begin(ADDBLEND_ADD);
        if (step % 3 == 0) {
            addblend_particles(&(addblend_sheet_t){.texture = &square},
                               &(addblend_particle_t){.x = x, .y = y, .size = 1, .color = white, .turn = step}, 1);
        } else {
            const rdpq_blitparms_t parms = {
                .scale_x = 1.0F / SIZE, .scale_y = 1.0F / SIZE, .theta = step % 3 == 2 ? (float)step : 0};
            addblend_sprite(&square, x, y, &parms, white);
        }
        end();
        assertf(abs(light_on_screen() - 31) < 8, "the light in step %d is %d", step, light_on_screen());
    }
    for (int step = 0; step < 32; step++) {
        const rdpq_blitparms_t line = {
            .cx = 8, .scale_x = 4, .scale_y = 0.5F / SIZE, .theta = 0.3926991F * (float)(step >> 2)};
        begin(ADDBLEND_ADD);
        addblend_sprite(&square, 50 + (float)step / 4, 36 + (float)(step % 4), &line, white);
        end();
        // A diagonal covers one pixel of each row, or two.
        int light = light_on_screen();
        assertf(light > 20 * 31 && light < 52 * 31, "the line's light in step %d is %d", step, light);
    }
}

TEST(a_spark_thinner_than_a_pixel_keeps_its_light_wherever_it_is) { passes_at_each_resolution(thin_sparks); }

int run_sprite_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sprite_covers_its_parallelogram_once_with_the_right_texels),
        cmocka_unit_test(a_filtered_sprite_is_sharp_at_its_own_size_and_keeps_to_its_crop),
        cmocka_unit_test(each_sprite_has_its_own_texels_and_palette),
        cmocka_unit_test(the_pieces_of_a_large_texture_share_no_pixel),
        cmocka_unit_test(a_spark_thinner_than_a_pixel_keeps_its_light_wherever_it_is),
        cmocka_unit_test(wild_numbers_leave_nothing_in_the_layer),
    };
    return cmocka_run_group_tests_name("sprites", tests, NULL, NULL);
}
