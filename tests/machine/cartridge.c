#include "machine/cartridge.h"

#include "base/bits.h"

uint8_t rom[ROM_SIZE];
glow64_clock rom_clock;
bool rom_interprets;
static size_t rom_used;
static const glow64_rdram *rdram;

enum { PROGRAM_OFFSET = 0x1000, SAVED_REGISTERS = 0x300000 };

void begin_rom(void) {
    memset(rom, 0, sizeof rom);
    rom_clock = GLOW64_CLOCK_CONSOLE;
    store_be32(rom, 0x80371240);
    store_be32(rom + 8, ENTRY);
    rom_used = PROGRAM_OFFSET;
}

uint32_t here(void) { return ENTRY + rom_used - PROGRAM_OFFSET; }

void emit(uint32_t word) {
    assert_true(rom_used < sizeof rom);
    store_be32(rom + rom_used, word);
    rom_used += 4;
}

void nop(void) { emit(0); }

void immediate(mips_opcode opcode, unsigned rt, unsigned rs, int32_t value) {
    emit((uint32_t)opcode << 26 | rs << 21 | rt << 16 | (value & 0xFFFF));
}

void special(mips_function function, unsigned rd, unsigned rs, unsigned rt) {
    emit(rs << 21 | rt << 16 | rd << 11 | function);
}

void shift(mips_function function, unsigned rd, unsigned rt, unsigned amount) {
    emit(rt << 16 | rd << 11 | amount << 6 | function);
}

void coprocessor(mips_opcode which, coprocessor_move move, unsigned rt, unsigned rd) {
    immediate(which, rt, move, rd << 11);
}

void branch(mips_opcode opcode, unsigned rs, unsigned rt, uint32_t target) {
    immediate(opcode, rt, rs, (int32_t)(target - here() - 4) / 4);
}

static uint32_t jump_word(mips_opcode opcode, uint32_t target) {
    return (uint32_t)opcode << 26 | bit_field(target, 2, 26);
}

void jump(mips_opcode opcode, uint32_t target) { emit(jump_word(opcode, target)); }

void point(unsigned rd, uint32_t address) {
    immediate(LUI, rd, ZERO, address >> 16);
    immediate(ORI, rd, rd, address);
}

void set(unsigned rd, uint64_t value) {
    point(rd, value >> 32);
    for (int low = 16; low >= 0; low -= 16) {
        shift(DSLL, rd, rd, 16);
        immediate(ORI, rd, rd, value >> low);
    }
}

uint32_t uncached(uint32_t address) { return address >> 29 == 4 ? address + 0x20000000 : address; }

void poke(uint32_t address, uint32_t value) {
    point(AT, uncached(address));
    point(K1, value);
    immediate(SW, K1, AT, 0);
}

void peek(unsigned rd, uint32_t address) {
    point(AT, uncached(address));
    immediate(LWU, rd, AT, 0);
}

void wait_while(uint32_t address, uint16_t bits) {
    uint32_t loop = here();
    peek(K1, address);
    immediate(ANDI, K1, K1, bits);
    branch(BNE, K1, ZERO, loop);
    nop();
}

void print(const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at < length; at += 4) {
        char word[4] = {0};
        for (size_t i = 0; i < 4 && at + i < length; i++) word[i] = text[at + i];
        poke(0xB3FF0020 + at, load_be32(word));
    }
    poke(0xB3FF0014, length);
}

void park(void) {
    jump(J, here());
    nop();
}

void start_video(uint32_t control, uint32_t origin) {
    bool interlaced = control & 0x40;
    const uint32_t registers[] = {control, origin, 320,        2,          0, 0,     525 - interlaced,
                                  3093,    0,      0x006C02EC, 0x002501FF, 0, 0x200, 0x400};
    for (size_t i = 0; i < COUNT_OF(registers); i++) poke(VI_REGISTERS + 4 * i, registers[i]);
}

void wait_for_next_field(void) {
    uint32_t loop = here();
    peek(K1, VI_CURRENT);
    immediate(ANDI, K1, K1, 0x100);
    branch(BEQ, K1, ZERO, loop);
    nop();
    wait_while(VI_CURRENT, 0x3FE);
}

uint32_t store_commands(uint32_t address, const uint64_t *commands, size_t count) {
    for (size_t i = 0; i < 2 * count; i++) poke(0xA0000000 + address + 4 * i, commands[i / 2] >> (i % 2 ? 0 : 32));
    return address + 8 * count;
}

void draw(const uint64_t *commands, size_t count) {
    uint32_t end = store_commands(COMMANDS, commands, count);
    poke(DP_REGISTERS, COMMANDS);
    poke(DP_REGISTERS + 4, end);
}

uint32_t begin_handler(void) {
    emit(0); // becomes a jump over the handler
    nop();
    return here();
}

void end_handler(uint32_t start) {
    store_be32(rom + PROGRAM_OFFSET + (start - 8 - ENTRY), jump_word(J, here()));
    poke(0x80000000, jump_word(J, start));
    poke(0x80000180, jump_word(J, start));
}

static void on_start(void *user, const glow64_rdram *memory) {
    (void)user;
    rdram = memory;
}

static bool on_show(void *user, const glow64_frame *frame) {
    outcome *result = user;
    result->frames[result->frame_count++] = *frame;
    return result->frame_count < COUNT_OF(result->frames);
}

static bool on_print(void *user, const char *text, size_t length) {
    outcome *result = user;
    size_t used = strlen(result->printed);
    if (used + length < sizeof result->printed) memcpy(result->printed + used, text, length);
    for (size_t i = 0; i < COUNT_OF(result->gpr); i++)
        result->gpr[i] = load_be64(rdram->bytes + SAVED_REGISTERS + 8 * i);
    memcpy(result->hidden, rdram->hidden + (SCRATCH & 0xFFFFFF) / 2, sizeof result->hidden);
    return *text != '$';
}

outcome run_with(glow64_console_desc desc) {
    outcome result = {0};
    desc.playback.threads = 1;
    desc.playback.user = &result;
    desc.playback.start = on_start;
    desc.playback.show = on_show;
    desc.playback.print = on_print;
    desc.interprets = rom_interprets;
    desc.ending = &result.ending;
    result.succeeded = glow64_console_run(&desc, rom, sizeof rom, &result.error);
    return result;
}

static void on_hazard(void *user, const glow64_hazard *hazard) {
    outcome *result = user;
    if (hazard->kind != GLOW64_HAZARD_DIRTY_CACHE && hazard->kind != GLOW64_HAZARD_STALE_CACHE) return;
    result->cache_mistakes++;
    result->last_cache_mistake = *hazard;
    result->last_cache_mistake.text = NULL;
}

outcome run(void) {
    return run_with((glow64_console_desc){.playback.hazard = on_hazard, .patience = 2, .clock = rom_clock});
}

outcome run_to_here(void) {
    point(AT, 0xA0000000 + SAVED_REGISTERS);
    for (unsigned i = 0; i < 32; i++) immediate(SD, i, AT, 8 * i);
    print("$");
    outcome result = run();
    assert_string_equal(result.error.message, "");
    assert_non_null(strchr(result.printed, '$'));
    return result;
}

void expect_failure(const char *text) {
    outcome result = run();
    assert_false(result.succeeded);
    if (!strstr(result.error.message, text)) fail_msg("\"%s\" is not in \"%s\"", text, result.error.message);
}
