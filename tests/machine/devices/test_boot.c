#include "machine/devices/suites.h"

#include "base/bits.h"

enum { S4 = 20, LOADER = 0x40, PROGRAM = 0x1000 };

TEST(a_roms_own_loader_runs) {
    begin_rom();
    poke(0xB3FF0020, 'o' << 24 | 'w' << 16 | 'n' << 8);
    poke(0xB3FF0014, 3);
    branch(BEQ, ZERO, ZERO, here());
    nop();
    memcpy(rom + LOADER, rom + PROGRAM, here() - ENTRY);
    store_be32(rom + 8, 0); // such a loader may have any use for the header
    outcome result = run();
    assert_string_equal(result.printed, "own");
    assert_int_equal(result.ending.pc >> 12, 0xA4000);
}

// Nintendo's loaders are known by the sum of their words. These have the sums, and would crash if they ran.
TEST(nintendos_loaders_are_stood_in_for) {
    static const struct {
        uint64_t sum;
        uint32_t entry;
    } loaders[] = {{.sum = 0xD057C85244, .entry = ENTRY}, {.sum = 0xD6497E414B, .entry = ENTRY + 0x100000}};
    for (size_t i = 0; i < COUNT_OF(loaders); i++) {
        begin_rom();
        store_be32(rom + 8, loaders[i].entry);
        uint8_t *word = rom + LOADER;
        for (uint64_t left = loaders[i].sum; left; left -= load_be32(word), word += 4)
            store_be32(word, left > UINT32_MAX ? UINT32_MAX : left);
        peek(V0, PI_REGISTERS + 0x14);
        assert_int_equal(run_to_here().gpr[V0], 0x40); // the header's latency
    }
}

TEST(the_country_decides_the_television) {
    static const char countries[] = {'P', 'E', 'B'};
    for (size_t tv = 0; tv < sizeof countries; tv++) {
        begin_rom();
        rom[0x3E] = countries[tv];
        peek(V0, 0x80000300);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], tv);
        assert_int_equal(result.gpr[S4], tv);
    }
}

int run_boot_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roms_own_loader_runs),
        cmocka_unit_test(nintendos_loaders_are_stood_in_for),
        cmocka_unit_test(the_country_decides_the_television),
    };
    return cmocka_run_group_tests_name("boot", tests, NULL, NULL);
}
