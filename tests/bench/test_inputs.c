// A benchmark of inputs that drew nothing would look very fast.
#include "bench/inputs.h"
#include "testing.h"

#include <glow64/capture.h>
#include <glow64/console.h>
#include <glow64/rsp.h>

#include <stdlib.h>
#include <string.h>

enum { SPRITES = 100, PIXELS = 320 * 240 };

typedef struct {
    uint16_t frames[2][PIXELS];
} pictures;

static bool keep(void *user, const glow64_frame *frame) {
    assert_int_equal(frame->framebuffer.width * frame->framebuffer.height, PIXELS);
    glow64_rdram_read(frame->rdram, frame->framebuffer.address, ((pictures *)user)->frames[frame->index], 2 * PIXELS);
    return frame->index == 0;
}

TEST(capture_and_rom_draw_the_same_moving_sprites) {
    static pictures captured, booted;
    FILE *file = tmpfile();
    glow64_bench_capture(file, SPRITES, 2);
    rewind(file);
    glow64_error error;
    assert_true(
        glow64_capture_play(&(glow64_capture_desc){.playback = {.user = &captured, .show = keep}}, file, &error));
    fclose(file);

    char *rom;
    size_t size;
    file = open_memstream(&rom, &size);
    glow64_bench_rom(file, SPRITES);
    fclose(file);
    glow64_console_desc console = {.playback = {.user = &booted, .show = keep}};
    assert_true(glow64_console_run(&console, rom, size, &error));
    free(rom);

    assert_memory_equal(&captured, &booted, sizeof booted);
    size_t moved = 0;
    for (size_t i = 0; i < PIXELS; i++) moved += booted.frames[0][i] != booted.frames[1][i];
    assert_in_range(moved, PIXELS / 4, PIXELS);
}

static void count_step(void *user, const glow64_rsp_step *step) {
    (void)step;
    ++*(unsigned *)user;
}

TEST(a_turn_of_the_microcode_is_32_instructions) {
    uint8_t words[GLOW64_RSP_MEMORY_SIZE] = {0};
    FILE *file = fmemopen(words, sizeof words, "w");
    glow64_bench_microcode(file, 100);
    fclose(file);
    unsigned steps = 0;
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    glow64_rsp *rsp = glow64_rsp_create(&(glow64_rsp_desc){.rdram = rdram, .user = &steps, .step = count_step});
    glow64_rsp_write_memory(rsp, GLOW64_RSP_IMEM, words, sizeof words);
    assert_true(glow64_rsp_run_to_break(rsp, 0, 100000, &(uint64_t){0}, NULL));
    assert_int_equal(steps, 100 * 32 + 3);
    glow64_rsp_destroy(rsp);
    glow64_rdram_destroy(rdram);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capture_and_rom_draw_the_same_moving_sprites),
        cmocka_unit_test(a_turn_of_the_microcode_is_32_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
