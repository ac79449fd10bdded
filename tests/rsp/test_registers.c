// Coprocessor 0: DMA, the status register, and the way to the RDP.
#include "rig.h"

static void start_dma(glow64_rsp_register direction, uint32_t memory, uint32_t rdram, uint32_t length) {
    put(GLOW64_SP_MEM_ADDR, memory);
    put(GLOW64_SP_DRAM_ADDR, rdram);
    put(direction, length);
}

static uint64_t finish(void) { return glow64_rsp_run(rig.rsp, UINT64_MAX); }

static void count_in_rdram(void) {
    for (int i = 0; i < 256; i++) rig.rdram->bytes[i] = (uint8_t)i;
}

static uint8_t memory_byte(uint32_t address) {
    uint8_t byte;
    glow64_rsp_read_memory(rig.rsp, address, &byte, 1);
    return byte;
}

TEST(dma_works_in_units_of_eight_bytes) {
    count_in_rdram();
    start_dma(GLOW64_SP_RD_LEN, 0x04000103, 0xA0000015, 8);
    assert_int_equal(finish(), 2);
    assert_true(memory_byte(0x100) == 0x10 && memory_byte(0x10F) == 0x1F && memory_byte(0x110) == 0);
    assert_true(get(GLOW64_SP_MEM_ADDR) == 0x110 && get(GLOW64_SP_DRAM_ADDR) == 0x20);
    assert_true(get(GLOW64_SP_RD_LEN) == 0xFF8 && get(GLOW64_SP_WR_LEN) == 0xFF8);
}

TEST(dma_skips_in_rdram_between_rows) {
    glow64_rsp_write_memory(rig.rsp, 0, "first.. second. third.. ", 24);
    start_dma(GLOW64_SP_WR_LEN, 0, 0x100, 16 << 20 | 2 << 12 | 7);
    finish();
    assert_string_equal((char *)rig.rdram->bytes + 0x100, "first.. ");
    assert_string_equal((char *)rig.rdram->bytes + 0x118, "second. ");
    assert_string_equal((char *)rig.rdram->bytes + 0x130, "third.. ");
    assert_int_equal(rig.rdram->hidden[0x100 / 2], 3); // 'i' is odd
    assert_int_equal(get(GLOW64_SP_DRAM_ADDR), 0x138);
    assert_int_equal(rig.row_count, 3);
    assert_true(rig.rows[1].address == 0x118 && rig.rows[1].size == 8 && rig.rows[1].to_rdram);
    assert_true(rig.rows[1].before == 0 && rig.rows[1].after == 's');
}

TEST(dma_wraps_within_its_memory) {
    count_in_rdram();
    start_dma(GLOW64_SP_RD_LEN, 0x1FF8, 0x10, 15);
    finish();
    assert_true(memory_byte(0x1FF8) == 0x10 && memory_byte(0x1000) == 0x18 && memory_byte(0) == 0);
    assert_int_equal(get(GLOW64_SP_MEM_ADDR), 0x1008);
}

TEST(dma_reads_zeros_past_rdram_and_wraps_at_16_mib) {
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
    count_in_rdram();
    fill_dmem(dmem);
    start_dma(GLOW64_SP_RD_LEN, 0, 0xFFFFF8, 15);
    finish();
    glow64_rsp_read_memory(rig.rsp, 0, dmem, 16);
    assert_memory_equal(dmem, ((uint8_t[]){0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7}), 16);
}

TEST(one_transfer_is_active_and_one_queued) {
    count_in_rdram();
    start_dma(GLOW64_SP_RD_LEN, 0, 8, 79);
    start_dma(GLOW64_SP_WR_LEN, 0, 0x1000, 39);
    assert_true(get(GLOW64_SP_DMA_BUSY) && get(GLOW64_SP_DMA_FULL));
    assert_int_equal(get(GLOW64_SP_STATUS), 0xD);
    assert_int_equal(glow64_rsp_run(rig.rsp, 9), 9);
    assert_true(get(GLOW64_SP_DMA_FULL) && memory_byte(0) == 0);
    glow64_rsp_run(rig.rsp, 1);
    assert_true(get(GLOW64_SP_DMA_BUSY) && !get(GLOW64_SP_DMA_FULL) && memory_byte(0) == 8);
    assert_int_equal(finish(), 5);
    assert_true(!get(GLOW64_SP_DMA_BUSY) && rig.rdram->bytes[0x1000] == 8);
    assert_int_equal(finish(), 0);
}

