#include "testing.h"

#include "base/video.h"
#include "cases/generator.h"
#include "vi/field.h"

#include <glow64/capture.h>

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

enum { ROW_BYTES = 3 * GLOW64_TV_WIDTH, PICTURE = 0x100000 };

static uint8_t tv[GLOW64_TV_HEIGHT_PAL][GLOW64_TV_WIDTH][3], other[sizeof tv];

static bool check_case(void *user, const glow64_frame *frame) {
    char expected[64], got[64];
    assert_non_null(fgets(expected, sizeof expected, user));
    const size_t size = ROW_BYTES * glow64_vi_height(frame->video) / 2;
    vi_scanner *scanners[VI_MOST_SCANNERS + 1];
    glow64_vi_scanners(scanners);
    for (vi_scanner **scan = scanners; *scan; scan++) {
        memset(other, 0xAA, size);
        glow64_vi_draw_field_with(*scan, &(glow64_vi_desc){.rdram = frame->rdram, .registers = frame->video}, other);
        snprintf(got, sizeof got, "frame %u tv %08x\n", frame->index, libdeflate_crc32(0, other, size));
        assert_string_equal(got, expected);
    }
    return true;
}

// The checksums are Angrylion's: `vi_cases 1 300`, played with `--crc tv`.
TEST(seeded_cases_agree_at_every_width) {
    FILE *expected = fopen(GLOW64_SOURCE_DIR "/fixtures/vi/cases.crc", "r"), *capture = tmpfile();
    assert_true(expected && capture);
    write_vi_cases(capture, 1, 300);
    rewind(capture);
    const glow64_capture_desc desc = {.playback = {.threads = 1, .user = expected, .show = check_case}};
    assert_true(glow64_capture_play(&desc, capture, NULL));
    assert_int_equal(fgetc(expected), EOF);
    fclose(capture);
    fclose(expected);
}

typedef struct {
    glow64_rdram *rdram;
    uint32_t registers[VI_REGISTER_COUNT];
    glow64_vi_desc desc;
} rig;

// 640x480 pixels of 32 bits, of which each is covered and has its row's number in red.
static int set_up(void **state) {
    rig *self = *state = malloc(sizeof *self);
    *self = (rig){.rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB),
                  .registers = {[VI_CONTROL] = VI_ON | VI_32_BITS | VI_RESAMPLE_ONLY,
                                [VI_ORIGIN] = PICTURE,
                                [VI_WIDTH] = 640,
                                [VI_HALF_LINES] = 525,
                                [VI_HORIZONTAL_RANGE] = 108 << 16 | 748,
                                [VI_VERTICAL_RANGE] = 35 << 16 | 515,
                                [VI_X_SCALE] = 0x400,
                                [VI_Y_SCALE] = 0x800}};
    self->desc = (glow64_vi_desc){.rdram = self->rdram, .registers = self->registers};
    for (uint32_t i = 0; i < 640 * 480; i++) store_be32(self->rdram->bytes + PICTURE + 4 * i, i / 640 << 24 | 0x64FFE0);
    return 0;
}

static int tear_down(void **state) {
    glow64_rdram_destroy(((rig *)*state)->rdram);
    free(*state);
    return 0;
}

TEST(fields_are_doubled_or_woven) {
    rig *self = *state;
    glow64_vi_draw_picture(&self->desc, tv[0][0]);
    for (int y = 0; y < 480; y++) assert_int_equal(tv[y][100][0], y & 0xFE);
    self->registers[VI_CONTROL] |= VI_INTERLACED;
    glow64_vi_draw_picture(&self->desc, tv[0][0]);
    for (int y = 0; y < 480; y++) {
        assert_int_equal(tv[y][8][0], y & 0xFF);
        assert_int_equal(tv[y][632][1], 100);
        assert_int_equal(tv[y][7][1] + tv[y][633][1], 0);
    }
}

TEST(the_screen_is_black_while_video_is_off) {
    rig *self = *state;
    self->registers[VI_CONTROL] &= ~VI_ON;
    memset(tv, 255, sizeof tv);
    glow64_vi_draw_picture(&self->desc, tv[0][0]);
    assert_memory_equal(tv, memset(other, 0, sizeof other), 480 * ROW_BYTES);
}

TEST(gamma_dither_depends_only_on_the_seed_and_the_position) {
    rig *self = *state;
    self->registers[VI_CONTROL] |= VI_GAMMA | VI_GAMMA_DITHER;
    glow64_vi_draw_field(&self->desc, tv[0][0]);
    vi_scanner *scanners[VI_MOST_SCANNERS + 1];
    glow64_vi_scanners(scanners);
    for (vi_scanner **scan = scanners; *scan; scan++) {
        glow64_vi_draw_field_with(*scan, &self->desc, other);
        assert_memory_equal(other, tv, 240 * ROW_BYTES);
    }
    // Under the top row's red of 0, six random bits give roots from 0 to 7.
    double sum = 0, fair_sum = 0;
    for (int x = 8; x < 632; x++) sum += tv[0][x][0];
    for (int bits = 0; bits < 64; bits++) fair_sum += 2 * floor(sqrt(bits));
    assert_true(fabs(sum / 624 - fair_sum / 64) < 0.5);
    self->desc.seed++;
    glow64_vi_draw_field(&self->desc, other);
    assert_memory_not_equal(other, tv, ROW_BYTES);
}

TEST(dither_without_gamma_adds_at_most_one) {
    rig *self = *state;
    self->registers[VI_CONTROL] |= VI_GAMMA_DITHER;
    glow64_vi_draw_field(&self->desc, tv[0][0]);
    int raised = 0;
    for (int x = 8; x < 632; x++) {
        assert_true(tv[5][x][1] == 100 || tv[5][x][1] == 101);
        assert_int_equal(tv[5][x][2], 255);
        raised += tv[5][x][1] - 100;
    }
    assert_true(raised > 250 && raised < 370);
}

TEST(the_filters_can_be_kept_from_memory_around_the_picture) {
    rig *self = *state;
    self->registers[VI_CONTROL] |= VI_DITHER_FILTER;
    memset(self->rdram->bytes + PICTURE - 4096, 255, 4096);
    glow64_vi_draw_field(&self->desc, tv[0][0]);
    assert_int_equal(tv[0][100][1], 103);
    self->desc.address = PICTURE;
    self->desc.size = 640 * 480 * 4;
    glow64_vi_draw_field(&self->desc, tv[0][0]);
    assert_int_equal(tv[0][100][1], 97);
    assert_int_equal(tv[1][100][1], 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_cases_agree_at_every_width),
        cmocka_unit_test_setup_teardown(fields_are_doubled_or_woven, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_screen_is_black_while_video_is_off, set_up, tear_down),
        cmocka_unit_test_setup_teardown(gamma_dither_depends_only_on_the_seed_and_the_position, set_up, tear_down),
        cmocka_unit_test_setup_teardown(dither_without_gamma_adds_at_most_one, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_filters_can_be_kept_from_memory_around_the_picture, set_up, tear_down),
    };
    return cmocka_run_group_tests_name("vi", tests, NULL, NULL);
}
