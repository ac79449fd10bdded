// Every vector load, store and move, at every element and alignment, against a definition that moves single bytes.
#include "rig.h"

enum { GROUP = 8, VT = GROUP + 3 };

typedef struct {
    uint8_t registers[32][16];
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
} machine;

static void capture(machine *m) {
    glow64_rsp_vector_unit unit = vector_unit();
    for (int i = 0; i < 32 * 8; i++) store_be16(&m->registers[i / 8][i % 8 * 2], unit.registers[i / 8][i % 8]);
    glow64_rsp_read_memory(rig.rsp, 0, m->dmem, sizeof m->dmem);
}

static void scramble(machine *m) {
    fill_dmem(m->dmem);
    for (unsigned i = GROUP; i < GROUP + 8; i++) RUN(transfer(LQV, i, 0, (int)i, 0));
    capture(m);
}

static uint8_t *at(machine *m, int address) { return &m->dmem[address & ADDRESS_MASK]; }

// `offset` bytes on, within the 16 that start at the address rounded down to 8.
static uint8_t *ring(machine *m, int address, int offset) {
    return at(m, (address & ~7) + ((address % 8 + offset) & 15));
}

static uint8_t packed_byte(machine *m, int address, int offset, int shift, int byte) {
    return (uint8_t)(*ring(m, address, offset) << shift >> (byte % 2 ? 0 : 8));
}

// What a load does to one byte of the register.
static void define_load(unsigned slot, machine *m, int address, int element, int byte) {
    static const int fourths[8] = {0, 4, 8, 12, 8, 12, 0, 4};
    uint8_t *to = &m->registers[VT][byte];
    int lane = byte / 2, offset = byte - element;
    switch (slot) {
    case LQV:
        if (offset >= 0 && address % 16 + offset < 16) *to = *at(m, address + offset);
        break;
    case LRV:
        if (address % 16 + offset >= 16) *to = *at(m, address + offset - 16);
        break;
    case LPV: *to = packed_byte(m, address, lane - element, 8, byte); break;
    case LUV: *to = packed_byte(m, address, lane - element, 7, byte); break;
    case LHV: *to = packed_byte(m, address, 2 * lane - element, 7, byte); break;
    case LFV:
        if (offset >= 0 && offset < 8) *to = packed_byte(m, address, fourths[lane] - element, 7, byte);
        break;
    case LTV:
        m->registers[GROUP + (element / 2 + lane) % 8][byte] = *ring(m, address & ~7, (address & 8) + element + byte);
        break;
    case VECTOR_LOAD + 0xA: break; // swv has no load to match
    default:
        if (offset >= 0 && offset < 1 << (slot - LBV)) *to = *at(m, address + offset);
    }
}

// Eight bits of the register, seen as a ring of 128, from the most significant on.
static uint8_t bits_from(const machine *m, int bit) {
    const uint8_t *vt = m->registers[VT];
    return (uint8_t)((vt[bit / 8 % 16] << 8 | vt[(bit / 8 + 1) % 16]) >> (8 - bit % 8));
}

// What a store does `offset` bytes after its address.
static void define_store(unsigned slot, machine *m, int address, int element, int offset) {
    static const char *const fourths[16] = {[0] = "0123", [1] = "6745",  [4] = "1230",  [5] = "7456",
                                            [8] = "4567", [11] = "3012", [12] = "5674", [15] = "0123"};
    int byte = element + offset;
    switch (slot) {
    case SQV:
        if (address % 16 + offset < 16) *at(m, address + offset) = bits_from(m, 8 * byte);
        break;
    case SRV:
        if (address % 16 + offset >= 16) *at(m, address + offset - 16) = bits_from(m, 8 * byte);
        break;
    case SPV:
    case SUV:
        if (offset < 8) *at(m, address + offset) = bits_from(m, 16 * byte + ((slot == SUV) ^ (byte / 8 % 2)));
        break;
    case SHV:
        if (offset % 2 == 0) *ring(m, address, offset) = bits_from(m, 8 * byte + 1);
        break;
    case SFV:
        if (offset % 4) break;
        *ring(m, address, offset) = fourths[element] ? bits_from(m, 16 * (fourths[element][offset / 4] - '0') + 1) : 0;
        break;
    case SWV: *ring(m, address, offset) = bits_from(m, 8 * byte); break;
    case STV: *ring(m, address, offset) = m->registers[GROUP + (element / 2 + offset / 2) % 8][offset]; break;
    default:
        if (offset < 1 << (slot - SBV)) *at(m, address + offset) = bits_from(m, 8 * byte);
    }
}

static void check_opcodes(unsigned first, void (*define)(unsigned, machine *, int, int, int)) {
    static const int units[] = {1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16};
    static machine want, got;
    for (unsigned kind = 0; kind < COUNT_OF(units); kind++) {
        for (int element = 0; element < 16; element++) {
            // Every alignment in the middle of DMEM, and again at its end.
            for (int place = 0; place < 32; place++) {
                int address = (place < 16 ? 0x200 : 0xFE0) + place, offset = (int)(random32() % 128) - 64;
                scramble(&want);
                set_scalar(1, (random32() << 12) + address - offset * units[kind]);
                RUN(transfer(first + kind, VT, element, offset, 1));
                for (int byte = 0; byte < 16; byte++) define(first + kind, &want, address, element, byte);
                capture(&got);
                if (memcmp(&want, &got, sizeof got) != 0)
                    fail_msg("opcode %u is wrong for element %d at 0x%03x", kind, element, address);
            }
        }
    }
}

TEST(loads_follow_their_definition) { check_opcodes(VECTOR_LOAD, define_load); }
TEST(stores_follow_their_definition) { check_opcodes(VECTOR_STORE, define_store); }

TEST(two_lfv_gather_one_channel_of_eight_pixels) {
    uint8_t pixels[32];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)(i % 4 == 1 ? 1 + i / 4 : 0xFF);
    glow64_rsp_write_memory(rig.rsp, 0, pixels, sizeof pixels);
    set_scalar(1, 1);
    RUN(transfer(LFV, 2, 0, 0, 1), transfer(LFV, 2, 8, 1, 1));
    for (int lane = 0; lane < 8; lane++) assert_int_equal(vector_unit().registers[2][lane], (1 + lane) << 7);
}

TEST(mfc2_wraps_round_the_register_and_mtc2_does_not) {
    static machine want, got;
    for (unsigned element = 0; element < 16; element++) {
        scramble(&want);
        set_scalar(1, 0x1234ABCD);
        RUN(move(MFC2, 2, VT) | element << 7, move(MTC2, 1, VT) | element << 7);
        uint8_t *vt = want.registers[VT];
        assert_int_equal((int32_t)scalar(2), (int16_t)(vt[element] << 8 | vt[(element + 1) % 16]));
        memcpy(vt + element, "\xAB\xCD", element == 15 ? 1 : 2);
        capture(&got);
        assert_memory_equal(&want, &got, sizeof got);
    }
}

int test_transfer(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(loads_follow_their_definition),
        RIG_TEST(stores_follow_their_definition),
        RIG_TEST(two_lfv_gather_one_channel_of_eight_pixels),
        RIG_TEST(mfc2_wraps_round_the_register_and_mtc2_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
