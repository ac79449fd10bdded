// The recorder on the built-in scenes, where the real kernels run, against what is known by other means.
#include "catalog.h"
#include "inspect/record/recorder.h"
#include "inspect/report.h"
#include "inspect/summary.h"
#include "rig.h"
#include "suites.h"
#include "testing.h"

#include <glow64/host.h>

#include <stdlib.h>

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
    recorder *tape = recorder_create(&rig_source, &survey, for_page((position){160, 120}));
    play(name, recorder_playback(tape));
    return tape;
}

static void assert_follows(const char *name, const char *writer, const char *words, unsigned scale) {
    recorder *tape = record_scene(name);
    const frame_record *record = recorder_result(tape, NULL);
    for (position at = {140, 100}; at.x < 180; at.x += 3, at.y += 3) {
        char *text = NULL;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        print_history(out, record, (pixel_choice){SCREEN, at});
        fclose(out);
        // The source is the same place in the layer, and has the colour that its own history ends with.
        int layer = record->surface_count - 1;
        position from = {at.x / scale, at.y / scale};
        const uint8_t *color = record->tallies[address_of(&record->surfaces[layer].layout, from)].stored;
        char *taken = glow64_format("(%u, %u, %u) from pixel %u,%u of surface %d", color[RED], color[GREEN],
                                    color[BLUE], from.x, from.y, layer);
        if (!strstr(text, writer) || !strstr(text, words) || !strstr(text, taken)) fail_msg("%s\nin%s", taken, text);
        free(taken);
        free(text);
    }
    recorder_destroy(tape);
}

TEST(every_technique_is_followed_to_the_right_pixel) {
    assert_follows("explosion-cpu", "CPU converts", "min(each, 31)", 1);
    assert_follows("explosion-rsp", "RSP converts", "min(each, 31)", 1);
    assert_follows("explosion-full", "RSP mixes", "reads", 1);
    assert_follows("explosion-half", "RSP mixes", "scaled up 2", 2);
    assert_follows("explosion-quarter", "RSP mixes", "scaled up 4", 4);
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
