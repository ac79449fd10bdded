// What surrounds the drawing: the C library, time, the controller, the display, refusals, and the playback.
#include "rig.h"

#include "host/rdpq/kernel.h"

// The C library

// The first values are newlib's.
PROGRAM(rand_is_newlibs_in_every_run) {
    CHECK(rand() == 1481765933);
    CHECK(rand() == 1085377743);
    srand(1);
    CHECK(rand() == 1481765933);
}

PROGRAM(arguments_are_evaluated_from_left_to_right) {
    attach_new(FMT_RGBA16);
    volatile int next = 0;
#define NEXT __extension__({ next = next + 1; })
    rdpq_fill_rectangle(NEXT, NEXT, NEXT, NEXT);
    CHECK(latest_command(RDPQ_CMD_FILL_RECTANGLE) == (12ULL << 44 | 16ULL << 32 | 4 << 12 | 8));
}

PROGRAM(arithmetic_is_the_consoles) {
    volatile float x = 1 + 0x1p-12f;
    volatile char byte = (char)200;
    CHECK(x * x - (1 + 0x1p-11f) == 0); // a fused multiply-add would keep 2^-24
    CHECK(byte < 0);
}

static int print_longs(void) {
    debugf("%ld %08lx %lld %" PRId64 " 100%%ld\n", (int32_t)-5, 0xABCDUL, 1LL << 40, INT64_C(1) << 40);
    return 0;
}

TEST(a_long_has_32_bits_in_the_log) {
    run_ok(print_longs);
    assert_string_equal(last.log, "-5 0000abcd 1099511627776 1099511627776 100%ld\n");
}

