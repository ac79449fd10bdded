#include "machine/devices/suites.h"

#include <string.h>

void pi_dma(uint32_t rdram_address, uint32_t cartridge_address, uint32_t size, bool to_rdram) {
    poke(PI_REGISTERS, rdram_address);
    poke(PI_REGISTERS + 4, cartridge_address);
    poke(PI_REGISTERS + (to_rdram ? 12 : 8), size - 1);
    wait_while(PI_STATUS, 3);
}

void ask_for(uint8_t code) { memcpy(rom + 0x3C, (uint8_t[]){'E', 'D', 0, code}, 4); }

scratch scratch_after(glow64_console_desc desc) {
    scratch result;
    pi_dma(TARGET, 0x13FF0020, sizeof result, false);
    poke(0xB3FF0014, sizeof result);
    park();
    outcome run = run_with(desc);
    assert_string_equal(run.error.message, "");
    memcpy(result.bytes, run.printed, sizeof result);
    return result;
}

int main(void) { return run_boot_tests() + run_bus_tests() + run_joybus_tests() + run_save_tests(); }
