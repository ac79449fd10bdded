// The parts that need no program. tests/cli covers the rest, through the commands.
#include "testing.h"

#include "base/bits.h"
#include "play/buttons.h"
#include "process/child.h"
#include "render/frame_queue.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

TEST(ranges_merge_in_any_order) {
    glow64_frames frames = {0};
    assert_true(glow64_frames_parse(&frames, "30,7-9,0,20-22,10,21-29,5", NULL));
    assert_int_equal(frames.count, 4);
    assert_memory_equal(frames.ranges, ((glow64_range[]){{0, 0}, {5, 5}, {7, 10}, {20, 30}}), 4 * sizeof(glow64_range));
    assert_int_equal(glow64_frames_total(&frames), 17);
    assert_true(glow64_frames_have(&frames, 10));
    assert_false(glow64_frames_have(&frames, 6) || glow64_frames_have(&frames, 31));
    static const char *const wrong[] = {"", "-1", "3-", "5-3", "1,", "1 2", "1.5", "10000000"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) assert_false(glow64_frames_parse(&frames, wrong[i], NULL));
    free(frames.ranges);
}

TEST(presses_add_up_over_their_frames) {
    glow64_presses presses = {0};
    assert_true(glow64_presses_add(&presses, "start@2,A+c-up@2-3,stick=80:-128@3-", NULL));
    assert_true(glow64_presses_add(&presses, "Z,3:L@1", NULL));
    assert_int_equal(glow64_presses_at(&presses, 2, 1).buttons, GLOW64_BUTTON_L);
    assert_int_equal(glow64_presses_at(&presses, 0, 1).buttons, GLOW64_BUTTON_Z);
    assert_int_equal(glow64_presses_at(&presses, 0, 2).buttons,
                     GLOW64_BUTTON_Z | GLOW64_BUTTON_START | GLOW64_BUTTON_A | GLOW64_BUTTON_C_UP);
    assert_int_equal(glow64_presses_at(&presses, 0, 2).stick_x, 0);
    glow64_controller late = glow64_presses_at(&presses, 0, 4000);
    assert_true(late.buttons == GLOW64_BUTTON_Z && late.stick_x == 80 && late.stick_y == -128);
    static const char *const wrong[] = {"", "X@1", "A@", "A+", "A@3-2", "A@1x", "stick=128:0", "stick=1", "5:A", "0:A"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) assert_false(glow64_presses_add(&presses, wrong[i], NULL));
    free(presses.items);
}

typedef enum { SUCCEED, REFUSE, ABORT, EXIT, SPIN, BE_KILLED, FATES } fate;

static bool meet(void *user, glow64_error *error) {
    fate *chosen = user;
    if (*chosen == ABORT) abort();
    if (*chosen == EXIT) _exit(0);
    if (*chosen == BE_KILLED) raise(SIGKILL);
    if (*chosen == SPIN) glow64_child_deadline(0.05);
    while (*(volatile fate *)chosen == SPIN) continue;
    if (*chosen == REFUSE) return glow64_fail(error, "refused");
    *chosen = FATES;
    return true;
}

TEST(each_child_has_its_own_fate) {
    fate *fates = glow64_shared_memory(FATES * sizeof *fates);
    glow64_child children[FATES];
    for (fate each = 0; each < FATES; each++)
        fates[each] = each, children[each] = (glow64_child){.work = meet, .user = &fates[each]};
    glow64_run_children(children, FATES, 3, NULL, NULL);
    static const char *const messages[FATES] = {
        "",      "refused", "crashed: Abort", "stopped early, with status 0", "hung: no frame was shown for 0.05 s",
        "Killed"};
    for (fate each = 0; each < FATES; each++) {
        assert_int_equal(children[each].succeeded, each == SUCCEED);
        assert_non_null(strstr(children[each].error.message, messages[each]));
    }
    assert_int_equal(fates[SUCCEED], FATES);
    glow64_shared_free(fates, FATES * sizeof *fates);
}

enum { QUEUED = 200 };

typedef struct {
    atomic_int right[QUEUED]; // how often each frame came with its own pixel
    uint32_t refused;
} takings;

static bool take(void *user, uint32_t index, const glow64_image *image, glow64_error *error) {
    takings *seen = user;
    seen->right[index] += image->rgb[0] == index;
    return index != seen->refused || glow64_fail(error, "not %u", index);
}

static bool queue_frames(unsigned helpers, takings *seen, glow64_error *error) {
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    glow64_frame_queue *queue = glow64_frame_queue_create(helpers, GLOW64_VIEW_FRAMEBUFFER, take, seen);
    glow64_frame frame = {.rdram = rdram, .framebuffer = {0, 4, 1, 1, 4}};
    while (frame.index < QUEUED && glow64_frame_queue_push(queue, &frame)) rdram->bytes[0] = (uint8_t)++frame.index;
    glow64_rdram_destroy(rdram);
    return glow64_frame_queue_finish(queue, error);
}

TEST(a_queue_delivers_each_frame_once_and_reports_a_failure) {
    for (unsigned helpers = 0; helpers < 4; helpers++) {
        takings seen = {.refused = QUEUED};
        assert_true(queue_frames(helpers, &seen, NULL));
        for (size_t i = 0; i < QUEUED; i++) assert_int_equal(seen.right[i], 1);
        glow64_error error;
        assert_false(queue_frames(helpers, &(takings){.refused = QUEUED - 1}, &error));
        assert_string_equal(error.message, "not 199");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_merge_in_any_order),
        cmocka_unit_test(presses_add_up_over_their_frames),
        cmocka_unit_test(each_child_has_its_own_fate),
        cmocka_unit_test(a_queue_delivers_each_frame_once_and_reports_a_failure),
    };
    return cmocka_run_group_tests_name("source", tests, NULL, NULL);
}
