//    31    26 25  21 20  16 15  11 10   6 5      0
//   | opcode |  rs  |  rt  |  rd  | shift | function |
//                          |       immediate         |
#include "machine/cpu/decode.h"

#include "base/bits.h"
#include "machine/cpu/cpu.h"

// Where an instruction keeps its destination and operand.
typedef enum { WHOLE, SIGNED, UNSIGNED, UPPER, REGISTERS, SHIFT, SHIFT_32, BRANCH, JUMP, CALL } layout;

typedef struct {
    uint8_t operation, layout;
} encoding;

enum { OPCODE_SPECIAL = 0, OPCODE_REGIMM = 1, OPCODE_COP1 = 0x11 };

// Caches are not modelled, so `cache` and `sync` do nothing.
static const encoding by_opcode[64] = {
    [0x02] = {OP_JUMP, JUMP},     [0x03] = {OP_JUMP, CALL},     [0x04] = {OP_BEQ, BRANCH},
    [0x05] = {OP_BNE, BRANCH},    [0x06] = {OP_BLEZ, BRANCH},   [0x07] = {OP_BGTZ, BRANCH},
    [0x08] = {OP_ADDI, SIGNED},   [0x09] = {OP_ADDIU, SIGNED},  [0x0A] = {OP_SLTI, SIGNED},
    [0x0B] = {OP_SLTIU, SIGNED},  [0x0C] = {OP_ANDI, UNSIGNED}, [0x0D] = {OP_ORI, UNSIGNED},
    [0x0E] = {OP_XORI, UNSIGNED}, [0x0F] = {OP_LUI, UPPER},     [0x10] = {OP_COP0, WHOLE},
    [0x14] = {OP_BEQL, BRANCH},   [0x15] = {OP_BNEL, BRANCH},   [0x16] = {OP_BLEZL, BRANCH},
    [0x17] = {OP_BGTZL, BRANCH},  [0x18] = {OP_DADDI, SIGNED},  [0x19] = {OP_DADDIU, SIGNED},
    [0x1A] = {OP_LDL, SIGNED},    [0x1B] = {OP_LDR, SIGNED},    [0x20] = {OP_LB, SIGNED},
    [0x21] = {OP_LH, SIGNED},     [0x22] = {OP_LWL, SIGNED},    [0x23] = {OP_LW, SIGNED},
    [0x24] = {OP_LBU, SIGNED},    [0x25] = {OP_LHU, SIGNED},    [0x26] = {OP_LWR, SIGNED},
    [0x27] = {OP_LWU, SIGNED},    [0x28] = {OP_SB, SIGNED},     [0x29] = {OP_SH, SIGNED},
    [0x2A] = {OP_SWL, SIGNED},    [0x2B] = {OP_SW, SIGNED},     [0x2C] = {OP_SDL, SIGNED},
    [0x2D] = {OP_SDR, SIGNED},    [0x2E] = {OP_SWR, SIGNED},    [0x2F] = {OP_NOP, WHOLE},
    [0x30] = {OP_LINKED, WHOLE},  [0x31] = {OP_LWC1, SIGNED},   [0x34] = {OP_LINKED, WHOLE},
    [0x35] = {OP_LDC1, SIGNED},   [0x37] = {OP_LD, SIGNED},     [0x38] = {OP_LINKED, WHOLE},
    [0x39] = {OP_SWC1, SIGNED},   [0x3C] = {OP_LINKED, WHOLE},  [0x3D] = {OP_SDC1, SIGNED},
    [0x3F] = {OP_SD, SIGNED},
};

