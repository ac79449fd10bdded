// The TLB, and the address space of each mode.
#include "machine/cpu/suites.h"

#include "base/bits.h"

enum { INDEX, RANDOM, ENTRY_LO0, ENTRY_LO1, PAGE_MASK = 5, WIRED };
enum { TLBR = 0x42000001, TLBWI, TLBP = 0x42000008 };
enum { GLOBAL = 1, VALID = 2, WRITABLE = 4, UNCACHED = 2 << 3, CACHED = 3 << 3, PLAIN = VALID | WRITABLE | CACHED };
enum { IN_EXCEPTION = 2, SUPERVISOR = 8, USER = 16, WIDE_USER = 0x20, WIDE_KERNEL = 0x80, REVERSED = 1 << 25 };
enum { READ_ONLY = 1, UNMAPPED_LOAD, UNMAPPED_STORE, BAD_LOAD, SYSTEM_CALL = 8, RESERVED = 10, UNUSABLE };
enum { DATA = 0x00400000, CODE = 0x00800000 };

static void write_cop0(unsigned index, uint64_t value) {
    set(K1, value);
    coprocessor(COP0, DMOVE_TO, K1, index);
}

typedef struct {
    unsigned index;
    uint64_t entry_hi;
    uint32_t even, odd; // in KSEG0
    uint32_t flags, mask;
} mapping;

static void map(mapping pair) {
    write_cop0(INDEX, pair.index);
    write_cop0(PAGE_MASK, pair.mask);
    write_cop0(ENTRY_HI, pair.entry_hi);
    write_cop0(ENTRY_LO0, (pair.even & 0xFFF000) >> 6 | pair.flags);
    write_cop0(ENTRY_LO1, (pair.odd & 0xFFF000) >> 6 | pair.flags);
    emit(TLBWI);
}

static void load(unsigned rd, uint64_t address) {
    set(A0, address);
    immediate(LWU, rd, A0, 0);
}

TEST(an_entry_maps_two_pages_of_any_size) {
    for (uint32_t size = 0x1000; size <= 0x100000; size *= 4) {
        begin_rom();
        poke(SCRATCH + size - 4, 1);
        poke(SCRATCH + 0x200000, 2);
        map((mapping){
            .entry_hi = DATA, .even = SCRATCH, .odd = SCRATCH + 0x200000, .flags = PLAIN, .mask = 2 * size - 0x2000});
        load(V0, DATA + size - 4);
        load(V1, DATA + size);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], 1);
        assert_int_equal(result.gpr[V1], 2);
    }
}

TEST(an_entry_is_found_and_read_back) {
    begin_rom();
    map((mapping){.index = 9, .entry_hi = DATA | 7, .even = SCRATCH, .flags = PLAIN});
    map((mapping){.index = 3, .entry_hi = CODE | 7, .flags = PLAIN});
    write_cop0(ENTRY_HI, DATA | 8);
    emit(TLBP);
    coprocessor(COP0, MOVE_FROM, T0, INDEX);
    write_cop0(ENTRY_HI, DATA | 7);
    emit(TLBP);
    emit(TLBR);
    coprocessor(COP0, MOVE_FROM, T1, INDEX);
    coprocessor(COP0, MOVE_FROM, T2, ENTRY_LO0);
    write_cop0(WIRED, 31);
    coprocessor(COP0, MOVE_FROM, T3, RANDOM);
    outcome result = run_to_here();
    assert_true(result.gpr[T0] >> 31);
    assert_int_equal(result.gpr[T1], 9);
    assert_int_equal(result.gpr[T2], 0x200000 >> 6 | PLAIN);
    assert_int_equal(result.gpr[T3], 31);
}

// The page is written first, so that the CPU has had the chance to remember it.
TEST(a_changed_entry_or_address_space_takes_effect_at_once) {
    static const struct {
        uint32_t flags, address_space;
        mips_opcode opcode;
        uint32_t exception;
    } cases[] = {
        {PLAIN, 0, SW, 0},          {VALID | CACHED, 0, LW, 0}, {VALID | CACHED, 0, SW, READ_ONLY},
        {0, 0, LW, UNMAPPED_LOAD},  {0, 0, SW, UNMAPPED_STORE}, {PLAIN, 1, LW, UNMAPPED_LOAD},
        {PLAIN | GLOBAL, 1, LW, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_rom();
        install_recorder();
        map((mapping){.entry_hi = DATA, .even = SCRATCH, .flags = PLAIN});
        point(A0, DATA);
        immediate(SW, A0, A0, 0);
        if (cases[i].flags != PLAIN) map((mapping){.entry_hi = DATA, .even = SCRATCH, .flags = cases[i].flags});
        write_cop0(ENTRY_HI, cases[i].address_space);
        point(K0, here() + 12);
        immediate(cases[i].opcode, V0, A0, 0);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[T0], cases[i].exception << 2);
        assert_int_equal(result.gpr[T2], cases[i].exception ? DATA : 0);
    }
}

