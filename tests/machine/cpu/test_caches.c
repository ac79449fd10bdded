// What the caches hold, and the mistakes that are found in using them.
#include "machine/cpu/suites.h"

#include "rdp_words.h"

#include "base/bits.h"

enum { INVALIDATE_CODE = 0x10, INVALIDATE = 0x11, WRITE_BACK_INVALIDATE = 0x15, WRITE_BACK = 0x19 };
enum { INDEX_WRITE_BACK_INVALIDATE = 0x01, NO_OPERATION = 0x1D };
enum { PHYSICAL = SCRATCH & 0xFFFFFF, DATA_CACHE_SIZE = 0x2000, VALUE = 0x12345 };
#define PI_REGISTERS UINT32_C(0xA4600000)
#define DMEM UINT32_C(0xA4000000)
#define IMEM UINT32_C(0xA4001000)

static void begin_on(glow64_clock clock) {
    begin_rom();
    rom_clock = clock;
    point(A0, SCRATCH);
    point(A1, VALUE);
}

// Returns the instruction's address.
static uint32_t at_scratch(mips_opcode opcode, unsigned rt, int32_t offset) {
    immediate(opcode, rt, A0, offset);
    return here() - 4;
}

static void expect_mistake(const outcome *result, glow64_hazard_kind kind, uint32_t pc) {
    assert_int_not_equal(result->cache_mistakes, 0);
    assert_int_equal(result->last_cache_mistake.kind, kind);
    assert_int_equal(result->last_cache_mistake.severity, GLOW64_SEVERITY_FAILURE);
    assert_int_equal(result->last_cache_mistake.stack.addresses[0], pc);
}

TEST(memory_gets_a_store_when_its_line_is_written_back) {
    static const struct {
        mips_opcode opcode;
        unsigned rt, offset;
        uint32_t in_memory, in_cache;
    } cases[] = {
        {CACHE, NO_OPERATION, 0, 0, VALUE},
        {CACHE, WRITE_BACK, 12, VALUE, VALUE},
        {CACHE, WRITE_BACK, DATA_CACHE_SIZE, 0, VALUE},
        {CACHE, WRITE_BACK_INVALIDATE, 0, VALUE, VALUE},
        {CACHE, INDEX_WRITE_BACK_INVALIDATE, DATA_CACHE_SIZE, VALUE, VALUE},
        {CACHE, INVALIDATE, 0, 0, 0},
        {LW, T0, DATA_CACHE_SIZE, VALUE, VALUE},
        {LW, T0, DATA_CACHE_SIZE / 2, 0, VALUE},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        begin_on(i % 2 ? GLOW64_CLOCK_CONSOLE : GLOW64_CLOCK_STEADY);
        at_scratch(SW, A1, 0);
        at_scratch(cases[i / 2].opcode, cases[i / 2].rt, (int32_t)cases[i / 2].offset);
        peek(V0, SCRATCH);
        at_scratch(LW, V1, 0);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], cases[i / 2].in_memory);
        assert_int_equal(result.gpr[V1], cases[i / 2].in_cache);
        assert_int_equal(result.hidden[1], cases[i / 2].in_memory ? 3 : 0);
        assert_int_equal(result.cache_mistakes, 0);
    }
}

static void load_header_by_dma(void) {
    poke(PI_REGISTERS, PHYSICAL);
    poke(PI_REGISTERS + 4, 0x10000000);
    poke(PI_REGISTERS + 12, 7);
    wait_while(PI_REGISTERS + 16, 3);
}

TEST(a_line_is_stale_after_a_dma_until_it_is_invalidated) {
    for (int invalidated = 0; invalidated < 2; invalidated++) {
        begin_on(GLOW64_CLOCK_STEADY);
        at_scratch(LW, V0, 0);
        load_header_by_dma();
        at_scratch(CACHE, invalidated ? INVALIDATE : NO_OPERATION, 0);
        uint32_t read = at_scratch(LWU, V0, 0);
        at_scratch(LW, V1, 8); // which the DMA did not reach
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], invalidated ? load_be32(rom) : 0);
        assert_int_equal(result.cache_mistakes, !invalidated);
        if (!invalidated) expect_mistake(&result, GLOW64_HAZARD_STALE_CACHE, read);
    }
}