static const encoding by_function[64] = {
    [0x00] = {OP_SLL, SHIFT},          [0x02] = {OP_SRL, SHIFT},
    [0x03] = {OP_SRA, SHIFT},          [0x04] = {OP_SLLV, REGISTERS},
    [0x06] = {OP_SRLV, REGISTERS},     [0x07] = {OP_SRAV, REGISTERS},
    [0x08] = {OP_JUMP_REGISTER, JUMP}, [0x09] = {OP_JUMP_REGISTER, REGISTERS},
    [0x0C] = {OP_SYSCALL, WHOLE},      [0x0D] = {OP_BREAK, WHOLE},
    [0x0F] = {OP_NOP, WHOLE},          [0x10] = {OP_MFHI, REGISTERS},
    [0x11] = {OP_MTHI, REGISTERS},     [0x12] = {OP_MFLO, REGISTERS},
    [0x13] = {OP_MTLO, REGISTERS},     [0x14] = {OP_DSLLV, REGISTERS},
    [0x16] = {OP_DSRLV, REGISTERS},    [0x17] = {OP_DSRAV, REGISTERS},
    [0x18] = {OP_MULT, REGISTERS},     [0x19] = {OP_MULTU, REGISTERS},
    [0x1A] = {OP_DIV, REGISTERS},      [0x1B] = {OP_DIVU, REGISTERS},
    [0x1C] = {OP_DMULT, REGISTERS},    [0x1D] = {OP_DMULTU, REGISTERS},
    [0x1E] = {OP_DDIV, REGISTERS},     [0x1F] = {OP_DDIVU, REGISTERS},
    [0x20] = {OP_ADD, REGISTERS},      [0x21] = {OP_ADDU, REGISTERS},
    [0x22] = {OP_SUB, REGISTERS},      [0x23] = {OP_SUBU, REGISTERS},
    [0x24] = {OP_AND, REGISTERS},      [0x25] = {OP_OR, REGISTERS},
    [0x26] = {OP_XOR, REGISTERS},      [0x27] = {OP_NOR, REGISTERS},
    [0x2A] = {OP_SLT, REGISTERS},      [0x2B] = {OP_SLTU, REGISTERS},
    [0x2C] = {OP_DADD, REGISTERS},     [0x2D] = {OP_DADDU, REGISTERS},
    [0x2E] = {OP_DSUB, REGISTERS},     [0x2F] = {OP_DSUBU, REGISTERS},
    [0x30] = {OP_TRAP, WHOLE},         [0x31] = {OP_TRAP, WHOLE},
    [0x32] = {OP_TRAP, WHOLE},         [0x33] = {OP_TRAP, WHOLE},
    [0x34] = {OP_TRAP, WHOLE},         [0x36] = {OP_TRAP, WHOLE},
    [0x38] = {OP_DSLL, SHIFT},         [0x3A] = {OP_DSRL, SHIFT},
    [0x3B] = {OP_DSRA, SHIFT},         [0x3C] = {OP_DSLL, SHIFT_32},
    [0x3E] = {OP_DSRL, SHIFT_32},      [0x3F] = {OP_DSRA, SHIFT_32},
};

static encoding regimm_encoding(unsigned rt) {
    if ((rt & 0x0C) == 0) return (encoding){OP_BRANCH_ON_SIGN, BRANCH};
    if ((rt >= 0x08 && rt <= 0x0C) || rt == 0x0E) return (encoding){OP_TRAP_IMMEDIATE, SIGNED};
    return (encoding){OP_RESERVED, WHOLE};
}

static encoding cop1_encoding(unsigned rs) {
    static const encoding moves[32] = {
        [0] = {OP_MFC1, WHOLE},  [1] = {OP_DMFC1, WHOLE}, [2] = {OP_CFC1, WHOLE},           [4] = {OP_MTC1, WHOLE},
        [5] = {OP_DMTC1, WHOLE}, [6] = {OP_CTC1, WHOLE},  [8] = {OP_BRANCH_ON_FPU, BRANCH},
    };
    return moves[rs].operation ? moves[rs] : (encoding){OP_FPU, WHOLE};
}

instruction glow64_cpu_decode(uint32_t word) {
    unsigned opcode = word >> 26, rs = bit_field(word, 21, 5), rt = bit_field(word, 16, 5);
    unsigned rd = bit_field(word, 11, 5), shift = bit_field(word, 6, 5);
    encoding found = opcode == OPCODE_SPECIAL  ? by_function[word & 63]
                     : opcode == OPCODE_REGIMM ? regimm_encoding(rt)
                     : opcode == OPCODE_COP1   ? cop1_encoding(rs)
                                               : by_opcode[opcode];
    unsigned to = rt;
    int32_t operand = (int32_t)word;
    switch ((layout)found.layout) {
    case WHOLE: break;
    case SIGNED: operand = (int16_t)word; break;
    case UNSIGNED: operand = (uint16_t)word; break;
    case UPPER: operand = (int32_t)(word << 16); break;
    case REGISTERS: to = rd; break;
    case SHIFT: to = rd, operand = shift; break;
    case SHIFT_32: to = rd, operand = shift + 32; break;
    case BRANCH: to = opcode == OPCODE_REGIMM && rt & 0x10 ? GPR_RA : 0, operand = (int16_t)word + 1; break;
    case JUMP:
    case CALL: to = found.layout == CALL ? GPR_RA : 0, operand = bit_field(word, 0, 26) << 2; break;
    }
    return (instruction){.operation = found.operation ? found.operation : OP_RESERVED,
                         .to = to ? to : GPR_SINK,
                         .s = opcode == OPCODE_COP1 ? rd : rs,
                         .t = rt,
                         .operand = operand};
}