TEST(an_entry_chooses_whether_to_use_the_cache) {
    for (int cached = 0; cached < 2; cached++) {
        begin_rom();
        map((mapping){.entry_hi = DATA, .even = SCRATCH, .flags = VALID | WRITABLE | (cached ? CACHED : UNCACHED)});
        point(A0, DATA);
        immediate(SW, A0, A0, 0);
        peek(V0, SCRATCH);
        assert_int_equal(run_to_here().gpr[V0], cached ? 0 : DATA);
    }
}

// A branch ends the even page, and its delay slot starts whichever page is mapped next to it.
TEST(code_follows_its_pages_when_they_move) {
    begin_rom();
    poke(SCRATCH + 0xFFC, BEQ << 26 | 1);
    for (uint32_t page = 1; page <= 2; page++) {
        uint32_t odd = SCRATCH + 0x4000 * page;
        poke(odd, ADDIU << 26 | V0 << 21 | V0 << 16 | page);
        poke(odd + 4, RA << 21 | JR);
        poke(odd + 8, ADDIU << 26 | V0 << 21 | V0 << 16 | page << 4);
        map((mapping){.entry_hi = CODE, .even = SCRATCH, .odd = odd, .flags = PLAIN});
        point(A0, CODE + 0xFF8);
        special(JALR, RA, A0, 0);
        nop();
    }
    assert_int_equal(run_to_here().gpr[V0], 0x33);
}

// Runs one instruction in a mode, with A0 set and DATA mapped, and then calls the kernel.
static outcome run_in_mode(uint32_t status, uint64_t a0, uint32_t word) {
    begin_rom();
    install_recorder();
    poke(SCRATCH, 0x11223344);
    poke(SCRATCH + 4, 0x55667788);
    poke(SCRATCH + 0x1000 + (status & REVERSED ? 4 : 0), word);
    poke(SCRATCH + 0x1000 + (status & REVERSED ? 0 : 4), SYSCALL);
    map((mapping){.entry_hi = DATA, .even = SCRATCH, .odd = SCRATCH + 0x1000, .flags = PLAIN});
    map((mapping){.index = 1, .entry_hi = UINT64_C(1) << 36, .even = SCRATCH, .flags = PLAIN});
    load(V1, EXTENDED(SCRATCH));
    set(A0, a0);
    write_cop0(EPC, DATA + 0x1000);
    write_cop0(STATUS, status | IN_EXCEPTION);
    point(K0, here() + 12);
    emit(ERET);
    return run_to_here();
}

TEST(each_mode_has_its_addresses_and_instructions) {
    const uint32_t lw = (uint32_t)LW << 26 | A0 << 21 | V0 << 16, daddu = DADDU, mfc0 = COP0 << 26;
    const struct {
        uint32_t status, word;
        uint64_t address;
        uint32_t exception, loaded;
    } cases[] = {
        {USER, lw, DATA, SYSTEM_CALL, 0x11223344},
        {USER | REVERSED, lw, DATA, SYSTEM_CALL, 0x55667788},
        {USER, lw, EXTENDED(SCRATCH), BAD_LOAD, 0},
        {USER, lw, EXTENDED(0xC0000000), BAD_LOAD, 0},
        {SUPERVISOR, lw, EXTENDED(0xC0000000), UNMAPPED_LOAD, 0},
        {SUPERVISOR, lw, EXTENDED(SCRATCH), BAD_LOAD, 0},
        {0, lw, SCRATCH, BAD_LOAD, 0}, // not sign-extended
        {WIDE_KERNEL, lw, 0x9000000000200000, SYSTEM_CALL, 0x11223344},
        {WIDE_KERNEL, lw, 0x9000000100200000, BAD_LOAD, 0},
        {USER | WIDE_USER, lw, UINT64_C(1) << 36, SYSTEM_CALL, 0x11223344},
        {USER | WIDE_USER, lw, UINT64_C(1) << 40, BAD_LOAD, 0},
        {USER, daddu, 0, RESERVED, 0},
        {USER | WIDE_USER, daddu, 0, SYSTEM_CALL, 0},
        {USER, mfc0, 0, UNUSABLE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = run_in_mode(cases[i].status, cases[i].address, cases[i].word);
        assert_int_equal(result.gpr[T0], cases[i].exception << 2);
        assert_int_equal(result.gpr[V0], cases[i].loaded);
    }
}

int run_address_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_maps_two_pages_of_any_size),
        cmocka_unit_test(an_entry_is_found_and_read_back),
        cmocka_unit_test(a_changed_entry_or_address_space_takes_effect_at_once),
        cmocka_unit_test(an_entry_chooses_whether_to_use_the_cache),
        cmocka_unit_test(code_follows_its_pages_when_they_move),
        cmocka_unit_test(each_mode_has_its_addresses_and_instructions),
    };
    return cmocka_run_group_tests_name("addresses", tests, NULL, NULL);
}
