// Vector addition, logic, comparison and clipping, and their flags. Each leaves its result, unclamped, in the
// accumulator's low 16 bits.
#include "rsp/execute/instruction.h"

INLINE void set_vco(rsp_flags *flags, lanes carry, lanes not_equal) {
    flags->carry = carry;
    flags->not_equal = not_equal;
}

INLINE void clear_vco(rsp_flags *flags) { set_vco(flags, (lanes){0}, (lanes){0}); }

// The carry goes to the smaller operand, which can overflow only if the whole sum does.
INLINE lanes clamped_sum(lanes s, lanes t, lanes carry) {
    return plus_saturated(plus_saturated(smaller(s, t), carry & 1), larger(s, t));
}

VECTOR_INSTRUCTION(vadd) {
    lanes carry = op->flags->carry;
    set_low(acc, minus(plus(s, t), carry));
    clear_vco(op->flags);
    return op->has_no_carry ? plus_saturated(s, t) : clamped_sum(s, t, carry);
}

VECTOR_INSTRUCTION(vsub) {
    lanes borrow = op->flags->carry;
    set_low(acc, plus(minus(s, t), borrow));
    clear_vco(op->flags);
    return op->has_no_carry ? minus_saturated(s, t) : clamped_sum(s, ~t, ~borrow);
}

VECTOR_INSTRUCTION(vaddc) {
    set_vco(op->flags, below_unsigned(plus(s, t), s), (lanes){0});
    return set_low(acc, plus(s, t));
}

VECTOR_INSTRUCTION(vsubc) {
    set_vco(op->flags, below_unsigned(s, t), s != t);
    return set_low(acc, minus(s, t));
}

INLINE lanes negate_where(lanes mask, lanes value) { return minus(value ^ mask, mask); }

// t times the sign of s.
VECTOR_INSTRUCTION(vabs) { return set_low(acc, negate_where(s < 0, t) & (s != 0)) ^ ((s < 0) & (t == INT16_MIN)); }

VECTOR_INSTRUCTION(vreserved) {
    set_low(acc, plus(s, t));
    return (lanes){0};
}

VECTOR_INSTRUCTION(vand) { return set_low(acc, s & t); }
VECTOR_INSTRUCTION(vnand) { return set_low(acc, ~(s & t)); }
VECTOR_INSTRUCTION(vor) { return set_low(acc, s | t); }
VECTOR_INSTRUCTION(vnor) { return set_low(acc, ~(s | t)); }
VECTOR_INSTRUCTION(vxor) { return set_low(acc, s ^ t); }
VECTOR_INSTRUCTION(vnxor) { return set_low(acc, ~(s ^ t)); }

INSTRUCTION(nothing) {}

// A comparison chooses s where it holds and t elsewhere. Most have a quicker way to that, as either will do if they are
// equal.
INLINE lanes compare(rsp_flags *flags, lanes holds, lanes chosen) {
    flags->compare = holds;
    flags->clip = (lanes){0};
    clear_vco(flags);
    return chosen;
}

// VCO, from a vsubc of the low halves, extends these to 32 bits.
INLINE lanes less(const rsp_flags *flags, lanes s, lanes t) {
    return (s < t) | ((s == t) & flags->carry & flags->not_equal);
}

INLINE lanes equal(const rsp_flags *flags, lanes s, lanes t) { return (s == t) & ~flags->not_equal; }

VECTOR_INSTRUCTION(vlt) { return set_low(acc, compare(op->flags, less(op->flags, s, t), smaller(s, t))); }
VECTOR_INSTRUCTION(vge) { return set_low(acc, compare(op->flags, ~less(op->flags, s, t), larger(s, t))); }
VECTOR_INSTRUCTION(veq) { return set_low(acc, compare(op->flags, equal(op->flags, s, t), t)); }
VECTOR_INSTRUCTION(vne) { return set_low(acc, compare(op->flags, ~equal(op->flags, s, t), s)); }

VECTOR_INSTRUCTION(vmrg) {
    clear_vco(op->flags);
    return set_low(acc, choose(op->flags->compare, s, t));
}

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
    op->flags->extension = opposite & (distance == -1);
    set_vco(op->flags, opposite, (distance != 0) & ~op->flags->extension);
    return set_low(acc, clip(op->flags, opposite, choose(opposite, distance <= 0, distance >= 0), s, t, bound));
}

// The low halves, which decide only where vch found the high halves too close to call.
VECTOR_INSTRUCTION(vcl) {
    rsp_flags *flags = op->flags;
    lanes opposite = flags->carry, open = ~flags->not_equal;
    lanes zero = plus(s, t) == 0, no_carry = ~below_unsigned(plus(s, t), s);
    flags->compare =
        choose(opposite & open, choose(flags->extension, zero | no_carry, zero & no_carry), flags->compare);
    flags->clip = choose(~opposite & open, ~below_unsigned(s, t), flags->clip);
    clear_vco(op->flags);
    flags->extension = (lanes){0};
    return set_low(acc, choose(choose(opposite, flags->compare, flags->clip), negate_where(opposite, t), s));
}

// The same in one step, for one's complement.
VECTOR_INSTRUCTION(vcr) {
    lanes opposite = (s ^ t) < 0, bound = t ^ opposite;
    clear_vco(op->flags);
    op->flags->extension = (lanes){0};
    return set_low(acc, clip(op->flags, opposite, choose(opposite, s <= bound, s >= bound), s, t, bound));
}

INSTRUCTION(cfc2) { *op->d = (int16_t)control_register(op->flags, op->element % 4); }

INSTRUCTION(ctc2) {
    lanes value = every_lane((int)op->t);
    lanes first = (value & LANE_BITS) != 0, second = (value >> 8 & LANE_BITS) != 0;
    if (op->element % 4 == 0) {
        set_vco(op->flags, first, second);
    } else if (op->element % 4 == 1) {
        op->flags->compare = first;
        op->flags->clip = second;
    } else {
        op->flags->extension = first;
    }
}
