// Assembles a bare-metal ROM, one instruction a call, and runs it through the public API.
#pragma once

#include "testing.h"

#include <glow64/console.h>

enum { ZERO, AT, V0, V1, A0, A1, A2, A3, T0, T1, T2, T3, K0 = 26, K1, SP = 29, RA = 31 };

// clang-format off
typedef enum {
    REGIMM = 1, J, JAL, BEQ, BNE, BLEZ, BGTZ, ADDI, ADDIU, SLTI, SLTIU, ANDI, ORI, XORI, LUI, COP0, COP1, COP2,
    BEQL = 20, BNEL, BLEZL, BGTZL, DADDI, DADDIU, LDL, LDR,
    LB = 32, LH, LWL, LW, LBU, LHU, LWR, LWU, SB, SH, SWL, SW, SDL, SDR, SWR, CACHE, LL, LWC1,
    LDC1 = 53, LD = 55, SC, SWC1, SDC1 = 61, SD = 63,
} mips_opcode;

typedef enum {
    SLL, SRL = 2, SRA, SLLV, SRLV = 6, SRAV, JR, JALR, SYSCALL = 12, BREAK,
    MFHI = 16, MTHI, MFLO, MTLO, DSLLV, DSRLV = 22, DSRAV, MULT, MULTU, DIV, DIVU, DMULT, DMULTU, DDIV, DDIVU,
    ADD, ADDU, SUB, SUBU, AND, OR, XOR, NOR, SLT = 42, SLTU, DADD, DADDU, DSUB, DSUBU,
    TGE, TGEU, TLT, TLTU, TEQ, TNE = 54, DSLL = 56, DSRL = 58, DSRA, DSLL32, DSRL32 = 62, DSRA32,
} mips_function;
// clang-format on

typedef enum { MOVE_FROM, DMOVE_FROM, CONTROL_FROM, MOVE_TO = 4, DMOVE_TO, CONTROL_TO } coprocessor_move;
enum { CONTEXT = 4, BAD_ADDRESS = 8, COUNT, ENTRY_HI, COMPARE, STATUS, CAUSE, EPC };

#define ENTRY UINT32_C(0x80001000)
#define SCRATCH UINT32_C(0x80200000)
#define SP_REGISTERS UINT32_C(0xA4040000)
#define DP_REGISTERS UINT32_C(0xA4100000)
#define MI_MASK UINT32_C(0xA430000C)
#define VI_REGISTERS UINT32_C(0xA4400000)
#define VI_ORIGIN (VI_REGISTERS + 4)
#define VI_CURRENT (VI_REGISTERS + 16)
#define ERET UINT32_C(0x42000018)

enum { ROM_SIZE = 0x4000 };
enum { COMMANDS = 0x280000 }; // where `draw` puts them
extern uint8_t rom[ROM_SIZE];
extern glow64_clock rom_clock; // of `run` and those below it; begin_rom sets it to the console's
extern bool rom_interprets;

void begin_rom(void);
uint32_t here(void);
void emit(uint32_t word);
void nop(void);
void immediate(mips_opcode opcode, unsigned rt, unsigned rs, int32_t value);
void special(mips_function function, unsigned rd, unsigned rs, unsigned rt);
void shift(mips_function function, unsigned rd, unsigned rt, unsigned amount);
void coprocessor(mips_opcode which, coprocessor_move move, unsigned rt, unsigned rd);
// These two leave the delay slot to the caller.
void branch(mips_opcode opcode, unsigned rs, unsigned rt, uint32_t target);
void jump(mips_opcode opcode, uint32_t target);

uint32_t uncached(uint32_t address);

// Sequences, which may use AT and K1. `poke` and `peek` go round the cache.
void set(unsigned rd, uint64_t value);
void point(unsigned rd, uint32_t address);
void poke(uint32_t address, uint32_t value);
void peek(unsigned rd, uint32_t address);
void wait_while(uint32_t address, uint16_t bits);
void print(const char *text);
void park(void);
void start_video(uint32_t control, uint32_t origin); // 320 by 240
void wait_for_next_field(void);
// Stores RDP commands at an address, and returns their end.
uint32_t store_commands(uint32_t address, const uint64_t *commands, size_t count);
void draw(const uint64_t *commands, size_t count);
// What is emitted between these two runs at every exception.
uint32_t begin_handler(void);
void end_handler(uint32_t start);

typedef struct {
    bool succeeded;
    glow64_error error;
    glow64_console_ending ending;
    char printed[256];
    size_t frame_count;
    glow64_frame frames[8]; // the run stops when these are full
    size_t cache_mistakes;  // only from `run` and those below it
    glow64_hazard last_cache_mistake;
    uint64_t gpr[32];  // only from run_to_here
    uint8_t hidden[8]; // likewise: the hidden bits at SCRATCH
} outcome;

// Supplies `user`, `start`, `show`, `print` and `ending`.
outcome run_with(glow64_console_desc desc);
outcome run(void);
// Runs what has been emitted, which must get to its end, and gives the registers there.
outcome run_to_here(void);
// Runs what has been emitted, which must fail with `text` in its message.
void expect_failure(const char *text);

int run_device_tests(void);
int run_ending_tests(void);
