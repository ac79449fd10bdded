// The instruction set as one table, from which the decoder, the disassembler and the handlers' index are made.
#pragma once

// Each opcode has a slot: its group's base plus the field that tells the group's members apart.
enum {
    PRIMARY = 0,        // bits 31-26
    SPECIAL = 64,       // bits 5-0
    REGIMM = 128,       // bits 20-16
    COP0 = 160,         // bits 25-21
    COP2 = 192,         // bits 24-21
    VECTOR = 208,       // bits 5-0
    VECTOR_LOAD = 272,  // bits 15-11
    VECTOR_STORE = 304, // bits 15-11
    // Every unassigned SPECIAL opcode acts alike, and so does every unassigned VECTOR one. The rest do nothing.
    RESERVED_SPECIAL = 336,
    RESERVED_VECTOR,
    // What a block holds besides instructions.
    END_OF_BLOCK,
    OBSERVE,
    SLOT_COUNT,
};

// What the pipeline needs to know of an opcode.
enum {
    READS_RS = 1 << 0,
    READS_RT = 1 << 1,
    WRITES_RD = 1 << 2,
    WRITES_RT = 1 << 3,
    WRITES_RA = 1 << 4,
    READS_VS = 1 << 5,
    READS_VT = 1 << 6,
    WRITES_VD = 1 << 7,
    WRITES_VS = 1 << 8,
    WRITES_VT = 1 << 9,
    WHOLE_GROUP = 1 << 10, // vt stands for the eight registers around it
    USES_VCO = 1 << 11,
    USES_VCC = 1 << 12,
    USES_VCE = 1 << 13,
    READS_CONTROL = 1 << 14,
    WRITES_CONTROL = 1 << 15,
    LOADS = 1 << 16,
    STORES = 1 << 17,
    BRANCHES = 1 << 18,
    BREAKS = 1 << 19,
    IN_VECTOR_UNIT = 1 << 20,
    // The logic that pairs instructions takes these fields for registers, though they are none.
    SEEMS_TO_READ_VS = 1 << 21,
    SEEMS_TO_READ_VD = 1 << 22, // but only after an instruction with the next trait
    MISLEADS_VNOP = 1 << 23,

    MOVES = LOADS | STORES, // a move between units takes both ways through the pipeline
    COMPUTES = IN_VECTOR_UNIT | WRITES_VD | READS_VS | READS_VT,
};

// An opcode's form is its operands, in the letters of disassemble.c, and its traits.
#define SHIFT "d, t, a", WRITES_RD | READS_RT
#define SHIFT_BY_REGISTER "d, t, s", WRITES_RD | READS_RT | READS_RS
#define REGISTERS "d, s, t", WRITES_RD | READS_RS | READS_RT
#define SIGNED_IMMEDIATE "t, s, i", WRITES_RT | READS_RS
#define UNSIGNED_IMMEDIATE "t, s, u", WRITES_RT | READS_RS
#define LOAD "t, i(s)", WRITES_RT | READS_RS | LOADS
#define STORE "t, i(s)", READS_RT | READS_RS | STORES
#define BRANCH_ON_TWO "s, t, b", READS_RS | READS_RT | BRANCHES
#define BRANCH_ON_ONE "s, b", READS_RS | BRANCHES
#define LOAD_VECTOR "T[n], o(s)", WRITES_VT | READS_RS | LOADS
#define STORE_VECTOR "T[n], o(s)", READS_VT | READS_RS | STORES
#define COMPUTE "D, S, Te", COMPUTES
#define CARRY COMPUTE | USES_VCO
#define COMPARE CARRY | USES_VCC
#define CLIP COMPARE | USES_VCE
#define ROUND "D, S, Te", IN_VECTOR_UNIT | WRITES_VD | READS_VT
#define ONE_LANE "Dl, Te", IN_VECTOR_UNIT | WRITES_VD | READS_VT | SEEMS_TO_READ_VS

