#include "rig.h"

#include "rsp/state.h"

test_rig rig;
static uint64_t random_state;
static bool has_run[SLOT_COUNT];

static bool feed_rdp(void *user __attribute__((unused)), const uint64_t *words, size_t count) {
    enum { SYNC_FULL = 0x29 };
    assert_in_range(rig.fed_count + count, 1, COUNT_OF(rig.fed));
    memcpy(rig.fed + rig.fed_count, words, count * sizeof *words);
    rig.fed_count += count;
    return words[count - 1] >> 56 == SYNC_FULL;
}

static void interrupt(void *user __attribute__((unused)), bool raised) { rig.interrupt = raised; }

static void before_dma(void *user __attribute__((unused)), uint32_t address, uint32_t size, bool to_rdram) {
    size_t row = rig.row_count % COUNT_OF(rig.rows);
    rig.rows[row].address = address;
    rig.rows[row].size = size;
    rig.rows[row].to_rdram = to_rdram;
    glow64_rdram_read(rig.rdram, address, &rig.rows[row].before, 1);
}

static void after_dma(void *user __attribute__((unused)), uint32_t address, uint32_t size, bool to_rdram) {
    size_t row = rig.row_count++ % COUNT_OF(rig.rows);
    assert_true(rig.rows[row].address == address && rig.rows[row].size == size && rig.rows[row].to_rdram == to_rdram);
    glow64_rdram_read(rig.rdram, address, &rig.rows[row].after, 1);
}

glow64_rsp *create_rsp(glow64_rsp_desc desc) {
    desc.baseline = rig.engine == BASELINE;
    desc.interprets = rig.engine == INTERPRETER;
    glow64_rsp *rsp = glow64_rsp_create(&desc);
    assert_non_null(rsp);
    if (rig.engine == NATIVE_AVX2) glow64_rsp_start_native(&rsp->native, IF_NATIVE(glow64_rsp_stencils_avx2));
    return rsp;
}

void rebuild(glow64_rsp_desc desc) {
    desc.rdram = rig.rdram;
    desc.feed_rdp = feed_rdp;
    desc.interrupt = interrupt;
    desc.before_dma = before_dma;
    desc.dma = after_dma;
    glow64_rsp_destroy(rig.rsp);
    rig.rsp = create_rsp(desc);
}

int open_rig(void **state __attribute__((unused))) {
    rig = (test_rig){.rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB), .engine = rig.engine};
    random_state = 1;
    rebuild((glow64_rsp_desc){0});
    return 0;
}

int close_rig(void **state __attribute__((unused))) {
    glow64_rsp_destroy(rig.rsp);
    glow64_rdram_destroy(rig.rdram);
    return 0;
}

void load_words(uint32_t pc, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t big_endian[4];
        store_be32(big_endian, words[i]);
        glow64_rsp_write_memory(rig.rsp, GLOW64_RSP_IMEM + ((pc + 4 * i) & PC_MASK), big_endian, 4);
        has_run[glow64_rsp_decode(words[i]).slot] = true;
    }
}

uint64_t run(void) {
    uint64_t cycles = 0;
    glow64_error error;
    if (!glow64_rsp_run_to_break(rig.rsp, 0, 10000000, &cycles, &error)) fail_msg("%s", error.message);
    return cycles;
}

glow64_rsp_vector_unit vector_unit(void) {
    glow64_rsp_vector_unit unit;
    glow64_rsp_read_vector_unit(rig.rsp, &unit);
    return unit;
}

void set_vector(unsigned index, const uint16_t values[8]) {
    uint8_t line[16];
    for (int lane = 0; lane < 8; lane++) store_be16(line + 2 * lane, values[lane]);
    glow64_rsp_write_memory(rig.rsp, 0, line, sizeof line);
    RUN(transfer(LQV, index, 0, 0, 0));
}

uint32_t random32(void) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return random_state >> 32;
}

uint16_t random_lane(void) {
    static const uint16_t extremes[] = {0, 1, 2, 31, 32, 0x7FFE, 0x7FFF, 0x8000, 0x8001, 0xFFE0, 0xFFFE, 0xFFFF};
    uint32_t choice = random32() % (3 * COUNT_OF(extremes) / 2);
    return choice < COUNT_OF(extremes) ? extremes[choice] : (uint16_t)random32();
}

void fill_dmem(uint8_t dmem[GLOW64_RSP_MEMORY_SIZE]) {
    for (int i = 0; i < GLOW64_RSP_MEMORY_SIZE; i++) dmem[i] = (uint8_t)random32();
    glow64_rsp_write_memory(rig.rsp, 0, dmem, GLOW64_RSP_MEMORY_SIZE);
}

TEST(every_opcode_has_been_tested) {
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        if (glow64_rsp_opcodes[slot].name && !has_run[slot]) fail_msg("no test has %s", glow64_rsp_opcodes[slot].name);
}

int main(void) {
    int failures = 0;
    for (rig.engine = 0; rig.engine < ENGINE_COUNT; rig.engine++)
        failures += test_scalar() + test_vector() + test_transfer() + test_registers() + test_exactness();
    // Before the random programs, which have every opcode but know no results.
    const struct CMUnitTest coverage[] = {cmocka_unit_test(every_opcode_has_been_tested)};
    failures += cmocka_run_group_tests(coverage, NULL, NULL);
    for (rig.engine = INTERPRETER; rig.engine < ENGINE_COUNT; rig.engine++) failures += test_timing() + test_blocks();
    return failures + test_disassemble() != 0;
}
