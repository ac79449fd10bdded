// The FPU's arithmetic. The host only ever rounds to nearest: each result comes with the sign of its rounding error,
// which gives both the inexact flag and the other three rounding modes.
#include "machine/cpu/fpu.h"

typedef struct {
    uint64_t bits;
    unsigned causes;
} outcome;

// MIPS III reads the fraction's top bit the other way round from later processors.
INLINE bool is_signalling(format f, uint64_t bits) { return is_nan(f, bits) && bits & smallest_normal(f) / 2; }
INLINE uint64_t default_nan(format f) { return sign_bit(f) - 1 - smallest_normal(f) / 2; }

// The hardware leaves denormal and quiet NaN operands to software.
INLINE unsigned operand_causes(format f, uint64_t bits) {
    if (is_nan(f, bits)) return is_signalling(f, bits) ? INVALID : UNIMPLEMENTED;
    return is_denormal(f, bits) ? UNIMPLEMENTED : 0;
}

INLINE bool rounds_outward(rounding mode, bool negative) { return mode == (negative ? DOWNWARD : UPWARD); }

static outcome underflowed(uint32_t fcsr, format f, bool negative) {
    if (!(fcsr & FCSR_FLUSH) || fcsr >> TRAPS_SHIFT & (UNDERFLOW | INEXACT)) return (outcome){0, UNIMPLEMENTED};
    uint64_t size = rounds_outward(fcsr & FCSR_ROUNDING, negative) ? smallest_normal(f) : 0;
    return (outcome){(negative ? sign_bit(f) : 0) | size, UNDERFLOW | INEXACT};
}

// Rounds the result of finite operands. The exact one lies beyond the double `nearest`, on the side of `error`.
INLINE outcome rounded(uint32_t fcsr, format f, double nearest, double error) {
    rounding mode = fcsr & FCSR_ROUNDING;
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
    if (nearest == 0 && (fcsr & FCSR_ROUNDING) == DOWNWARD) nearest = -(-a - b);
    return rounded(fcsr, f, nearest, (a - (nearest - b_part)) + (b - b_part));
}

// Scales by an even power of two, which keeps the sign of a rounding error, and keeps a tiny one from vanishing.
static double near_one(double value) { return ldexp(value, -(ilogb(value) & ~1)); }

// A double has room for the product of two singles, and shows whether their quotient or root is exact.
INLINE outcome finite_arithmetic(uint32_t fcsr, format f, unsigned function, double a, double b, double nearest) {
    if (function == ADD || function == SUBTRACT) return sum(fcsr, f, a, function == ADD ? b : -b);
    if (f == SINGLE) return rounded(fcsr, f, nearest, 0);
    if (nearest == 0) return rounded(fcsr, f, nearest, a != 0 && b != 0);
    a = near_one(a), b = near_one(b);
    double scaled = calculate(function, a, b);
    double error = function == MULTIPLY ? fma(a, b, -scaled)
                   : function == DIVIDE ? fma(-scaled, b, a) * copysign(1, b)
                                        : fma(-scaled, scaled, a);
    return rounded(fcsr, f, nearest, error);
}

INLINE outcome arithmetic(uint32_t fcsr, format f, unsigned function, uint64_t s, uint64_t t) {
    unsigned causes = operand_causes(f, s) | operand_causes(f, t);
    if (causes) return (outcome){default_nan(f), causes};
    double a = value_of(f, s), b = value_of(f, t);
    double nearest = calculate(function, a, b);
    if (function == ABSOLUTE || function == NEGATE) return (outcome){bits_of(f, nearest), 0};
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
    if (is_nan(f, s) || is_nan(f, t)) {
        bool invalid = function & SIGNALS || is_signalling(f, s) || is_signalling(f, t);
        return (outcome){function & IF_UNORDERED, invalid ? INVALID : 0};
    }
    return (outcome){holds(function, value_of(f, s), value_of(f, t)), 0};
}

INLINE outcome from_float(uint32_t fcsr, format f, unsigned function, uint64_t s, uint64_t t) {
    switch (function) {
    case ADD ... DIVIDE: return arithmetic(fcsr, f, function, s, t);
    case SQUARE_ROOT:
    case ABSOLUTE:
    case NEGATE: return arithmetic(fcsr, f, function, s, s);
    case ROUND_TO_LONG ... ROUND_TO_LONG + 3: return to_integer(f, s, LONG, function & 3);
    case ROUND_TO_WORD ... ROUND_TO_WORD + 3: return to_integer(f, s, WORD, function & 3);
    case CONVERT_TO_SINGLE: return to_other_float(fcsr, f, s, SINGLE);
    case CONVERT_TO_DOUBLE: return to_other_float(fcsr, f, s, DOUBLE);
    case CONVERT_TO_WORD: return to_integer(f, s, WORD, fcsr & FCSR_ROUNDING);
    case CONVERT_TO_LONG: return to_integer(f, s, LONG, fcsr & FCSR_ROUNDING);
    case COMPARE ... COMPARE + 15: return compare(f, function, s, t);
    default: return (outcome){0, UNIMPLEMENTED};
    }
}

static unsigned trapping_causes(uint32_t fcsr) {
    return bit_field(fcsr, CAUSES_SHIFT, 6) & (bit_field(fcsr, TRAPS_SHIFT, 5) | UNIMPLEMENTED);
}

static outcome outcome_of(uint32_t fcsr, uint32_t word, uint64_t s, uint64_t t) {
    unsigned function = function_of(word), f = format_of(word);
    outcome result = f == SINGLE   ? from_float(fcsr, SINGLE, function, (uint32_t)s, (uint32_t)t)
                     : f == DOUBLE ? from_float(fcsr, DOUBLE, function, s, t)
                     : f == WORD   ? from_integer(fcsr, function, (int32_t)s)
                     : f == LONG   ? from_integer(fcsr, function, (int64_t)s)
                                   : (outcome){0, UNIMPLEMENTED};
    if (result.causes & UNIMPLEMENTED) result.causes = UNIMPLEMENTED;
    return result;
}

static uint32_t with_causes(uint32_t fcsr, unsigned causes) {
    return (fcsr & ~(63U << CAUSES_SHIFT)) | causes << CAUSES_SHIFT;
}

cpu_exception glow64_fpu_compute(cpu_registers *cpu, uint32_t word, uint64_t *to, uint64_t s, uint64_t t) {
    outcome result = outcome_of(cpu->fcsr, word, s, t);
    cpu->unjudged.word = 0;
    cpu->fcsr = with_causes(cpu->fcsr, result.causes);
    if (trapping_causes(cpu->fcsr)) return EXCEPTION_FLOATING_POINT;
    cpu->fcsr |= result.causes << FLAGS_SHIFT;
    *to = result.bits;
    return EXCEPTION_NONE;
}

uint32_t glow64_fpu_read_status(const cpu_registers *cpu) {
    uint32_t fcsr = cpu->fcsr | cpu->gpr[REGISTER_CONDITION] << CONDITION_SHIFT;
    if (!cpu->unjudged.word) return fcsr;
    return with_causes(fcsr, outcome_of(fcsr, cpu->unjudged.word, cpu->unjudged.s, cpu->unjudged.t).causes);
}

cpu_exception glow64_fpu_write_status(cpu_registers *cpu, uint32_t value) {
    cpu->unjudged.word = 0;
    cpu->fcsr = value & FCSR_WRITABLE;
    cpu->gpr[REGISTER_CONDITION] = bit_field(value, CONDITION_SHIFT, 1);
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
