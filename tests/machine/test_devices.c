#include "machine/cartridge.h"
#include "rdp_words.h"

#include "base/bits.h"

#include <stdio.h>

enum { VIDEO_16 = 2, VIDEO_32 = 3, INTERLACED = 0x40, FIRST = 0x100000, SECOND = 0x180000, LINE = 640 };
enum { TARGET = SCRATCH & 0xFFFFFF, TEXTURE = 0x290000 };
#define UNCACHED UINT32_C(0xA0000000)

TEST(all_three_byte_orders_boot) {
    static const unsigned swaps[] = {0, 1, 3};
    for (size_t i = 0; i < COUNT_OF(swaps); i++) {
        begin_rom();
        print("hello\n");
        park();
        uint8_t plain[ROM_SIZE];
        memcpy(plain, rom, sizeof rom);
        for (size_t at = 0; at < sizeof rom; at++) rom[at] = plain[at ^ swaps[i]];
        assert_true(glow64_is_rom(rom, 4));
        outcome result = run();
        assert_string_equal(result.printed, "hello\n");
    }
}

TEST(a_classic_rom_learns_of_8_mib_that_do_not_mirror) {
    begin_rom();
    peek(V0, 0x80000318);
    poke(0xA0800318, 1);
    peek(V1, 0xA0800318);
    peek(A0, 0x80000318);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 8 << 20);
    assert_int_equal(result.gpr[V1], 0);
    assert_int_equal(result.gpr[A0], 8 << 20);
}

TEST(pi_dma_copies_and_interrupts) {
    begin_rom();
    poke(0xA4600000, TARGET);
    poke(0xA4600004, 0x10000002);
    poke(0xA460000C, 7 - 1);
    wait_while(0xA4600010, 1);
    point(A0, SCRATCH);
    immediate(LD, V0, A0, 0);
    peek(V1, 0xA4300008);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0x1240000000008000);
    assert_int_equal(result.gpr[V1], 16);
}

static void show_buffers(uint32_t control, const uint32_t *origins, size_t count) {
    begin_rom();
    start_video(control, FIRST);
    for (size_t i = 0; i < count; i++) {
        wait_for_next_field();
        poke(VI_ORIGIN, origins[i]);
    }
    park();
}

TEST(frames_are_changes_of_buffer) {
    show_buffers(VIDEO_32, (uint32_t[]){FIRST, SECOND, SECOND, UNCACHED + FIRST}, 4);
    outcome result = run();
    assert_int_equal(result.frame_count, 2);
    assert_int_equal(result.frames[0].framebuffer.address, SECOND);
    assert_int_equal(result.frames[1].index, 1);
    glow64_framebuffer last = result.frames[1].framebuffer;
    assert_true(last.address == FIRST && last.stride == 1280 && last.width == 320 && last.height == 240);
    assert_int_equal(last.bytes_per_pixel, 4);
    assert_true(result.ending.ended && result.ending.video_on);
}

TEST(interlacing_is_no_change_of_buffer) {
    show_buffers(VIDEO_16 | INTERLACED, (uint32_t[]){FIRST + LINE, FIRST, SECOND + LINE, SECOND, SECOND + LINE}, 5);
    outcome result = run();
    assert_int_equal(result.frame_count, 1);
    assert_int_equal(result.frames[0].framebuffer.address, SECOND);
}

TEST(fields_go_on_after_the_rom_has_ended) {
    show_buffers(VIDEO_16, (uint32_t[]){FIRST, SECOND}, 2);
    outcome result = run_with((glow64_console_desc){.show_fields = true});
    assert_true(result.succeeded);
    assert_int_equal(result.frame_count, COUNT_OF(result.frames));
    for (size_t i = 0; i < result.frame_count; i++)
        assert_int_equal(result.frames[i].framebuffer.address, i < 2 ? FIRST : SECOND);
}

