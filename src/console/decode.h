// An instruction, taken apart once so that the interpreter need not do it each time round a loop.
#pragma once

#include <stdint.h>

// clang-format off
typedef enum {
    OP_UNDECODED, // zero, so that fresh memory needs no setting up
    OP_FAR,       // not an instruction: where a jump out of the current segment lands
    OP_RESERVED, OP_NOP, OP_SYSCALL, OP_BREAK, OP_TRAP, OP_TRAP_IMMEDIATE, OP_COP0,

    OP_ADDI, OP_ADDIU, OP_DADDI, OP_DADDIU, OP_SLTI, OP_SLTIU, OP_ANDI, OP_ORI, OP_XORI, OP_LUI,
    OP_ADD, OP_ADDU, OP_SUB, OP_SUBU, OP_DADD, OP_DADDU, OP_DSUB, OP_DSUBU,
    OP_AND, OP_OR, OP_XOR, OP_NOR, OP_SLT, OP_SLTU,
    OP_SLL, OP_SRL, OP_SRA, OP_SLLV, OP_SRLV, OP_SRAV, OP_DSLL, OP_DSRL, OP_DSRA, OP_DSLLV, OP_DSRLV, OP_DSRAV,
    OP_MFHI, OP_MTHI, OP_MFLO, OP_MTLO,
    OP_MULT, OP_MULTU, OP_DMULT, OP_DMULTU, OP_DIV, OP_DIVU, OP_DDIV, OP_DDIVU,

    OP_LB, OP_LBU, OP_LH, OP_LHU, OP_LW, OP_LWU, OP_LD, OP_LWL, OP_LWR, OP_LDL, OP_LDR,
    OP_SB, OP_SH, OP_SW, OP_SD, OP_SWL, OP_SWR, OP_SDL, OP_SDR, OP_LINKED,

    OP_LWC1, OP_LDC1, OP_SWC1, OP_SDC1, OP_MFC1, OP_DMFC1, OP_CFC1, OP_MTC1, OP_DMTC1, OP_CTC1, OP_FPU,

    OP_JUMP, OP_JUMP_REGISTER, OP_BEQ, OP_BNE, OP_BLEZ, OP_BGTZ, OP_BEQL, OP_BNEL, OP_BLEZL, OP_BGTZL,
    OP_BRANCH_ON_SIGN, OP_BRANCH_ON_FPU,
} operation;
// clang-format on

// The bits of `t` in the last two kinds of branch.
enum { BRANCH_IF_TRUE = 1, BRANCH_LIKELY = 2 };

typedef struct {
    uint8_t operation;
    uint8_t to;      // the register written, or GPR_SINK
    uint8_t s, t;    // the registers read
    int32_t operand; // an immediate, a shift, a branch's distance in instructions, or else the whole word
} instruction;

instruction glow64_cpu_decode(uint32_t word);