TEST(bytes_that_the_cpu_has_stored_since_are_not_stale) {
    begin_on(GLOW64_CLOCK_STEADY);
    at_scratch(LW, V0, 0);
    poke(SCRATCH, 5);
    at_scratch(SW, ZERO, 0);
    at_scratch(LW, V0, 0);
    at_scratch(CACHE, WRITE_BACK, 0);
    assert_int_equal(run_to_here().cache_mistakes, 0);
}

TEST(a_dirty_line_overwrites_what_a_dma_brought) {
    begin_on(GLOW64_CLOCK_STEADY);
    uint32_t store = at_scratch(SW, A1, 12);
    load_header_by_dma();
    at_scratch(LW, T0, DATA_CACHE_SIZE);
    peek(V0, SCRATCH);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0);
    expect_mistake(&result, GLOW64_HAZARD_STALE_CACHE, store);
}

TEST(the_cpu_does_not_see_drawing_in_a_line_that_it_holds) {
    begin_on(GLOW64_CLOCK_STEADY);
    at_scratch(LW, V0, 0);
    draw(WORDS(IMAGE(COLOR, SIZE_16, 320, PHYSICAL), SCISSOR(320, 240), RAW_MODES(FILL, 0), COLOR(FILL, 0xFFFFFFFF),
               RECTANGLE(0, 0, 8, 1), SYNC(FULL)));
    uint32_t read = at_scratch(LW, V0, 0);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0);
    expect_mistake(&result, GLOW64_HAZARD_STALE_CACHE, read);
}

TEST(a_texture_must_be_written_back) {
    static const struct {
        unsigned operation, offset;
        bool is_mistake;
    } cases[] = {{NO_OPERATION, 476, true}, {WRITE_BACK, 476, false}, {NO_OPERATION, 512, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_on(GLOW64_CLOCK_STEADY);
        uint32_t store = at_scratch(SW, A1, (int32_t)cases[i].offset);
        at_scratch(CACHE, cases[i].operation, (int32_t)cases[i].offset);
        draw(WORDS(IMAGE(TEXTURE, SIZE_16, 16, PHYSICAL), TILE(0, 0), LOAD(0), SYNC(FULL)));
        outcome result = run_to_here();
        assert_int_equal(result.cache_mistakes, cases[i].is_mistake);
        if (cases[i].is_mistake) expect_mistake(&result, GLOW64_HAZARD_DIRTY_CACHE, store);
    }
}

TEST(the_end_of_a_palette_is_only_noted) {
    const uint64_t load_16_colors = WORD(RDP_LOAD_TLUT, CORNERS(0, 0, 15, 0));
    for (int offset = 0; offset <= 16; offset += 16) {
        begin_on(GLOW64_CLOCK_STEADY);
        at_scratch(SW, A1, offset);
        draw(WORDS(IMAGE(TEXTURE, SIZE_16, 16, PHYSICAL), TILE(0, 256), load_16_colors, SYNC(FULL)));
        outcome result = run_to_here();
        assert_int_equal(result.cache_mistakes, 1);
        assert_int_equal(result.last_cache_mistake.severity, offset ? GLOW64_SEVERITY_NOTE : GLOW64_SEVERITY_FAILURE);
    }
}

// As when a filtered draw loads one row more than its image has, and the next object in memory has just been cleared.
TEST(the_last_row_of_a_texture_is_only_noted) {
    begin_on(GLOW64_CLOCK_STEADY);
    for (int offset = 480; offset < 512; offset += 4) at_scratch(SW, A1, offset);
    draw(WORDS(IMAGE(TEXTURE, SIZE_16, 16, PHYSICAL), TILE(0, 0), LOAD(0), SYNC(FULL)));
    outcome result = run_to_here();
    assert_int_not_equal(result.cache_mistakes, 0);
    assert_int_equal(result.last_cache_mistake.severity, GLOW64_SEVERITY_NOTE);
}

TEST(commands_for_the_rdp_must_be_written_back) {
    begin_on(GLOW64_CLOCK_CONSOLE);
    uint32_t store = at_scratch(SW, A1, 4);
    poke(DP_REGISTERS, PHYSICAL);
    poke(DP_REGISTERS + 4, PHYSICAL + 8);
    outcome result = run_to_here();
    expect_mistake(&result, GLOW64_HAZARD_DIRTY_CACHE, store);
}

TEST(a_dma_that_the_cpu_starts_takes_what_memory_holds) {
    begin_on(GLOW64_CLOCK_CONSOLE);
    uint32_t store = at_scratch(SW, A1, 0);
    poke(SP_REGISTERS, 0);
    poke(SP_REGISTERS + 4, PHYSICAL);
    poke(SP_REGISTERS + 8, 15);
    wait_while(SP_REGISTERS + 24, 1);
    peek(V0, DMEM);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0);
    expect_mistake(&result, GLOW64_HAZARD_DIRTY_CACHE, store);
}