static int by_first(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

// The order is that of newlib's qsort, in a ROM.
PROGRAM(a_sort_leaves_ties_as_the_consoles_does) {
    int pairs[10][2];
    for (int i = 0; i < 10; i++) pairs[i][0] = i * 7 % 3, pairs[i][1] = i;
    qsort(pairs, 10, sizeof *pairs, by_first);
    for (int i = 0; i < 10; i++) CHECK(pairs[i][1] == "0369417582"[i] - '0');
}

FAILING_PROGRAM(exit_ends_only_the_program, "status 3") { exit(3); }
FAILING_PROGRAM(an_assertion_says_what_and_where, "too many: 3: 3 < 2 (test_machine.c:") {
    assertf(3 < 2, "too many: %d", 3);
}

static bool refuse_text(void *user, const char *text, size_t length) {
    (void)user, (void)text, (void)length;
    return false;
}

static int print_and_fail(void) {
    debugf("enough");
    return 1;
}

TEST(the_playback_can_end_a_program_as_it_prints) {
    run_with((glow64_host_desc){.playback.print = refuse_text}, print_and_fail);
    assert_true(last.succeeded);
}

// Time

PROGRAM(time_passes_by_a_field_per_picture) {
    open_display(3);
    CHECK(get_ticks() == 0);
    for (int i = 0; i < 6; i++) display_show(display_get());
    CHECK(get_ticks_ms() == 100 && TICKS_READ() == 6 * 781250);
    wait_ms(20);
    CHECK(get_ticks_us() == 120000);
    display_set_fps_limit(20);
    display_show(display_get());
    CHECK(get_ticks_ms() == 170 && display_get_delta_time() == 0.05f);
}

static void count_call(int overflow, void *calls) { *(int *)calls += 1 + overflow; }

PROGRAM(timers_fire_as_time_passes) {
    int repeated = 0, single = 0;
    timer_init();
    timer_link_t *timer = new_timer_context(TICKS_FROM_MS(10), TF_CONTINUOUS, count_call, &repeated);
    new_timer_context(TICKS_FROM_MS(15), TF_ONE_SHOT, count_call, &single);
    wait_ms(14);
    CHECK(repeated == 1 && single == 0);
    wait_ms(31);
    CHECK(repeated == 4 && single == 1);
    delete_timer(timer);
    wait_ms(100);
    CHECK(repeated == 4 && single == 1);
}

PROGRAM(a_loop_that_watches_the_clock_ends) {
    while (get_ticks_ms() < 50) {
    }
    CHECK(get_ticks_ms() == 50);
}

// The controller

static glow64_controller scripted(void *user, uint32_t frames_shown) {
    (void)user;
    if (frames_shown != 1 && frames_shown != 2) return (glow64_controller){0};
    return (glow64_controller){GLOW64_BUTTON_A | GLOW64_BUTTON_UP | GLOW64_BUTTON_LEFT | GLOW64_BUTTON_C_RIGHT, 80, -3};
}

static int read_both_interfaces(void) {
    open_display(2);
    joypad_init();
    for (int frame = 0; frame < 4; frame++) {
        joypad_poll();
        joypad_inputs_t now = joypad_get_inputs(JOYPAD_PORT_1);
        struct SI_condat old = get_keys_pressed().c[0];
        CHECK(now.btn.a == old.A && now.btn.c_right == old.C_right && !now.btn.b && !old.start);
        CHECK(now.stick_x == old.x && now.stick_y == old.y && old.data >> 16 == now.btn.raw);
        CHECK(joypad_get_buttons_pressed(0).a == get_keys_down().c[0].A &&
              joypad_get_buttons_held(0).a == get_keys_held().c[0].A);
        CHECK(joypad_get_buttons_released(0).a == get_keys_up().c[0].A);
        CHECK(!joypad_is_connected(JOYPAD_PORT_2) && !joypad_get_buttons(JOYPAD_PORT_2).raw);
        debugf("%d%d%d %d %d %d %d;", get_keys_down().c[0].A, get_keys_held().c[0].A, get_keys_up().c[0].A, now.stick_y,
               get_dpad_direction(0), joypad_get_direction(0, JOYPAD_2D_ANY),
               joypad_get_axis_pressed(0, JOYPAD_AXIS_STICK_X));
        display_show(display_get());
    }
    return 0;
}

TEST(both_branches_read_the_scripted_controller) {
    run_with((glow64_host_desc){.playback.controller = scripted}, read_both_interfaces);
    assert_true(last.succeeded);
    assert_string_equal(last.log, "000 0 -1 -1 0;100 -3 3 0 1;010 -3 3 0 0;001 0 -1 -1 0;");
}

// The display

PROGRAM(buffers_are_taken_in_turn_and_keep_their_pixels) {
    open_display(3);
    surface_t *first = display_get(), *second = display_get();
    CHECK(first != second && !display_try_get());
    graphics_draw_pixel(first, 0, 0, RED16);
    display_show(first);
    display_show(second);
    display_show(display_get());
    CHECK(display_get() == first && pixel16(first, 0, 0) == RED16);
}

FAILING_PROGRAM(taking_every_buffer_would_hang, "display_get would wait for ever") {
    open_display(2);
    display_get();
    display_get();
}

// Refusals

static int print_a_score(void) {
    rdpq_text_register_font(1, rdpq_font_load_builtin(FONT_BUILTIN_DEBUG_MONO));
    return rdpq_text_printf(&(rdpq_textparms_t){.width = 80, .align = ALIGN_RIGHT}, 1, 8, 8, "%d", 100).nlines;
}

TEST(text_is_refused_by_name_or_skipped) {
    run_fails(print_a_score, "rdpq_font_load_builtin: the host draws no text. Pass --skip-text");
    run_with((glow64_host_desc){.skip_text = true}, print_a_score);
    assert_true(last.succeeded);
}

FAILING_PROGRAM(an_overlays_command_points_to_the_rom, "runs no overlays") { rspq_write(0x10000000, 2, 7); }
FAILING_PROGRAM(drawing_needs_rdpq_init, "please call rdpq_init()") { rdpq_set_mode_standard(); }
FAILING_PROGRAM(polling_needs_joypad_init, "joypad_init() was not called") { joypad_poll(); }

FAILING_PROGRAM(what_hangs_the_rdp_is_an_error, "32-bit") {
    surface_t texture = numbered_texture(8, 8);
    attach_new(FMT_RGBA32);
    rdpq_set_mode_copy(false);
    rdpq_tex_blit(&texture, 0, 0, NULL);
    rspq_wait();
}

// The playback

// Moves 8 bytes from a0 to a1.
static const uint32_t copy_kernel[] = {
    0x40900000, 0x40840800, 0x40801000, // mtc0 s0, SP_MEM_ADDR; mtc0 a0, SP_DRAM_ADDR; mtc0 zero, SP_RD_LEN
    0x40083000, 0x1500FFFE, 0x00000000, // mfc0 t0, SP_DMA_BUSY; bnez t0, -2; nop
    0x40900000, 0x40850800, 0x40801800, // mtc0 s0, SP_MEM_ADDR; mtc0 a1, SP_DRAM_ADDR; mtc0 zero, SP_WR_LEN
    0x03E00008, 0x00000000,             // jr ra; nop
};

static const glow64_microcode copy_microcode = {.code = copy_kernel, .code_words = sizeof copy_kernel / 4};

static int draw_copy_and_show(void) {
    open_display(2);
    surface_t *screen = display_get(), *source = attach_new(FMT_RGBA16);
    rspq_block_begin();
    rdpq_clear(RGBA32(128, 0, 0, 255));
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_mode_blender(RDPQ_BLENDER_ADDITIVE);
    rdpq_set_prim_color(RED);
    rdpq_fill_rectangle(0, 0, 3, 2);
    rdpq_fence();
    glow64_host_queue_kernel(&(glow64_kernel_call){.microcode = &copy_microcode, .source = source, .target = screen});
    rspq_block_run(rspq_block_end());
    rdpq_attach(screen, NULL);
    rdpq_detach_show();
    return 0;
}

static void log_caller(void *user, const void *const *addresses, size_t count) {
    outcome *seen = user;
    seen->log[strlen(seen->log)] = count > 2 && addresses[0] ? 'c' : '?';
}

static void log_transfer(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    outcome *seen = user;
    seen->log[strlen(seen->log)] = !address || size != 8 ? '?' : to_rdram ? 'w' : 'r';
}

TEST(the_playback_hears_of_wraps_callers_and_the_rsp) {
    glow64_host_desc desc = {.playback = {.track_wraps = true, .caller = log_caller, .rsp_dma = log_transfer}};
    run_with(desc, draw_copy_and_show);
    assert_true(last.succeeded);
    assert_string_equal(last.log, "cccccrw");
    assert_int_equal(last.corner[0], (128 + 255 * 31 / 32 - 256) / 8 << 11 | 1);
    assert_int_equal(last.last_frame.wraps.pixels, 6);
    assert_in_range(last.last_frame.rsp_cycles, 11, 100);
}

static int draw_noise(void) {
    open_display(2);
    for (;;) {
        rdpq_attach(display_get(), NULL);
        rdpq_set_mode_standard();
        rdpq_mode_combiner(RDPQ_COMBINER1((NOISE, 0, PRIM, 0), (0, 0, 0, 1)));
        rdpq_set_prim_color(RGBA32(128, 128, 128, 255));
        rdpq_fill_rectangle(0, 0, SIZE, SIZE);
        rdpq_detach_show();
    }
    return 0;
}

TEST(noise_changes_with_the_frame_and_repeats_with_the_run) {
    run_ok(draw_noise);
    outcome first = last;
    assert_memory_not_equal(first.corner, first.corner + 1, sizeof first.corner - sizeof *first.corner);
    run_ok(draw_noise);
    assert_memory_equal(first.corner, last.corner, sizeof first.corner);
}

int test_machine(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rand_is_newlibs_in_every_run),
        cmocka_unit_test(arguments_are_evaluated_from_left_to_right),
        cmocka_unit_test(arithmetic_is_the_consoles),
        cmocka_unit_test(a_long_has_32_bits_in_the_log),
        cmocka_unit_test(a_sort_leaves_ties_as_the_consoles_does),
        cmocka_unit_test(exit_ends_only_the_program),
        cmocka_unit_test(an_assertion_says_what_and_where),
        cmocka_unit_test(the_playback_can_end_a_program_as_it_prints),
        cmocka_unit_test(time_passes_by_a_field_per_picture),
        cmocka_unit_test(timers_fire_as_time_passes),
        cmocka_unit_test(a_loop_that_watches_the_clock_ends),
        cmocka_unit_test(both_branches_read_the_scripted_controller),
        cmocka_unit_test(buffers_are_taken_in_turn_and_keep_their_pixels),
        cmocka_unit_test(taking_every_buffer_would_hang),
        cmocka_unit_test(text_is_refused_by_name_or_skipped),
        cmocka_unit_test(an_overlays_command_points_to_the_rom),
        cmocka_unit_test(drawing_needs_rdpq_init),
        cmocka_unit_test(polling_needs_joypad_init),
        cmocka_unit_test(what_hangs_the_rdp_is_an_error),
        cmocka_unit_test(the_playback_hears_of_wraps_callers_and_the_rsp),
        cmocka_unit_test(noise_changes_with_the_frame_and_repeats_with_the_run),
    };
    return cmocka_run_group_tests_name("machine", tests, NULL, NULL);
}
