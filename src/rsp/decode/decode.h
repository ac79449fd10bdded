// What an instruction word means.
#pragma once

#include "rsp/decode/instructions.h"
#include "rsp/decode/op.h"

#include "base/bits.h"

typedef struct {
    const char *name; // NULL where the opcode does nothing
    const char *operands;
    uint32_t traits;
} rsp_opcode;

// Sets of registers, one bit each. The control registers are VCO, VCC and VCE.
typedef struct {
    uint32_t scalars, vectors, controls;
} rsp_register_set;

typedef struct {
    uint32_t word;
    unsigned slot;
    uint32_t traits;
    rsp_register_set reads, writes;
} rsp_instruction;

extern const rsp_opcode glow64_rsp_opcodes[SLOT_COUNT];

//  31    26 25   21 20   16 15   11 10    6 5      0
// | opcode |  rs   |  rt   |  rd   | shift | opcode |   scalar
// | opcode |1|  e  |  vt   |  vs   |  vd   | opcode |   vector
// | opcode |  rs   |  vt   |opcode | byte | offset  |   vector load or store
static inline unsigned field_rs(uint32_t word) { return bit_field(word, 21, 5); }
static inline unsigned field_rt(uint32_t word) { return bit_field(word, 16, 5); }
static inline unsigned field_rd(uint32_t word) { return bit_field(word, 11, 5); }
static inline unsigned field_shift(uint32_t word) { return bit_field(word, 6, 5); }
static inline unsigned field_element(uint32_t word) { return bit_field(word, 21, 4); }
static inline unsigned field_vt(uint32_t word) { return field_rt(word); }
static inline unsigned field_vs(uint32_t word) { return field_rd(word); }
static inline unsigned field_vd(uint32_t word) { return field_shift(word); }
static inline unsigned field_byte(uint32_t word) { return bit_field(word, 7, 4); }
static inline glow64_rsp_register field_cop0(uint32_t word) { return (glow64_rsp_register)bit_field(word, 11, 4); }

static inline bool addresses_dmem(const rsp_instruction *instruction) {
    return (instruction->traits & MOVES) == LOADS || (instruction->traits & MOVES) == STORES;
}

static inline bool writes_one_lane(const rsp_instruction *instruction) {
    return instruction->slot >= VRCP && instruction->slot <= VRSQH;
}

// Coprocessor 0 can move data to or from DMEM, and stop the processor.
static inline bool reaches_outside(const rsp_instruction *instruction) {
    return instruction->slot == MFC0 || instruction->slot == MTC0 || instruction->slot == BREAK;
}

rsp_instruction glow64_rsp_decode(uint32_t word);
// Where a branch or jump at `pc` goes, unless a register says so.
uint32_t glow64_rsp_branch_target(const rsp_instruction *instruction, uint32_t pc);
// In bytes, of a vector load or store.
int glow64_rsp_vector_offset(const rsp_instruction *instruction);
// Lays the operands out as the instruction's handler wants them.
rsp_op glow64_rsp_operands(const rsp_instruction *instruction, uint32_t pc);
