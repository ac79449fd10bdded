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
    UNASSIGNED = 336,
    // What a block holds besides instructions.
    OBSERVE = 338,
    UNREAD, // a multiplication that need not write vd, by bits 3-0
    SLOT_COUNT = UNREAD + 16,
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
    NEVER_WAITS = 1 << 24, // nor is waited for: ares times reserved opcodes so, and no console figure is known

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
#define CARRY "D, S, Te", COMPUTES | USES_VCO
#define COMPARE "D, S, Te", COMPUTES | USES_VCO | USES_VCC
#define CLIP "D, S, Te", COMPUTES | USES_VCO | USES_VCC | USES_VCE
#define ROUND "D, S, Te", IN_VECTOR_UNIT | WRITES_VD | READS_VT
#define ONE_LANE "Dl, Te", IN_VECTOR_UNIT | WRITES_VD | READS_VT | SEEMS_TO_READ_VS

// X(slot, NAME, handler, form). The RSP has no overflow trap, so add is addu, and no 64-bit registers, so lwu is lw.
// clang-format off
#define RSP_OPCODES(X) RSP_SCALAR_OPCODES(X) RSP_VECTOR_OPCODES(X) RSP_TRANSFER_OPCODES(X)
#define RSP_SCALAR_OPCODES(X) \
    X(PRIMARY + 0x02, J, j, "j", BRANCHES) \
    X(PRIMARY + 0x03, JAL, j, "j", BRANCHES | WRITES_RA) \
    X(PRIMARY + 0x04, BEQ, beq, BRANCH_ON_TWO) \
    X(PRIMARY + 0x05, BNE, bne, BRANCH_ON_TWO) \
    X(PRIMARY + 0x06, BLEZ, blez, BRANCH_ON_ONE) \
    X(PRIMARY + 0x07, BGTZ, bgtz, BRANCH_ON_ONE) \
    X(PRIMARY + 0x08, ADDI, add, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x09, ADDIU, add, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0A, SLTI, slt, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0B, SLTIU, sltu, SIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0C, ANDI, and, UNSIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0D, ORI, or, UNSIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0E, XORI, xor, UNSIGNED_IMMEDIATE) \
    X(PRIMARY + 0x0F, LUI, or, "t, u", WRITES_RT) \
    X(PRIMARY + 0x20, LB, lb, LOAD) \
    X(PRIMARY + 0x21, LH, lh, LOAD) \
    X(PRIMARY + 0x23, LW, lw, LOAD) \
    X(PRIMARY + 0x24, LBU, lbu, LOAD) \
    X(PRIMARY + 0x25, LHU, lhu, LOAD) \
    X(PRIMARY + 0x27, LWU, lw, LOAD) \
    X(PRIMARY + 0x28, SB, sb, STORE) \
    X(PRIMARY + 0x29, SH, sh, STORE) \
    X(PRIMARY + 0x2B, SW, sw, STORE) \
    X(SPECIAL + 0x00, SLL, sll, SHIFT) \
    X(SPECIAL + 0x02, SRL, srl, SHIFT) \
    X(SPECIAL + 0x03, SRA, sra, SHIFT) \
    X(SPECIAL + 0x04, SLLV, sll, SHIFT_BY_REGISTER) \
    X(SPECIAL + 0x06, SRLV, srl, SHIFT_BY_REGISTER) \
    X(SPECIAL + 0x07, SRAV, sra, SHIFT_BY_REGISTER) \
    X(SPECIAL + 0x08, JR, jr, "s", READS_RS | BRANCHES) \
    X(SPECIAL + 0x09, JALR, jr, "d, s", READS_RS | BRANCHES | WRITES_RD) \
    X(SPECIAL + 0x0D, BREAK, break, "", BREAKS) \
    X(SPECIAL + 0x20, ADD, add, REGISTERS) \
    X(SPECIAL + 0x21, ADDU, add, REGISTERS) \
    X(SPECIAL + 0x22, SUB, sub, REGISTERS) \
    X(SPECIAL + 0x23, SUBU, sub, REGISTERS) \
    X(SPECIAL + 0x24, AND, and, REGISTERS) \
    X(SPECIAL + 0x25, OR, or, REGISTERS) \
    X(SPECIAL + 0x26, XOR, xor, REGISTERS) \
    X(SPECIAL + 0x27, NOR, nor, REGISTERS) \
    X(SPECIAL + 0x2A, SLT, slt, REGISTERS) \
    X(SPECIAL + 0x2B, SLTU, sltu, REGISTERS) \
    X(UNASSIGNED, RESERVED, reserved, "d, s", WRITES_RD | READS_RS | NEVER_WAITS) \
    X(REGIMM + 0x00, BLTZ, bltz, BRANCH_ON_ONE) \
    X(REGIMM + 0x01, BGEZ, bgez, BRANCH_ON_ONE) \
    X(REGIMM + 0x10, BLTZAL, bltz, BRANCH_ON_ONE | WRITES_RA) \
    X(REGIMM + 0x11, BGEZAL, bgez, BRANCH_ON_ONE | WRITES_RA) \
    X(COP0 + 0, MFC0, mfc0, "t, c", WRITES_RT | MOVES) \
    X(COP0 + 4, MTC0, mtc0, "t, c", READS_RT | MOVES)
