// What the CPU's work takes, in its own cycles. docs/accuracy.md says where each figure comes from.
#pragma once

#include <stdint.h>

// What the pipeline stalls for, beyond the instruction's own cycle.
enum {
    STALL_EXCEPTION = 4,
    STALL_RETURN = 2,
    STALL_UNCACHED_READ = 31,
    STALL_SECOND_WORD = 3,    // of a 64-bit read
    STALL_BANK_ON_SCREEN = 4, // the video interface keeps opening another row of the same megabyte
    STALL_DEVICE_READ = 21,
    STALL_DATA_FILL = 42,
    STALL_CODE_FILL = 46,
};

enum { CYCLES_TO_WRITE_COP0 = 2 };

// Writes wait in a buffer while the CPU carries on, and each then keeps the bus for this long. A read waits for all.
enum { WRITE_BUFFER_ENTRIES = 4, BUS_UNCACHED_WRITE = 18, BUS_LINE_WRITE = 27, BUS_DEVICE_WRITE = 9 };

unsigned glow64_cpu_cycles(uint32_t word);
// The cycles that an instruction waits for the one before it.
unsigned glow64_cpu_interlock(uint32_t before, uint32_t word);
