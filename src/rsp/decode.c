#include "rsp/decode.h"

#define OPCODE(slot, name, handler, ...) [slot] = {#name, __VA_ARGS__},
const rsp_opcode glow64_rsp_opcodes[SLOT_COUNT] = {RSP_OPCODES(OPCODE)};

static unsigned assigned_or(unsigned slot, unsigned reserved) {
    return glow64_rsp_opcodes[slot].name ? slot : reserved;
}

static unsigned slot_of(uint32_t word) {
    switch (word >> 26) {
    case 0x00: return assigned_or(SPECIAL + bit_field(word, 0, 6), RESERVED_SPECIAL);
    case 0x01: return REGIMM + field_rt(word);
    case 0x10: return COP0 + field_rs(word);
    case 0x12:
        if (field_rs(word) < 16) return COP2 + field_rs(word);
        return assigned_or(VECTOR + bit_field(word, 0, 6), RESERVED_VECTOR);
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
    bool absolute = glow64_rsp_opcodes[instruction->slot].operands[0] == 'j';
    return ((absolute ? 0 : pc + 4) + (instruction->word << 2)) & PC_MASK;
}

int glow64_rsp_vector_offset(const rsp_instruction *instruction) {
    static const uint8_t units[] = {1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16};
    return sign_extend(instruction->word, 7) * units[field_rd(instruction->word)];
}

// Elements 0 and 1 are the whole register. Then one lane stands for each pair (2-3), each half (4-7), or all (8-15).
static bytes element_pattern(unsigned element) {
    unsigned span = element < 2 ? 1 : element < 4 ? 2 : element < 8 ? 4 : 8;
    lanes lane = (LANE_NUMBERS & every_lane(-(int)span)) | every_lane(element & (span - 1));
    return (bytes)(lane * 0x0202 + 0x0100);
}

static uint16_t vector_offset(unsigned index) { return index * sizeof(lanes); }

rsp_op glow64_rsp_operands(const rsp_instruction *instruction, uint32_t pc) {
    uint32_t word = instruction->word, traits = instruction->traits;
    rsp_op op = {
        .d = instruction->writes.scalars ? __builtin_ctz(instruction->writes.scalars) : DISCARD,
        .s = field_rs(word),
        .t = field_rt(word),
        .immediate = (int16_t)word,
    };
    if (traits & BRANCHES) {
        op.branch.target = glow64_rsp_branch_target(instruction, pc);
        op.branch.link = (pc + 8) & PC_MASK;
    } else if (traits & IN_VECTOR_UNIT) {
        op.d = vector_offset(field_vd(word));
        op.s = vector_offset(field_vs(word));
        op.t = vector_offset(field_vt(word));
        op.immediate = (int16_t)field_element(word);
        op.pattern = element_pattern(field_element(word));
    } else if (instruction->reads.vectors | instruction->writes.vectors) {
        int8_t first = (int8_t)field_byte(word);
        op.pattern = instruction->writes.vectors ? REGISTER_BYTE_NUMBERS - first : (BYTE_NUMBERS + first) ^ 1;
        if (traits & (READS_VS | WRITES_VS)) {
            op.s = vector_offset(field_vs(word));
        } else {
            op.d = field_byte(word);
            op.t = vector_offset(field_vt(word));
            op.immediate = (int16_t)glow64_rsp_vector_offset(instruction);
        }
    } else if (traits & LOADS && traits & STORES) {
        op.s = field_rd(word);
    } else if (instruction->slot >= SPECIAL) {
        op.immediate = (int16_t)field_shift(word);
    }
    return op;
}
