#include "../inspect/rig.h"
#include "hazards/watch.h"
#include "rdp_words.h"
#include "testing.h"

#include <stdlib.h>

enum { FIRST = 0x10000, SECOND = 0x20000, OFF_SCREEN = 0x30000, SIDE = 8, NEVER = 99 };

typedef struct {
    glow64_watch *watch;
    uint32_t checked;
} viewer;

static bool show(void *user, const glow64_frame *frame) {
    const viewer *self = user;
    return glow64_watch_show(self->watch, frame, frame->index == self->checked) && frame->index < self->checked;
}

// Whether the script's one hazard fails when this frame is checked.
static bool fails(rig_script *script, uint32_t checked) {
    static glow64_findings findings;
    findings.count = 0;
    viewer self = {glow64_watch_create(&rig_source, &findings), checked};
    rig_play(script, NULL,
             (glow64_playback){
                 .rdp = glow64_watch_observer(self.watch, (glow64_rdp_observer){0}), .user = &self, .show = show});
    glow64_watch_finish(self.watch, GLOW64_SEVERITY_NOTE);
    assert_int_equal(findings.count, 1);
    return findings.items[0].fails;
}

static void attach(rig *on, uint32_t image) {
    rig_run(on, WORDS(SYNC(FULL), IMAGE(COLOR, SIZE_16, SIDE, image), SCISSOR(SIDE, SIDE)));
}
static void fill(rig *on, unsigned rows) {
    rig_run(on, WORDS(MODES(FILL, 0), RECTANGLE(0, 0, SIDE - 1, rows - 1), SYNC(PIPE)));
}
static void draw_noise(rig *on) {
    rig_run(on, WORDS(RAW_MODES(ONE, DITHERS(NOISE, NONE)), FLAT(FROM_PRIM), RECTANGLE(0, 0, 4, 4), SYNC(PIPE)));
}
static void show_image(rig *on, uint32_t image) { rig_show(on, (glow64_framebuffer){image, 2 * SIDE, SIDE, SIDE, 2}); }

static void alternate(rig *on, unsigned cleared_rows, uint32_t noisy_frame) {
    for (int count = 0; count < 4; count++) {
        uint32_t image = on->frames % 2 ? SECOND : FIRST;
        attach(on, image);
        fill(on, cleared_rows);
        if (on->frames == noisy_frame) draw_noise(on);
        show_image(on, image);
    }
}

static void clear_each_frame(rig *on) { alternate(on, SIDE, 0); }
static void clear_half(rig *on) { alternate(on, SIDE / 2, 0); }

TEST(a_mistake_lasts_until_its_buffer_is_cleared) {
    assert_true(fails(clear_each_frame, 0));
    assert_false(fails(clear_each_frame, 1));
    assert_false(fails(clear_each_frame, 2));
    assert_true(fails(clear_half, 2));
}

static void draw_ahead(rig *on) {
    attach(on, FIRST);
    fill(on, SIDE);
    attach(on, SECOND);
    draw_noise(on);
    show_image(on, FIRST);
    show_image(on, SECOND);
}

TEST(a_mistake_in_a_later_frame_does_not_count) {
    assert_false(fails(draw_ahead, 0));
    assert_true(fails(draw_ahead, 1));
}

static void draw_off_screen(rig *on) {
    attach(on, OFF_SCREEN);
    draw_noise(on);
    alternate(on, SIDE, NEVER);
}

static void reuse_the_screen(rig *on) {
    attach(on, FIRST);
    draw_noise(on);
    show_image(on, FIRST);
    rig_run(on, WORDS(IMAGE(TEXTURE, SIZE_16, SIDE, FIRST)));
    alternate(on, SIDE, NEVER);
}

TEST(a_mistake_in_a_texture_may_reach_any_later_frame) {
    assert_true(fails(draw_off_screen, 3));
    assert_true(fails(reuse_the_screen, 3));
}

TEST(a_hazard_is_said_once_with_its_lines) {
    static glow64_findings findings, others;
    glow64_watch *watch = glow64_watch_create(&rig_source, &findings);
    const glow64_hazard harmless = {.kind = GLOW64_HAZARD_RACE, .severity = GLOW64_SEVERITY_NOTE, .text = "too soon"};
    glow64_watch_hazard(watch, &harmless);
    for (uint32_t address = 0x100; address < 0x400; address += 0x100)
        glow64_watch_hazard(
            watch, &(glow64_hazard){GLOW64_HAZARD_RACE, GLOW64_SEVERITY_FAILURE, "too soon", address, .size = 8});
    glow64_watch_hazard(watch, &harmless);
    glow64_watch_finish(watch, GLOW64_SEVERITY_NOTE);
    others = findings;
    const char *lines[] = {"a.c:1", "a.c:1", "b.c:2", "c.c:3", "d.c:4"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) glow64_finding_add_line(&others.items[0], lines[i]);
    glow64_findings_merge(&findings, &others);

    assert_int_equal(findings.count, 1);
    assert_true(findings.items[0].fails);
    char *message = glow64_finding_message(&findings.items[0]);
    assert_string_equal(message, "a.c:1, b.c:2, c.c:3 and elsewhere: too soon (8 bytes at 0x000100) [race]");
    free(message);
}

TEST(kinds_are_named_in_a_list) {
    glow64_hazard_kinds kinds = 0;
    glow64_error error;
    assert_true(glow64_hazard_kinds_parse(&kinds, "noise,race", &error));
    assert_int_equal(kinds, 1U << GLOW64_HAZARD_NOISE | 1U << GLOW64_HAZARD_RACE);
    assert_false(glow64_hazard_kinds_parse(&kinds, "noise,rac", &error));
    assert_non_null(strstr(error.message, "'rac' is no kind of hazard; the kinds are dirty-cache, "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_lasts_until_its_buffer_is_cleared),
        cmocka_unit_test(a_mistake_in_a_later_frame_does_not_count),
        cmocka_unit_test(a_mistake_in_a_texture_may_reach_any_later_frame),
        cmocka_unit_test(a_hazard_is_said_once_with_its_lines),
        cmocka_unit_test(kinds_are_named_in_a_list),
    };
    return cmocka_run_group_tests_name("watch", tests, NULL, NULL);
}
