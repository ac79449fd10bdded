// An op is an instruction made ready to run. Each op's handler ends by calling the next one's, which compiles to a
// jump, and passes the accumulator along, which keeps it in the host's registers.
#pragma once

#include "rsp/lanes.h"

#include <glow64/rsp.h>

enum {
    ADDRESS_MASK = GLOW64_RSP_MEMORY_SIZE - 1,
    PC_MASK = ADDRESS_MASK & ~3,
    NO_JUMP = GLOW64_RSP_MEMORY_SIZE, // in the place of a branch's target
    DISCARD = 32,                     // the scalar register that takes what is written to $zero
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

typedef struct rsp_op rsp_op;
typedef void rsp_handler(glow64_rsp *rsp, const rsp_op *op, lanes low, lanes middle, lanes high);

struct rsp_op {
    rsp_handler *run;
    uint16_t d, s, t; // a scalar register's number, or a vector register's offset in bytes
    int16_t immediate;
    union {
        // For the vector unit: the bytes of vt that the element field selects.
        // For a load or mtc2: the offset in memory that each byte of the register takes, negative for none.
        // For a store or mfc2: the byte of the register that each offset in memory takes.
        bytes pattern;
        struct {
            uint16_t target, link;
        } branch;
        rsp_timing timing; // for mfc0, mtc0 and the observer
    };
};