TEST(status_bits_are_cleared_and_set_in_pairs) {
    for (unsigned i = 0; i < 10; i++) { // single step, interrupt on break, eight signals
        uint32_t clear = 1U << (5 + 2 * i), set = clear << 1;
        put(GLOW64_SP_STATUS, set | clear);
        assert_int_equal(get(GLOW64_SP_STATUS), 1);
        put(GLOW64_SP_STATUS, set);
        put(GLOW64_SP_STATUS, set | clear);
        assert_int_equal(get(GLOW64_SP_STATUS), 1 | 1U << (5 + i));
        put(GLOW64_SP_STATUS, clear);
        assert_int_equal(get(GLOW64_SP_STATUS), 1);
    }
}

TEST(break_interrupts_if_asked_to) {
    enum { CLEAR_BROKE = 4, CLEAR_INTERRUPT = 8, SET_INTERRUPT = 16, INTERRUPT_ON_BREAK = 0x100 };
    RUN(NOP);
    assert_true(get(GLOW64_SP_STATUS) == 3 && !rig.interrupt);
    put(GLOW64_SP_STATUS, CLEAR_BROKE | INTERRUPT_ON_BREAK);
    assert_int_equal(get(GLOW64_SP_STATUS), 0x41);
    RUN(NOP);
    put(GLOW64_SP_STATUS, CLEAR_INTERRUPT | SET_INTERRUPT);
    assert_true(rig.interrupt);
    put(GLOW64_SP_STATUS, CLEAR_INTERRUPT);
    assert_false(rig.interrupt);
    put(GLOW64_SP_STATUS, SET_INTERRUPT);
    assert_true(rig.interrupt);
}

TEST(microcode_can_halt_itself_and_be_resumed) {
    enum { CLEAR_HALT = 1, SET_HALT = 2 };
    set_scalar(1, SET_HALT);
    RUN(move(MTC0, 1, GLOW64_SP_STATUS), COUNT_UP(2));
    assert_true(get(GLOW64_SP_STATUS) == 1 && glow64_rsp_pc(rig.rsp) == 4 && scalar(2) == 0);
    put(GLOW64_SP_STATUS, CLEAR_HALT);
    assert_false(glow64_rsp_halted(rig.rsp));
    finish();
    assert_true(get(GLOW64_SP_STATUS) == 3 && scalar(2) == 1);
}

TEST(a_read_takes_the_semaphore_and_any_write_frees_it) {
    assert_int_equal(get(GLOW64_SP_SEMAPHORE), 0);
    RUN(move(MFC0, 1, GLOW64_SP_SEMAPHORE), move(MTC0, 1, GLOW64_SP_SEMAPHORE), move(MFC0, 2, GLOW64_SP_SEMAPHORE));
    assert_true(scalar(1) == 1 && scalar(2) == 0 && get(GLOW64_SP_SEMAPHORE) == 1);
}

enum { READY = 0x80, BUSY = 0x28, FROZEN = 2, END_VALID = 0x200, START_VALID = 0x400 }; // DP_STATUS, as it reads
enum { SET_XBUS = 2, THAW = 4, FREEZE = 8, CLEAR_CLOCK = 0x200 };                       // as it is written

static void number_the_commands(void) {
    for (uint64_t i = 0; i < 1024; i++) store_be64(rig.rdram->bytes + 8 * i, i);
}

