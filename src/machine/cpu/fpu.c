// The FPU's arithmetic. The host only ever rounds to nearest: each result comes with the sign of its rounding error,
// which gives both the inexact flag and the other three rounding modes.
//
//   FCSR:  24 flush │ 23 condition │ 17..12 causes │ 11..7 traps enabled │ 6..2 flags │ 1..0 rounding
#include "base/bits.h"
#include "machine/cpu/cpu.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

enum { INEXACT = 1, UNDERFLOW = 2, OVERFLOW = 4, DIVISION_BY_ZERO = 8, INVALID = 16, UNIMPLEMENTED = 32 };
enum { FLAGS_SHIFT = 2, TRAPS_SHIFT = 7, CAUSES_SHIFT = 12, FCSR_FLUSH = 1 << 24, FCSR_WRITABLE = 0x0183FFFF };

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
    COMPARE = 0x30,
};

typedef struct {
    uint64_t bits;
    unsigned causes;
} outcome;

INLINE uint64_t sign_bit(format f) { return UINT64_C(1) << (f == SINGLE ? 31 : 63); }
INLINE uint64_t smallest_normal(format f) { return UINT64_C(1) << (f == SINGLE ? 23 : 52); }
INLINE uint64_t infinity(format f) { return sign_bit(f) - smallest_normal(f); }
INLINE uint64_t magnitude(format f, uint64_t bits) { return bits & (sign_bit(f) - 1); }
INLINE bool is_nan(format f, uint64_t bits) { return magnitude(f, bits) > infinity(f); }
INLINE bool is_denormal(format f, uint64_t bits) { return magnitude(f, bits) - 1 < smallest_normal(f) - 1; }
// MIPS III reads the fraction's top bit the other way round from later processors.
INLINE bool is_signalling(format f, uint64_t bits) { return is_nan(f, bits) && bits & smallest_normal(f) / 2; }
INLINE uint64_t default_nan(format f) { return sign_bit(f) - 1 - smallest_normal(f) / 2; }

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

// The hardware leaves denormal and quiet NaN operands to software.
INLINE unsigned operand_causes(format f, uint64_t bits) {
    if (is_nan(f, bits)) return is_signalling(f, bits) ? INVALID : UNIMPLEMENTED;
    return is_denormal(f, bits) ? UNIMPLEMENTED : 0;
}

INLINE bool rounds_outward(rounding mode, bool negative) { return mode == (negative ? DOWNWARD : UPWARD); }

static outcome underflowed(uint32_t fcsr, format f, bool negative) {
    if (!(fcsr & FCSR_FLUSH) || fcsr >> TRAPS_SHIFT & (UNDERFLOW | INEXACT)) return (outcome){0, UNIMPLEMENTED};
    uint64_t size = rounds_outward(fcsr & 3, negative) ? smallest_normal(f) : 0;
    return (outcome){(negative ? sign_bit(f) : 0) | size, UNDERFLOW | INEXACT};
}

// Rounds the result of finite operands. The exact one lies beyond the double `nearest`, on the side of `error`.
INLINE outcome rounded(uint32_t fcsr, format f, double nearest, double error) {
    rounding mode = fcsr & 3;
    uint64_t bits = bits_of(f, nearest);
    bool negative = bits & sign_bit(f);
    if (magnitude(f, bits) == infinity(f))
        return (outcome){bits - (mode != TO_NEAREST && !rounds_outward(mode, negative)), OVERFLOW | INEXACT};
    if (magnitude(f, bits) < smallest_normal(f))
        return nearest == 0 && error == 0 ? (outcome){bits, 0} : underflowed(fcsr, f, negative);
    if (f == SINGLE) error += nearest - value_of(f, bits);
    if (mode != TO_NEAREST && error != 0) {
        bool fell_short = (error < 0) == negative;
        if (fell_short == rounds_outward(mode, negative)) bits += fell_short ? 1 : -1;
        if (magnitude(f, bits) == infinity(f)) return (outcome){bits, OVERFLOW | INEXACT};
    }
    return (outcome){bits, error != 0 ? INEXACT : 0};
}

INLINE outcome sum(uint32_t fcsr, format f, double a, double b) {
    double nearest = a + b, b_part = nearest - a;
    if (nearest == 0 && (fcsr & 3) == DOWNWARD) nearest = -(-a - b);
    return rounded(fcsr, f, nearest, (a - (nearest - b_part)) + (b - b_part));
}

