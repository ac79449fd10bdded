// The fields of an instruction.
//
//    31    26 25  21 20  16 15  11 10   6 5      0
//   | opcode |  rs  |  rt  |  rd  | shift | function |
//                          |       immediate         |
#pragma once

#include "base/bits.h"

static inline unsigned opcode_of(uint32_t word) { return bit_field(word, 26, 6); }
static inline unsigned rs_of(uint32_t word) { return bit_field(word, 21, 5); }
static inline unsigned rt_of(uint32_t word) { return bit_field(word, 16, 5); }
static inline unsigned rd_of(uint32_t word) { return bit_field(word, 11, 5); }
static inline unsigned shift_of(uint32_t word) { return bit_field(word, 6, 5); }
static inline unsigned function_of(uint32_t word) { return bit_field(word, 0, 6); }

enum {
    OPCODE_SPECIAL = 0x00,
    OPCODE_REGIMM = 0x01,
    OPCODE_J = 0x02,
    OPCODE_JAL = 0x03,
    OPCODE_COP0 = 0x10,
    OPCODE_COP1 = 0x11,
    OPCODE_COP2 = 0x12,
    OPCODE_BEQL = 0x14,
    OPCODE_CACHE = 0x2F,
    OPCODE_LWC1 = 0x31,
    OPCODE_LWC2 = 0x32,
    OPCODE_LDC1 = 0x35,
    OPCODE_LDC2 = 0x36,
    OPCODE_SWC1 = 0x39,
    OPCODE_SWC2 = 0x3A,
    OPCODE_SDC1 = 0x3D,
    OPCODE_SDC2 = 0x3E,
};

enum { FUNCTION_SYSCALL = 0x0C, FUNCTION_BREAK = 0x0D, FUNCTION_SYNC = 0x0F, FUNCTION_MULT = 0x18 };

// The rs field of a coprocessor's instruction.
enum {
    MOVE_FROM = 0,
    WIDE_MOVE_FROM = 1,
    CONTROL_FROM = 2,
    MOVE_TO = 4,
    WIDE_MOVE_TO = 5,
    CONTROL_TO = 6,
    BRANCH_ON_CONDITION = 8,
    FIRST_FUNCTION = 16,
};

// The rt field of `cache` is one of these, with CACHE_OF_DATA or without.
enum { CACHE_OF_DATA = 1 };
typedef enum {
    CACHE_INDEX_INVALIDATE = 0 << 2, // which first writes data back
    CACHE_INDEX_LOAD_TAG = 1 << 2,
    CACHE_INDEX_STORE_TAG = 2 << 2,
    CACHE_CREATE_DIRTY = 3 << 2,
    CACHE_HIT_INVALIDATE = 4 << 2,
    CACHE_HIT_WRITE_BACK_INVALIDATE = 5 << 2, // for instructions, a fill
    CACHE_HIT_WRITE_BACK = 6 << 2,
} cache_operation;

// The emux instructions are functions of COP0 that a console ignores.
//
//   | COP0 | 1 | first register | second register | 9-bit code | function |
enum { EMUX_DETECT = 0x20, EMUX_LOG = 0x25, EMUX_CONTROL = 0x2C };
static inline unsigned emux_first_of(uint32_t word) { return bit_field(word, 20, 5); }
static inline unsigned emux_second_of(uint32_t word) { return bit_field(word, 15, 5); }
static inline unsigned emux_code_of(uint32_t word) { return bit_field(word, 6, 9); }