TEST(a_texture_that_leaves_the_cache_after_its_load_was_queued_is_dirty) {
    begin_on(GLOW64_CLOCK_STEADY);
    uint32_t store = at_scratch(SW, A1, 0);
    draw(WORDS(IMAGE(TEXTURE, SIZE_16, 16, PHYSICAL), TILE(0, 0), LOAD(0)));
    at_scratch(LW, T0, DATA_CACHE_SIZE);
    outcome result = run_to_here();
    assert_int_equal(result.cache_mistakes, 2);
    expect_mistake(&result, GLOW64_HAZARD_DIRTY_CACHE, store);
}

TEST(a_device_cannot_be_cached) {
    begin_rom();
    point(A0, 0x90000000);
    immediate(LW, V0, A0, 0);
    expect_failure("a cached access to the device at 0x10000000 freezes a console");
}

#define RSP(opcode, rt, rs, value) ((uint32_t)(opcode) << 26 | (rs) << 21 | (rt) << 16 | (uint16_t)(value))
#define RSP_WRITE(rt, index) RSP(COP0, rt, MOVE_TO, (index) << 11)

// The microcode fetches 32 bytes, of which the fifth word is dirty, and then runs three more instructions.
TEST(microcode_may_fetch_dirty_data_but_not_use_it) {
    enum { LQV = 0x32, QUAD = 4 << 11, RDRAM_ADDRESS = 1, FETCH, PUT, BUSY = 6 };
    static const struct {
        uint32_t words[3];
        bool is_mistake;
    } cases[] = {
        {{RSP(LW, V0, ZERO, 12)}, false},
        {{RSP(LW, V0, ZERO, 16)}, true},
        {{RSP(LQV, 0, ZERO, QUAD)}, false},
        {{RSP(LQV, 0, ZERO, QUAD | 1)}, true},
        {{RSP(SW, V0, ZERO, 16), RSP(LW, V0, ZERO, 16)}, false},
        {{RSP_WRITE(ZERO, 0), RSP_WRITE(A0, RDRAM_ADDRESS), RSP_WRITE(A1, PUT)}, false},
        {{RSP_WRITE(ZERO, 0), RSP_WRITE(A2, RDRAM_ADDRESS), RSP_WRITE(A1, PUT)}, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t *last = cases[i].words;
        // clang-format off
        const uint32_t code[] = {
            RSP(LUI, A0, 0, PHYSICAL >> 16), RSP(ORI, A2, A0, 0x100), RSP(ORI, A1, ZERO, 31),
            RSP_WRITE(ZERO, 0), RSP_WRITE(A0, RDRAM_ADDRESS), RSP_WRITE(A1, FETCH),
            RSP(COP0, T0, MOVE_FROM, BUSY << 11), RSP(BNE, ZERO, T0, -2), 0,
            last[0], last[1], last[2], BREAK};
        // clang-format on
        begin_on(GLOW64_CLOCK_STEADY);
        for (size_t word = 0; word < COUNT_OF(code); word++) poke(IMEM + 4 * word, code[word]);
        uint32_t store = at_scratch(SW, A1, 16);
        poke(SP_REGISTERS + 16, 1);
        outcome result = run_to_here();
        assert_int_equal(result.cache_mistakes, cases[i].is_mistake);
        if (cases[i].is_mistake) expect_mistake(&result, GLOW64_HAZARD_DIRTY_CACHE, store);
    }
}

TEST(data_may_be_dirtied_for_the_next_job_while_the_rsp_works) {
    enum { RDRAM_ADDRESS = 1, FETCH, BUSY = 6, STATUS_OF_RSP = 16, HALTED = 1 };
    // clang-format off
    const uint32_t code[] = {
        RSP(ORI, T0, ZERO, 1000), RSP(BNE, ZERO, T0, -1), RSP(ADDIU, T0, T0, -1),
        RSP(LUI, A0, 0, PHYSICAL >> 16), RSP_WRITE(ZERO, 0), RSP_WRITE(A0, RDRAM_ADDRESS), RSP_WRITE(ZERO, FETCH),
        RSP(COP0, T0, MOVE_FROM, BUSY << 11), RSP(BNE, ZERO, T0, -2), 0,
        RSP(LW, V0, ZERO, 0), BREAK};
    // clang-format on
    for (int is_early = 0; is_early < 2; is_early++) {
        begin_on(GLOW64_CLOCK_CONSOLE);
        for (size_t word = 0; word < COUNT_OF(code); word++) poke(IMEM + 4 * word, code[word]);
        if (is_early) at_scratch(SW, A1, 0);
        poke(SP_REGISTERS + STATUS_OF_RSP, 1);
        at_scratch(SW, A1, 0);
        uint32_t loop = here();
        peek(T0, SP_REGISTERS + STATUS_OF_RSP);
        immediate(ANDI, T0, T0, HALTED);
        branch(BEQ, T0, ZERO, loop);
        nop();
        assert_int_equal(run_to_here().cache_mistakes, is_early);
    }
}

TEST(overwritten_code_runs_on_until_it_is_invalidated) {
    enum { CODE_CACHE_SIZE = 0x4000, OFFSET = 0x3030 }; // clear of the lines that the test itself runs in
    enum { NEIGHBOUR = OFFSET - 20 };                   // runs on into the same line, and is never overwritten
    enum { LEFT, INVALIDATED, PUSHED_OUT, BROUGHT_BACK };
    for (int way = LEFT; way <= BROUGHT_BACK; way++) {
        begin_on(GLOW64_CLOCK_STEADY);
        poke(SCRATCH + OFFSET, RA << 21 | JR);
        poke(SCRATCH + NEIGHBOUR + 4, RA << 21 | JR);
        poke(SCRATCH + NEIGHBOUR + CODE_CACHE_SIZE + 4, RA << 21 | JR);
        for (uint32_t amount = 1; amount <= 2; amount++) {
            poke(SCRATCH + OFFSET + 4, ADDIU << 26 | V0 << 21 | V0 << 16 | amount);
            if (way == INVALIDATED) at_scratch(CACHE, INVALIDATE_CODE, OFFSET);
            if (way >= PUSHED_OUT) jump(JAL, SCRATCH + NEIGHBOUR + CODE_CACHE_SIZE);
            nop();
            if (way == LEFT || way == BROUGHT_BACK) jump(JAL, SCRATCH + NEIGHBOUR);
            nop();
            jump(JAL, SCRATCH + OFFSET);
            nop();
        }
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], way == LEFT ? 2 : 3);
        assert_int_equal(result.cache_mistakes, way == LEFT);
    }
}

