// The scalar unit: MIPS without multiplication, exceptions or alignment.
#include "rsp/execute/handler.h"

#define D rsp->scalars[op->d]
#define S rsp->scalars[op->s]
#define T rsp->scalars[op->t]

INSTRUCTION(addu) { D = S + T; }
INSTRUCTION(subu) { D = S - T; }
INSTRUCTION(and) { D = S & T; }
INSTRUCTION(or) { D = S | T; }
INSTRUCTION(xor) { D = S ^ T; }
INSTRUCTION(nor) { D = ~(S | T); }
INSTRUCTION(slt) { D = (int32_t)S < (int32_t)T; }
INSTRUCTION(sltu) { D = S < T; }

INSTRUCTION(addiu) { D = S + op->immediate; }
INSTRUCTION(slti) { D = (int32_t)S < op->immediate; }
INSTRUCTION(sltiu) { D = S < (uint32_t)op->immediate; }
INSTRUCTION(andi) { D = S & (uint16_t)op->immediate; }
INSTRUCTION(ori) { D = S | (uint16_t)op->immediate; }
INSTRUCTION(xori) { D = S ^ (uint16_t)op->immediate; }
INSTRUCTION(lui) { D = (uint32_t)op->immediate << 16; }

INSTRUCTION(sll) { D = T << op->immediate; }
INSTRUCTION(srl) { D = T >> op->immediate; }
INSTRUCTION(sra) { D = (int32_t)T >> op->immediate; }
INSTRUCTION(sllv) { D = T << (S & 31); }
INSTRUCTION(srlv) { D = T >> (S & 31); }
INSTRUCTION(srav) { D = (int32_t)T >> (S & 31); }
INSTRUCTION(reserved) { D = S >> (S & 31); }

INLINE const uint8_t *operand(glow64_rsp *rsp, const rsp_op *op, size_t size) {
    enum { GP = 28 }; // libdragon's queue loads four words from there, however short the command
    if (has_marks(rsp) && op->s != GP) note_load(rsp, address_of(rsp, op), size);
    return dmem_at(rsp, address_of(rsp, op), size);
}

INSTRUCTION(lb) { D = (int8_t)*operand(rsp, op, 1); }
INSTRUCTION(lbu) { D = *operand(rsp, op, 1); }
INSTRUCTION(lh) { D = (int16_t)load_be16(operand(rsp, op, 2)); }
INSTRUCTION(lhu) { D = load_be16(operand(rsp, op, 2)); }
INSTRUCTION(lw) { D = load_be32(operand(rsp, op, 4)); }

INLINE void store(glow64_rsp *rsp, const rsp_op *op, size_t size) {
    uint32_t big_endian = __builtin_bswap32(T << (32 - 8 * size));
    write_dmem(rsp, address_of(rsp, op), &big_endian, size);
}

INSTRUCTION(sb) { store(rsp, op, 1); }
INSTRUCTION(sh) { store(rsp, op, 2); }
INSTRUCTION(sw) { store(rsp, op, 4); }

// Every branch links, taken or not; the decoder sends most links to DISCARD.
INLINE void branch(glow64_rsp *rsp, const rsp_op *op, bool taken, uint32_t target) {
    if (taken) rsp->branch_target = target;
    D = op->branch.link;
}

INSTRUCTION(j) { branch(rsp, op, true, op->branch.target); }
INSTRUCTION(jr) { branch(rsp, op, true, S & PC_MASK); }
INSTRUCTION(beq) { branch(rsp, op, S == T, op->branch.target); }
INSTRUCTION(bne) { branch(rsp, op, S != T, op->branch.target); }
INSTRUCTION(blez) { branch(rsp, op, (int32_t)S <= 0, op->branch.target); }
INSTRUCTION(bgtz) { branch(rsp, op, (int32_t)S > 0, op->branch.target); }
INSTRUCTION(bltz) { branch(rsp, op, (int32_t)S < 0, op->branch.target); }
INSTRUCTION(bgez) { branch(rsp, op, (int32_t)S >= 0, op->branch.target); }
INSTRUCTION(break) { glow64_rsp_break(rsp); }

INSTRUCTION(mfc0) { D = glow64_rsp_read_cop0(rsp, op->s % 16, rsp->now + op->timing.cycle); }
INSTRUCTION(mtc0) { glow64_rsp_write_cop0(rsp, op->s % 16, T, rsp->now + op->timing.cycle); }
