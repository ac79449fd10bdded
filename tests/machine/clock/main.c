#include "machine/clock/suites.h"

enum { MI_VI = 8, MI_DP = 32, TIMER_LINE = 0x8000, INTERRUPTS_ON = 0x8401 };
#define MI_MODE UINT32_C(0xA4300000)
#define MI_INTERRUPTS UINT32_C(0xA4300008)

static uint32_t show_function;

// Leaves a branch for end_if to aim, which is taken if K0 has none of `bits`.
static uint32_t begin_if(uint16_t bits) {
    immediate(ANDI, K1, K0, bits);
    immediate(BEQ, ZERO, K1, 0);
    nop();
    return here() - 8;
}

static void end_if(uint32_t branch_at) {
    store_be16(rom + 0x1000 + branch_at - ENTRY + 2, (here() - branch_at - 4) / 4);
}

static void emit_handler(void) {
    peek(K0, MI_INTERRUPTS);
    uint32_t skip = begin_if(MI_DP);
    poke(MI_MODE, 1 << 11);
    special(OR, READY, READY, DRAWN);
    end_if(skip);

    skip = begin_if(MI_VI);
    poke(VI_CURRENT, 0);
    immediate(ADDIU, FIELDS, FIELDS, 1);
    point(AT, VI_ORIGIN);
    branch(BNEL, READY, ZERO, here() + 8);
    immediate(SW, READY, AT, 0);
    point(READY, 0);
    end_if(skip);

    coprocessor(COP0, MOVE_FROM, K0, CAUSE);
    skip = begin_if(TIMER_LINE);
    coprocessor(COP0, MOVE_TO, ZERO, COMPARE);
    immediate(ADDIU, TIMERS, TIMERS, 1);
    end_if(skip);
    emit(ERET);
}

void begin_game(glow64_clock clock) {
    begin_rom();
    rom_clock = clock;
    uint32_t handler = begin_handler();
    emit_handler();
    show_function = here();
    coprocessor(COP0, MOVE_TO, ZERO, STATUS);
    special(OR, READY, A0, ZERO);
    point(K1, INTERRUPTS_ON);
    coprocessor(COP0, MOVE_TO, K1, STATUS);
    special(JR, 0, RA, 0);
    nop();
    end_handler(handler);
    for (unsigned i = READY; i <= TIMERS; i++) point(i, 0);
    start_video(VIDEO_16, FIRST);
    poke(MI_MASK, 0x880);
    point(K1, INTERRUPTS_ON);
    coprocessor(COP0, MOVE_TO, K1, STATUS);
}

void hand_over(uint32_t buffer) {
    point(A0, buffer);
    jump(JAL, show_function);
    nop();
}

void work(uint32_t laps) {
    point(LOOP, laps);
    immediate(ADDIU, LOOP, LOOP, -1);
    branch(BNE, LOOP, ZERO, here() - 4);
    nop();
}

void wait_until_shown(void) {
    branch(BNE, READY, ZERO, here());
    nop();
}

void read_count(unsigned rd) { coprocessor(COP0, MOVE_FROM, rd, COUNT); }

void load_microcode(const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) poke(0xA4001000 + 4 * i, words[i]);
    poke(0xA4080000, 0);
}

int main(void) { return run_steady_tests() + run_console_tests() + run_picture_tests() + run_race_tests(); }
