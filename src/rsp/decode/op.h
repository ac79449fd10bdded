// An op is an instruction made ready to run. Each handler ends by calling the next op's, which compiles to a jump, and
// passes the accumulator along, which keeps it in the host's registers.
#pragma once

#include "rsp/decode/lanes.h"

#include <glow64/rsp.h>

enum {
    ADDRESS_MASK = GLOW64_RSP_MEMORY_SIZE - 1,
    PC_MASK = ADDRESS_MASK & ~3,
    NO_JUMP = GLOW64_RSP_MEMORY_SIZE, // in the place of a branch's target
    DISCARD = 32,                     // the scalar register that takes what is written to $zero
    COMPARED,                         // and the one that a branch looks at, if its delay slot overwrites the real one
    SCALAR_COUNT,
};

// 48 bits in each lane.
typedef struct {
    lanes low, middle, high;
} rsp_accumulator;

typedef struct {
    uint32_t word;
    uint16_t pc;
    uint16_t cycle; // since the block began
    uint8_t stalls;
    bool paired, last;
} rsp_timing;

typedef struct rsp_block rsp_block;
typedef struct rsp_op rsp_op;
typedef void rsp_handler(glow64_rsp *rsp, const rsp_op *op, lanes low, lanes middle, lanes high);

struct rsp_op {
    rsp_handler *run;
    uint8_t d, s, t; // numbers of registers; the instruction knows which are vectors
    uint8_t element; // or the number of a control register
    int32_t immediate;
    union {
        // Indices for pick_bytes. For the vector unit, they make the element field's choice of vt's lanes. For a load,
        // they take the register's bytes from memory, and for a store, the other way round. See operands.c.
        bytes pattern;
        struct {
            uint16_t target, link;
            rsp_block *block; // in the last op of each
        } branch;
        rsp_timing timing; // for the observer
    };
};
