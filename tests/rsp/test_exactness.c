// Runs a slice of the seeded cases. Their checksums and cycle counts in fixtures/rsp are those of ares' interpreter.
#include "rig.h"

#include "cases/generator.h"

#include <stdio.h>

enum { SEED = 1, CASES = 1500, CYCLE_LIMIT = 100000 };

static case_line run_case(glow64_rdram *rdram, uint32_t index) {
    rsp_case each;
    make_case(&each, SEED, index);
    glow64_rsp *rsp = create_rsp((glow64_rsp_desc){.rdram = rdram});
    glow64_rsp_write_memory(rsp, GLOW64_RSP_IMEM, each.imem, sizeof each.imem);
    glow64_rsp_write_memory(rsp, 0, each.dmem, sizeof each.dmem);
    glow64_rdram_write(rdram, 0, each.rdram, sizeof each.rdram);
    uint64_t cycles = 0;
    assert_true(glow64_rsp_run_to_break(rsp, 0, CYCLE_LIMIT, &cycles, NULL));
    glow64_rsp_read_memory(rsp, 0, each.dmem, sizeof each.dmem);
    glow64_rdram_read(rdram, 0, each.rdram, sizeof each.rdram);
    glow64_rsp_destroy(rsp);
    return describe_case(&each, index, cycles);
}

TEST(seeded_cases_agree_with_ares) {
    FILE *expected = fopen(GLOW64_SOURCE_DIR "/fixtures/rsp/cases.crc", "r");
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    assert_true(expected && rdram);
    unsigned wrong = 0;
    for (uint32_t index = 0; index < CASES; index++) {
        case_line got = run_case(rdram, index), wanted = {""};
        if (fgets(wanted.text, sizeof wanted.text, expected) && strcmp(got.text, wanted.text) == 0) continue;
        if (!wrong++) print_error("got      %sexpected %s", got.text, wanted.text);
    }
    fclose(expected);
    glow64_rdram_destroy(rdram);
    assert_int_equal(wrong, 0);
}

int test_exactness(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(seeded_cases_agree_with_ares)};
    return cmocka_run_group_tests_name("rsp exactness", tests, NULL, NULL);
}
