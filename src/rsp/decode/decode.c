#include "rsp/decode/decode.h"

#define OPCODE(slot, name, handler, ...) [slot] = {#name, __VA_ARGS__},
const rsp_opcode glow64_rsp_opcodes[SLOT_COUNT] = {RSP_OPCODES(OPCODE)};

static unsigned assigned_or(unsigned slot, unsigned reserved) {
    return glow64_rsp_opcodes[slot].name ? slot : reserved;
}

static unsigned slot_of(uint32_t word) {
    switch (word >> 26) {
    case 0x00: return assigned_or(SPECIAL + bit_field(word, 0, 6), RESERVED);
    case 0x01: return REGIMM + field_rt(word);
    case 0x10: return COP0 + field_rs(word);
    case 0x12:
        if (field_rs(word) < 16) return COP2 + field_rs(word);
        return assigned_or(VECTOR + bit_field(word, 0, 6), VRESERVED);
    case 0x32: return VECTOR_LOAD + field_rd(word);
    case 0x3A: return VECTOR_STORE + field_rd(word);
    default: return PRIMARY + (word >> 26);
    }
}

rsp_instruction glow64_rsp_decode(uint32_t word) {
    unsigned slot = slot_of(word);
    uint32_t traits = glow64_rsp_opcodes[slot].traits;
    uint32_t rs = 1U << field_rs(word), rt = 1U << field_rt(word), rd = 1U << field_rd(word);
    uint32_t vs = 1U << field_vs(word), vd = 1U << field_vd(word);
    uint32_t vt = traits & WHOLE_GROUP ? 0xFFU << (field_vt(word) & ~7U) : 1U << field_vt(word);
    uint32_t control = 1U << (field_rd(word) & 3);
#define IF(trait, registers) (traits & (trait) ? (registers) : 0)
    uint32_t flags = IF(USES_VCO, 1) | IF(USES_VCC, 2) | IF(USES_VCE, 4);
    return (rsp_instruction){
        .word = word,
        .slot = slot,
        .traits = traits,
        .reads.scalars = IF(READS_RS, rs) | IF(READS_RT, rt),
        .reads.vectors = IF(READS_VS, vs) | IF(READS_VT, vt),
        .reads.controls = flags | IF(READS_CONTROL, control),
        .writes.scalars = (IF(WRITES_RD, rd) | IF(WRITES_RT, rt) | IF(WRITES_RA, 1U << 31)) & ~1U,
        .writes.vectors = IF(WRITES_VD, vd) | IF(WRITES_VS, vs) | IF(WRITES_VT, vt),
        .writes.controls = flags | IF(WRITES_CONTROL, control),
    };
#undef IF
}

uint32_t glow64_rsp_branch_target(const rsp_instruction *instruction, uint32_t pc) {
    bool absolute = instruction->slot == J || instruction->slot == JAL;
    return ((absolute ? 0 : pc + 4) + (instruction->word << 2)) & PC_MASK;
}

int glow64_rsp_vector_offset(const rsp_instruction *instruction) {
    static const uint8_t units[] = {1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16};
    return sign_extend(instruction->word, 7) * units[field_rd(instruction->word)];
}