TEST(video_interrupts_sixty_times_a_second) {
    begin_rom();
    uint32_t handler = begin_handler();
    immediate(ADDIU, V0, V0, 1);
    point(K0, VI_CURRENT);
    immediate(SW, ZERO, K0, 0);
    emit(ERET);
    end_handler(handler);
    start_video(VIDEO_16, FIRST);
    poke(MI_MASK, 0x80);
    point(A0, 0x401);
    coprocessor(COP0, MOVE_TO, A0, STATUS);
    point(A0, 46875000);
    uint32_t loop = here();
    coprocessor(COP0, MOVE_FROM, T0, COUNT);
    special(SLTU, T0, T0, A0);
    branch(BNE, T0, ZERO, loop);
    nop();
    assert_int_equal(run_to_here().gpr[V0], 60);
}

static glow64_controller press_a_and_start(void *user, uint32_t frames_shown) {
    (void)user;
    return (glow64_controller){GLOW64_BUTTON_A | GLOW64_BUTTON_START, 'x', '0' + frames_shown};
}

TEST(the_first_port_has_a_controller) {
    begin_rom();
    static const uint32_t request[16] = {0xFF010401, 0xFFFFFFFF, 0xFF010401, 0xFFFFFFFF, 0xFE000000, [15] = 1};
    for (size_t i = 0; i < COUNT_OF(request); i++) poke(SCRATCH + 4 * i, request[i]);
    poke(0xA4800000, TARGET);
    poke(0xA4800010, 0x1FC007C0);
    wait_while(0xA4800018, 1);
    poke(0xA4800004, 0x1FC007C0);
    wait_while(0xA4800018, 1);
    poke(0xA4600000, TARGET); // the reply is printed by DMA
    poke(0xA4600004, 0x13FF0020);
    poke(0xA4600008, 12 - 1);
    poke(0xB3FF0014, 12);
    park();
    outcome result =
        run_with((glow64_console_desc){.playback.controller = press_a_and_start, .peripherals.controllers = 1});
    assert_memory_equal(result.printed, "\xFF\x01\x04\x01\x90\x00x0\xFF\x01\x84\x01", 12);
}

TEST(audio_buffers_drain_at_their_rate) {
    enum { SAMPLES = 1000, TICKS_EACH = 1062 }; // at 44.1 kHz
    begin_rom();
    poke(0xA4500010, 1103);
    poke(0xA4500004, 4 * SAMPLES);
    poke(0xA4500004, 4 * SAMPLES);
    wait_while(0xA450000C, 1);
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    assert_in_range(run_to_here().gpr[V0], SAMPLES * TICKS_EACH, SAMPLES * (TICKS_EACH + 2));
}

// Fills 4 by 4 pixels of 16 bits, without a Sync Full.
static void fill_target(void) {
    const uint64_t commands[] = {0x3F10000300000000 | TARGET, 0x2D00000000010010, 0x2F30000000000000,
                                 0x3700000012351235, 0x3600C00C00000000};
    draw(commands, COUNT_OF(commands));
}

TEST(the_cpu_sees_drawing_at_once) {
    begin_rom();
    rom_clock = GLOW64_CLOCK_STEADY;
    fill_target();
    peek(V0, SCRATCH + 28);
    fill_target();
    poke(SCRATCH, 7);
    draw((uint64_t[]){0x2900000000000000}, 1);
    peek(V1, SCRATCH);
    peek(A0, 0xA4300008);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0x12351235);
    assert_int_equal(result.gpr[V1], 7);
    assert_int_equal(result.gpr[A0], 32);
}

TEST(a_texture_may_change_once_it_is_loaded) {
    const uint64_t copy[] = {0x3F10000300000000 | TARGET,  0x2D00000000010010, 0x2F20000000000000,
                             0x3D10000300000000 | TEXTURE, 0x3510020000000000, 0x340000000000C000,
                             0x2400C00000000000,           0x0000000010000400};
    begin_rom();
    rom_clock = GLOW64_CLOCK_STEADY;
    poke(UNCACHED + TEXTURE, 0x11112223);
    draw(copy, COUNT_OF(copy));
    poke(UNCACHED + TEXTURE, 0);
    peek(V0, SCRATCH);
    assert_int_equal(run_to_here().gpr[V0], 0x11112223);
}

