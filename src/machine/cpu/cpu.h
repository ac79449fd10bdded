// The VR4300's registers, and the exceptions that it raises.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

enum { GPR_A0 = 4, GPR_A1 = 5, GPR_SP = 29, GPR_RA = 31 };
// The other registers that instructions name follow the general ones, so that one kind of move serves them all.
enum {
    REGISTER_SINK = 32, // takes what is written to register 0
    REGISTER_HI,
    REGISTER_LO,
    REGISTER_CONDITION, // the FPU's
    REGISTER_SCRATCH,   // between the two steps of one instruction
    REGISTER_COMPARED,  // what a branch looks at, if its delay slot overwrites that
    FIRST_FPR,
    REGISTER_COUNT = FIRST_FPR + 32,
};

typedef enum {
    COP0_INDEX = 0,
    COP0_RANDOM = 1,
    COP0_ENTRY_LO0 = 2,
    COP0_ENTRY_LO1 = 3,
    COP0_CONTEXT = 4,
    COP0_PAGE_MASK = 5,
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
    COP0_WATCH_LO = 18,
    COP0_WATCH_HI = 19,
    COP0_WIDE_CONTEXT = 20,
    COP0_PARITY = 26,
    COP0_CACHE_ERROR = 27,
    COP0_TAG_LO = 28,
    COP0_TAG_HI = 29,
    COP0_ERROR_EPC = 30,
} cop0_register;

enum {
    STATUS_INTERRUPTS_ON = 1 << 0,
    STATUS_IN_EXCEPTION = 1 << 1,
    STATUS_IN_ERROR = 1 << 2,
    STATUS_SUPERVISOR = 1 << 3,
    STATUS_USER = 1 << 4,
    STATUS_WIDE_USER = 1 << 5, // 64-bit addresses, for each privilege
    STATUS_WIDE_SUPERVISOR = 1 << 6,
    STATUS_WIDE_KERNEL = 1 << 7,
    STATUS_BOOT_VECTORS = 1 << 22,
    STATUS_REVERSE_ENDIAN = 1 << 25,
    STATUS_WIDE_FPU = 1 << 26, // FR: 32 registers of 64 bits, instead of 16 pairs
    STATUS_COP0_USABLE = 1 << 28,
    STATUS_FPU_USABLE = 1 << 29,
    STATUS_COP2_USABLE = 1 << 30,
};

// The interrupt lines, which are the same bits of CAUSE and of the mask in STATUS.
enum { LINES_SOFTWARE = 3 << 8, LINE_RCP = 1 << 10, LINE_TIMER = 1 << 15, LINES_ALL = 0xFF << 8 };

// What STATUS makes of instructions and addresses. Zero is 32-bit kernel mode without the FPU.
typedef enum {
    MODE_SUPERVISOR = 1,
    MODE_USER = 2,
    MODE_WIDE_ADDRESSES = 4,
    MODE_LITTLE_ENDIAN = 8,
    MODE_FPU_USABLE = 16,
    MODE_WIDE_FPU = 32,
    MODE_NOT_KERNEL = MODE_SUPERVISOR | MODE_USER,
    MODE_OF_ADDRESSES = MODE_NOT_KERNEL | MODE_WIDE_ADDRESSES | MODE_LITTLE_ENDIAN,
} cpu_mode;

typedef enum {
    EXCEPTION_NONE = -1,
    EXCEPTION_INTERRUPT = 0,
    EXCEPTION_READ_ONLY = 1,
    EXCEPTION_UNMAPPED_LOAD = 2,
    EXCEPTION_UNMAPPED_STORE = 3,
    EXCEPTION_MISALIGNED_LOAD = 4, // or at an address that the mode forbids
    EXCEPTION_MISALIGNED_STORE = 5,
    EXCEPTION_SYSCALL = 8,
    EXCEPTION_BREAK = 9,
    EXCEPTION_RESERVED = 10,
    EXCEPTION_FPU_UNUSABLE = 11, // or another coprocessor
    EXCEPTION_OVERFLOW = 12,
    EXCEPTION_TRAP = 13,
    EXCEPTION_FLOATING_POINT = 15,
} cpu_exception;

// Has no padding, so that two states can be compared as bytes.
typedef struct {
    uint64_t gpr[REGISTER_COUNT];
    uint64_t cop0[32];
    uint64_t cop0_latch, cop2_latch; // the last value written, which is what a register that does not exist reads as
    uint64_t linked;                 // whether `sc` would succeed
    uint32_t pc;
    uint32_t pc_high;         // how the upper half of the PC differs from the sign of the lower
    uint32_t deferred_branch; // one that stood in a delay slot, and so acts as if it came just before the PC
    uint32_t fcsr;            // without the condition
    struct {
        uint64_t s, t, word;
    } unjudged; // the FPU's last operation, if its causes are not in `fcsr` yet
} cpu_registers;

static inline uint64_t extend_word(uint64_t value) { return (uint64_t)(int32_t)value; }

static inline bool interrupts_enabled(const cpu_registers *cpu) {
    return (cpu->cop0[COP0_STATUS] & (STATUS_INTERRUPTS_ON | STATUS_IN_EXCEPTION | STATUS_IN_ERROR)) ==
           STATUS_INTERRUPTS_ON;
}

static inline bool interrupt_pending(const cpu_registers *cpu) {
    return cpu->cop0[COP0_STATUS] & cpu->cop0[COP0_CAUSE] & LINES_ALL && interrupts_enabled(cpu);
}

static inline uint64_t wide_address(const cpu_registers *cpu, uint32_t code_address) {
    return extend_word(code_address) ^ (uint64_t)cpu->pc_high << 32;
}

static inline void set_pc(cpu_registers *cpu, uint64_t address) {
    cpu->pc = address;
    cpu->pc_high = (address ^ extend_word(address)) >> 32;
}

static inline cpu_mode mode_of(const cpu_registers *cpu) {
    uint32_t status = cpu->cop0[COP0_STATUS];
    cpu_mode mode = (status & STATUS_FPU_USABLE ? MODE_FPU_USABLE : 0) | (status & STATUS_WIDE_FPU ? MODE_WIDE_FPU : 0);
    if (status & (STATUS_IN_EXCEPTION | STATUS_IN_ERROR) || !(status & (STATUS_USER | STATUS_SUPERVISOR)))
        return mode | (status & STATUS_WIDE_KERNEL ? MODE_WIDE_ADDRESSES : 0);
    if (!(status & STATUS_USER))
        return mode | MODE_SUPERVISOR | (status & STATUS_WIDE_SUPERVISOR ? MODE_WIDE_ADDRESSES : 0);
    return mode | MODE_USER | (status & STATUS_WIDE_USER ? MODE_WIDE_ADDRESSES : 0) |
           (status & STATUS_REVERSE_ENDIAN ? MODE_LITTLE_ENDIAN : 0);
}

// What the last floating-point exception was about, in words.
const char *glow64_fpu_complaint(const cpu_registers *cpu);
