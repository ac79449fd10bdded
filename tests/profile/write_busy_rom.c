// Writes a ROM whose costs are known. In every frame, the RSP spins for 1.92 ms in "rsp_spin", and the RDP fills the
// screen. Beside them, the CPU spends 0.96 ms of an even frame in `light`, and 24 ms of an odd one in `heavy`.
// It prints "round" before each even frame, and reads the second controller before each odd one: A makes it exit.
#include "machine/cartridge.h"
#include "symbols/images.h"

#include <stdio.h>

#define SI_REGISTERS UINT32_C(0xA4800000)
#define EMUX_EXIT UINT32_C(0x4200006C)
#define RDRAM UINT32_C(0x80000000)

enum {
    BUFFERS = 0x100000,
    BUFFER_SIZE = 0x40000,
    MICROCODE = 0x300000,
    DESCRIPTION = 0x300100,
    NAME = 0x300200,
    COMMANDS_SIZE = 0x30,
    JOYBUS = 0x300800,
    PIF_RAM = 0x1FC007C0,
    SYMBOL_TABLE = 0x3000,
    RSP_LAPS = 30000, // of four cycles
    CYCLES_PER_LAP = 3,
};

static void poke_words(uint32_t address, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) poke(RDRAM + address + 4 * i, words[i]);
}

#define POKE_WORDS(address, ...) poke_words(address, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

// Until the beam has reached the next field's picture, so that no frame's work starts before the last is on screen.
static void wait_for_picture(void) {
    wait_for_next_field();
    uint32_t loop = here();
    peek(T1, VI_CURRENT);
    immediate(ANDI, T1, T1, 0x40);
    branch(BEQ, T1, ZERO, loop);
    nop();
}

static void set_up(void) {
    // li t0, RSP_LAPS; nop; loop: addiu t0, -1; bnez t0, loop; nop; break
    POKE_WORDS(MICROCODE, 0x34080000 | RSP_LAPS, 0, 0x2508FFFF, 0x1500FFFE, 0, BREAK);
    POKE_WORDS(DESCRIPTION, RDRAM + MICROCODE, RDRAM + MICROCODE + 24, 0, 0, RDRAM + NAME);
    POKE_WORDS(NAME, 0x7273705F, 0x7370696E, 0);
    POKE_WORDS(SP_REGISTERS - RDRAM, 0x1000, MICROCODE, 23);
    for (uint32_t i = 0; i < 2; i++) // the colour image, the scissor, fill mode, a colour, a rectangle, Sync Full
        POKE_WORDS(COMMANDS + i * COMMANDS_SIZE, 0x3F10013F, BUFFERS + i * BUFFER_SIZE, 0x2D000000, 0x005003C0,
                   0x2F300000, 0, 0x37000000, i ? 0xF801F801 : 0x07C107C1, 0x364FC3BC, 0, 0x29000000, 0);
    POKE_WORDS(JOYBUS, 0x00010401, 0, 0xFE000000); // skips the first controller, and reads the second
    poke(RDRAM + JOYBUS + 60, 1);
    start_video(0x3202, BUFFERS + 2 * BUFFER_SIZE);
    wait_for_picture();
}

static void exit_if_pressed(void) {
    POKE_WORDS(SI_REGISTERS - RDRAM, JOYBUS);
    poke(SI_REGISTERS + 16, PIF_RAM);
    wait_while(SI_REGISTERS + 24, 1);
    POKE_WORDS(SI_REGISTERS - RDRAM, JOYBUS + 64, PIF_RAM);
    wait_while(SI_REGISTERS + 24, 1);
    peek(T1, RDRAM + JOYBUS + 64 + 4);
    shift(SRL, T1, T1, 31); // A
    branch(BEQ, T1, ZERO, here() + 12);
    nop();
    emit(EMUX_EXIT);
}

static void make_frame(uint32_t buffer, uint32_t function, uint32_t cycles) {
    POKE_WORDS(DP_REGISTERS - RDRAM, COMMANDS + buffer * COMMANDS_SIZE, COMMANDS + (buffer + 1) * COMMANDS_SIZE);
    poke(SP_REGISTERS + 0x40000, 0);
    poke(SP_REGISTERS + 16, 5);
    point(A0, cycles / CYCLES_PER_LAP);
    jump(JAL, function);
    nop();
    uint32_t until_halted = here();
    peek(T1, SP_REGISTERS + 16);
    immediate(ANDI, T1, T1, 1);
    branch(BEQ, T1, ZERO, until_halted);
    nop();
    poke(VI_ORIGIN, BUFFERS + buffer * BUFFER_SIZE);
    wait_for_picture();
}

// A function that counts A0 down.
static uint32_t emit_countdown(void) {
    uint32_t start = here();
    immediate(ADDIU, A0, A0, -1);
    branch(BNE, A0, ZERO, start);
    nop();
    special(JR, 0, RA, 0);
    nop();
    return start;
}

int main(int argc, char **argv) {
    enum { FUNCTIONS_SIZE = 48 };
    begin_rom();
    jump(J, ENTRY + FUNCTIONS_SIZE);
    nop();
    uint32_t light = emit_countdown(), heavy = emit_countdown(), start = here();
    set_up();
    uint32_t round = here();
    print("round\n");
    make_frame(0, light, 90000);
    exit_if_pressed();
    make_frame(1, heavy, 2250000);
    jump(J, round);
    nop();

    const written_symbol symbols[] = {
        {.function = "light", .file = "src/busy.c", .address = light, .line = 10, .starts_function = true},
        {.function = "heavy</script>",
         .file = "src/\"busy\xFF.c",
         .address = heavy,
         .line = 20,
         .starts_function = true},
        {.function = "main", .file = "src/busy.c", .address = start, .line = 30, .starts_function = true},
        {.function = "last", .file = "src/busy.c", .address = here(), .line = 90, .starts_function = true},
    };
    image table = plain_table(2, symbols, COUNT_OF(symbols));
    memcpy(rom + SYMBOL_TABLE, table.bytes, table.size);
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) return 1;
    bool written = fwrite(rom, sizeof rom, 1, file) == 1;
    return fclose(file) != 0 || !written;
}
