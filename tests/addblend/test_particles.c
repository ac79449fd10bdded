// Particles and billboards, as the microcode sets them up, against geometry.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

static const double tau = 6.283185307179586;

// Returns how many pixels are well inside it.
static int expect_particle(const addblend_particle_t *particle, int columns, int side) {
    double angle = particle->turn * tau / 65536, sine = sin(angle), cosine = cos(angle), size = particle->size;
    int inside = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        double dx = column - (double)particle->x, dy = row - (double)particle->y;
        double along[2] = {dx * cosine - dy * sine, dx * sine + dy * cosine};
        double pixels_inside = size / 2 - fmax(fabs(along[0]), fabs(along[1]));
        // The microcode tilts an edge that is nearly level by up to half a degree.
        double slack = particle->turn ? 0.3 + size / 150 : 0.07;
        uint32_t pixel = layer_at(column, row);
        int draws = channel_of(pixel, 2);
        assertf(fabs(pixels_inside) < slack ? draws <= 1 : draws == (pixels_inside > 0),
                "%d,%d is %f pixels inside, and was drawn %d times", column, row, pixels_inside, draws);
        if (pixels_inside < slack) continue;
        const int first[2] = {particle->frame % columns * side, particle->frame / columns * side};
        for (int axis = 0; axis < 2; axis++) {
            double texel = first[axis] + fmin((along[axis] / size + 0.5) * (side - (columns > 1)), side - 1);
            assertf(fabs(channel_of(pixel, axis) - texel) < 0.9, "texel %d is shown for %f at %d,%d, turned by %d",
                    channel_of(pixel, axis), texel, column, row, particle->turn);
        }
        inside++;
    }
    return inside;
}

// A pixel outside the particle's tiles would stay in the layer, and fail the next round.
static void random_placements(void) {
    const surface_t map = make_map(30, 30);
    uint64_t seed = 1;
    int inside = 0;
    for (int round = 0; round < 900; round++) {
        int columns = 1 + round % 3;
        addblend_particle_t particle = {.color = white, .frame = random_between(&seed, 0, columns * columns - 1)};
        particle.x = random_float(&seed, -15, WIDTH + 15);
        particle.y = random_float(&seed, -15, HEIGHT + 15);
        particle.size = random_float(&seed, 6, round % 2 ? 12 : 63);
        if (round % 5 == 1) particle.turn = 16384 * random_between(&seed, 0, 3) + random_between(&seed, -150, 150);
        if (round % 5 > 1) particle.turn = next_random(&seed);
        begin(ADDBLEND_KEEP);
        addblend_particles(&(addblend_sheet_t){.texture = &map, .columns = columns, .rows = columns}, &particle, 1);
        end();
        inside += expect_particle(&particle, columns, 30 / columns);
    }
    assertf(inside > 900 * 200, "only %d pixels were checked", inside);
}

TEST(a_particle_covers_its_square_once_with_its_frame) { passes(random_placements, ADDBLEND_FULL); }

// Each has a lane, a colour and a frame of its own, in batches that are full and that are not.
static void rows_of_particles(void) {
    enum { COLUMNS = 13, COUNT = COLUMNS * 9 };
    surface_t halves = surface_alloc(FMT_I8, 16, 8);
    for (int i = 0; i < 16 * 8; i++) ((uint8_t *)halves.buffer)[i] = i % 16 < 8 ? 255 : 0;
    addblend_particle_t particles[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int x = 4 + i % COLUMNS * 8, y = 4 + i / COLUMNS * 8;
        particles[i] = (addblend_particle_t){.x = (float)x, .y = (float)y, .size = 5, .frame = i % 7 == 0};
        particles[i].color = RGBA32(i % 32 * 255 / 31, i / 32 * 255 / 31, 0, 255);
        particles[i].turn = i % 3 == 0 ? i * 500 : 0;
    }
    begin(ADDBLEND_KEEP);
    addblend_particles(&(addblend_sheet_t){.texture = &halves, .columns = 2}, particles, COUNT);
    end();
    for (int i = 0; i < COUNT; i++) {
        uint32_t pixel = layer_at((int)particles[i].x, (int)particles[i].y);
        int lit = !particles[i].frame;
        assertf(abs(channel_of(pixel, 0) - lit * i % 32) <= lit && abs(channel_of(pixel, 1) - lit * i / 32) <= lit,
                "particle %d is %08x", i, pixel);
    }
}

TEST(each_particle_of_an_array_is_its_own) { passes(rows_of_particles, ADDBLEND_FULL); }

static void one_spot(void) {
    enum { COUNT = 700 };
    static addblend_particle_t particles[COUNT];
    for (int i = 0; i < COUNT; i++) {
        // Some are too large for the microcode.
        particles[i] = (addblend_particle_t){
            .x = 40, .y = 40, .size = i % 50 ? 24 : 300, .color = RGBA32(255, 0, 0, 255), .turn = i % 2 * i * 99};
    }
    // None is lost while it waits for a clamp.
    particles[333].color.g = particles[COUNT - 1].color.b = 255;
    begin(ADDBLEND_ADD);
    addblend_particles(&(addblend_sheet_t){.texture = &square}, particles, COUNT);
    end();
    for (int i = 36; i <= 44; i++) expect_grey(i, i, 31);
}

