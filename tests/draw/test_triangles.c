#include "canvas.h"

#include <math.h>

enum { SHADE = 2, TEXTURE = 6 };
static float vertices[3][9]; // as TRIFMT_SHADE_TEX has them

static float on_a_quarter(float low, float high) { return floorf(random_between(low, high) * 4) / 4; }

static void choose_vertices(void) {
    for (int i = 0; i < 3; i++) {
        float *v = vertices[i];
        v[0] = on_a_quarter(-40, CANVAS_WIDTH + 40), v[1] = on_a_quarter(-40, CANVAS_HEIGHT + 40);
        for (int channel = 0; channel < 4; channel++) v[SHADE + channel] = random_between(0, 1);
        v[TEXTURE] = random_between(1, 30), v[TEXTURE + 1] = random_between(1, 30);
        v[TEXTURE + 2] = random_between(0.5F, 2) / 100;
    }
}

// Each vertex's share in the point, and the point's distance inside the nearest edge, in pixels.
static double shares_at(double x, double y, double shares[3]) {
    double area = 0, inside = INFINITY;
    for (int i = 0; i < 3; i++) {
        const float *a = vertices[(i + 1) % 3], *b = vertices[(i + 2) % 3];
        area += shares[i] = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
    }
    for (int i = 0; i < 3; i++) {
        const float *a = vertices[(i + 1) % 3], *b = vertices[(i + 2) % 3];
        inside = fmin(inside, (area < 0 ? -shares[i] : shares[i]) / hypotf(a[0] - b[0], a[1] - b[1]));
        shares[i] /= area;
    }
    return inside;
}

// Draws random triangles, and checks their pixels against geometry: black outside, and `expected` red inside.
static void compare_with_geometry(void (*draw)(void), double (*expected)(const double shares[3]), double tolerance) {
    int checked = 0;
    for (int round = 0; round < 60; round++) {
        choose_vertices();
        draw_on_canvas(draw);
        for (int y = 0; y < CANVAS_HEIGHT; y++) {
            for (int x = 0; x < CANVAS_WIDTH; x++) {
                double shares[3], inside = shares_at(x, y, shares);
                if (inside < -0.01) assert_int_equal(canvas[y][x].r, 0);
                if (inside < 1.5) continue;
                assert_float_equal(canvas[y][x].r, expected(shares), tolerance);
                checked++;
            }
        }
    }
    assert_true(checked > 50000);
}

static void draw_shaded(void) {
    rdpq_mode_combiner(RDPQ_COMBINER_SHADE);
    glow64_draw_triangle(&TRIFMT_SHADE, vertices[0], vertices[1], vertices[2]);
}

static double blended_red(const double shares[3]) {
    double red = 0;
    for (int i = 0; i < 3; i++) red += shares[i] * floorf(vertices[i][SHADE] * 255);
    return red - 0.5; // the RDP truncates
}

TEST(shade_is_linear_between_the_vertices) { compare_with_geometry(draw_shaded, blended_red, 0.6); }

static void draw_flat(void) {
    rdpq_trifmt_t format = TRIFMT_SHADE;
    format.shade_flat = true;
    rdpq_mode_combiner(RDPQ_COMBINER_SHADE);
    glow64_draw_triangle(&format, vertices[0], vertices[1], vertices[2]);
}

static double first_red(const double shares[3] __attribute__((unused))) { return floorf(vertices[0][SHADE] * 255); }

TEST(flat_shade_is_the_first_vertex_wherever_that_lies) { compare_with_geometry(draw_flat, first_red, 0.01); }

static void draw_textured(void) {
    surface_t ramp = surface_alloc(FMT_I8, 32, 32);
    for (int i = 0; i < 32 * 32; i++) ((uint8_t *)ramp.buffer)[i] = 4 * (i % 32) + 3 * (i / 32);
    rdpq_tex_upload(TILE0, &ramp, NULL);
    rdpq_mode_filter(FILTER_BILINEAR);
    rdpq_mode_persp(true);
    glow64_draw_triangle(&TRIFMT_SHADE_TEX, vertices[0], vertices[1], vertices[2]);
}

