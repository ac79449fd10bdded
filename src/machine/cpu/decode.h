// An instruction, taken apart once so that the interpreter need not do it each time round a loop.
#pragma once

#include <stdint.h>

// clang-format off
// UNDECODED is zero, so that fresh memory needs no setting up. FAR is where a jump out of the current segment lands.
#define OPERATIONS(X) \
    X(UNDECODED) X(FAR) \
    X(RESERVED) X(NOP) X(SYSCALL) X(BREAK) X(TRAP) X(TRAP_IMMEDIATE) X(COP0) \
    X(ADDI) X(ADDIU) X(DADDI) X(DADDIU) X(SLTI) X(SLTIU) X(ANDI) X(ORI) X(XORI) X(LUI) \
    X(ADD) X(ADDU) X(SUB) X(SUBU) X(DADD) X(DADDU) X(DSUB) X(DSUBU) \
    X(AND) X(OR) X(XOR) X(NOR) X(SLT) X(SLTU) \
    X(SLL) X(SRL) X(SRA) X(SLLV) X(SRLV) X(SRAV) X(DSLL) X(DSRL) X(DSRA) X(DSLLV) X(DSRLV) X(DSRAV) \
    X(MFHI) X(MTHI) X(MFLO) X(MTLO) \
    X(MULT) X(MULTU) X(DMULT) X(DMULTU) X(DIV) X(DIVU) X(DDIV) X(DDIVU) \
    X(LB) X(LBU) X(LH) X(LHU) X(LW) X(LWU) X(LD) X(LWL) X(LWR) X(LDL) X(LDR) \
    X(SB) X(SH) X(SW) X(SD) X(SWL) X(SWR) X(SDL) X(SDR) X(LINKED) \
    X(LWC1) X(LDC1) X(SWC1) X(SDC1) X(MFC1) X(DMFC1) X(CFC1) X(MTC1) X(DMTC1) X(CTC1) X(FPU) \
    X(JUMP) X(JUMP_REGISTER) X(BEQ) X(BNE) X(BLEZ) X(BGTZ) X(BEQL) X(BNEL) X(BLEZL) X(BGTZL) \
    X(BRANCH_ON_SIGN) X(BRANCH_ON_FPU)
// clang-format on

#define OPERATION_NAME(name) OP_##name,
typedef enum { OPERATIONS(OPERATION_NAME) } operation;

// The bits of `t` in the last two kinds of branch.
enum { BRANCH_IF_TRUE = 1, BRANCH_LIKELY = 2 };

typedef struct {
    uint8_t operation;
    uint8_t to;      // the register written, or GPR_SINK
    uint8_t s, t;    // the registers read
    int32_t operand; // an immediate, a shift, a branch's distance in instructions, or else the whole word
} instruction;

instruction glow64_cpu_decode(uint32_t word);
