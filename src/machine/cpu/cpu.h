// The VR4300's registers, and the exceptions that it raises.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { GPR_A0 = 4, GPR_A1 = 5, GPR_SP = 29, GPR_RA = 31 };
enum { GPR_SINK = 32 }; // takes what is written to register 0

typedef enum {
    COP0_INDEX = 0,
    COP0_RANDOM = 1,
    COP0_ENTRY_LO0 = 2,
    COP0_ENTRY_LO1 = 3,
    COP0_CONTEXT = 4,
    COP0_WIRED = 6,
    COP0_BAD_ADDRESS = 8,
    COP0_COUNT = 9, // holds COUNT's lead over the console's clock
    COP0_ENTRY_HI = 10,
    COP0_COMPARE = 11,
    COP0_STATUS = 12,
    COP0_CAUSE = 13,
    COP0_EPC = 14,
    COP0_REVISION = 15,
    COP0_CONFIG = 16,
    COP0_LINKED_ADDRESS = 17,
    COP0_ERROR_EPC = 30,
} cop0_register;

enum {
    STATUS_INTERRUPTS_ON = 1 << 0,
    STATUS_IN_EXCEPTION = 1 << 1,
    STATUS_IN_ERROR = 1 << 2,
    STATUS_BOOT_VECTORS = 1 << 22,
    STATUS_WIDE_FPU = 1 << 26, // FR: 32 registers of 64 bits, instead of 16 pairs
    STATUS_FPU_USABLE = 1 << 29,
};

// The interrupt lines, which are the same bits of CAUSE and of the mask in STATUS.
enum { LINES_SOFTWARE = 3 << 8, LINE_RCP = 1 << 10, LINE_TIMER = 1 << 15, LINES_ALL = 0xFF << 8 };

enum { FCSR_CONDITION = 1 << 23 };

typedef enum {
    EXCEPTION_NONE = -1,
    EXCEPTION_INTERRUPT = 0,
    EXCEPTION_UNMAPPED_LOAD = 2,
    EXCEPTION_UNMAPPED_STORE = 3,
    EXCEPTION_MISALIGNED_LOAD = 4,
    EXCEPTION_MISALIGNED_STORE = 5,
    EXCEPTION_SYSCALL = 8,
    EXCEPTION_BREAK = 9,
    EXCEPTION_RESERVED = 10,
    EXCEPTION_FPU_UNUSABLE = 11,
    EXCEPTION_OVERFLOW = 12,
    EXCEPTION_TRAP = 13,
    EXCEPTION_FLOATING_POINT = 15,
} cpu_exception;

// Has no padding, so that two states can be compared as bytes.
typedef struct {
    uint64_t gpr[GPR_SINK + 1], hi, lo;
    uint64_t fpr[32];
    uint64_t cop0[32];
    uint32_t pc, fcsr;
} cpu_registers;

static inline uint64_t extend_word(uint64_t value) { return (uint64_t)(int32_t)value; }

static inline bool interrupts_enabled(const cpu_registers *cpu) {
    return (cpu->cop0[COP0_STATUS] & (STATUS_INTERRUPTS_ON | STATUS_IN_EXCEPTION | STATUS_IN_ERROR)) ==
           STATUS_INTERRUPTS_ON;
}

static inline bool interrupt_pending(const cpu_registers *cpu) {
    return cpu->cop0[COP0_STATUS] & cpu->cop0[COP0_CAUSE] & LINES_ALL && interrupts_enabled(cpu);
}

// Without FR, an odd register is the high half of the even one before it.
static inline unsigned fpu_pair(const cpu_registers *cpu, unsigned index) {
    return cpu->cop0[COP0_STATUS] & STATUS_WIDE_FPU ? index : index & ~1U;
}

static inline uint64_t fpu_read(const cpu_registers *cpu, unsigned index, unsigned size) {
    unsigned pair = fpu_pair(cpu, index);
    return size == 8 ? cpu->fpr[pair] : (uint32_t)(cpu->fpr[pair] >> 32 * (index - pair));
}

static inline void fpu_write(cpu_registers *cpu, unsigned index, unsigned size, uint64_t value) {
    unsigned pair = fpu_pair(cpu, index), shift = size == 8 ? 0 : 32 * (index - pair);
    uint64_t mask = (size == 8 ? UINT64_MAX : UINT32_MAX) << shift;
    cpu->fpr[pair] = (cpu->fpr[pair] & ~mask) | (value << shift & mask);
}

// Runs one arithmetic, comparing or converting instruction of the FPU.
cpu_exception glow64_fpu_compute(cpu_registers *cpu, uint32_t word);
uint32_t glow64_fpu_read_control(const cpu_registers *cpu, unsigned index);
cpu_exception glow64_fpu_write_control(cpu_registers *cpu, unsigned index, uint32_t value);
// What the last floating-point exception was about, in words.
const char *glow64_fpu_complaint(const cpu_registers *cpu);
