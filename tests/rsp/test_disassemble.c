#include "rig.h"

TEST(each_form_reads_as_its_source) {
    static const struct {
        uint32_t word;
        const char *text;
    } cases[] = {
        {0x00000000, "nop"},
        {0x0000000D, "break"},
        {0x00851021, "addu v0, a0, a1"},
        {0x00094102, "srl t0, t1, 4"},
        {0x27BDFFF0, "addiu sp, sp, -16"},
        {0x3C01A400, "lui at, 0xa400"},
        {0x8E1FFFFC, "lw ra, -4(s0)"},
        {0x1500FFFE, "bne t0, zero, 0x0fc"},
        {0x0D000410, "jal 0x040"},
        {0x40083000, "mfc0 t0, COP0_DMA_BUSY"},
        {0x48480800, "cfc2 t0, COP2_CTRL_VCC"},
        {0x4881E100, "mtc2 at, $v28[2]"},
        {0x4B9EDEC7, "vmudh $v27, $v27, $v30.e4"},
        {0x4A631050, "vadd $v01, $v02, $v03.q1"},
        {0x4AC31068, "vand $v01, $v02, $v03.h2"},
        {0x4A031068, "vand $v01, $v02, $v03"},
        {0x4B20005D, "vsar $v01, COP2_ACC_MD"},
        {0x4B436871, "vrcpl $v01.e5, $v03.e2"},
        {0xCA7B4C01, "lfv $v27[8], 16(s3)"},
        {0xEA0C187F, "sdv $v12[0], -8(s0)"},
        {0x7C000001, ".word 0x7c000001"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[GLOW64_RSP_DISASSEMBLY_SIZE];
        glow64_rsp_disassemble(cases[i].word, 0x100, text);
        assert_string_equal(text, cases[i].text);
    }
}

int test_disassemble(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_form_reads_as_its_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