TEST(any_number_on_one_spot_is_white) { passes_at_each_resolution(one_spot); }

static void odd_particles(void) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e30F, 1e-30F, 0, -9000, 20};
    const surface_t too_large_for_tmem = make_map(64, 64);
    const addblend_camera_t camera = {.rows = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}, .pixels_per_unit = 1};
    for (size_t i = 0; i < COUNT_OF(wild) * COUNT_OF(wild); i++) {
        float first = wild[i % COUNT_OF(wild)], second = wild[i / COUNT_OF(wild)];
        const addblend_particle_t particles[] = {{.x = first, .y = 9, .size = second, .color = white, .turn = 5},
                                                 {.x = 9, .y = first, .z = second, .size = 9, .color = white}};
        begin(ADDBLEND_ADD);
        addblend_particles(&(addblend_sheet_t){.texture = &square}, particles, 2);
        addblend_billboards(&camera, &(addblend_sheet_t){.texture = &square}, particles, 2);
        end();
    }
    begin(ADDBLEND_ADD);
    addblend_particles(&(addblend_sheet_t){.texture = &square}, NULL, 0);
    addblend_particles(&(addblend_sheet_t){.texture = &square},
                       (addblend_particle_t[]){{.x = 9, .y = 9, .color = white}, {.size = -30, .color = white}}, 2);
    end();
    for (int i = 0; i < WIDTH * HEIGHT; i++) expect_grey(i % WIDTH, i / WIDTH, 0);

    begin(ADDBLEND_ADD);
    addblend_particles(&(addblend_sheet_t){.texture = &too_large_for_tmem},
                       &(addblend_particle_t){.x = 40, .y = 40, .size = 64, .color = white}, 1);
    end();
    assertf(fabs(mean_red(8 + 16, 20) - 17.5) < 1, "the large sheet shows %f", mean_red(8 + 16, 20));
}

TEST(wild_numbers_draw_nothing_that_stays_and_any_sheet_works) { passes_at_each_resolution(odd_particles); }

// Columns of a camera at z = 10 that looks down -z, with a quarter turn of view and planes at 5 and 15, as OpenGL's.
static const float projection[16] = {(float)HEIGHT / WIDTH, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -15, 0};
static const float view[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -10, 1};

static void projections(void) {
    const addblend_camera_t camera = addblend_camera(projection, view, 10, 20, WIDTH, HEIGHT);
    addblend_particle_t at = {.x = 2, .y = 4, .size = 4};
    assertf(addblend_project(&camera, &at), "it is in view");
    assertf(fabsf(at.x - (10 + 54 + 7.5F)) + fabsf(at.y - (20 + 37.5F - 15)) + fabsf(at.size - 15) < 0.001F &&
                fabsf(at.z - 0.75F) < 0.00001F,
            "%f,%f at depth %f, size %f", (double)at.x, (double)at.y, (double)at.z, (double)at.size);
    const float out_of_view[] = {5.1F, 10, 30, -5.1F};
    for (size_t i = 0; i < COUNT_OF(out_of_view); i++)
        assertf(!addblend_project(&camera, &(addblend_particle_t){.z = out_of_view[i]}), "point %d is in view", (int)i);
}

TEST(a_camera_gives_pixels_and_depths_worked_by_hand) { passes(projections, ADDBLEND_FULL); }

// The wall's depth of 0.5 is at z = 2.5.
static void billboards_about_a_wall(void) {
    const addblend_camera_t camera = addblend_camera(projection, view, 0, 0, WIDTH, HEIGHT);
    const addblend_particle_t particles[] = {{.z = 2.55F, .size = 6, .color = RGBA32(255, 0, 0, 255)},
                                             {.z = 2.45F, .size = 6, .color = RGBA32(0, 255, 0, 255), .turn = 900}};
    const surface_t depth = wall_before(52);
    begin_over(black, ADDBLEND_ADD, &depth);
    addblend_billboards(&camera, &(addblend_sheet_t){.texture = &square}, particles, 2);
    addblend_sprite(&square, 40, 28, NULL, RGBA32(0, 0, 255, 255)); // at its own depth, the nearest
    end();
    assertf(screen_at(48, 36) == 0xF83F && screen_at(52, 36) == 0xFFFF, "%04x, %04x", screen_at(48, 36),
            screen_at(52, 36));
}

TEST(a_depth_buffer_hides_billboards) { passes_at_each_resolution(billboards_about_a_wall); }

int run_particle_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_particle_covers_its_square_once_with_its_frame),
        cmocka_unit_test(each_particle_of_an_array_is_its_own),
        cmocka_unit_test(any_number_on_one_spot_is_white),
        cmocka_unit_test(wild_numbers_draw_nothing_that_stays_and_any_sheet_works),
        cmocka_unit_test(a_camera_gives_pixels_and_depths_worked_by_hand),
        cmocka_unit_test(a_depth_buffer_hides_billboards),
    };
    return cmocka_run_group_tests_name("particles", tests, NULL, NULL);
}
