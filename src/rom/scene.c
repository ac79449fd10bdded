// Runs a scene in its ROM as the host runs it: with its log open, on the steady clock, and with its status reported.
#include "runtime/clock.h"
#include "wrap.h"

uint64_t glow64_get_ticks(void);

unsigned long glow64_count(void) { return glow64_clock_is_steady ? glow64_get_ticks() : TICKS_READ(); }

static bool work_takes_time(void) {
    enum { STEPS = 2000 }; // of at least a tick each, on a console
    uint32_t start = TICKS_READ();
    for (volatile int step = 0; step < STEPS; step++) {
    }
    return TICKS_DISTANCE(start, TICKS_READ()) >= STEPS / 2;
}

// A program that only watches a timer's flag does nothing that moves the steady clock, while the machine's goes on.
static void notice_waiting(int overflow __attribute__((unused))) {
    static uint32_t moves_before;
    if (glow64_clock_moves == moves_before) glow64_clock_skip_to_timer();
    moves_before = glow64_clock_moves;
}

static void choose_clock(void) {
    glow64_clock_is_steady = !work_takes_time();
    if (!glow64_clock_is_steady) return;
    static timer_link_t watchdog;
    timer_init();
    start_timer(&watchdog, TICKS_PER_SECOND / 4, TF_CONTINUOUS, notice_waiting);
}

// libdragon reads the controllers in the background, so its first poll finds nothing unless some fields have passed.
static void await_first_reading(void) {
    static bool has_reading;
    if (glow64_clock_is_steady && !has_reading) wait_ms(50);
    has_reading = true;
}

void WRAP(joypad_poll)(void) {
    await_first_reading();
    REAL(joypad_poll)();
}

void WRAP(controller_scan)(void) {
    await_first_reading();
    REAL(controller_scan)();
}

static void check_status(int status) {
    fflush(stderr);
    assertf(status == 0, "the program ended with status %d", status);
}

int WRAP(main)(void) {
    debug_init_isviewer();
    choose_clock();
    check_status(REAL(main)());
    return 0;
}

void WRAP(exit)(int status) {
    check_status(status);
    for (;;) {
    }
}

// Without its symbols libdragon could print only question marks, and glow64 gives a backtrace of its own.
bool WRAP(backtrace_symbols_cb)(void **stack, int depth, uint32_t flags, void (*print)(void *, backtrace_frame_t *),
                                void *user) {
    extern char glow64_has_symbols[]; // the linker's 0 or 1, so that the code is the same either way
    return (uintptr_t)glow64_has_symbols != 1 || REAL(backtrace_symbols_cb)(stack, depth, flags, print, user);
}

// For --skip-text. What it returns stands for a font.
void *glow64_skipped(void) {
    static uint64_t nothing;
    return &nothing;
}

#if __has_include(<rdpq_text.h>)
rdpq_textmetrics_t glow64_skipped_text(void) { return (rdpq_textmetrics_t){0}; }
#endif
