// Vector addition, logic, comparison and clipping, and their flags. Each leaves its result, unclamped, in the
// accumulator's low 16 bits.
#include "rsp/execute/handler.h"

INLINE void set_vco(glow64_rsp *rsp, lanes carry, lanes not_equal) {
    rsp->flags.carry = carry;
    rsp->flags.not_equal = not_equal;
}

INLINE void clear_vco(glow64_rsp *rsp) { set_vco(rsp, (lanes){0}, (lanes){0}); }

// A sum can only overflow away from zero on the side of its first operand.
INLINE lanes clamp_overflow(lanes result, lanes s, lanes may_overflow) {
    return choose((may_overflow & (s ^ result)) >> 15, s >> 15 ^ INT16_MAX, result);
}

VECTOR_INSTRUCTION(vadd) {
    acc->low = minus(plus(s, t), rsp->flags.carry);
    clear_vco(rsp);
    return clamp_overflow(acc->low, s, ~(s ^ t));
}

VECTOR_INSTRUCTION(vsub) {
    acc->low = plus(minus(s, t), rsp->flags.carry);
    clear_vco(rsp);
    return clamp_overflow(acc->low, s, s ^ t);
}

VECTOR_INSTRUCTION(vaddc) {
    acc->low = plus(s, t);
    set_vco(rsp, below_unsigned(acc->low, s), (lanes){0});
    return acc->low;
}

VECTOR_INSTRUCTION(vsubc) {
    set_vco(rsp, below_unsigned(s, t), s != t);
    return acc->low = minus(s, t);
}

INLINE lanes negate_where(lanes mask, lanes value) { return minus(value ^ mask, mask); }

// t times the sign of s.
VECTOR_INSTRUCTION(vabs) {
    acc->low = negate_where(s < 0, t) & (s != 0);
    return acc->low ^ ((s < 0) & (t == INT16_MIN));
}

VECTOR_INSTRUCTION(vreserved) {
    acc->low = plus(s, t);
    return (lanes){0};
}

VECTOR_INSTRUCTION(vand) { return acc->low = s & t; }
VECTOR_INSTRUCTION(vnand) { return acc->low = ~(s & t); }
VECTOR_INSTRUCTION(vor) { return acc->low = s | t; }
VECTOR_INSTRUCTION(vnor) { return acc->low = ~(s | t); }
VECTOR_INSTRUCTION(vxor) { return acc->low = s ^ t; }
VECTOR_INSTRUCTION(vnxor) { return acc->low = ~(s ^ t); }

INLINE lanes merge(glow64_rsp *rsp, lanes s, lanes t) {
    clear_vco(rsp);
    return choose(rsp->flags.compare, s, t);
}

INLINE lanes compare(glow64_rsp *rsp, lanes holds, lanes s, lanes t) {
    rsp->flags.compare = holds;
    rsp->flags.clip = (lanes){0};
    return merge(rsp, s, t);
}

// VCO, from a vsubc of the low halves, extends these to 32 bits.
INLINE lanes less(const rsp_flags *flags, lanes s, lanes t) {
    return (s < t) | ((s == t) & flags->carry & flags->not_equal);
}

INLINE lanes equal(const rsp_flags *flags, lanes s, lanes t) { return (s == t) & ~flags->not_equal; }

VECTOR_INSTRUCTION(vlt) { return acc->low = compare(rsp, less(&rsp->flags, s, t), s, t); }
VECTOR_INSTRUCTION(vge) { return acc->low = compare(rsp, ~less(&rsp->flags, s, t), s, t); }
VECTOR_INSTRUCTION(veq) { return acc->low = compare(rsp, equal(&rsp->flags, s, t), s, t); }
VECTOR_INSTRUCTION(vne) { return acc->low = compare(rsp, ~equal(&rsp->flags, s, t), s, t); }
VECTOR_INSTRUCTION(vmrg) { return acc->low = merge(rsp, s, t); }

// Clipping holds s between -t and t. Where their signs are opposite, the bound in question is -t and its flag is
// `compare`; elsewhere they are t and `clip`.
INLINE lanes clip(rsp_flags *flags, lanes opposite, lanes beyond, lanes s, lanes t, lanes bound) {
    flags->compare = choose(opposite, beyond, t < 0);
    flags->clip = choose(opposite, t < 0, beyond);
    return choose(beyond, bound, s);
}

// The high halves of 32-bit values. What vcl needs to finish the job goes into VCO and VCE.
VECTOR_INSTRUCTION(vch) {
    lanes opposite = (s ^ t) < 0, bound = negate_where(opposite, t), distance = minus(s, bound);
    rsp->flags.extension = opposite & (distance == -1);
    set_vco(rsp, opposite, (distance != 0) & ~rsp->flags.extension);
    return acc->low = clip(&rsp->flags, opposite, choose(opposite, distance <= 0, distance >= 0), s, t, bound);
}

// The low halves, which decide only where vch found the high halves too close to call.
VECTOR_INSTRUCTION(vcl) {
    rsp_flags *flags = &rsp->flags;
    lanes opposite = flags->carry, open = ~flags->not_equal;
    lanes zero = plus(s, t) == 0, no_carry = ~below_unsigned(plus(s, t), s);
    flags->compare =
        choose(opposite & open, choose(flags->extension, zero | no_carry, zero & no_carry), flags->compare);
    flags->clip = choose(~opposite & open, ~below_unsigned(s, t), flags->clip);
    clear_vco(rsp);
    flags->extension = (lanes){0};
    return acc->low = choose(choose(opposite, flags->compare, flags->clip), negate_where(opposite, t), s);
}

// The same in one step, for one's complement.
VECTOR_INSTRUCTION(vcr) {
    lanes opposite = (s ^ t) < 0, bound = t ^ opposite;
    clear_vco(rsp);
    rsp->flags.extension = (lanes){0};
    return acc->low = clip(&rsp->flags, opposite, choose(opposite, s <= bound, s >= bound), s, t, bound);
}

INSTRUCTION(cfc2) { rsp->scalars[op->d] = (int16_t)control_register(&rsp->flags, op->s % 4); }

INSTRUCTION(ctc2) {
    lanes value = every_lane((int)rsp->scalars[op->t]);
    lanes first = (value & LANE_BITS) != 0, second = (value >> 8 & LANE_BITS) != 0;
    if (op->s % 4 == 0) {
        set_vco(rsp, first, second);
    } else if (op->s % 4 == 1) {
        rsp->flags.compare = first;
        rsp->flags.clip = second;
    } else {
        rsp->flags.extension = first;
    }
}