TEST(dp_end_feeds_the_rdp_which_is_busy_until_a_full_sync) {
    number_the_commands();
    store_be64(rig.rdram->bytes + 8 * 700, UINT64_C(0x29) << 56);
    assert_int_equal(get(GLOW64_DP_STATUS), READY);
    put(GLOW64_DP_START, 0xA0000017);
    put(GLOW64_DP_START, 0x100); // ignored, while the first is valid
    assert_true(get(GLOW64_DP_STATUS) == (READY | START_VALID) && get(GLOW64_DP_START) == 0x10);
    put(GLOW64_DP_END, 8 * 700);
    assert_true(get(GLOW64_DP_STATUS) == (READY | BUSY) && get(GLOW64_DP_CURRENT) == 8 * 700);
    assert_int_equal(rig.fed_count, 698);
    for (size_t i = 0; i < rig.fed_count; i++) assert_int_equal(rig.fed[i], 2 + i);
    put(GLOW64_DP_END, 8 * 701);
    assert_true(get(GLOW64_DP_STATUS) == READY && rig.fed_count == 699);
}

TEST(a_frozen_rdp_keeps_one_run_and_queues_the_next) {
    number_the_commands();
    put(GLOW64_DP_STATUS, FREEZE);
    put(GLOW64_DP_START, 8);
    put(GLOW64_DP_END, 24);
    assert_true(get(GLOW64_DP_STATUS) == (READY | FROZEN) && get(GLOW64_DP_CURRENT) == 8);
    put(GLOW64_DP_START, 80);
    put(GLOW64_DP_END, 88);
    assert_true(get(GLOW64_DP_STATUS) == (READY | FROZEN | START_VALID | END_VALID) && rig.fed_count == 0);
    put(GLOW64_DP_STATUS, THAW);
    assert_true(get(GLOW64_DP_STATUS) == (READY | BUSY) && rig.fed_count == 3);
    assert_memory_equal(rig.fed, ((uint64_t[]){1, 2, 10}), 24);
}

TEST(microcode_feeds_the_rdp_from_dmem) {
    glow64_rsp_write_memory(rig.rsp, 0xFFF, "\1", 1);
    glow64_rsp_write_memory(rig.rsp, 7, "\2", 1);
    set_scalar(1, SET_XBUS);
    set_scalar(2, 0xFF8);
    set_scalar(3, 0x1008);
    RUN(move(MTC0, 1, GLOW64_DP_STATUS), move(MTC0, 2, GLOW64_DP_START), move(MTC0, 3, GLOW64_DP_END),
        move(MFC0, 4, GLOW64_DP_CURRENT));
    assert_true(rig.fed_count == 2 && rig.fed[0] == 1 && rig.fed[1] == 2 && scalar(4) == 0x1008);
}

TEST(microcode_can_time_itself_by_dp_clock) {
    set_scalar(1, CLEAR_CLOCK);
    RUN(NOP, move(MTC0, 1, GLOW64_DP_STATUS), NOP, NOP, NOP, NOP, move(MFC0, 2, GLOW64_DP_CLOCK));
    assert_int_equal(scalar(2), 5);
}

TEST(an_rsp_without_memory_is_refused) { assert_null(glow64_rsp_create(&(glow64_rsp_desc){0})); }

int test_registers(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(dma_works_in_units_of_eight_bytes),
        RIG_TEST(dma_skips_in_rdram_between_rows),
        RIG_TEST(dma_wraps_within_its_memory),
        RIG_TEST(dma_reads_zeros_past_rdram_and_wraps_at_16_mib),
        RIG_TEST(one_transfer_is_active_and_one_queued),
        RIG_TEST(status_bits_are_cleared_and_set_in_pairs),
        RIG_TEST(break_interrupts_if_asked_to),
        RIG_TEST(microcode_can_halt_itself_and_be_resumed),
        RIG_TEST(a_read_takes_the_semaphore_and_any_write_frees_it),
        RIG_TEST(dp_end_feeds_the_rdp_which_is_busy_until_a_full_sync),
        RIG_TEST(a_frozen_rdp_keeps_one_run_and_queues_the_next),
        RIG_TEST(microcode_feeds_the_rdp_from_dmem),
        RIG_TEST(microcode_can_time_itself_by_dp_clock),
        RIG_TEST(an_rsp_without_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
