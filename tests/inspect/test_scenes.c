// The recorder on the built-in scenes, where the real kernels run, against what is known by other means.
#include "catalog.h"
#include "inspect/recorder.h"
#include "inspect/summary.h"
#include "rig.h"
#include "suites.h"
#include "testing.h"

#include <glow64/host.h>

static void play(const char *name, glow64_playback playback) {
    glow64_scene scene;
    glow64_error error;
    assert_true(glow64_scene_find(name, &scene));
    glow64_host_desc desc = {.playback = playback, .asset_folders = (const char *[]){NULL}};
    if (!glow64_host_run(&desc, glow64_scene_program(&scene, 30), &error)) fail_msg("%s", error.message);
}

static recorder *record_scene(const char *name) {
    frame_survey survey = {0};
    play(name, survey_playback(&survey));
    survey_end(&survey);
    recorder *tape = recorder_create(&rig_source, &survey, (pixel_choice){SCREEN, {160, 120}});
    play(name, recorder_playback(tape));
    return tape;
}

static void assert_follows(const char *name, action_kind writer, source_kind kind, unsigned scale) {
    recorder *tape = record_scene(name);
    const frame_record *record = recorder_result(tape, NULL);
    uint32_t followed = 0;
    for (const step *next = record->steps; next < record->steps + record->step_count; next++) {
        const action *done = &record->actions[next->action];
        if (done->kind == ACTION_DRAW || done->surface != SCREEN) continue;
        assert_int_equal(done->kind, writer);
        assert_int_equal(next->rewritten.source_kind, kind);
        const glow64_framebuffer *layer = &record->surfaces[record_surface_at(record, next->rewritten.source)].layout;
        position to = position_of(&record->surfaces[SCREEN].layout, next->address);
        assert_int_equal(next->rewritten.source, address_of(layer, (position){to.x / scale, to.y / scale}));
        assert_memory_equal(next->rewritten.source_color, record->tallies[next->rewritten.source].stored, 3);
        followed++;
    }
    assert_in_range(followed, 10000, 320 * 240);
    recorder_destroy(tape);
}

TEST(every_technique_is_followed_to_the_right_pixel) {
    assert_follows("explosion-cpu", ACTION_CPU, SOURCE_CLAMPED, 1);
    assert_follows("explosion-rsp", ACTION_RSP, SOURCE_CLAMPED, 1);
    assert_follows("explosion-full", ACTION_RSP, SOURCE_OTHER, 1);
    assert_follows("explosion-half", ACTION_RSP, SOURCE_OTHER, 2);
    assert_follows("explosion-quarter", ACTION_RSP, SOURCE_OTHER, 4);
}

typedef struct {
    audit *timer;
    frame_audit result;
    glow64_wraps wraps;
} plain_run;

static bool keep_first_frame(void *user, const glow64_frame *frame) {
    plain_run *run = user;
    run->result = audit_end_frame(run->timer, frame);
    run->wraps = frame->wraps;
    return false;
}

TEST(the_inspector_agrees_with_render_and_test) {
    plain_run run = {.timer = audit_create(true)};
    play("flares-wrapping",
         (glow64_playback){
             .track_wraps = true, .rdp = audit_observer(run.timer), .user = &run, .show = keep_first_frame});
    audit_destroy(run.timer);

    recorder *tape = record_scene("flares-wrapping");
    const frame_record *record = recorder_result(tape, NULL);
    assert_true(run.wraps.pixels > 0);
    assert_int_equal(summarize_surface(record, SCREEN).wrapped, run.wraps.pixels);
    assert_float_equal(record->audit.rdp_ms, run.result.rdp_ms, 0.0001);
    recorder_destroy(tape);
}

int test_scenes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_technique_is_followed_to_the_right_pixel),
        cmocka_unit_test(the_inspector_agrees_with_render_and_test),
    };
    return cmocka_run_group_tests_name("scenes", tests, NULL, NULL);
}
