#include "machine/cpu/decode.h"

#include "machine/cpu/encoding.h"
#include "machine/cpu/fpu.h"

// Where an instruction keeps its registers and its operand.
typedef enum {
    SIGNED,
    UNSIGNED,
    UPPER,
    LOADED,
    MERGED, // reads rt too
    STORED,
    REGISTERS,
    FACTORS,
    WHOLE_WORD,
    SHIFT,
    SHIFT_32,
    FROM_HI_LO,
    TO_HI_LO,
    CONDITION,
    BRANCH,
    BRANCH_ZERO_FIRST, // compares zero with rs
    JUMP,
} layout;

typedef struct {
    uint8_t operation, layout;
    bool is_wide; // outside the kernel, only 64-bit modes have it
} encoding;

#define ENCODING(name, fields)                                                                                         \
    { .operation = OP_##name, .layout = (fields) }
#define WIDE(name, fields)                                                                                             \
    { .operation = OP_##name, .layout = (fields), .is_wide = true }

// clang-format off
static const encoding by_opcode[64] = {
    [0x02] = ENCODING(JUMP, JUMP),     [0x03] = ENCODING(JUMP, JUMP),
    [0x04] = ENCODING(BEQ, BRANCH),    [0x05] = ENCODING(BNE, BRANCH),
    [0x06] = ENCODING(BGE, BRANCH_ZERO_FIRST), [0x07] = ENCODING(BLT, BRANCH_ZERO_FIRST),
    [0x08] = ENCODING(ADD, SIGNED),   [0x09] = ENCODING(ADDU, SIGNED),
    [0x0A] = ENCODING(SLT, SIGNED),   [0x0B] = ENCODING(SLTU, SIGNED),
    [0x0C] = ENCODING(AND, UNSIGNED), [0x0D] = ENCODING(OR, UNSIGNED),
    [0x0E] = ENCODING(XOR, UNSIGNED), [0x0F] = ENCODING(OR, UPPER),
    [0x14] = ENCODING(BEQ, BRANCH),    [0x15] = ENCODING(BNE, BRANCH),
    [0x16] = ENCODING(BGE, BRANCH_ZERO_FIRST), [0x17] = ENCODING(BLT, BRANCH_ZERO_FIRST),
    [0x18] = WIDE(DADD, SIGNED),      [0x19] = WIDE(DADDU, SIGNED),
    [0x1A] = WIDE(LDL, MERGED),        [0x1B] = WIDE(LDR, MERGED),
    [0x20] = ENCODING(LB, LOADED),     [0x21] = ENCODING(LH, LOADED),
    [0x22] = ENCODING(LWL, MERGED),    [0x23] = ENCODING(LW, LOADED),
    [0x24] = ENCODING(LBU, LOADED),    [0x25] = ENCODING(LHU, LOADED),
    [0x26] = ENCODING(LWR, MERGED),    [0x27] = WIDE(LWU, LOADED),
    [0x28] = ENCODING(SB, STORED),     [0x29] = ENCODING(SH, STORED),
    [0x2A] = ENCODING(SWL, STORED),    [0x2B] = ENCODING(SW, STORED),
    [0x2C] = WIDE(SDL, STORED),        [0x2D] = WIDE(SDR, STORED),
    [0x2E] = ENCODING(SWR, STORED),    [0x2F] = ENCODING(CACHE, WHOLE_WORD),
    [0x30] = ENCODING(LL, LOADED),     [0x34] = WIDE(LLD, LOADED),
    [0x37] = WIDE(LD, LOADED),         [0x38] = ENCODING(SC, MERGED),
    [0x3C] = WIDE(SCD, MERGED),        [0x3F] = WIDE(SD, STORED),
};

static const encoding by_function[64] = {
    [0x00] = ENCODING(SLL, SHIFT),       [0x02] = ENCODING(SRL, SHIFT),       [0x03] = ENCODING(SRA, SHIFT),
    [0x04] = ENCODING(SLL, REGISTERS),  [0x06] = ENCODING(SRL, REGISTERS),  [0x07] = ENCODING(SRA, REGISTERS),
    [0x08] = ENCODING(JUMP_REGISTER, STORED), [0x09] = ENCODING(JUMP_REGISTER, REGISTERS),
    [0x10] = ENCODING(OR, FROM_HI_LO), [0x11] = ENCODING(OR, TO_HI_LO),
    [0x12] = ENCODING(OR, FROM_HI_LO), [0x13] = ENCODING(OR, TO_HI_LO),
    [0x14] = WIDE(DSLL, REGISTERS),     [0x16] = WIDE(DSRL, REGISTERS),     [0x17] = WIDE(DSRA, REGISTERS),
    [0x18] = ENCODING(MULT, FACTORS),    [0x19] = ENCODING(MULTU, FACTORS),
    [0x1A] = ENCODING(DIV, FACTORS),     [0x1B] = ENCODING(DIVU, FACTORS),
    [0x1C] = WIDE(DMULT, FACTORS),       [0x1D] = WIDE(DMULTU, FACTORS),
    [0x1E] = WIDE(DDIV, FACTORS),        [0x1F] = WIDE(DDIVU, FACTORS),
    [0x20] = ENCODING(ADD, REGISTERS),   [0x21] = ENCODING(ADDU, REGISTERS),
    [0x22] = ENCODING(SUB, REGISTERS),   [0x23] = ENCODING(SUBU, REGISTERS),
    [0x24] = ENCODING(AND, REGISTERS),   [0x25] = ENCODING(OR, REGISTERS),
    [0x26] = ENCODING(XOR, REGISTERS),   [0x27] = ENCODING(NOR, REGISTERS),
    [0x2A] = ENCODING(SLT, REGISTERS),   [0x2B] = ENCODING(SLTU, REGISTERS),
    [0x2C] = WIDE(DADD, REGISTERS),      [0x2D] = WIDE(DADDU, REGISTERS),
    [0x2E] = WIDE(DSUB, REGISTERS),      [0x2F] = WIDE(DSUBU, REGISTERS),
    [0x30] = ENCODING(TRAP, CONDITION),  [0x31] = ENCODING(TRAP, CONDITION),  [0x32] = ENCODING(TRAP, CONDITION),
    [0x33] = ENCODING(TRAP, CONDITION),  [0x34] = ENCODING(TRAP, CONDITION),  [0x36] = ENCODING(TRAP, CONDITION),
    [0x38] = WIDE(DSLL, SHIFT),          [0x3A] = WIDE(DSRL, SHIFT),          [0x3B] = WIDE(DSRA, SHIFT),
    [0x3C] = WIDE(DSLL, SHIFT_32),       [0x3E] = WIDE(DSRL, SHIFT_32),       [0x3F] = WIDE(DSRA, SHIFT_32),
};
// clang-format on

static uint8_t destination(unsigned index) { return index ? index : REGISTER_SINK; }
static int32_t branch_target(uint32_t word, uint32_t pc) { return (int32_t)(pc + 4 + 4 * (int16_t)word); }

static cpu_instruction just(cpu_action only) { return (cpu_instruction){.first = only}; }

static cpu_instruction raising(cpu_exception exception, unsigned coprocessor) {
    return (cpu_instruction){
        .first = {.operation = OP_RAISE, .operand = exception + coprocessor * RAISED_BY_COPROCESSOR},
        .ends_block = true};
}

static bool has_wide_instructions(cpu_mode mode) { return !(mode & MODE_NOT_KERNEL) || mode & MODE_WIDE_ADDRESSES; }

static cpu_action simplified(cpu_action a) {
    if (a.operation == OP_ADDU && !a.s && !a.t) a.operation = OP_OR; // a constant
    if ((a.operation == OP_BEQ || a.operation == OP_BGE) && a.s == a.t) a.operation = OP_JUMP;
    if (a.operation == OP_SLL && a.to == REGISTER_SINK) a.operation = OP_NONE;
    return a;
}

static cpu_instruction decode_by_table(encoding found, uint32_t word, uint32_t pc, cpu_mode mode) {
    if (!found.operation || (found.is_wide && !has_wide_instructions(mode))) return raising(EXCEPTION_RESERVED, 0);
    unsigned rs = rs_of(word), rt = rt_of(word), rd = rd_of(word), hi_or_lo = word & 2 ? REGISTER_LO : REGISTER_HI;
    cpu_action a = {.operation = found.operation, .s = rs, .t = rt, .operand = (int16_t)word};
    switch ((layout)found.layout) {
    case SIGNED: a.to = rt, a.t = 0; break;
    case UNSIGNED: a.to = rt, a.t = 0, a.operand = (uint16_t)word; break;
    case UPPER: a.to = rt, a.s = a.t = 0, a.operand = (int32_t)(word << 16); break;
    case LOADED: a.to = rt, a.t = 0; break;
    case MERGED: a.to = rt; break;
    case STORED: break;
    case REGISTERS: a.to = rd, a.operand = 0; break;
    case FACTORS: a.operand = 0; break;
    case WHOLE_WORD: a.t = 0, a.operand = (int32_t)word; break;
    case SHIFT: a.to = rd, a.s = 0, a.operand = shift_of(word); break;
    case SHIFT_32: a.to = rd, a.s = 0, a.operand = shift_of(word) + 32; break;
    case FROM_HI_LO: a.to = rd, a.s = hi_or_lo, a.t = 0, a.operand = 0; break;
    case TO_HI_LO: a.to = hi_or_lo, a.t = 0, a.operand = 0; break;
    case CONDITION: a.operand = function_of(word); break;
    case BRANCH: a.operand = branch_target(word, pc); break;
    case BRANCH_ZERO_FIRST: a.s = 0, a.t = rs, a.operand = branch_target(word, pc); break;
    case JUMP:
        a.to = opcode_of(word) == OPCODE_JAL ? GPR_RA : 0;
        a.operand = (int32_t)(((pc + 4) & 0xF0000000) | bit_field(word, 0, 26) << 2);
        break;
    }
    a.to = destination(a.to);
    return (cpu_instruction){.first = simplified(a),
                             .likely = leaves_block(a.operation) && opcode_of(word) >= OPCODE_BEQL,
                             .ends_block = a.operation == OP_CACHE && !(rt & CACHE_OF_DATA)};
}

static cpu_instruction decode_special(uint32_t word, uint32_t pc, cpu_mode mode) {
    switch (function_of(word)) {
    case FUNCTION_SYSCALL: return raising(EXCEPTION_SYSCALL, 0);
    case FUNCTION_BREAK: return raising(EXCEPTION_BREAK, 0);
    case FUNCTION_SYNC: return (cpu_instruction){0};
    default: return decode_by_table(by_function[function_of(word)], word, pc, mode);
    }
}

// The bits of rt in a branch on a sign, or on the FPU's condition.
enum { BRANCH_IF_TRUE = 1, BRANCH_LIKELY = 2, BRANCH_LINKS = 16 };

static cpu_instruction decode_regimm(uint32_t word, uint32_t pc) {
    unsigned rt = rt_of(word);
    if ((rt & 0x0C) == 0)
        return (cpu_instruction){.first = simplified((cpu_action){.operation = rt & BRANCH_IF_TRUE ? OP_BGE : OP_BLT,
                                                                  .to = rt & BRANCH_LINKS ? GPR_RA : REGISTER_SINK,
                                                                  .s = rs_of(word),
                                                                  .operand = branch_target(word, pc)}),
                                 .likely = rt & BRANCH_LIKELY};
    if (rt < 0x08 || (rt > 0x0C && rt != 0x0E)) return raising(EXCEPTION_RESERVED, 0);
    return (cpu_instruction){.first = {.operation = OP_OR, .to = REGISTER_SCRATCH, .operand = (int16_t)word},
                             .second = {.operation = OP_TRAP, .s = rs_of(word), .t = REGISTER_SCRATCH, .operand = rt}};
}

static cpu_instruction decode_cop0(uint32_t word, cpu_mode mode) {
    unsigned kind = rs_of(word), index = rd_of(word);
    cpu_action a = {.operation = OP_COP0, .to = REGISTER_SINK, .operand = (int32_t)word};
    if (kind == MOVE_FROM || kind == WIDE_MOVE_FROM) {
        a.to = destination(rt_of(word));
        if (kind == MOVE_FROM && index >= COP0_STATUS && index <= COP0_EPC && !(mode & MODE_NOT_KERNEL))
            a.operation = OP_MFC0, a.operand = index;
        return just(a);
    }
    if (kind >= FIRST_FUNCTION && function_of(word) == EMUX_DETECT) a.to = destination(emux_first_of(word));
    return (cpu_instruction){.first = a, .ends_block = true};
}

static cpu_operation fpu_operation(uint32_t word) {
    unsigned function = function_of(word) >= COMPARE ? COMPARE : function_of(word);
#define FIND_SHORTCUT(name, its_format, its_function)                                                                  \
    if (format_of(word) == (its_format) && function == (its_function)) return OP_##name;
    FPU_SHORTCUTS(FIND_SHORTCUT)
    return OP_FPU;
}

// Without FR, an odd register is the high half of the even one before it.
static uint8_t fpu_pair(unsigned index, cpu_mode mode) {
    return FIRST_FPR + (mode & MODE_WIDE_FPU ? index : index & ~1U);
}
static bool is_high_half(unsigned index, cpu_mode mode) { return !(mode & MODE_WIDE_FPU) && index & 1; }

static cpu_instruction decode_cop1(uint32_t word, uint32_t pc, cpu_mode mode) {
    enum { CONTROL_REVISION = 0, CONTROL_STATUS = 31, REVISION = 0xA00 };
    unsigned rt = rt_of(word), fs = rd_of(word);
    uint8_t to = destination(rt), pair = fpu_pair(fs, mode);
    bool high = is_high_half(fs, mode);
    switch (rs_of(word)) {
    case MOVE_FROM:
        return just((cpu_action){.operation = high ? OP_DSRA : OP_SRA, .to = to, .t = pair, .operand = high ? 32 : 0});
    case WIDE_MOVE_FROM: return just((cpu_action){.operation = OP_OR, .to = to, .s = pair});
    case MOVE_TO:
        return just((cpu_action){.operation = high ? OP_SET_HIGH_HALF : OP_SET_LOW_HALF, .to = pair, .s = rt});
    case WIDE_MOVE_TO: return just((cpu_action){.operation = OP_OR, .to = pair, .s = rt});
    case CONTROL_FROM:
        return just((cpu_action){.operation = fs == CONTROL_STATUS ? OP_CFC1 : OP_OR,
                                 .to = to,
                                 .operand = fs == CONTROL_REVISION ? REVISION : 0});
    case CONTROL_TO:
        return just(
            (cpu_action){.operation = fs == CONTROL_STATUS ? OP_CTC1 : OP_NONE, .to = REGISTER_CONDITION, .s = rt});
    case BRANCH_ON_CONDITION:
        return (cpu_instruction){.first = {.operation = rt & BRANCH_IF_TRUE ? OP_BNE : OP_BEQ,
                                           .to = REGISTER_SINK,
                                           .s = REGISTER_CONDITION,
                                           .operand = branch_target(word, pc)},
                                 .likely = rt & BRANCH_LIKELY};
    default: // only the first operand's number is made even
        if (function_of(word) == MOVE && (format_of(word) == SINGLE || format_of(word) == DOUBLE))
            return just((cpu_action){.operation = OP_OR, .to = FIRST_FPR + shift_of(word), .s = pair});
        return just((cpu_action){.operation = fpu_operation(word),
                                 .to = function_of(word) >= COMPARE ? REGISTER_CONDITION : FIRST_FPR + shift_of(word),
                                 .s = pair,
                                 .t = FIRST_FPR + rt,
                                 .operand = (int32_t)word});
    }
}

static cpu_instruction decode_fpu_access(uint32_t word, cpu_mode mode) {
    uint8_t pair = fpu_pair(rt_of(word), mode);
    bool high = is_high_half(rt_of(word), mode);
    cpu_action a = {.to = REGISTER_SINK, .s = rs_of(word), .t = pair, .operand = (int16_t)word};
    switch (opcode_of(word)) {
    case OPCODE_LDC1: a.operation = OP_LD, a.to = pair, a.t = 0; return just(a);
    case OPCODE_SDC1: a.operation = OP_SD; return just(a);
    case OPCODE_LWC1:
        a.operation = OP_LWC1, a.to = high ? REGISTER_SCRATCH : pair, a.t = 0;
        return (cpu_instruction){
            .first = a, .second = {.operation = high ? OP_SET_HIGH_HALF : OP_NONE, .to = pair, .s = REGISTER_SCRATCH}};
    default:
        a.operation = OP_SW, a.t = high ? REGISTER_SCRATCH : pair;
        return (cpu_instruction){
            .first = {.operation = high ? OP_DSRL : OP_NONE, .to = REGISTER_SCRATCH, .t = pair, .operand = 32},
            .second = a};
    }
}

cpu_instruction glow64_cpu_decode(uint32_t word, uint32_t pc, cpu_mode mode) {
    switch (opcode_of(word)) {
    case OPCODE_SPECIAL: return decode_special(word, pc, mode);
    case OPCODE_REGIMM: return decode_regimm(word, pc);
    case OPCODE_COP0: return decode_cop0(word, mode);
    case OPCODE_COP1:
    case OPCODE_LWC1:
    case OPCODE_LDC1:
    case OPCODE_SWC1:
    case OPCODE_SDC1:
        if (!(mode & MODE_FPU_USABLE)) return raising(EXCEPTION_FPU_UNUSABLE, 1);
        return opcode_of(word) == OPCODE_COP1 ? decode_cop1(word, pc, mode) : decode_fpu_access(word, mode);
    case OPCODE_COP2:
    case OPCODE_LWC2:
    case OPCODE_LDC2:
    case OPCODE_SWC2:
    case OPCODE_SDC2:
        return just((cpu_action){.operation = OP_COP2, .to = destination(rt_of(word)), .operand = (int32_t)word});
    default: return decode_by_table(by_opcode[opcode_of(word)], word, pc, mode);
    }
}
