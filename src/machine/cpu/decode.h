// An instruction, taken apart into the operations that the interpreter runs.
#pragma once

#include "machine/cpu/cpu.h"

// clang-format off
// The FPU's operations that have a shortcut, with their format and function.
#define FPU_SHORTCUTS(X) \
    X(ADD_S, SINGLE, ADD) X(SUB_S, SINGLE, SUBTRACT) X(MUL_S, SINGLE, MULTIPLY) X(DIV_S, SINGLE, DIVIDE) \
    X(ADD_D, DOUBLE, ADD) X(SUB_D, DOUBLE, SUBTRACT) X(MUL_D, DOUBLE, MULTIPLY) X(DIV_D, DOUBLE, DIVIDE) \
    X(SQRT_S, SINGLE, SQUARE_ROOT) X(ABS_S, SINGLE, ABSOLUTE) X(NEG_S, SINGLE, NEGATE) \
    X(COMPARE_S, SINGLE, COMPARE) X(COMPARE_D, DOUBLE, COMPARE) \
    X(TRUNC_W_S, SINGLE, ROUND_TO_WORD + TO_ZERO) X(TRUNC_W_D, DOUBLE, ROUND_TO_WORD + TO_ZERO) \
    X(CVT_S_W, WORD, CONVERT_TO_SINGLE) X(CVT_D_W, WORD, CONVERT_TO_DOUBLE) \
    X(CVT_S_D, DOUBLE, CONVERT_TO_SINGLE) X(CVT_D_S, SINGLE, CONVERT_TO_DOUBLE)

// Those that need no call in the usual case.
#define QUICK_OPERATIONS(X) \
    X(TRAP) X(MFC0) X(CACHE) \
    X(ADD) X(ADDU) X(SUB) X(SUBU) X(DADD) X(DADDU) X(DSUB) X(DSUBU) X(AND) X(OR) X(XOR) X(NOR) X(SLT) X(SLTU) \
    X(SLL) X(SRL) X(SRA) X(DSLL) X(DSRL) X(DSRA) \
    X(MULT) X(MULTU) X(DMULT) X(DMULTU) X(DIV) X(DIVU) X(DDIV) X(DDIVU) \
    X(LB) X(LBU) X(LH) X(LHU) X(LW) X(LWU) X(LD) X(LWL) X(LWR) X(LDL) X(LDR) \
    X(SB) X(SH) X(SW) X(SD) X(SWL) X(SWR) X(SDL) X(SDR) \
    X(LWC1) X(SET_LOW_HALF) X(SET_HIGH_HALF) FPU_SHORTCUTS(X)
#define SLOW_OPERATIONS(X) \
    X(LINK) X(DEFER_BRANCH) X(RAISE) X(COP0) X(COP2) X(LL) X(LLD) X(SC) X(SCD) X(CFC1) X(CTC1) X(FPU)
#define CONDITIONAL_BRANCHES(X) X(BEQ) X(BNE) X(BLT) X(BGE)

// LINE, NATIVE, LINK and DEFER_BRANCH are no instructions: blocks.c adds them.
#define OPERATIONS(X) \
    X(LINE) X(NATIVE) QUICK_OPERATIONS(X) SLOW_OPERATIONS(X) CONDITIONAL_BRANCHES(X) X(JUMP) X(JUMP_REGISTER)
// clang-format on

#define OPERATION_NAME(name, ...) OP_##name,
typedef enum { OP_NONE, OPERATIONS(OPERATION_NAME) OPERATION_COUNT } cpu_operation;

static inline bool leaves_block(cpu_operation op) { return op >= OP_BEQ; }
static inline bool is_slow(cpu_operation op) { return op >= OP_LINK && op <= OP_FPU; }
static inline bool is_store(cpu_operation op) { return op >= OP_SB && op <= OP_SDR; }
static inline bool writes_hi_and_lo(cpu_operation op) { return op >= OP_MULT && op <= OP_DDIVU; }
static inline bool writes_one_half(cpu_operation op) { return op >= OP_LWC1 && op <= OP_SET_HIGH_HALF; }

typedef struct {
    uint8_t operation;
    uint8_t to;      // the register written, or REGISTER_SINK
    uint8_t s, t;    // the registers read, or 0
    int32_t operand; // an immediate, a shift, a branch's target, or else the whole word
} cpu_action;

// The operand of OP_RAISE is an exception, and a coprocessor's number times this.
enum { RAISED_BY_COPROCESSOR = 0x100 };

typedef struct {
    cpu_action first, second;
    bool likely;     // a branch that skips its delay slot if it is not taken
    bool ends_block; // it may change what the instructions after it are or mean, or let an interrupt in
} cpu_instruction;

cpu_instruction glow64_cpu_decode(uint32_t word, uint32_t pc, cpu_mode mode);
