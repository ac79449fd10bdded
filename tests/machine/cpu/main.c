#include "machine/cpu/suites.h"

void install_recorder(void) {
    enum { USER_MODES = 0x18 };
    uint32_t handler = begin_handler();
    coprocessor(COP0, MOVE_FROM, T0, CAUSE);
    coprocessor(COP0, MOVE_FROM, T1, EPC);
    coprocessor(COP0, MOVE_FROM, T2, BAD_ADDRESS);
    coprocessor(COP0, MOVE_TO, K0, EPC);
    coprocessor(COP0, MOVE_FROM, K1, STATUS);
    immediate(ORI, K1, K1, USER_MODES);
    immediate(XORI, K1, K1, USER_MODES);
    coprocessor(COP0, MOVE_TO, K1, STATUS);
    emit(ERET);
    end_handler(handler);
}

int main(void) {
    int failures = 0;
    for (int interprets = 0; interprets < 2; interprets++) {
        rom_interprets = interprets;
        failures += run_instruction_tests() + run_block_tests() + run_fpu_tests() + run_address_tests() +
                    run_cache_tests() + run_time_tests();
    }
    return failures + run_native_tests() != 0;
}
