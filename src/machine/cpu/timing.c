// The pipeline finishes one instruction a cycle, and stops altogether for a longer one. So the time of a run of
// instructions is known when they are decoded, but for what they wait on memory.
#include "machine/cpu/timing.h"

#include "machine/cpu/fpu.h"

static unsigned fpu_cycles(format f, unsigned function) {
    switch (function) {
    case ADD:
    case SUBTRACT: return 3;
    case MULTIPLY: return f == SINGLE ? 5 : 8;
    case DIVIDE:
    case SQUARE_ROOT: return f == SINGLE ? 29 : 58;
    case CONVERT_TO_SINGLE: return f == DOUBLE ? 2 : 5;
    case CONVERT_TO_DOUBLE: return f == SINGLE ? 1 : 5;
    default: return function >= ROUND_TO_LONG && function < COMPARE ? 5 : 1;
    }
}

static bool is_fpu_arithmetic(uint32_t word) { return opcode_of(word) == OPCODE_COP1 && rs_of(word) >= FIRST_FUNCTION; }

unsigned glow64_cpu_cycles(uint32_t word) {
    // `mult`, `div`, `dmult` and `ddiv`, each signed and unsigned.
    static const uint8_t products_and_quotients[] = {5, 5, 37, 37, 8, 8, 69, 69};
    // By cache_operation: for instructions, and for data.
    static const uint8_t cache_operations[8][2] = {{6, 5}, {7, 6}, {7, 6}, {6, 7}, {6, 5}, {6, 5}, {6, 5}, {6, 5}};
    unsigned nth = function_of(word) - FUNCTION_MULT;
    switch (opcode_of(word)) {
    case OPCODE_SPECIAL: return nth < COUNT_OF(products_and_quotients) ? products_and_quotients[nth] : 1;
    case OPCODE_COP0: return rs_of(word) == MOVE_TO || rs_of(word) == WIDE_MOVE_TO ? CYCLES_TO_WRITE_COP0 : 1;
    case OPCODE_COP1: return is_fpu_arithmetic(word) ? fpu_cycles(format_of(word), function_of(word)) : 1;
    case OPCODE_CACHE: return cache_operations[rt_of(word) >> 2][rt_of(word) & CACHE_OF_DATA];
    default: return 1;
    }
}

// Sets of opcodes.
#define LOADS UINT64_C(0x009100FF0C000000)
#define FPU_LOADS (UINT64_C(1) << OPCODE_LWC1 | UINT64_C(1) << OPCODE_LDC1)
#define FPU_STORES (UINT64_C(1) << OPCODE_SWC1 | UINT64_C(1) << OPCODE_SDC1)
#define STORES (UINT64_C(0x91007F0000000000) | FPU_STORES)
#define JUMPS (UINT64_C(1) << OPCODE_J | UINT64_C(1) << OPCODE_JAL)

static bool is_among(uint64_t opcodes, uint32_t word) { return opcodes >> opcode_of(word) & 1; }

// The pipeline compares fields, whether or not the instruction reads the registers that they name.
static bool names_gpr(uint32_t word, unsigned index) {
    if (!index || is_among(JUMPS, word) || is_fpu_arithmetic(word)) return false;
    return rs_of(word) == index || (rt_of(word) == index && !is_among(FPU_LOADS | FPU_STORES, word));
}

static bool names_fpr(uint32_t word, unsigned index) {
    if (opcode_of(word) == OPCODE_COP1)
        return rd_of(word) == index || (is_fpu_arithmetic(word) && rt_of(word) == index);
    return is_among(FPU_STORES, word) && rt_of(word) == index;
}

unsigned glow64_cpu_interlock(uint32_t before, uint32_t word) {
    // These results come a stage too late for the next instruction.
    if (is_among(LOADS, before) || (opcode_of(before) == OPCODE_COP0 && rs_of(before) <= WIDE_MOVE_FROM))
        return names_gpr(word, rt_of(before));
    if (is_among(FPU_LOADS, before)) return names_fpr(word, rt_of(before));
    if (is_fpu_arithmetic(before)) return function_of(before) < COMPARE && names_fpr(word, shift_of(before));
    // A store keeps the data cache for a second cycle.
    return is_among(STORES, before) && is_among(LOADS | FPU_LOADS | STORES, word);
}
