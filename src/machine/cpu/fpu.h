// The FPU. fpu.c knows every case; here is the short way through the usual one.
//
//   FCSR:  24 flush │ 23 condition │ 17..12 causes │ 11..7 traps enabled │ 6..2 flags │ 1..0 rounding
#pragma once

#include "machine/cpu/cpu.h"
#include "machine/cpu/encoding.h"

#include <math.h>

enum { INEXACT = 1, UNDERFLOW = 2, OVERFLOW = 4, DIVISION_BY_ZERO = 8, INVALID = 16, UNIMPLEMENTED = 32 };
enum { FLAGS_SHIFT = 2, TRAPS_SHIFT = 7, CAUSES_SHIFT = 12, CONDITION_SHIFT = 23 };
enum { FCSR_ROUNDING = 3, FCSR_FLUSH = 1 << 24, FCSR_WRITABLE = 0x0103FFFF };

typedef enum { TO_NEAREST, TO_ZERO, UPWARD, DOWNWARD } rounding;
typedef enum { SINGLE = 16, DOUBLE = 17, WORD = 20, LONG = 21 } format;

enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    SQUARE_ROOT,
    ABSOLUTE,
    MOVE,
    NEGATE,
    ROUND_TO_LONG = 0x08, // this and the next have one function for each rounding
    ROUND_TO_WORD = 0x0C,
    CONVERT_TO_SINGLE = 0x20,
    CONVERT_TO_DOUBLE,
    CONVERT_TO_WORD = 0x24,
    CONVERT_TO_LONG,
    COMPARE = 0x30, // with these:
};
enum { IF_UNORDERED = 1, IF_EQUAL = 2, IF_LESS = 4, SIGNALS = 8 };

INLINE uint64_t sign_bit(format f) { return UINT64_C(1) << (f == SINGLE ? 31 : 63); }
INLINE uint64_t smallest_normal(format f) { return UINT64_C(1) << (f == SINGLE ? 23 : 52); }
INLINE uint64_t infinity(format f) { return sign_bit(f) - smallest_normal(f); }
INLINE uint64_t magnitude(format f, uint64_t bits) { return bits & (sign_bit(f) - 1); }
INLINE bool is_nan(format f, uint64_t bits) { return magnitude(f, bits) > infinity(f); }
// Whether the magnitude is at least `least` and less than `limit`. Doubling it is the quickest way to lose the sign.
INLINE bool is_between(format f, uint64_t bits, uint64_t least, uint64_t limit) {
    uint64_t above = 2 * bits - 2 * least;
    return (f == SINGLE ? (uint32_t)above : above) < 2 * (limit - least);
}
INLINE bool is_denormal(format f, uint64_t bits) { return is_between(f, bits, 1, smallest_normal(f)); }

INLINE double value_of(format f, uint64_t bits) {
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return f == SINGLE ? narrow : wide;
}

INLINE uint64_t bits_of(format f, double value) {
    float narrow = (float)value;
    uint64_t bits = 0;
    if (f == SINGLE)
        memcpy(&bits, &narrow, sizeof narrow);
    else
        memcpy(&bits, &value, sizeof value);
    return bits;
}

INLINE unsigned format_of(uint32_t word) { return rs_of(word); }

INLINE double calculate(unsigned function, double a, double b) {
    switch (function) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case SQUARE_ROOT: return sqrt(a);
    case ABSOLUTE: return fabs(a);
    case NEGATE: return -a;
    default: return a;
    }
}

INLINE bool holds(unsigned comparison, double a, double b) {
    return comparison & ((a == b ? IF_EQUAL : 0) | (a < b ? IF_LESS : 0));
}

// Runs one arithmetic, comparing or converting instruction.
cpu_exception glow64_fpu_compute(cpu_registers *cpu, uint32_t word, uint64_t *to, uint64_t s, uint64_t t);
uint32_t glow64_fpu_read_status(const cpu_registers *cpu);
cpu_exception glow64_fpu_write_status(cpu_registers *cpu, uint32_t value);

// Gives the host's own result, and whether that is the console's too: when rounding to nearest, it is if the operands
// and the result are ordinary numbers.
INLINE bool ordinary_result(format f, unsigned function, uint64_t s, uint64_t t, uint64_t *result) {
    if (f == WORD) {
        *result = bits_of(function == CONVERT_TO_SINGLE ? SINGLE : DOUBLE, (int32_t)s);
        return true;
    }
    double a = value_of(f, s), b = value_of(f, t);
    if (function == COMPARE) return !isunordered(a, b);
    if (is_denormal(f, s) || (function <= DIVIDE && is_denormal(f, t))) return false;
    if (function == ROUND_TO_WORD + TO_ZERO) {
        if (!is_between(f, s, 0, bits_of(f, 0x1p31))) return false;
        *result = (uint32_t)(int32_t)a;
        return true;
    }
    format to = function == CONVERT_TO_SINGLE ? SINGLE : function == CONVERT_TO_DOUBLE ? DOUBLE : f;
    *result = bits_of(to, calculate(function, a, b));
    if (LIKELY(is_between(to, *result, smallest_normal(to), infinity(to)))) return true;
    // Any other zero has underflowed.
    return magnitude(to, *result) == 0 &&
           (function <= SUBTRACT || magnitude(f, s) == 0 || (function == MULTIPLY && magnitude(f, t) == 0));
}

// An ordinary result can raise nothing but the inexact flag, which soon is set and stays so. Whether this one was
// inexact is then worked out only if the program asks. Returns false if the instruction needs glow64_fpu_compute.
INLINE bool fpu_shortcut(cpu_registers *cpu, format f, unsigned function, uint32_t word, uint64_t *to, uint64_t s,
                         uint64_t t) {
    enum { WATCHED = FCSR_ROUNDING | INEXACT << FLAGS_SHIFT | INEXACT << TRAPS_SHIFT };
    uint64_t result = 0;
    if (!LIKELY((cpu->fcsr & WATCHED) == INEXACT << FLAGS_SHIFT && ordinary_result(f, function, s, t, &result)))
        return false;
    *to = function == COMPARE ? holds(word, value_of(f, s), value_of(f, t)) : result;
    cpu->unjudged.s = s;
    cpu->unjudged.t = t;
    cpu->unjudged.word = word;
    return true;
}
