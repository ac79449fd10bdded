// Vector loads, stores and moves. Each is a permutation of up to 16 bytes, so no alignment or element is a special
// case. The element, op->d, counts bytes: a load stops at the register's end, and a store wraps round it.
#include "rsp/execute/handler.h"

#define VT (*vector_at(rsp, op->t))

typedef uint8_t unsigned_bytes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

// Byte i of rotation(n) is n + i. As an index it turns 16 bytes round by n.
INLINE bytes rotation(unsigned n) {
    static const int8_t counting[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    bytes index;
    memcpy(&index, counting + n, sizeof index);
    return index;
}

INLINE bytes every_byte(unsigned n) { return rotation(n) - BYTE_NUMBERS; }

// Between a register's lanes and the console's byte order.
INLINE lanes swap_bytes(lanes value) { return shift_left(value, 8) | shift_right_unsigned(value, 8); }

INLINE bytes read_bytes(glow64_rsp *rsp, uint32_t address, size_t size) {
    const uint8_t *from = dmem_at(rsp, address, size);
    if (size == sizeof(bytes)) {
        bytes all;
        memcpy(&all, from, sizeof all);
        return all;
    }
    uint64_t few = 0;
    memcpy(&few, from, size);
    return (bytes)(halves){few, 0};
}

// Where a load's pattern lies within its first `size` bytes.
INLINE lanes reaches(const rsp_op *op, uint8_t size) { return (lanes)((unsigned_bytes)op->pattern < size); }

INLINE void insert(lanes *into, const rsp_op *op, bytes data, size_t size) {
    *into = choose(reaches(op, size), (lanes)pick_bytes(data, op->pattern), *into);
}

INLINE void load(glow64_rsp *rsp, const rsp_op *op, size_t size) {
    insert(&VT, op, read_bytes(rsp, address_of(rsp, op), size), size);
}

INSTRUCTION(lbv) { load(rsp, op, 1); }
INSTRUCTION(lsv) { load(rsp, op, 2); }
INSTRUCTION(llv) { load(rsp, op, 4); }
INSTRUCTION(ldv) { load(rsp, op, 8); }

INSTRUCTION(mtc2) { insert(vector_at(rsp, op->s), op, (bytes)(halves){__builtin_bswap16(rsp->scalars[op->t]), 0}, 2); }

INSTRUCTION(mfc2) {
    rsp->scalars[op->d] = swap_bytes((lanes)pick_bytes((bytes)vector_at(rsp, op->s)[0], op->pattern))[0];
}

// lqv takes the bytes from its address to the end of that aligned line of 16, and lrv those before it, into the places
// that they would have if lqv had run on from the line before.
INLINE void load_line(glow64_rsp *rsp, const rsp_op *op, bool rest) {
    uint32_t address = address_of(rsp, op);
    bytes index = op->pattern + every_byte(address % 16);
    bytes taken = rest ? index > 15 : (index < 16) & (op->pattern >= 0);
    VT = choose((lanes)taken, (lanes)pick_bytes(read_bytes(rsp, address & ~15U, 16), index), VT);
}

INSTRUCTION(lqv) { load_line(rsp, op, false); }
INSTRUCTION(lrv) { load_line(rsp, op, true); }

// The packed loads see the 16 bytes from an address rounded down to 8, as a ring. Each lane takes the byte at its
// offset, into bits 15-8.
INLINE lanes load_packed(glow64_rsp *rsp, const rsp_op *op, lanes offsets) {
    uint32_t address = address_of(rsp, op);
    bytes index = op->pattern + ((bytes)(offsets * 0x0101) + 16 - REGISTER_BYTE_NUMBERS - BYTE_NUMBERS);
    return shift_left((lanes)pick_bytes(read_bytes(rsp, address & ~7U, 16), index + rotation(address % 8)), 8);
}

INSTRUCTION(lpv) { VT = load_packed(rsp, op, LANE_NUMBERS); }
INSTRUCTION(luv) { VT = shift_right_unsigned(load_packed(rsp, op, LANE_NUMBERS), 1); }
INSTRUCTION(lhv) { VT = shift_right_unsigned(load_packed(rsp, op, LANE_NUMBERS * 2), 1); }

INSTRUCTION(lfv) {
    lanes fourths = shift_right_unsigned(load_packed(rsp, op, (lanes){0, 4, 8, 12, 8, 12, 0, 4}), 1);
    VT = choose(reaches(op, 8), fourths, VT);
}

// The register whose `lane` lies on a transposing instruction's diagonal.
INLINE lanes *diagonal(glow64_rsp *rsp, const rsp_op *op, unsigned lane) {
    return &rsp->vectors[(op->t / sizeof(lanes) & ~7U) + (op->d / 2 + lane) % 8];
}

INSTRUCTION(ltv) {
    uint32_t address = address_of(rsp, op);
    bytes ring = read_bytes(rsp, address & ~7U, 16);
    lanes row = swap_bytes((lanes)pick_bytes(ring, rotation((op->d + (address & 8)) % 16)));
    for (int lane = 0; lane < 8; lane++)
        *diagonal(rsp, op, lane) = choose(LANE_NUMBERS == every_lane(lane), row, *diagonal(rsp, op, lane));
}

// The register in the console's byte order, from the element on.
INLINE bytes outgoing(glow64_rsp *rsp, const rsp_op *op) { return pick_bytes((bytes)VT, op->pattern); }

INLINE void write_bytes(glow64_rsp *rsp, uint32_t address, bytes data, size_t size) {
    write_dmem(rsp, address, &data, size);
}

INSTRUCTION(sbv) { write_bytes(rsp, address_of(rsp, op), outgoing(rsp, op), 1); }
INSTRUCTION(ssv) { write_bytes(rsp, address_of(rsp, op), outgoing(rsp, op), 2); }
INSTRUCTION(slv) { write_bytes(rsp, address_of(rsp, op), outgoing(rsp, op), 4); }
INSTRUCTION(sdv) { write_bytes(rsp, address_of(rsp, op), outgoing(rsp, op), 8); }

// Writes those bytes of `data` that `mask` has, from the address on, round the ring of 16 that starts at the address
// rounded down to `alignment`.
INLINE void store_ring(glow64_rsp *rsp, uint32_t address, unsigned alignment, bytes data, bytes mask) {
    uint32_t start = address & -alignment;
    bytes index = rotation(16 - address % alignment);
    lanes ring =
        choose((lanes)pick_bytes(mask, index), (lanes)pick_bytes(data, index), (lanes)read_bytes(rsp, start, 16));
    write_bytes(rsp, start, (bytes)ring, 16);
}

INSTRUCTION(sqv) {
    uint32_t address = address_of(rsp, op);
    if (address % 16 == 0)
        write_bytes(rsp, address & ~15U, outgoing(rsp, op), 16);
    else
        store_ring(rsp, address, 16, outgoing(rsp, op), rotation(address % 16) < 16);
}

INSTRUCTION(srv) {
    uint32_t address = address_of(rsp, op);
    store_ring(rsp, address, 16, outgoing(rsp, op), rotation(address % 16) > 15);
}

// spv stores bits 15-8 of each lane, and suv bits 14-7. Past the eighth lane, each behaves as the other.
INLINE void store_packed(glow64_rsp *rsp, const rsp_op *op, bool is_unsigned) {
    const bytes low_then_high = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
    lanes both = shift_right_unsigned(VT, 8) | shift_left(VT >> 7, 8);
    bytes data = pick_bytes(pick_bytes((bytes)both, low_then_high), rotation(op->d ^ (is_unsigned ? 8 : 0)));
    write_bytes(rsp, address_of(rsp, op), data, 8);
}

INSTRUCTION(spv) { store_packed(rsp, op, false); }
INSTRUCTION(suv) { store_packed(rsp, op, true); }

INSTRUCTION(shv) {
    store_ring(rsp, address_of(rsp, op), 8, (bytes)(swap_bytes((lanes)outgoing(rsp, op)) >> 7),
               (BYTE_NUMBERS & 1) == 0);
}

// Four lanes go to every fourth byte, round one half of the register. Half of the elements store zeros instead.
INSTRUCTION(sfv) {
    enum { ZEROS = -1 };
    static const int8_t first_lanes[16] = {0, 6,     ZEROS, ZEROS, 1, 7,     ZEROS, ZEROS,
                                           4, ZEROS, ZEROS, 3,     5, ZEROS, ZEROS, 0};
    int8_t first = first_lanes[op->d];
    bytes lane = ((BYTE_NUMBERS / 4 + first) & 3) | (int8_t)(first & 4);
    bytes data = first == ZEROS ? (bytes){0} : pick_bytes((bytes)(VT >> 7), lane + lane);
    store_ring(rsp, address_of(rsp, op), 8, data, (BYTE_NUMBERS & 3) == 0);
}

INSTRUCTION(swv) { store_ring(rsp, address_of(rsp, op), 8, outgoing(rsp, op), ~(bytes){0}); }

INSTRUCTION(stv) {
    lanes row = {0};
    for (int lane = 0; lane < 8; lane++) row |= *diagonal(rsp, op, lane) & (LANE_NUMBERS == every_lane(lane));
    store_ring(rsp, address_of(rsp, op), 8, (bytes)swap_bytes(row), ~(bytes){0});
}
