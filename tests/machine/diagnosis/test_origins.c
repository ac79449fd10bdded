// Whose line a command is, and whose fault a misaligned transfer.
#include "machine/diagnosis/suites.h"

#include "base/bits.h"

enum { GP = 28, QUEUE = 0x200000, LIST = 0x210000, BUFFER = 0x100, OUTPUT = 0x200 };
enum { MEM_ADDR, DRAM_ADDR, RD_LEN, WR_LEN, DMA_BUSY = 6, DP_START = 8, DP_END };
enum { SYNC_PIPE = 0x27000000, SYNC_TILE = 0x28000000, ROM_PROGRAM = 0x1000 };

static struct {
    uintptr_t caller, commands[4]; // each is the call of the function that made the store
    size_t command_count, hazard_count;
    uint64_t cycles;
    glow64_hazard hazard;
} heard;

static void on_caller(void *user, const void *const *addresses, size_t count) {
    (void)user;
    heard.caller = count > 1 ? (uintptr_t)addresses[1] : 0;
}

static void on_command(void *user, const uint64_t *words, size_t count) {
    (void)user, (void)words, (void)count;
    heard.commands[heard.command_count++ % COUNT_OF(heard.commands)] = heard.caller;
}

static void on_worked(void *user, uint64_t cycles) {
    (void)user;
    heard.cycles += cycles;
}

static void on_hazard(void *user, const glow64_hazard *hazard) {
    (void)user;
    if (hazard->kind != GLOW64_HAZARD_DMA_ALIGNMENT) return;
    heard.hazard = *hazard;
    heard.hazard_count++;
}

static void listen(glow64_clock clock) {
    memset(&heard, 0, sizeof heard);
    park();
    glow64_playback playback = {
        .caller = on_caller, .rdp.command = on_command, .rsp_worked = on_worked, .hazard = on_hazard};
    assert_true(run_with((glow64_console_desc){.playback = playback, .clock = clock, .patience = 1}).succeeded);
}

// Microcode is emitted like any code, among the functions, and then copied to IMEM.
static void rsp_sets(unsigned index, uint32_t value) {
    point(T0, value);
    coprocessor(COP0, MOVE_TO, T0, index);
}

static void rsp_transfers(uint32_t memory, uint32_t rdram, unsigned length_register, uint32_t size) {
    rsp_sets(MEM_ADDR, memory);
    rsp_sets(DRAM_ADDR, rdram);
    rsp_sets(length_register, size - 1);
    coprocessor(COP0, MOVE_FROM, T0, DMA_BUSY);
    branch(BNE, T0, ZERO, here() - 4);
    nop();
}

static void run_microcode(uint32_t start, uint32_t end) {
    for (uint32_t at = start; at < end; at += 4)
        poke(0xA4001000 + at - start, load_be32(rom + ROM_PROGRAM + at - ENTRY));
    poke(SP_REGISTERS + 16, 1);
}

// A function that stores A1 at A0.
static uint32_t define_writer(void) {
    immediate(SW, A1, A0, 0);
    special(JR, 0, RA, 0);
    nop();
    return here() - 12;
}

static uint32_t write_word(uint32_t writer, uint32_t address, uint32_t value) {
    point(A0, uncached(0x80000000 + address));
    point(A1, value);
    return call(writer);
}

// The microcode turns each of two words in its queue into a command, and then runs one that the CPU has written.
TEST(commands_keep_their_callers_through_the_rsp) {
    for (glow64_clock clock = GLOW64_CLOCK_STEADY; clock <= GLOW64_CLOCK_CONSOLE; clock++) {
        begin_functions();
        uint32_t writer = define_writer(), microcode = here();
        rsp_transfers(BUFFER, QUEUE, RD_LEN, 8);
        for (uint32_t i = 0; i < 2; i++) {
            immediate(ORI, GP, ZERO, 4 * (int32_t)i);
            immediate(LW, A0, GP, BUFFER);
            immediate(SW, A0, ZERO, OUTPUT);
            rsp_transfers(OUTPUT, LIST + 8 * i, WR_LEN, 8);
        }
        rsp_sets(DP_START, LIST);
        rsp_sets(DP_END, LIST + 24);
        emit(BREAK);
        uint32_t end = here();
        begin_main();
        uintptr_t expected[3];
        expected[2] = write_word(writer, LIST + 16, SYNC_PIPE);
        write_word(writer, QUEUE, SYNC_TILE);
        expected[0] = write_word(writer, QUEUE, SYNC_PIPE);
        expected[1] = write_word(writer, QUEUE + 4, SYNC_TILE);
        run_microcode(microcode, end);
        listen(clock);
        assert_int_equal(heard.command_count, 3);
        assert_memory_equal(heard.commands, expected, sizeof expected);
        assert_in_range(heard.cycles, 20, 200);
    }
}

