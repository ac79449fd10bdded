#include "testing.h"

#include "catalog.h"
#include "image/compare.h"

#include <glow64/host.h>

#include <stdlib.h>

typedef struct {
    glow64_image image;
    uint32_t wraps;
    uint32_t frames_before;
} shot;

static bool keep(void *user, const glow64_frame *frame) {
    shot *s = user;
    s->wraps = frame->wraps.pixels;
    glow64_image_from_rdram(&s->image, frame->rdram, &frame->framebuffer);
    return frame->index < s->frames_before;
}

// A frame, drawn after as many of those before it.
static shot shoot_after(const glow64_scene *scene, uint32_t frame, uint32_t frames_before) {
    shot s = {.frames_before = frames_before};
    const glow64_host_desc desc = {.playback = {.threads = 1, .track_wraps = true, .user = &s, .show = keep}};
    glow64_error error;
    if (!glow64_host_run(&desc, glow64_scene_program(scene, frame - frames_before), &error))
        fail_msg("%s: %s", scene->name, error.message);
    return s;
}

static shot shoot(const glow64_scene *scene) { return shoot_after(scene, 0, 0); }

static glow64_scene named(const char *name) {
    glow64_scene scene;
    assert_true(glow64_scene_find(name, &scene));
    return scene;
}

static void assert_same_picture(const char *name, shot a, shot b) {
    uint32_t differing = glow64_compare(&a.image, &b.image, NULL, NULL).pixels;
    if (differing) fail_msg("%s: %u pixels differ", name, differing);
    glow64_image_free(&a.image);
    glow64_image_free(&b.image);
}

static double mean_error(const glow64_image *a, const glow64_image *b) {
    double sum = 0;
    for (size_t i = 0; i < glow64_image_size(a); i++) sum += abs(a->rgb[i] - b->rgb[i]);
    return sum / (double)glow64_image_size(a);
}

TEST(a_name_is_an_effect_and_maybe_a_technique) {
    assert_int_equal(named("explosion").technique, GLOW64_HALF);
    assert_int_equal(named("hundred-layers-quarter").technique, GLOW64_QUARTER);
    assert_string_equal(named("hundred-layers").name, "hundred-layers");
    assert_ptr_equal(named("flares").effect, named("flares-ideal").effect);
    glow64_scene scene;
    const char *const unknown[] = {"", "flare", "flares-", "flares-halff", "hundred", "playstation-wrapping"};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) assert_false(glow64_scene_find(unknown[i], &scene));
}

TEST(the_list_has_every_effect) {
    for (size_t effect = 0; effect < GLOW64_EFFECT_COUNT; effect++) {
        glow64_scene wanted, scene = {0};
        assert_true(glow64_scene_of(effect, GLOW64_FULL, &wanted));
        for (size_t i = 0; scene.effect != wanted.effect; i++) assert_true(glow64_scene_listed(i, &scene));
    }
}

TEST(a_frame_does_not_depend_on_those_before) {
    glow64_scene scene;
    for (size_t i = 0; glow64_scene_listed(i, &scene); i++)
        assert_same_picture(scene.name, shoot_after(&scene, 101, 0), shoot_after(&scene, 101, 2));
}

TEST(the_cpu_and_the_rsp_convert_alike) {
    glow64_scene cpu, rsp;
    for (size_t i = 0; i < GLOW64_EFFECT_COUNT; i++)
        if (glow64_scene_of(i, GLOW64_CPU, &cpu) && glow64_scene_of(i, GLOW64_RSP, &rsp))
            assert_same_picture(cpu.name, shoot(&cpu), shoot(&rsp));
}

TEST(addblend_never_wraps_and_stays_near_the_ideal) {
    glow64_scene scene;
    for (size_t i = 0; i < GLOW64_EFFECT_COUNT; i++) {
        if (!glow64_scene_of(i, GLOW64_IDEAL, &scene)) continue;
        shot ideal = shoot(&scene);
        for (int technique = GLOW64_RSP; technique <= GLOW64_QUARTER; technique++) {
            glow64_scene_of(i, technique, &scene);
            shot s = shoot(&scene);
            if (s.wraps) fail_msg("%s: %u pixels wrapped", scene.name, s.wraps);
            bool has_more_sparks = scene.effect == named("sparks").effect && technique > GLOW64_FULL;
            double error = mean_error(&ideal.image, &s.image);
            if (error > 12 && !has_more_sparks) fail_msg("%s is %.1f from the ideal", scene.name, error);
            glow64_image_free(&s.image);
        }
        glow64_image_free(&ideal.image);
    }
}

static bool centre_is_white(const char *name) {
    glow64_scene scene = named(name);
    shot s = shoot(&scene);
    bool white = true;
    for (uint32_t y = 110; y < 130; y++)
        for (uint32_t byte = 0; byte < 20 * 3; byte++) white &= glow64_image_at(&s.image, 150, y)[byte] == 255;
    assert_int_equal(s.wraps == 0, white);
    glow64_image_free(&s.image);
    return white;
}

TEST(a_hundred_layers_are_white_only_with_addblend) {
    assert_true(centre_is_white("hundred-layers"));
    assert_true(centre_is_white("hundred-layers-rsp"));
    assert_true(centre_is_white("hundred-layers-half"));
    assert_true(centre_is_white("hundred-layers-quarter"));
    assert_false(centre_is_white("hundred-layers-wrapping"));
    assert_false(centre_is_white("hundred-layers-eighth"));
}

// Over blocks of 2x2 pixels, which is about as much as a television blurs dither.
static double mean_block_error(const glow64_image *a, const glow64_image *b) {
    int sum = 0, count = 0;
    for (uint32_t y = 0; y < a->height; y += 2) {
        for (uint32_t i = 0; i < a->width / 2 * 3; i++, count++) {
            int difference = 0;
            for (uint32_t corner = 0; corner < 4; corner++) {
                uint32_t column = i / 3 * 2 + corner % 2, row = y + corner / 2;
                difference += glow64_image_at(a, column, row)[i % 3] - glow64_image_at(b, column, row)[i % 3];
            }
            sum += abs(difference);
        }
    }
    return sum / 4.0 / count;
}

TEST(the_explosion_is_twice_as_near_the_ideal_as_truncation_leaves_it) {
    const double truncated = 4.70; // release 0.1.0's, which rounded every glow down to 5 bits
    const glow64_scene full_scene = named("explosion-full"), ideal_scene = named("explosion-ideal");
    shot full = shoot(&full_scene), ideal = shoot(&ideal_scene);
    double error = mean_block_error(&full.image, &ideal.image);
    print_message("the mean error is %.2f of 255\n", error);
    assert_true(error <= truncated / 2);
    glow64_image_free(&full.image);
    glow64_image_free(&ideal.image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_an_effect_and_maybe_a_technique),
        cmocka_unit_test(the_list_has_every_effect),
        cmocka_unit_test(a_frame_does_not_depend_on_those_before),
        cmocka_unit_test(the_cpu_and_the_rsp_convert_alike),
        cmocka_unit_test(addblend_never_wraps_and_stays_near_the_ideal),
        cmocka_unit_test(a_hundred_layers_are_white_only_with_addblend),
        cmocka_unit_test(the_explosion_is_twice_as_near_the_ideal_as_truncation_leaves_it),
    };
    return cmocka_run_group_tests_name("scenes", tests, NULL, NULL);
}
