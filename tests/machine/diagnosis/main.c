#include "machine/diagnosis/suites.h"

#include "base/bits.h"

enum { GP = 28 };

void enter(int frame_size) {
    immediate(ADDIU, SP, SP, -frame_size);
    immediate(SD, RA, SP, frame_size - 8);
}

void leave(int frame_size) {
    immediate(LD, RA, SP, frame_size - 8);
    special(JR, 0, RA, 0);
    immediate(ADDIU, SP, SP, frame_size);
}

uint32_t call(uint32_t function) {
    jump(JAL, function);
    nop();
    return here() - 8;
}

void begin_functions(void) {
    begin_rom();
    nop();
    nop();
}

void begin_main(void) {
    store_be32(rom + 0x1000, J << 26 | bit_field(here(), 2, 26));
    point(GP, 0); // as a program's entry does
    point(SP, 0x80400000);
}

int main(void) { return run_backtrace_tests() + run_origin_tests(); }