TEST(a_list_in_cached_memory_belongs_to_whoever_sends_it) {
    begin_functions();
    uint32_t writer = define_writer();
    begin_main();
    poke(DP_REGISTERS, LIST);
    point(A0, DP_REGISTERS + 4);
    point(A1, LIST + 8);
    uint32_t sender = call(writer);
    listen(GLOW64_CLOCK_STEADY);
    assert_int_equal(heard.commands[0], sender);
}

// The command in the queue makes the microcode move 16 bytes, and then load two from `used`.
static uint32_t run_transfer(unsigned length_register, uint32_t memory_skew, uint32_t rdram_skew, int32_t used) {
    begin_functions();
    uint32_t writer = define_writer(), microcode = here();
    rsp_transfers(BUFFER, QUEUE, RD_LEN, 8);
    immediate(LW, A0, GP, BUFFER);
    rsp_transfers(OUTPUT + memory_skew, LIST + rdram_skew, length_register, 16);
    immediate(LH, A1, ZERO, OUTPUT + used);
    emit(BREAK);
    uint32_t end = here();
    begin_main();
    uint32_t caller = write_word(writer, QUEUE, 1);
    run_microcode(microcode, end);
    listen(GLOW64_CLOCK_STEADY);
    return caller;
}

TEST(a_misaligned_read_is_a_hazard_unless_it_is_allowed_for) {
    uint32_t caller = run_transfer(RD_LEN, 0, 4, 0);
    assert_int_equal(heard.hazard_count, 1);
    assert_int_equal(heard.hazard.address, LIST + 4);
    assert_int_equal(heard.hazard.stack.addresses[1], caller);
    run_transfer(RD_LEN, 0, 4, 4);
    assert_int_equal(heard.hazard_count, 0);
    run_transfer(RD_LEN, 0, 3, 15);
    assert_int_equal(heard.hazard_count, 1);
}

TEST(a_write_is_a_hazard_unless_both_addresses_lose_the_same) {
    run_transfer(WR_LEN, 0, 2, 0);
    assert_int_equal(heard.hazard_count, 1);
    run_transfer(WR_LEN, 2, 2, 0);
    assert_int_equal(heard.hazard_count, 0);
}

// As libdragon's mixer does: it fetches what precedes its output, and puts that in front.
TEST(keeping_the_bytes_before_a_misaligned_write_is_sound) {
    for (unsigned way = 0; way < 3; way++) {
        bool in_place = way > 0, reads_more = way < 2;
        begin_functions();
        uint32_t microcode = here();
        rsp_transfers(BUFFER, LIST + 4, RD_LEN, reads_more ? 16 : 8);
        immediate(LW, A1, ZERO, BUFFER);
        immediate(SW, A1, ZERO, OUTPUT);
        rsp_transfers(in_place ? BUFFER : OUTPUT, LIST + 4, WR_LEN, 16);
        emit(BREAK);
        uint32_t end = here();
        begin_main();
        run_microcode(microcode, end);
        listen(GLOW64_CLOCK_STEADY);
        assert_int_equal(heard.hazard_count, in_place && reads_more);
    }
}

int run_origin_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_keep_their_callers_through_the_rsp),
        cmocka_unit_test(a_list_in_cached_memory_belongs_to_whoever_sends_it),
        cmocka_unit_test(a_misaligned_read_is_a_hazard_unless_it_is_allowed_for),
        cmocka_unit_test(a_write_is_a_hazard_unless_both_addresses_lose_the_same),
        cmocka_unit_test(keeping_the_bytes_before_a_misaligned_write_is_sound),
    };
    return cmocka_run_group_tests_name("origins", tests, NULL, NULL);
}
