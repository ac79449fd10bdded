#include "inspect/audit.h"
#include "rdp/commands/timing.h"
#include "rdp_words.h"
#include "suites.h"
#include "testing.h"

// Three neighbouring buffers of 32 by 8 pixels.
enum {
    BUFFER_BYTES = 512,
    FIRST = 0x1000,
    SECOND = FIRST + BUFFER_BYTES,
    THIRD = SECOND + BUFFER_BYTES,
    LAYER = 0x8000
};

static void run(audit *watcher, const uint64_t *words, size_t count) {
    glow64_rdp_observer observer = audit_observer(watcher);
    for (size_t i = 0; i < count; i++) {
        static rdp_state state;
        glow64_rdp_state_apply(&state, words[i]);
        observer.follow(observer.user, &(glow64_rdp_command){.words = &words[i], .count = 1, .state = &state});
        if (observer.drawn && rdp_is_primitive(rdp_opcode_of(words[i])))
            observer.drawn(observer.user, &(glow64_rdp_work){1, RCP_CYCLES_PER_MS, RCP_CYCLES_PER_MS});
    }
}

// Each triangle takes 1 ms in 1-cycle mode on 16 bits.
static void draw(audit *watcher, uint64_t modes, uint64_t image, int triangles) {
    run(watcher, WORDS(modes, image, SCISSOR(32, 8)));
    for (int i = 0; i < triangles; i++) run(watcher, WORDS(TRIANGLE(0)));
    run(watcher, WORDS(SYNC(FULL)));
}

static frame_audit show(audit *watcher, uint32_t address, uint64_t rsp_cycles) {
    return audit_end_frame(watcher, &(glow64_frame){.framebuffer = {address, 64, 32, 8, 2}, .rsp_cycles = rsp_cycles});
}

TEST(frames_drawn_ahead_keep_their_own_work) {
    audit *watcher = audit_create(false);
    assert_null(audit_observer(watcher).drawn);
    for (int i = 0; i < 3; i++)
        draw(watcher, MODES(FILL, 0), IMAGE(COLOR, SIZE_16, 32, FIRST + i * BUFFER_BYTES), 1 + i);
    frame_audit first = show(watcher, FIRST, 0), second = show(watcher, SECOND, 0);
    assert_int_equal(first.end_event, 5);
    assert_int_equal(second.first_event, 5);
    assert_int_equal(second.end_event, 11);
    assert_int_equal(show(watcher, THIRD, 0).end_event, 18);
    assert_int_equal(show(watcher, THIRD, 0).first_event, 11); // still on screen
    audit_destroy(watcher);
}

TEST(a_converted_frame_ends_with_its_conversion) {
    audit *watcher = audit_create(true);
    for (int i = 0; i < 2; i++) {
        draw(watcher, MODES(ONE, 0), IMAGE(COLOR, SIZE_16, 32, LAYER), 2 + i);
        audit_rsp_dma(watcher, LAYER, BUFFER_BYTES, false);
        audit_rsp_dma(watcher, FIRST + i * BUFFER_BYTES, BUFFER_BYTES, true);
    }
    frame_audit first = show(watcher, FIRST, 3 * RCP_CYCLES_PER_MS), second = show(watcher, SECOND, 0);
    assert_float_equal(first.rdp_ms, 2, 0.01);
    assert_float_equal(second.rdp_ms, 3, 0.01);
    assert_float_equal(first.rsp_ms, 1.5, 0.001);
    assert_float_equal(frame_audit_ms(&second), 4.5, 0.01);
    assert_false(second.extrapolated);
    audit_destroy(watcher);
}

TEST(a_frame_that_the_cpu_wrote_gets_all_the_work_so_far) {
    audit *watcher = audit_create(true);
    audit_rsp_dma(watcher, 0, GLOW64_RDRAM_8MIB, true); // as at boot
    draw(watcher, MODES(FILL, 0), IMAGE(COLOR, SIZE_32, 32, LAYER), 2);
    frame_audit first = show(watcher, FIRST, 0);
    assert_int_equal(first.end_event, 7);
    assert_true(first.extrapolated);
    assert_int_equal(show(watcher, SECOND, 0).first_event, 7);
    audit_destroy(watcher);
}

int test_audit(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_drawn_ahead_keep_their_own_work),
        cmocka_unit_test(a_converted_frame_ends_with_its_conversion),
        cmocka_unit_test(a_frame_that_the_cpu_wrote_gets_all_the_work_so_far),
    };
    return cmocka_run_group_tests_name("audit", tests, NULL, NULL);
}
