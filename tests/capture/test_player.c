#include "testing.h"

#include "base/bits.h"

#include <glow64/capture.h>

#define HEADER 0x44504452, 0x32504D55, 4 << 20, 4 << 20
#define COMMAND(high, low) 2, (high) >> 24, 2, high, low
#define VIDEO(index, value) 3, index, value
enum { STAGE = 1, END_OF_FRAME = 4, FULL_SYNC, END_OF_FILE, FLUSH, STAGE_HIDDEN, FLUSH_HIDDEN };

// Fills the first pixel of a 32-bit image at 0x1000.
#define DRAW(color)                                                                                                    \
    COMMAND(0x3F180007, 0x1000), COMMAND(0x2D000000, 0x10010), COMMAND(0x2F300000, 0), COMMAND(0x37000000, color),     \
        COMMAND(0x36000000, 0)

static struct {
    uint32_t frames, stop_after, full_syncs;
    uint32_t pixels[4][2];
    uint8_t hidden[4];
    glow64_framebuffer framebuffer;
    glow64_error error;
} seen;

static bool show(void *user, const glow64_frame *frame) {
    (void)user;
    assert_int_equal(frame->index, seen.frames);
    for (int x = 0; x < 2; x++) seen.pixels[frame->index][x] = load_be32(frame->rdram->bytes + 0x1000 + 4 * x);
    seen.hidden[frame->index] = frame->rdram->hidden[0x800];
    seen.framebuffer = frame->framebuffer;
    return ++seen.frames != seen.stop_after;
}

static void count_syncs(void *user, const uint64_t *words, size_t count) {
    (void)user;
    seen.full_syncs += count == 1 && words[0] >> 56 == 0x29;
}

static bool play(uint32_t *words, size_t size, unsigned repeats) {
    seen.frames = seen.full_syncs = 0;
    FILE *file = fmemopen(words, size, "rb");
    bool played = glow64_capture_play(
        &(glow64_capture_desc){{.show = show, .rdp.command = count_syncs}, .repeats = repeats}, file, &seen.error);
    fclose(file);
    return played;
}

#define PLAY(...) play((uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}), 1)

static void assert_refused(bool played, const char *cause) {
    assert_false(played);
    if (!strstr(seen.error.message, cause)) fail_msg("%s", seen.error.message);
}

TEST(a_flush_replaces_what_was_drawn_with_what_was_staged) {
    assert_true(PLAY(HEADER, STAGE, 0x1000, 8, 0x11223344, 0x55667788, STAGE_HIDDEN, 0x800, 4, 2, END_OF_FRAME, FLUSH,
                     DRAW(0xAABBCCDD), END_OF_FRAME, FLUSH, END_OF_FRAME, FLUSH_HIDDEN, END_OF_FRAME, END_OF_FILE));
    assert_memory_equal(seen.pixels, ((uint32_t[]){0, 0, 0xAABBCCDD, 0x55667788, 0x11223344, 0x55667788}), 24);
    assert_memory_equal(seen.hidden, ((uint8_t[]){0, 3, 3, 2}), 4);
}

TEST(video_registers_give_the_picture) {
    assert_true(PLAY(HEADER, END_OF_FRAME, END_OF_FILE));
    assert_int_equal(seen.framebuffer.width, 0);
    assert_true(PLAY(HEADER, VIDEO(0, 3), VIDEO(1, 0x1000), VIDEO(2, 320), VIDEO(10, 0x230203), VIDEO(13, 0x400),
                     END_OF_FRAME, END_OF_FILE));
    const glow64_framebuffer *shown = &seen.framebuffer;
    assert_true(shown->address == 0x1000 && shown->width == 320 && shown->height == 240 && shown->stride == 1280);
}

TEST(a_full_sync_counts_once_however_it_was_recorded) {
    assert_true(PLAY(HEADER, DRAW(1), FULL_SYNC, DRAW(2), COMMAND(0x29000000, 0), FULL_SYNC, END_OF_FILE));
    assert_int_equal(seen.full_syncs, 2);
}

TEST(repeats_go_on_counting_until_the_viewer_has_seen_enough) {
    uint32_t words[] = {HEADER, END_OF_FRAME, END_OF_FILE};
    assert_true(play(words, sizeof words, 4));
    assert_int_equal(seen.frames, 4);
    seen.stop_after = 2;
    assert_true(play(words, sizeof words, 4));
    assert_int_equal(seen.frames, 2);
    seen.stop_after = 0;
}

TEST(a_capture_cut_anywhere_is_refused) {
    uint32_t words[] = {HEADER, STAGE, 0, 4, 1, FLUSH, DRAW(1), VIDEO(0, 2), END_OF_FRAME, END_OF_FILE};
    for (size_t size = 8; size < sizeof words; size++) assert_refused(play(words, size, 1), "truncated");
}

TEST(damage_is_named_with_its_place) {
    assert_refused(PLAY(1, 2, 3, 4, END_OF_FILE), "not an RDPDUMP2 capture");
    assert_refused(PLAY(0x00088B1F, 0), "gunzip");
    assert_refused(PLAY(0x44504452, 0x32504D55, 1 << 30, 4 << 20), "4 or 8 MiB");
    assert_refused(PLAY(HEADER, FLUSH, 77), "byte 20: no record has type 77");
    assert_refused(PLAY(HEADER, STAGE, 4 << 20, 4, 0), "do not fit");
    assert_refused(PLAY(HEADER, STAGE, 2, 4, 0), "not whole words");
    assert_refused(PLAY(HEADER, 2, 8, 1000), "no command has 1000 words");
    assert_refused(PLAY(HEADER, COMMAND(0x08000000, 0)), "Triangle has 8 words, not 2");
    assert_refused(PLAY(HEADER, END_OF_FRAME, COMMAND(0x34000000, 0), END_OF_FILE),
                   "in frame 1, the RDP command Load Tile");
    assert_refused(PLAY(HEADER, COMMAND(0x34000000, 0), 2, 8, 1000), "in frame 0, the RDP command Load Tile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flush_replaces_what_was_drawn_with_what_was_staged),
        cmocka_unit_test(video_registers_give_the_picture),
        cmocka_unit_test(a_full_sync_counts_once_however_it_was_recorded),
        cmocka_unit_test(repeats_go_on_counting_until_the_viewer_has_seen_enough),
        cmocka_unit_test(a_capture_cut_anywhere_is_refused),
        cmocka_unit_test(damage_is_named_with_its_place),
    };
    return cmocka_run_group_tests_name("capture", tests, NULL, NULL);
}