// A double has room for the product of two singles, and shows whether their quotient or root is exact. The error
// of a double below about 2^-969 can vanish, and that result then counts as exact.
INLINE outcome finite_arithmetic(uint32_t fcsr, format f, unsigned function, double a, double b, double nearest) {
    if (function == ADD || function == SUBTRACT) return sum(fcsr, f, a, function == ADD ? b : -b);
    if (f == SINGLE) return rounded(fcsr, f, nearest, 0);
    if (nearest == 0) return rounded(fcsr, f, nearest, a != 0 && b != 0);
    double error = function == MULTIPLY ? fma(a, b, -nearest)
                   : function == DIVIDE ? fma(-nearest, b, a) * copysign(1, b)
                                        : fma(-nearest, nearest, a);
    return rounded(fcsr, f, nearest, error);
}

INLINE outcome arithmetic(uint32_t fcsr, format f, unsigned function, uint64_t s, uint64_t t) {
    unsigned causes = operand_causes(f, s) | operand_causes(f, t);
    if (causes) return (outcome){default_nan(f), causes};
    if (function == ABSOLUTE) return (outcome){magnitude(f, s), 0};
    if (function == NEGATE) return (outcome){s ^ sign_bit(f), 0};
    double a = value_of(f, s), b = value_of(f, t);
    double nearest = function == ADD        ? a + b
                     : function == SUBTRACT ? a - b
                     : function == MULTIPLY ? a * b
                     : function == DIVIDE   ? a / b
                                            : sqrt(a);
    if (isnan(nearest)) return (outcome){default_nan(f), INVALID};
    if (isinf(a) || isinf(b)) return (outcome){bits_of(f, nearest), 0};
    if (function == DIVIDE && b == 0) return (outcome){bits_of(f, nearest), DIVISION_BY_ZERO};
    return finite_arithmetic(fcsr, f, function, a, b, nearest);
}

INLINE outcome to_integer(format f, uint64_t s, format to, rounding mode) {
    double value = value_of(f, s), limit = to == WORD ? 0x1p31 : 0x1p53;
    if (operand_causes(f, s) || fabs(value) >= 0x1p53) return (outcome){0, UNIMPLEMENTED};
    double whole = mode == TO_ZERO      ? (double)(int64_t)value
                   : mode == TO_NEAREST ? rint(value)
                   : mode == UPWARD     ? ceil(value)
                                        : floor(value);
    if (whole >= limit || whole < -limit) return (outcome){0, UNIMPLEMENTED};
    return (outcome){to == WORD ? (uint32_t)(int32_t)whole : (uint64_t)(int64_t)whole, whole != value ? INEXACT : 0};
}

INLINE outcome to_other_float(uint32_t fcsr, format f, uint64_t s, format to) {
    unsigned causes = f == to ? UNIMPLEMENTED : operand_causes(f, s);
    if (causes) return (outcome){default_nan(to), causes};
    double value = value_of(f, s);
    return isinf(value) ? (outcome){bits_of(to, value), 0} : rounded(fcsr, to, value, 0);
}

static outcome from_integer(uint32_t fcsr, unsigned function, int64_t value) {
    const int64_t limit = INT64_C(1) << 55; // of the hardware's converter
    if (value >= limit || value < -limit) return (outcome){0, UNIMPLEMENTED};
    if (function != CONVERT_TO_SINGLE && function != CONVERT_TO_DOUBLE) return (outcome){0, UNIMPLEMENTED};
    double nearest = function == CONVERT_TO_SINGLE ? (float)value : (double)value;
    return rounded(fcsr, function == CONVERT_TO_SINGLE ? SINGLE : DOUBLE, nearest, (double)(value - (int64_t)nearest));
}

INLINE outcome compare(format f, unsigned function, uint64_t s, uint64_t t) {
    enum { IF_UNORDERED = 1, IF_EQUAL = 2, IF_LESS = 4, SIGNALS = 8 };
    if (is_nan(f, s) || is_nan(f, t)) {
        bool invalid = function & SIGNALS || is_signalling(f, s) || is_signalling(f, t);
        return (outcome){function & IF_UNORDERED, invalid ? INVALID : 0};
    }
    double a = value_of(f, s), b = value_of(f, t);
    return (outcome){(function & IF_EQUAL && a == b) || (function & IF_LESS && a < b), 0};
}

