// Decoding once, rearranging ops and skipping idle loops must never show.
#include "rig.h"

TEST(a_write_to_imem_reaches_a_running_loop) {
    LOAD_AT(0, COUNT_UP(1), opcode(J) | 4, NOP, NOP, opcode(J), NOP);
    put(GLOW64_SP_STATUS, 1);
    glow64_rsp_run(rig.rsp, 700);
    assert_int_equal(scalar(1), 100);
    LOAD_AT(0, COUNT_UP(2));
    LOAD_AT(20, COUNT_UP(3));
    glow64_rsp_run(rig.rsp, 700);
    assert_true(scalar(1) == 100 && scalar(2) == 100 && scalar(3) == 100);
}

// With enough of them, the cache of blocks fills and is emptied on the way.
static void run_overlays(uint32_t different, uint32_t calls) {
    for (uint32_t i = 0; i < different; i++) {
        store_be32(rig.rdram->bytes + 8 * i, registers(JR, 0, 31, 0));
        store_be32(rig.rdram->bytes + 8 * i + 4, immediate(ADDIU, 1, 1, (int)i));
    }
    set_scalar(1, 0);
    set_scalar(2, calls);
    set_scalar(3, GLOW64_RSP_IMEM + 0x100);
    RUN(immediate(ANDI, 4, 2, (int)different - 1), registers(SLL, 4, 0, 4) | 3 << 6, move(MTC0, 3, GLOW64_SP_MEM_ADDR),
        move(MTC0, 4, GLOW64_SP_DRAM_ADDR), move(MTC0, 0, GLOW64_SP_RD_LEN), opcode(JAL) | 0x100 / 4,
        immediate(ADDIU, 2, 2, -1), immediate(BNE, 0, 2, -8), NOP);
    assert_int_equal(scalar(1), calls / different * (different * (different - 1) / 2));
}

TEST(overlays_that_come_by_dma_take_turns) { run_overlays(4, 100); }
TEST(more_overlays_than_the_cache_holds) { run_overlays(1 << 14, 1 << 15); }

TEST(an_idle_loop_wakes_for_a_signal) {
    enum { SET_SIGNAL_0 = 1 << 10, SIGNAL_0 = 1 << 7 };
    LOAD_AT(0, move(MFC0, 1, GLOW64_SP_STATUS), immediate(ANDI, 1, 1, SIGNAL_0), immediate(BEQ, 0, 1, -3), NOP, STOP);
    put(GLOW64_SP_STATUS, 1);
    assert_int_equal(glow64_rsp_run(rig.rsp, UINT64_C(7) << 40), UINT64_C(7) << 40);
    put(GLOW64_SP_STATUS, SET_SIGNAL_0);
    assert_int_equal(glow64_rsp_run(rig.rsp, 1000), 7);
}

TEST(a_loop_that_counts_while_it_polls_is_not_idle) {
    RUN(immediate(ORI, 1, 0, 799), move(MTC0, 1, GLOW64_SP_RD_LEN), move(MFC0, 2, GLOW64_SP_DMA_BUSY),
        immediate(BNE, 0, 2, -2), COUNT_UP(3));
    assert_int_equal(scalar(3), 18);
}

// Few registers, so that instructions depend on each other, and branches that only go forwards.
static uint32_t random_instruction(void) {
    unsigned a = random32() % 4, b = random32() % 4, c = random32() % 4, element = random32() % 16;
    switch (random32() % 12) {
    case 0:
    case 1: return immediate(ADDIU, a, a, random_lane());
    case 2: return registers(ADD + random32() % 8, a, b, c);
    case 3: return immediate(LB + random32() % 12, a, b, random_lane());
    case 4:
    case 5: return transfer(VECTOR_LOAD + random32() % 12, a, element, (int)c, b);
    case 6: return transfer(VECTOR_STORE + random32() % 12, a, element, (int)c, b);
    case 7: return move(COP2 + 2 * c, a, b) | element << 7;
    case 8: return element < 4 ? immediate(BEQ + element, a, b, (int)c) : NOP;
    default: return vector(VECTOR + random32() % 64, a, b, c, element);
    }
}

typedef struct {
    uint64_t cycles;
    uint32_t scalars[4];
    glow64_rsp_vector_unit unit;
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
} outcome;

static void add_step(void *user, const glow64_rsp_step *step) {
    *(uint64_t *)user += step->stalls + !step->paired + step->jumps;
}

static void run_in_slices(const uint32_t *words, size_t count, uint64_t slice, outcome *state) {
    load_words(0, words, count);
    glow64_rsp_write_memory(rig.rsp, 0, state->dmem, sizeof state->dmem);
    put(GLOW64_SP_STATUS, 1);
    while (!glow64_rsp_halted(rig.rsp)) state->cycles += glow64_rsp_run(rig.rsp, slice);
    for (unsigned i = 0; i < COUNT_OF(state->scalars); i++) state->scalars[i] = scalar(i);
    state->unit = vector_unit();
    glow64_rsp_read_memory(rig.rsp, 0, state->dmem, sizeof state->dmem);
}

TEST(random_programs_end_alike_one_step_at_a_time) {
    for (int round = 0; round < 300; round++) {
        uint32_t words[400];
        for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = i + 8 < COUNT_OF(words) ? random_instruction() : STOP;
        outcome fast = {0};
        fill_dmem(fast.dmem);
        outcome observed = fast;
        rebuild((glow64_rsp_desc){0});
        run_in_slices(words, COUNT_OF(words), UINT64_MAX, &fast);
        uint64_t stepped = 0;
        rebuild((glow64_rsp_desc){.step = add_step, .user = &stepped});
        run_in_slices(words, COUNT_OF(words), 1, &observed);

        assert_true(fast.cycles == observed.cycles && fast.cycles == stepped);
        assert_memory_equal(fast.scalars, observed.scalars, sizeof fast.scalars);
        assert_memory_equal(&fast.unit, &observed.unit, sizeof fast.unit);
        assert_memory_equal(fast.dmem, observed.dmem, sizeof fast.dmem);
    }
}

int test_blocks(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_write_to_imem_reaches_a_running_loop),
        RIG_TEST(overlays_that_come_by_dma_take_turns),
        RIG_TEST(more_overlays_than_the_cache_holds),
        RIG_TEST(an_idle_loop_wakes_for_a_signal),
        RIG_TEST(a_loop_that_counts_while_it_polls_is_not_idle),
        RIG_TEST(random_programs_end_alike_one_step_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