#define RSP_VECTOR_OPCODES(X) \
    X(COP2 + 0, MFC2, mfc2, "t, S[n]", WRITES_RT | READS_VS | MOVES) \
    X(COP2 + 2, CFC2, cfc2, "t, f", WRITES_RT | READS_CONTROL | MOVES) \
    X(COP2 + 4, MTC2, mtc2, "t, S[n]", READS_RT | WRITES_VS | MOVES | MISLEADS_VNOP) \
    X(COP2 + 6, CTC2, ctc2, "t, f", READS_RT | WRITES_CONTROL | MOVES) \
    X(VECTOR + 0x00, VMULF, vmulf, COMPUTE) \
    X(VECTOR + 0x01, VMULU, vmulu, COMPUTE) \
    X(VECTOR + 0x02, VRNDP, vrndp, ROUND) \
    X(VECTOR + 0x03, VMULQ, vmulq, COMPUTE) \
    X(VECTOR + 0x04, VMUDL, vmudl, COMPUTE) \
    X(VECTOR + 0x05, VMUDM, vmudm, COMPUTE) \
    X(VECTOR + 0x06, VMUDN, vmudn, COMPUTE) \
    X(VECTOR + 0x07, VMUDH, vmudh, COMPUTE) \
    X(VECTOR + 0x08, VMACF, vmacf, COMPUTE) \
    X(VECTOR + 0x09, VMACU, vmacu, COMPUTE) \
    X(VECTOR + 0x0A, VRNDN, vrndn, ROUND) \
    X(VECTOR + 0x0B, VMACQ, vmacq, "D", IN_VECTOR_UNIT | WRITES_VD) \
    X(VECTOR + 0x0C, VMADL, vmadl, COMPUTE) \
    X(VECTOR + 0x0D, VMADM, vmadm, COMPUTE) \
    X(VECTOR + 0x0E, VMADN, vmadn, COMPUTE) \
    X(VECTOR + 0x0F, VMADH, vmadh, COMPUTE) \
    X(VECTOR + 0x10, VADD, vadd, CARRY) \
    X(VECTOR + 0x11, VSUB, vsub, CARRY) \
    X(VECTOR + 0x13, VABS, vabs, CARRY) \
    X(VECTOR + 0x14, VADDC, vaddc, CARRY) \
    X(VECTOR + 0x15, VSUBC, vsubc, CARRY) \
    X(VECTOR + 0x1D, VSAR, vsar, "D, A", IN_VECTOR_UNIT | WRITES_VD) \
    X(VECTOR + 0x20, VLT, vlt, COMPARE) \
    X(VECTOR + 0x21, VEQ, veq, COMPARE) \
    X(VECTOR + 0x22, VNE, vne, COMPARE) \
    X(VECTOR + 0x23, VGE, vge, COMPARE) \
    X(VECTOR + 0x24, VCL, vcl, CLIP) \
    X(VECTOR + 0x25, VCH, vch, CLIP) \
    X(VECTOR + 0x26, VCR, vcr, CLIP) \
    X(VECTOR + 0x27, VMRG, vmrg, COMPARE) \
    X(VECTOR + 0x28, VAND, vand, COMPUTE) \
    X(VECTOR + 0x29, VNAND, vnand, COMPUTE) \
    X(VECTOR + 0x2A, VOR, vor, COMPUTE) \
    X(VECTOR + 0x2B, VNOR, vnor, COMPUTE) \
    X(VECTOR + 0x2C, VXOR, vxor, COMPUTE) \
    X(VECTOR + 0x2D, VNXOR, vnxor, COMPUTE) \
    X(VECTOR + 0x30, VRCP, vrcp, ONE_LANE) \
    X(VECTOR + 0x31, VRCPL, vrcpl, ONE_LANE) \
    X(VECTOR + 0x32, VRCPH, vrcph, ONE_LANE) \
    X(VECTOR + 0x33, VMOV, vmov, ONE_LANE) \
    X(VECTOR + 0x34, VRSQ, vrsq, ONE_LANE) \
    X(VECTOR + 0x35, VRSQL, vrsql, ONE_LANE) \
    X(VECTOR + 0x36, VRSQH, vrcph, ONE_LANE) \
    X(VECTOR + 0x37, VNOP, nothing, "", IN_VECTOR_UNIT | SEEMS_TO_READ_VD) \
    X(VECTOR + 0x3F, VNULL, nothing, "", IN_VECTOR_UNIT) \
    X(UNASSIGNED + 1, VRESERVED, vreserved, COMPUTE | NEVER_WAITS)