// Adds white to white, in the first `pixels` of a 16-bit image.
static void draw_wraps(uint32_t image, unsigned pixels) {
    draw(WORDS(IMAGE(COLOR, SIZE_16, 320, image), SCISSOR(320, 240), MODES(ONE, ADDING(INPUT) | IMAGE_READ),
               FLAT(FROM_PRIM), COLOR(PRIM, 0xFFFFFFFF), RECTANGLE(0, 0, pixels, 1), RECTANGLE(0, 0, pixels, 1),
               SYNC(FULL)));
}

TEST(wraps_stay_with_their_picture_when_a_rom_draws_ahead) {
    begin_rom();
    start_video(VIDEO_16, FIRST);
    draw_wraps(TARGET, 1); // a layer of the first picture
    draw_wraps(SECOND, 2);
    draw_wraps(FIRST, 5);
    poke(VI_ORIGIN, SECOND);
    wait_for_next_field();
    poke(VI_ORIGIN, FIRST);
    park();
    outcome result = run_with((glow64_console_desc){.playback.track_wraps = true});
    assert_int_equal(result.frames[0].wraps.pixels, 3);
    assert_int_equal(result.frames[1].wraps.pixels, 5);
    result = run_with((glow64_console_desc){.playback.track_wraps = true, .show_fields = true});
    assert_int_equal(result.frames[7].wraps.pixels, 5); // it is still on screen
}

static void start_dma(uint32_t length_register, uint32_t rdram_address) {
    poke(SP_REGISTERS, 0);
    poke(SP_REGISTERS + 4, rdram_address);
    poke(SP_REGISTERS + length_register, 16 - 1);
    wait_while(SP_REGISTERS + 24, 1);
}

TEST(the_rsp_sees_drawing_at_once) {
    begin_rom();
    rom_clock = GLOW64_CLOCK_STEADY;
    fill_target();
    start_dma(8, TARGET);
    peek(V0, 0xA4000000);
    assert_int_equal(run_to_here().gpr[V0], 0x12351235);
}

static void log_dma(void *user, uint32_t rdram_address, uint32_t size, bool to_rdram) {
    char *log = ((outcome *)user)->printed;
    sprintf(log + strlen(log), "%s %u at %x;", to_rdram ? "wrote" : "read", size, rdram_address);
}

TEST(a_frame_reports_the_rsps_work) {
    enum { NOPS = 100 };
    begin_rom();
    start_video(VIDEO_16, FIRST);
    start_dma(8, TEXTURE);
    start_dma(12, TARGET);
    poke(0xA4001000 + 4 * NOPS, BREAK);
    poke(SP_REGISTERS + 16, 1);
    poke(VI_ORIGIN, SECOND);
    wait_for_next_field();
    poke(VI_ORIGIN, FIRST);
    park();
    outcome result = run_with((glow64_console_desc){.playback.rsp_dma = log_dma});
    assert_string_equal(result.printed, "read 16 at 290000;wrote 16 at 200000;");
    assert_int_equal(result.frame_count, 2);
    assert_in_range(result.frames[0].rsp_cycles, NOPS + 1, NOPS + 3);
    assert_int_equal(result.frames[1].rsp_cycles, 0);
}

int run_device_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_three_byte_orders_boot),
        cmocka_unit_test(a_classic_rom_learns_of_8_mib_that_do_not_mirror),
        cmocka_unit_test(pi_dma_copies_and_interrupts),
        cmocka_unit_test(frames_are_changes_of_buffer),
        cmocka_unit_test(interlacing_is_no_change_of_buffer),
        cmocka_unit_test(fields_go_on_after_the_rom_has_ended),
        cmocka_unit_test(video_interrupts_sixty_times_a_second),
        cmocka_unit_test(the_first_port_has_a_controller),
        cmocka_unit_test(audio_buffers_drain_at_their_rate),
        cmocka_unit_test(the_cpu_sees_drawing_at_once),
        cmocka_unit_test(a_texture_may_change_once_it_is_loaded),
        cmocka_unit_test(wraps_stay_with_their_picture_when_a_rom_draws_ahead),
        cmocka_unit_test(the_rsp_sees_drawing_at_once),
        cmocka_unit_test(a_frame_reports_the_rsps_work),
    };
    return cmocka_run_group_tests_name("devices", tests, NULL, NULL);
}
