// The vector unit against a definition of one lane in wide integers, and against values worked out by hand.
#include "rig.h"

typedef struct {
    int64_t acc;
    bool carry, not_equal, compare, clip, extension;
} lane_state;

static int64_t wrap48(int64_t value) { return (int64_t)((uint64_t)value << 16) >> 16; }
static int clamp16(int64_t value) { return value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : (int)value; }

static int define_multiply(unsigned slot, lane_state *lane, int64_t s, int64_t t) {
    int64_t unsigned_s = (uint16_t)s, unsigned_t = (uint16_t)t;
    bool adds = slot >= VMACF;
    unsigned kind = adds ? slot - (VMACF - VMULF) : slot;
    int64_t product = kind == VMUDL   ? unsigned_s * unsigned_t >> 16
                      : kind == VMUDM ? s * unsigned_t
                      : kind == VMUDN ? unsigned_s * t
                      : kind == VMUDH ? s * t * 0x10000
                                      : s * t * 2 + (adds ? 0 : 0x8000);
    lane->acc = wrap48((adds ? lane->acc : 0) + product);
    int64_t upper = lane->acc >> 16;
    if (kind == VMULU) return upper < 0 ? 0 : upper > INT16_MAX ? 0xFFFF : (int)upper;
    if (kind == VMUDL || kind == VMUDN) return upper < INT16_MIN ? 0 : upper > INT16_MAX ? 0xFFFF : (int)lane->acc;
    return clamp16(upper);
}

static int define_mpeg(unsigned slot, lane_state *lane, int64_t s, int64_t t, bool odd_vs) {
    if (slot == VRNDP || slot == VRNDN) {
        if ((lane->acc < 0) == (slot == VRNDN)) lane->acc = wrap48(lane->acc + t * (odd_vs ? 0x10000 : 1));
        return clamp16(lane->acc >> 16);
    }
    if (slot == VMULQ)
        lane->acc = (s * t + (s * t < 0 ? 31 : 0)) * 0x10000;
    else if (lane->acc >> 21 && !(lane->acc >> 21 & 1))
        lane->acc += lane->acc < 0 ? 1 << 21 : -(1 << 21);
    return clamp16(lane->acc >> 17) & ~15;
}

static int define_clip(unsigned slot, lane_state *lane, int s, int t) {
    bool opposite = slot == VCL ? lane->carry : (s < 0) != (t < 0);
    int bound = !opposite ? t : slot == VCR ? -t - 1 : -t;
    bool *beyond = opposite ? &lane->compare : &lane->clip;
    if (slot != VCL) {
        lane->compare = lane->clip = t < 0;
        *beyond = opposite ? s <= bound : s >= bound;
    } else if (!lane->not_equal) {
        int sum = (uint16_t)s + (uint16_t)t;
        *beyond = opposite ? sum <= (lane->extension ? 0x10000 : 0) : (uint16_t)s >= (uint16_t)t;
    }
    lane->carry = slot == VCH && opposite;
    lane->extension = slot == VCH && s + t == -1;
    lane->not_equal = slot == VCH && s != bound && s + t != -1;
    return *beyond ? bound : s;
}

static int define_compare(unsigned slot, lane_state *lane, int s, int t) {
    if (slot != VMRG) {
        bool less = s - (lane->carry && lane->not_equal) < t, equal = s == t && !lane->not_equal;
        lane->compare = slot == VLT ? less : slot == VGE ? !less : slot == VEQ ? equal : !equal;
        lane->clip = false;
    }
    lane->carry = lane->not_equal = false;
    return lane->compare ? s : t;
}

// The exact result, of which the accumulator takes 16 bits.
static int define_arithmetic(unsigned slot, lane_state *lane, int s, int t) {
    int carry = lane->carry;
    if (slot == VADD || slot == VSUB || slot == VADDC || slot == VSUBC) {
        lane->carry = slot == VADDC ? (uint16_t)s + (uint16_t)t > 0xFFFF : slot == VSUBC && (uint16_t)s < (uint16_t)t;
        lane->not_equal = slot == VSUBC && s != t;
    }
    switch (slot) {
    case VADD: return s + t + carry;
    case VSUB: return s - t - carry;
    case VSUBC: return s - t;
    case VABS: return ((s > 0) - (s < 0)) * t;
    case VAND: return s & t;
    case VNAND: return ~(s & t);
    case VOR: return s | t;
    case VNOR: return ~(s | t);
    case VXOR: return s ^ t;
    case VNXOR: return ~(s ^ t);
    default: return s + t;
    }
}

static int define(unsigned slot, lane_state *lane, int s, int t, bool odd_vs) {
    if (slot == VRNDP || slot == VRNDN || slot == VMULQ || slot == VMACQ) return define_mpeg(slot, lane, s, t, odd_vs);
    if (slot <= VMADH) return define_multiply(slot, lane, s, t);
    int exact = slot >= VCL && slot <= VCR    ? define_clip(slot, lane, s, t)
                : slot >= VLT && slot <= VMRG ? define_compare(slot, lane, s, t)
                                              : define_arithmetic(slot, lane, s, t);
    lane->acc = (lane->acc & ~0xFFFF) | (uint16_t)exact;
    if (!glow64_rsp_opcodes[slot].name) return 0;
    return slot == VADD || slot == VSUB || slot == VABS ? clamp16(exact) : exact;
}

