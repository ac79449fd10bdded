// Follows the accumulator and VCO through a block.
#include "rsp/native/native.h"

enum { LOW = 1, UPPER = 2, WHOLE = LOW | UPPER }; // slices of the accumulator

static unsigned opcode_of(const rsp_instruction *instruction) {
    return instruction->slot >= UNREAD ? instruction->slot - UNREAD + VECTOR : instruction->slot;
}

static unsigned slices_written(const rsp_instruction *instruction) {
    unsigned slot = opcode_of(instruction);
    if (!(instruction->traits & IN_VECTOR_UNIT) || slot == VSAR) return 0;
    return slot <= VMADH ? WHOLE : LOW;
}

static bool reads_accumulator(const rsp_instruction *instruction) {
    unsigned slot = opcode_of(instruction);
    return slot == VSAR || slot == VRNDP || (slot >= VMACF && slot <= VMADH);
}

static bool leaves_vco_clear(const rsp_instruction *instruction, bool was_clear) {
    unsigned slot = instruction->slot;
    if (slot == VADDC || slot == VSUBC || slot == VCH || slot == CTC2) return false;
    return was_clear || (instruction->traits & USES_VCO && slot != VABS);
}

void glow64_rsp_find_shortcuts(const rsp_task *tasks, unsigned count, uint8_t *shortcuts) {
    bool is_clear = false;
    for (unsigned i = 0; i < count; i++) {
        const rsp_instruction *instruction = &tasks[i].instruction;
        shortcuts[i] = is_clear && instruction->traits & USES_VCO ? VCO_IS_CLEAR : 0;
        is_clear = leaves_vco_clear(instruction, is_clear);
    }
    unsigned read_later = WHOLE;
    while (count--) {
        const rsp_instruction *instruction = &tasks[count].instruction;
        if (!(slices_written(instruction) & read_later)) shortcuts[count] |= ACCUMULATOR_IS_UNREAD;
        read_later = reads_accumulator(instruction) ? WHOLE : read_later & ~slices_written(instruction);
    }
}