static double ramp_in_perspective(const double shares[3]) {
    double sum = 0, weight = 0;
    for (int i = 0; i < 3; i++) {
        const float *texture = vertices[i] + TEXTURE;
        sum += shares[i] * texture[2] * (4 * texture[0] + 3 * texture[1]);
        weight += shares[i] * texture[2];
    }
    return sum / weight - 1; // s/w and t/w are truncated to 1/32 of a texel
}

TEST(textures_are_in_perspective) { compare_with_geometry(draw_textured, ramp_in_perspective, 2); }

static void draw_mesh(void) {
    enum { CELLS = 12 };
    float grid[CELLS + 1][CELLS + 1][2];
    for (int row = 0; row <= CELLS; row++) {
        for (int column = 0; column <= CELLS; column++) {
            grid[row][column][0] = 12.0F * column - 8 + random_between(-2.5F, 2.5F);
            grid[row][column][1] = 10.0F * row - 8 + random_between(-2, 2);
        }
    }
    count_draws();
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            float(*top)[2] = &grid[row][column], (*bottom)[2] = &grid[row + 1][column];
            glow64_draw_triangle(&TRIFMT_FILL, top[0], top[1], bottom[0]);
            glow64_draw_triangle(&TRIFMT_FILL, top[1], bottom[0], bottom[1]);
        }
    }
}

TEST(a_mesh_covers_each_pixel_once) {
    for (int round = 0; round < 40; round++) {
        draw_on_canvas(draw_mesh);
        for (int y = 0; y < CANVAS_HEIGHT; y++)
            for (int x = 0; x < CANVAS_WIDTH; x++) assert_int_equal(canvas[y][x].r, 1);
    }
}

static void draw_crossing_planes(void) {
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_mode_zbuf(true, true);
    rdpq_set_prim_color(RGBA32(1, 0, 0, 255));
    glow64_draw_triangle(&TRIFMT_ZBUF, (float[]){0, 0, 0.25F}, (float[]){256, 0, 0.25F}, (float[]){0, 256, 0.25F});
    rdpq_set_prim_color(RGBA32(2, 0, 0, 255));
    glow64_draw_triangle(&TRIFMT_ZBUF, (float[]){0, 0, 0}, (float[]){256, 0, 1}, (float[]){0, 256, 1});
}

TEST(planes_cross_where_their_depths_are_equal) {
    draw_on_canvas(draw_crossing_planes);
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++)
            if (x + y < 62 || x + y > 66) assert_int_equal(canvas[y][x].r, x + y < 64 ? 2 : 1);
}

static void draw_extremes(void) {
    static const float extremes[] = {0, 0.25F, 50, -4096, 4095, 1e30F, -1e30F, 1e-40F, INFINITY, -INFINITY, NAN};
    rdpq_set_scissor(0, 0, 8, 8);
    for (int round = 0; round < 3000; round++) {
        float v[3][10];
        for (int i = 0; i < 30; i++) v[i / 10][i % 10] = extremes[(int)random_between(0, 10.99F)];
        glow64_draw_triangle(&TRIFMT_ZBUF_SHADE_TEX, v[0], v[1], v[2]);
    }
    rdpq_set_scissor(0, 0, CANVAS_WIDTH, CANVAS_HEIGHT);
    rdpq_clear(RGBA32(0, 0, 0, 0));
    rdpq_set_mode_standard();
    count_draws();
    glow64_draw_triangle(&TRIFMT_FILL, (float[]){0, 0}, (float[]){20, 20}, (float[]){90, 90});
    glow64_draw_triangle(&TRIFMT_FILL, (float[]){64, 0}, (float[]){2000, 0}, (float[]){64, INFINITY});
}

TEST(any_number_is_a_vertex_and_far_ones_are_clamped) {
    draw_on_canvas(draw_extremes);
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++) assert_int_equal(canvas[y][x].r, x >= 64);
}

int run_triangle_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shade_is_linear_between_the_vertices),
        cmocka_unit_test(flat_shade_is_the_first_vertex_wherever_that_lies),
        cmocka_unit_test(textures_are_in_perspective),
        cmocka_unit_test(a_mesh_covers_each_pixel_once),
        cmocka_unit_test(planes_cross_where_their_depths_are_equal),
        cmocka_unit_test(any_number_is_a_vertex_and_far_ones_are_clamped),
    };
    return cmocka_run_group_tests_name("triangles", tests, NULL, NULL);
}
