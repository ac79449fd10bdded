// Does the part of an instruction's work that depends on its word alone, above all its permutation of bytes.
#include "rsp/decode/decode.h"

// Elements 0 and 1 are the whole register. Then one lane stands for each pair (2-3), each half (4-7), or all (8-15).
static bytes element_pattern(unsigned element) {
    int span = element < 2 ? 1 : element < 4 ? 2 : element < 8 ? 4 : 8;
    lanes lane = (LANE_NUMBERS & every_lane(-span)) | every_lane((int)element & (span - 1));
    return (bytes)(lane * 0x0202 + 0x0100);
}

// A load's element counts bytes. It fills the register from there on, and stops at its end.
static bytes reaches(int8_t element, int8_t size) {
    return (REGISTER_BYTE_NUMBERS >= element) & (REGISTER_BYTE_NUMBERS - element < size);
}

static bytes only_where(bytes mask, bytes pattern) { return (pattern & mask) | (~mask & INT8_MIN); }

static bytes contiguous_pattern(int8_t element, int8_t size) {
    return only_where(reaches(element, size), REGISTER_BYTE_NUMBERS - element);
}

// A packed load gives each lane the one byte at its offset. There the element turns the memory round instead.
static bytes packed_pattern(int8_t element, lanes offsets) { return (bytes)(((offsets - element) & 15) | INT16_MIN); }

// The handlers of lqv, lrv and the packed loads add the address's misalignment to each byte of these.
static bytes load_pattern(unsigned slot, int8_t element) {
    switch (slot) {
    case LQV: return only_where(reaches(element, 16), REGISTER_BYTE_NUMBERS - element + (128 - 16));
    case LRV: return REGISTER_BYTE_NUMBERS - element - 16;
    case LPV:
    case LUV: return packed_pattern(element, LANE_NUMBERS);
    case LHV: return packed_pattern(element, 2 * LANE_NUMBERS);
    case LFV: return packed_pattern(element, (lanes){0, 4, 8, 12, 8, 12, 0, 4}) | (~reaches(element, 8) & 0x40);
    case LTV: return (bytes){0};
    case MTC2: return contiguous_pattern(element, 2);
    default: return contiguous_pattern(element, (int8_t)(1 << (slot - LBV)));
    }
}

// A store takes the register from the element on, and wraps round its end.
static bytes store_pattern(int8_t element) { return (BYTE_NUMBERS + element) ^ 1; }

rsp_op glow64_rsp_operands(const rsp_instruction *instruction, uint32_t pc) {
    uint32_t word = instruction->word, traits = instruction->traits;
    rsp_op op = {
        .d = instruction->writes.scalars ? __builtin_ctz(instruction->writes.scalars) : DISCARD,
        .s = traits & READS_RS ? field_rs(word) : 0,
        .t = traits & READS_RT ? field_rt(word) : 0,
    };
    if (traits & BRANCHES) {
        op.branch.target = glow64_rsp_branch_target(instruction, pc);
        op.branch.link = (pc + 8) & PC_MASK;
    } else if (traits & IN_VECTOR_UNIT) {
        op.d = field_vd(word);
        op.s = writes_one_lane(instruction) ? op.d : field_vs(word);
        op.t = field_vt(word);
        op.element = field_element(word);
        op.immediate = (int32_t)field_vs(word) % 8;
        op.pattern = element_pattern(op.element);
    } else if (instruction->slot == MFC2) {
        op.s = field_vs(word);
        op.pattern = pick_bytes(store_pattern((int8_t)field_byte(word)), REGISTER_BYTE_NUMBERS);
    } else if (instruction->reads.vectors | instruction->writes.vectors) {
        int8_t element = (int8_t)field_byte(word);
        op.element = element;
        op.pattern = instruction->writes.vectors ? load_pattern(instruction->slot, element) : store_pattern(element);
        if (addresses_dmem(instruction)) {
            op.t = field_vt(word);
            op.immediate = glow64_rsp_vector_offset(instruction);
        } else {
            op.s = field_vs(word);
        }
        if (instruction->writes.vectors) op.d = addresses_dmem(instruction) ? op.t : op.s;
    } else if ((traits & MOVES) == MOVES) {
        op.element = field_rd(word);
    } else if (instruction->slot >= SPECIAL) {
        op.immediate = traits & READS_RS ? 0 : (int32_t)field_shift(word);
    } else {
        bool is_logic = instruction->slot >= ANDI && instruction->slot <= XORI;
        op.immediate = instruction->slot == LUI ? (int32_t)(word << 16) : is_logic ? (uint16_t)word : (int16_t)word;
    }
    return op;
}
