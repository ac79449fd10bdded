#include "machine/devices/suites.h"

#include "base/bits.h"

enum { SAVE = 0x08000000, BANK = 1 << 18, SRAM_256K = 0x30, SRAM_768K = 0x40, FLASHRAM = 0x50 };

static void save_word(uint32_t address, uint32_t value) {
    poke(SCRATCH, value);
    pi_dma(TARGET, address, 4, false);
}

TEST(banked_sram_has_three_banks) {
    begin_rom();
    ask_for(SRAM_768K);
    for (unsigned bank = 0; bank < 4; bank++) save_word(SAVE + bank * BANK + 0x100, bank + 1);
    for (unsigned bank = 0; bank < 4; bank++) pi_dma(TARGET + 8 * bank, SAVE + bank * BANK + 0x100, 4, true);
    scratch result = scratch_after((glow64_console_desc){0});
    for (size_t bank = 0; bank < 4; bank++)
        assert_int_equal(load_be32(result.bytes + 8 * bank), bank < 3 ? bank + 1 : 0x01000100);
}

TEST(a_save_is_read_and_never_written) {
    static const uint8_t file[32 << 10] = "old!kept";
    begin_rom();
    save_word(SAVE, 'n' << 24 | 'e' << 16 | 'w' << 8 | '!');
    pi_dma(TARGET, SAVE, 8, true);
    glow64_peripherals given = {.save_type = GLOW64_SAVE_SRAM_256K, .save = {.bytes = file, .size = sizeof file}};
    assert_memory_equal(scratch_after((glow64_console_desc){.peripherals = given}).bytes, "new!kept", 8);
    assert_memory_equal(file, "old!kept", 8);
}

TEST(a_save_that_does_not_fit_is_refused) {
    const glow64_console_desc desc = {.peripherals.save = {.bytes = rom, .size = 512}};
    begin_rom();
    assert_non_null(strstr(run_with(desc).error.message, "no chip to hold it: the ROM's header asks for none"));
    ask_for(SRAM_256K);
    assert_string_equal(run_with(desc).error.message,
                        "the save has 512 bytes, but the cartridge has 256 kbit of SRAM, which holds 32768");
}

static void tell_flash(uint32_t command) {
    poke(0xA8010000, command);
    wait_while(PI_STATUS, 3);
}

static void program_flash(unsigned page, uint32_t value) {
    tell_flash(0xB4000000);
    save_word(SAVE, value);
    tell_flash(0xA5000000 | page);
}

TEST(flashram_is_programmed_by_page_and_erased_by_sector) {
    begin_rom();
    ask_for(FLASHRAM);
    program_flash(1, 0x12345678);
    program_flash(1, 0xFF00FF0F); // can only clear bits
    program_flash(130, 0);
    tell_flash(0x4B000000 | 129);
    tell_flash(0x78000000);
    pi_dma(TARGET + 24, SAVE, 4, true);
    tell_flash(0xE1000000);
    pi_dma(TARGET, SAVE, 8, true);
    tell_flash(0xF0000000);
    pi_dma(TARGET + 8, SAVE + 128, 8, true);
    pi_dma(TARGET + 16, SAVE + 130 * 128, 4, true);
    scratch result = scratch_after((glow64_console_desc){0});
    assert_int_equal(load_be64(result.bytes), 0x1111800100C2001D);
    assert_int_equal(load_be64(result.bytes + 8), 0x12005608FFFFFFFF);
    assert_int_equal(load_be32(result.bytes + 16), UINT32_MAX);
    assert_int_equal(result.bytes[27], 0x8C); // ready, erased and programmed
}

int run_save_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(banked_sram_has_three_banks),
        cmocka_unit_test(a_save_is_read_and_never_written),
        cmocka_unit_test(a_save_that_does_not_fit_is_refused),
        cmocka_unit_test(flashram_is_programmed_by_page_and_erased_by_sector),
    };
    return cmocka_run_group_tests_name("saves", tests, NULL, NULL);
}
