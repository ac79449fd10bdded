// The emux instructions, by which a ROM prints and exits under an emulator.
#include "machine/cpu/encoding.h"
#include "machine/machine.h"

enum { LOG_STRING, LOG_BYTES };
enum { CONTROL_EXIT = 1 };
enum { DETECT_UPPER_FUNCTIONS = 1, DETECT_CONTROLS = 2 };

// Stops at memory that is not there, and so within a few megabytes.
static void print_text(machine *m, uint64_t address, uint64_t limit, bool stops_at_zero) {
    char text[256];
    size_t length = 0;
    for (uint64_t i = 0; i < limit && i < RDRAM_SIZE && !m->stopped; i++) {
        if (!glow64_memory_peek(m, address + i, &text[length], 1) || (stops_at_zero && !text[length])) break;
        if (++length < sizeof text) continue;
        glow64_rom_prints(m, text, length);
        length = 0;
    }
    if (length) glow64_rom_prints(m, text, length);
}

static uint32_t supported(unsigned code) {
    if (code == DETECT_CONTROLS) return 1 << CONTROL_EXIT;
    if (code != DETECT_UPPER_FUNCTIONS) return 0;
    return 1 << EMUX_DETECT % 32 | 1 << EMUX_LOG % 32 | 1 << EMUX_CONTROL % 32;
}

bool glow64_emux_run(machine *m, uint32_t word, uint64_t *to) {
    const uint64_t *gpr = m->cpu.gpr;
    unsigned code = emux_code_of(word);
    if (only_looking_ahead(m)) return false;
    switch (function_of(word)) {
    case EMUX_DETECT: *to = supported(code); break;
    case EMUX_LOG:
        if (code == LOG_STRING) print_text(m, gpr[emux_first_of(word)], UINT64_MAX, true);
        if (code == LOG_BYTES) print_text(m, gpr[emux_first_of(word)], gpr[emux_second_of(word)], false);
        break;
    case EMUX_CONTROL:
        if (code == CONTROL_EXIT) glow64_rom_exits(m);
        break;
    default: break;
    }
    return !m->stopped;
}