// X(slot, name, handler, form). The RSP has no overflow trap, so add is addu, and no 64-bit registers, so lwu is lw.
// clang-format off
#define RSP_OPCODES(X) \
    X(PRIMARY + 0x02, j, j, "j", BRANCHES) \
    X(PRIMARY + 0x03, jal, j, "j", BRANCHES | WRITES_RA) \
    X(PRIMARY + 0x04, beq, beq, BRANCH_ON_TWO) \
    X(PRIMARY + 0x05, bne, bne, BRANCH_ON_TWO) \
    X(PRIMARY + 0x06, blez, blez, BRANCH_ON_ONE) \
    X(PRIMARY + 0x07, bgtz, bgtz, BRANCH_ON_ONE) \
    X(PRIMARY + 0x08, addi, addiu, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x09, addiu, addiu, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0A, slti, slti, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0B, sltiu, sltiu, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0C, andi, andi, UNSIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0D, ori, ori, UNSIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0E, xori, xori, UNSIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0F, lui, lui, "t, u", WRITES_RT) \
    X(PRIMARY + 0x20, lb, lb, LOAD) \
    X(PRIMARY + 0x21, lh, lh, LOAD) \
    X(PRIMARY + 0x23, lw, lw, LOAD) \
    X(PRIMARY + 0x24, lbu, lbu, LOAD) \
    X(PRIMARY + 0x25, lhu, lhu, LOAD) \
    X(PRIMARY + 0x27, lwu, lw, LOAD) \
    X(PRIMARY + 0x28, sb, sb, STORE) \
    X(PRIMARY + 0x29, sh, sh, STORE) \
    X(PRIMARY + 0x2B, sw, sw, STORE) \
    X(SPECIAL + 0x00, sll, sll, SHIFT) \
    X(SPECIAL + 0x02, srl, srl, SHIFT) \
    X(SPECIAL + 0x03, sra, sra, SHIFT) \
    X(SPECIAL + 0x04, sllv, sllv, SHIFT_BY_REGISTER) \
    X(SPECIAL + 0x06, srlv, srlv, SHIFT_BY_REGISTER) \
    X(SPECIAL + 0x07, srav, srav, SHIFT_BY_REGISTER) \
    X(SPECIAL + 0x08, jr, jr, "s", READS_RS | BRANCHES) \
    X(SPECIAL + 0x09, jalr, jr, "d, s", READS_RS | BRANCHES | WRITES_RD) \
    X(SPECIAL + 0x0D, break, break, "", BREAKS) \
    X(SPECIAL + 0x20, add, addu, REGISTERS) \
    X(SPECIAL + 0x21, addu, addu, REGISTERS) \
    X(SPECIAL + 0x22, sub, subu, REGISTERS) \
    X(SPECIAL + 0x23, subu, subu, REGISTERS) \
    X(SPECIAL + 0x24, and, and, REGISTERS) \
    X(SPECIAL + 0x25, or, or, REGISTERS) \
    X(SPECIAL + 0x26, xor, xor, REGISTERS) \
    X(SPECIAL + 0x27, nor, nor, REGISTERS) \
    X(SPECIAL + 0x2A, slt, slt, REGISTERS) \
    X(SPECIAL + 0x2B, sltu, sltu, REGISTERS) \
    X(RESERVED_SPECIAL, reserved, reserved, "d, s", WRITES_RD) \
    X(REGIMM + 0x00, bltz, bltz, BRANCH_ON_ONE) \
    X(REGIMM + 0x01, bgez, bgez, BRANCH_ON_ONE) \
    X(REGIMM + 0x10, bltzal, bltz, BRANCH_ON_ONE | WRITES_RA) \
    X(REGIMM + 0x11, bgezal, bgez, BRANCH_ON_ONE | WRITES_RA) \
    X(COP0 + 0, mfc0, mfc0, "t, c", WRITES_RT | MOVES) \
    X(COP0 + 4, mtc0, mtc0, "t, c", READS_RT | MOVES) \
    X(COP2 + 0, mfc2, mfc2, "t, S[n]", WRITES_RT | READS_VS | MOVES) \
    X(COP2 + 2, cfc2, cfc2, "t, f", WRITES_RT | READS_CONTROL | MOVES) \
    X(COP2 + 4, mtc2, mtc2, "t, S[n]", READS_RT | WRITES_VS | MOVES | MISLEADS_VNOP) \
    X(COP2 + 6, ctc2, ctc2, "t, f", READS_RT | WRITES_CONTROL | MOVES) \
    X(VECTOR + 0x00, vmulf, vmulf, COMPUTE) \
    X(VECTOR + 0x01, vmulu, vmulu, COMPUTE) \
    X(VECTOR + 0x02, vrndp, vrndp, ROUND) \
    X(VECTOR + 0x03, vmulq, vmulq, COMPUTE) \
    X(VECTOR + 0x04, vmudl, vmudl, COMPUTE) \
    X(VECTOR + 0x05, vmudm, vmudm, COMPUTE) \
    X(VECTOR + 0x06, vmudn, vmudn, COMPUTE) \
    X(VECTOR + 0x07, vmudh, vmudh, COMPUTE) \
    X(VECTOR + 0x08, vmacf, vmacf, COMPUTE) \
    X(VECTOR + 0x09, vmacu, vmacu, COMPUTE) \
    X(VECTOR + 0x0A, vrndn, vrndn, ROUND) \
    X(VECTOR + 0x0B, vmacq, vmacq, "D", IN_VECTOR_UNIT | WRITES_VD) \
    X(VECTOR + 0x0C, vmadl, vmadl, COMPUTE) \
    X(VECTOR + 0x0D, vmadm, vmadm, COMPUTE) \
    X(VECTOR + 0x0E, vmadn, vmadn, COMPUTE) \
    X(VECTOR + 0x0F, vmadh, vmadh, COMPUTE) \
    X(VECTOR + 0x10, vadd, vadd, CARRY) \
    X(VECTOR + 0x11, vsub, vsub, CARRY) \
    X(VECTOR + 0x13, vabs, vabs, CARRY) \
    X(VECTOR + 0x14, vaddc, vaddc, CARRY) \
    X(VECTOR + 0x15, vsubc, vsubc, CARRY) \
    X(VECTOR + 0x1D, vsar, vsar, "D, A", IN_VECTOR_UNIT | WRITES_VD) \
    X(VECTOR + 0x20, vlt, vlt, COMPARE) \
    X(VECTOR + 0x21, veq, veq, COMPARE) \
    X(VECTOR + 0x22, vne, vne, COMPARE) \
    X(VECTOR + 0x23, vge, vge, COMPARE) \
    X(VECTOR + 0x24, vcl, vcl, CLIP) \
    X(VECTOR + 0x25, vch, vch, CLIP) \
    X(VECTOR + 0x26, vcr, vcr, CLIP) \
    X(VECTOR + 0x27, vmrg, vmrg, COMPARE) \
    X(VECTOR + 0x28, vand, vand, COMPUTE) \
    X(VECTOR + 0x29, vnand, vnand, COMPUTE) \
    X(VECTOR + 0x2A, vor, vor, COMPUTE) \
    X(VECTOR + 0x2B, vnor, vnor, COMPUTE) \
    X(VECTOR + 0x2C, vxor, vxor, COMPUTE) \
    X(VECTOR + 0x2D, vnxor, vnxor, COMPUTE) \
    X(VECTOR + 0x30, vrcp, vrcp, ONE_LANE) \
    X(VECTOR + 0x31, vrcpl, vrcpl, ONE_LANE) \
    X(VECTOR + 0x32, vrcph, vrcph, ONE_LANE) \
    X(VECTOR + 0x33, vmov, vmov, ONE_LANE) \
    X(VECTOR + 0x34, vrsq, vrsq, ONE_LANE) \
    X(VECTOR + 0x35, vrsql, vrsql, ONE_LANE) \
    X(VECTOR + 0x36, vrsqh, vrcph, ONE_LANE) \
    X(VECTOR + 0x37, vnop, nothing, "", IN_VECTOR_UNIT | SEEMS_TO_READ_VD) \
    X(VECTOR + 0x3F, vnull, nothing, "", IN_VECTOR_UNIT) \
    X(RESERVED_VECTOR, vreserved, vreserved, "D, S, Te", IN_VECTOR_UNIT) \
    X(VECTOR_LOAD + 0x0, lbv, lbv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x1, lsv, lsv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x2, llv, llv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x3, ldv, ldv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x4, lqv, lqv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x5, lrv, lrv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x6, lpv, lpv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x7, luv, luv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x8, lhv, lhv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x9, lfv, lfv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0xB, ltv, ltv, LOAD_VECTOR | WHOLE_GROUP | MISLEADS_VNOP) \
    X(VECTOR_STORE + 0x0, sbv, sbv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x1, ssv, ssv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x2, slv, slv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x3, sdv, sdv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x4, sqv, sqv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x5, srv, srv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x6, spv, spv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x7, suv, suv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x8, shv, shv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x9, sfv, sfv, STORE_VECTOR) \
    X(VECTOR_STORE + 0xA, swv, swv, STORE_VECTOR) \
    X(VECTOR_STORE + 0xB, stv, stv, STORE_VECTOR | WHOLE_GROUP)
// clang-format on