INLINE outcome from_float(uint32_t fcsr, format f, unsigned function, uint64_t s, uint64_t t) {
    switch (function) {
    case ADD: return arithmetic(fcsr, f, ADD, s, t);
    case SUBTRACT: return arithmetic(fcsr, f, SUBTRACT, s, t);
    case MULTIPLY: return arithmetic(fcsr, f, MULTIPLY, s, t);
    case DIVIDE: return arithmetic(fcsr, f, DIVIDE, s, t);
    case SQUARE_ROOT:
    case ABSOLUTE:
    case NEGATE: return arithmetic(fcsr, f, function, s, s);
    case ROUND_TO_LONG ... ROUND_TO_LONG + 3: return to_integer(f, s, LONG, function & 3);
    case ROUND_TO_WORD ... ROUND_TO_WORD + 3: return to_integer(f, s, WORD, function & 3);
    case CONVERT_TO_SINGLE: return to_other_float(fcsr, f, s, SINGLE);
    case CONVERT_TO_DOUBLE: return to_other_float(fcsr, f, s, DOUBLE);
    case CONVERT_TO_WORD: return to_integer(f, s, WORD, fcsr & 3);
    case CONVERT_TO_LONG: return to_integer(f, s, LONG, fcsr & 3);
    case COMPARE ... COMPARE + 15: return compare(f, function, s, t);
    default: return (outcome){0, UNIMPLEMENTED};
    }
}

static unsigned trapping_causes(uint32_t fcsr) {
    return bit_field(fcsr, CAUSES_SHIFT, 6) & (bit_field(fcsr, TRAPS_SHIFT, 5) | UNIMPLEMENTED);
}

cpu_exception glow64_fpu_compute(cpu_registers *cpu, uint32_t word) {
    unsigned function = word & 63, f = bit_field(word, 21, 5);
    // Without FR, only the first operand's register number is made even.
    uint64_t s = fpu_read(cpu, bit_field(word, 11, 5), 8), t = cpu->fpr[bit_field(word, 16, 5)];
    uint64_t *destination = &cpu->fpr[bit_field(word, 6, 5)];
    if (function == MOVE && (f == SINGLE || f == DOUBLE)) {
        *destination = s;
        return EXCEPTION_NONE;
    }
    outcome result = f == SINGLE   ? from_float(cpu->fcsr, SINGLE, function, (uint32_t)s, (uint32_t)t)
                     : f == DOUBLE ? from_float(cpu->fcsr, DOUBLE, function, s, t)
                     : f == WORD   ? from_integer(cpu->fcsr, function, (int32_t)s)
                     : f == LONG   ? from_integer(cpu->fcsr, function, (int64_t)s)
                                   : (outcome){0, UNIMPLEMENTED};
    if (result.causes & UNIMPLEMENTED) result.causes = UNIMPLEMENTED;
    cpu->fcsr = (cpu->fcsr & ~(63U << CAUSES_SHIFT)) | result.causes << CAUSES_SHIFT;
    if (trapping_causes(cpu->fcsr)) return EXCEPTION_FLOATING_POINT;
    cpu->fcsr |= result.causes << FLAGS_SHIFT;
    if (function >= COMPARE)
        cpu->fcsr = (cpu->fcsr & ~FCSR_CONDITION) | (result.bits ? FCSR_CONDITION : 0);
    else
        *destination = result.bits;
    return EXCEPTION_NONE;
}

enum { CONTROL_REVISION = 0, CONTROL_STATUS = 31, REVISION = 0xA00 };

uint32_t glow64_fpu_read_control(const cpu_registers *cpu, unsigned index) {
    return index == CONTROL_STATUS ? cpu->fcsr : index == CONTROL_REVISION ? REVISION : 0;
}

cpu_exception glow64_fpu_write_control(cpu_registers *cpu, unsigned index, uint32_t value) {
    if (index != CONTROL_STATUS) return EXCEPTION_NONE;
    cpu->fcsr = value & FCSR_WRITABLE;
    return trapping_causes(cpu->fcsr) ? EXCEPTION_FLOATING_POINT : EXCEPTION_NONE;
}

const char *glow64_fpu_complaint(const cpu_registers *cpu) {
    unsigned causes = trapping_causes(cpu->fcsr);
    return causes & UNIMPLEMENTED      ? "a floating-point value that is denormal, NaN or out of range"
           : causes & INVALID          ? "an invalid floating-point operation"
           : causes & DIVISION_BY_ZERO ? "a floating-point division by zero"
           : causes & OVERFLOW         ? "a floating-point overflow"
                                       : "an inexact floating-point result";
}