static lane_state state_of(const glow64_rsp_vector_unit *unit, int lane) {
    const uint16_t(*acc)[8] = unit->accumulator, *flags = unit->controls;
    return (lane_state){wrap48((int64_t)acc[0][lane] << 32 | (int64_t)acc[1][lane] << 16 | acc[2][lane]),
                        flags[0] >> lane & 1,
                        flags[0] >> (8 + lane) & 1,
                        flags[1] >> lane & 1,
                        flags[1] >> (8 + lane) & 1,
                        flags[2] >> lane & 1};
}

static int lane_for(unsigned element, int lane) {
    static const char *const choices[16] = {"01234567", "01234567", "00224466", "11335577", "00004444", "11115555",
                                            "22226666", "33337777", "00000000", "11111111", "22222222", "33333333",
                                            "44444444", "55555555", "66666666", "77777777"};
    return choices[element][lane] - '0';
}

// Registers 0 to 3, the accumulator and the flags.
static void scramble(void) {
    for (unsigned i = 0; i < 4; i++) {
        uint16_t values[8];
        for (int lane = 0; lane < 8; lane++) values[lane] = random_lane();
        set_vector(i, values);
        set_scalar(1 + i, random32());
    }
    RUN(vector(random32() % 2 ? VMUDN : VMUDH, 4, 0, 1, 0), vector(VMADH, 4, 2, 3, 0), vector(VMADM, 4, 3, 0, 0),
        move(CTC2, 1, 0), move(CTC2, 2, 1), move(CTC2, 3, 2));
}

static void check_against_definition(unsigned slot, unsigned element) {
    unsigned vd = random32() % 4, vs = random32() % 4, vt = random32() % 4;
    scramble();
    glow64_rsp_vector_unit before = vector_unit();
    RUN(vector(slot, vd, vs, vt, element));
    glow64_rsp_vector_unit after = vector_unit();
    for (int lane = 0; lane < 8; lane++) {
        lane_state want = state_of(&before, lane), got = state_of(&after, lane);
        int16_t s = (int16_t)before.registers[vs][lane], t = (int16_t)before.registers[vt][lane_for(element, lane)];
        uint16_t result = define(slot, &want, s, t, vs % 2);
        if (result != after.registers[vd][lane] || want.acc != got.acc || want.carry != got.carry ||
            want.not_equal != got.not_equal || want.compare != got.compare || want.clip != got.clip ||
            want.extension != got.extension)
            fail_msg("opcode 0x%02x of %d and %d is wrong, or its accumulator or a flag", slot - VECTOR, s, t);
    }
    memcpy(before.registers[vd], after.registers[vd], sizeof after.registers[vd]);
    assert_memory_equal(before.registers, after.registers, sizeof after.registers);
}

TEST(whole_register_opcodes_follow_their_definition) {
    for (unsigned slot = VECTOR; slot < VNULL; slot++) {
        if (slot == VSAR || (slot >= VRCP && slot <= VNOP)) continue;
        for (unsigned round = 0; round < 320; round++) check_against_definition(slot, round % 16);
    }
}

#define LANES(...) ((const uint16_t[8]){__VA_ARGS__})

static void assert_lanes(unsigned index, const uint16_t expected[8]) {
    glow64_rsp_vector_unit unit = vector_unit();
    assert_memory_equal(unit.registers[index], expected, sizeof unit.registers[index]);
}

TEST(fractions_round_and_clamp) {
    set_vector(1, LANES(0x4000, 0x8000, 0x8000, 0x0001, 0xC000));
    set_vector(2, LANES(0x4000, 0x8000, 0x7FFF, 0x4000, 0x4000));
    RUN(vector(VMULF, 3, 1, 2, 0), vector(VMULU, 4, 1, 2, 0));
    assert_lanes(3, LANES(0x2000, 0x7FFF, 0x8001, 0x0001, 0xE000));
    assert_lanes(4, LANES(0x2000, 0xFFFF, 0x0000, 0x0001, 0x0000));
}

TEST(four_partial_products_multiply_fixed_point) {
    set_vector(1, LANES(0x0001, 0xFFFD)); // 1.5 and -2.25
    set_vector(2, LANES(0x8000, 0xC000));
    RUN(vector(VMUDL, 5, 2, 2, 9), vector(VMADM, 5, 1, 2, 9), vector(VMADN, 4, 2, 1, 9), vector(VMADH, 3, 1, 1, 9));
    assert_lanes(3, LANES(0xFFFC, 0x0005)); // -3.375 and 5.0625
    assert_lanes(4, LANES(0xA000, 0x1000));
}