int run_cache_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_gets_a_store_when_its_line_is_written_back),
        cmocka_unit_test(a_line_is_stale_after_a_dma_until_it_is_invalidated),
        cmocka_unit_test(bytes_that_the_cpu_has_stored_since_are_not_stale),
        cmocka_unit_test(a_dirty_line_overwrites_what_a_dma_brought),
        cmocka_unit_test(the_cpu_does_not_see_drawing_in_a_line_that_it_holds),
        cmocka_unit_test(a_texture_must_be_written_back),
        cmocka_unit_test(the_end_of_a_palette_is_only_noted),
        cmocka_unit_test(the_last_row_of_a_texture_is_only_noted),
        cmocka_unit_test(commands_for_the_rdp_must_be_written_back),
        cmocka_unit_test(a_dma_that_the_cpu_starts_takes_what_memory_holds),
        cmocka_unit_test(a_texture_that_leaves_the_cache_after_its_load_was_queued_is_dirty),
        cmocka_unit_test(a_device_cannot_be_cached),
        cmocka_unit_test(microcode_may_fetch_dirty_data_but_not_use_it),
        cmocka_unit_test(data_may_be_dirtied_for_the_next_job_while_the_rsp_works),
        cmocka_unit_test(overwritten_code_runs_on_until_it_is_invalidated),
    };
    return cmocka_run_group_tests_name("caches", tests, NULL, NULL);
}