#define RSP_TRANSFER_OPCODES(X) \
    X(VECTOR_LOAD + 0x0, LBV, lbv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x1, LSV, lsv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x2, LLV, llv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x3, LDV, ldv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x4, LQV, lqv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x5, LRV, lqv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x6, LPV, lpv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x7, LUV, luv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x8, LHV, luv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0x9, LFV, lfv, LOAD_VECTOR) \
    X(VECTOR_LOAD + 0xB, LTV, ltv, LOAD_VECTOR | WHOLE_GROUP | MISLEADS_VNOP) \
    X(VECTOR_STORE + 0x0, SBV, sbv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x1, SSV, ssv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x2, SLV, slv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x3, SDV, sdv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x4, SQV, sqv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x5, SRV, srv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x6, SPV, spv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x7, SUV, suv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x8, SHV, shv, STORE_VECTOR) \
    X(VECTOR_STORE + 0x9, SFV, sfv, STORE_VECTOR) \
    X(VECTOR_STORE + 0xA, SWV, swv, STORE_VECTOR) \
    X(VECTOR_STORE + 0xB, STV, stv, STORE_VECTOR | WHOLE_GROUP)
// These have a second handler, for when nothing reads their result.
#define MULTIPLICATIONS(X) \
    X(VMULF, vmulf) X(VMULU, vmulu) X(VMUDL, vmudl) X(VMUDM, vmudm) X(VMUDN, vmudn) X(VMUDH, vmudh) \
    X(VMACF, vmacf) X(VMACU, vmacu) X(VMADL, vmadl) X(VMADM, vmadm) X(VMADN, vmadn) X(VMADH, vmadh)
// clang-format on

#define NAME_SLOT(slot, name, ...) name = (slot),
enum { RSP_OPCODES(NAME_SLOT) };