TEST(vsar_reads_a_slice_of_the_accumulator) {
    for (unsigned element = 0; element < 16; element++) {
        scramble();
        glow64_rsp_vector_unit before = vector_unit();
        RUN(vector(VSAR, 1, 2, 3, element));
        assert_lanes(1, element >= 8 && element <= 10 ? before.accumulator[element - 8] : LANES(0));
        glow64_rsp_vector_unit after = vector_unit();
        assert_memory_equal(after.accumulator, before.accumulator, sizeof before.accumulator);
    }
}

TEST(vnop_and_vnull_change_nothing) {
    scramble();
    glow64_rsp_vector_unit before = vector_unit();
    RUN(vector(VNOP, 1, 2, 3, 0), vector(VNULL, 1, 2, 3, 0));
    glow64_rsp_vector_unit after = vector_unit();
    assert_memory_equal(&before, &after, sizeof after);
}

TEST(control_registers_read_back_sign_extended) {
    set_scalar(1, 0x12348001);
    set_scalar(2, 0x12344182);
    RUN(move(CTC2, 1, 0), move(CTC2, 2, 1), move(CTC2, 2, 3), move(CFC2, 3, 4), move(CFC2, 4, 1), move(CFC2, 5, 2));
    assert_true(scalar(3) == 0xFFFF8001 && scalar(4) == 0x4182 && scalar(5) == 0x82);
}

TEST(vmov_writes_one_lane_and_the_whole_accumulator) {
    set_vector(1, LANES(1, 2, 3, 4, 5, 6, 7, 8));
    RUN(vector(VMOV, 2, 8 + 6, 1, 5), vector(VSAR, 3, 0, 0, 10));
    assert_lanes(2, LANES(0, 0, 0, 0, 0, 0, 6, 0));
    assert_lanes(3, LANES(2, 2, 2, 2, 6, 6, 6, 6));
}

// `slot` is vrcp or vrsq; the forms for a long input follow each.
static uint32_t divide(unsigned slot, uint32_t input, bool is_long) {
    set_vector(1, LANES(0, 0, input >> 16, (uint16_t)input));
    RUN(vector(slot + 2, 2, 7, 1, 8 + 2), vector(slot + is_long, 2, 1, 1, 8 + 3), vector(slot + 2, 2, 0, 0, 8));
    glow64_rsp_vector_unit unit = vector_unit();
    return (uint32_t)unit.registers[2][0] << 16 | unit.registers[2][1];
}

TEST(divides_at_their_edges) {
    static const uint32_t cases[][3] = {
        {0, 0x7FFFFFFF, 0x7FFFFFFF},       {1, 0x7FFFC000, 0x7FFFC000},          {2, 0x3FFFE000, 0x5A824000},
        {3, 0x2AAAA000, 0x49E68000},       {0xFFFFFFFF, 0x80003FFF, 0x80003FFF}, {0xFFFF8000, 0xFFFF0000, 0xFFFF0000},
        {0x10000, 0x00007FFF, 0x007FFFC0}, {0xFFFEFFFF, 0xFFFF8000, 0xFF80003F}, // complemented, not negated
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(divide(VRCP, cases[i][0], true), cases[i][1]);
        assert_int_equal(divide(VRSQ, cases[i][0], true), cases[i][2]);
    }
}

TEST(every_table_entry_is_right_to_its_last_bits) {
    for (uint32_t input = 256; input < 1024; input++) {
        int error = (int)((1U << 31) / input - divide(VRCP, input, false));
        assert_true(error >= -1 && error <= (input < 512 ? 64 : 32)); // the weight of an entry's last bit
        if (input >= 512 && input % 2) continue;                      // the roots' table has a bit less
        uint64_t root = divide(VRSQ, input, false), step = 1024;
        assert_true(root * root * input < UINT64_C(1) << 62);
        assert_true((root + step) * (root + step) * input >= UINT64_C(1) << 62);
    }
}

TEST(the_high_input_is_used_once_and_only_by_the_long_form) {
    assert_int_equal(divide(VRCP, 0x12340002, false), 0x3FFFE000);
    set_vector(1, LANES(1, 2));
    RUN(vector(VRSQH, 2, 7, 1, 8), vector(VRCPL, 2, 0, 1, 9), vector(VRCPL, 2, 1, 1, 9));
    assert_int_equal(vector_unit().registers[2][0], 0x7FFF);
    assert_int_equal(vector_unit().registers[2][1], 0xE000);
}

int test_vector(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(whole_register_opcodes_follow_their_definition),
        RIG_TEST(fractions_round_and_clamp),
        RIG_TEST(four_partial_products_multiply_fixed_point),
        RIG_TEST(vsar_reads_a_slice_of_the_accumulator),
        RIG_TEST(vnop_and_vnull_change_nothing),
        RIG_TEST(control_registers_read_back_sign_extended),
        RIG_TEST(vmov_writes_one_lane_and_the_whole_accumulator),
        RIG_TEST(divides_at_their_edges),
        RIG_TEST(every_table_entry_is_right_to_its_last_bits),
        RIG_TEST(the_high_input_is_used_once_and_only_by_the_long_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
