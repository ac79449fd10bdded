// Vector loads, stores and moves. Each is a permutation of up to 16 bytes, which operands.c has prepared, so no
// alignment or element is a special case.
#include "rsp/execute/instruction.h"

typedef uint8_t unsigned_bytes __attribute__((vector_size(16)));

// Adds n, at most 16, to each byte. A sum past 127 turns negative.
INLINE bytes offset_by(bytes index, size_t n) {
#define SPLAT(n)                                                                                                       \
    { (n) * 0x0101010101010101, (n)*0x0101010101010101 }
#define FOUR_SPLATS(n) SPLAT(n), SPLAT((n) + 1), SPLAT((n) + 2), SPLAT((n) + 3)
    static const halves splats[] = {FOUR_SPLATS(0), FOUR_SPLATS(4), FOUR_SPLATS(8), FOUR_SPLATS(12), SPLAT(16)};
    return (bytes)((unsigned_bytes)index + (unsigned_bytes)splats[n]);
}

// As an index, this turns 16 bytes round by n.
INLINE bytes rotation(size_t n) { return offset_by(BYTE_NUMBERS, n); }

// Between a register's lanes and the console's byte order.
INLINE lanes swap_bytes(lanes value) { return shift_left(value, 8) | shift_right_unsigned(value, 8); }

INLINE bytes read_bytes(glow64_rsp *rsp, const rsp_operands *op, size_t address, size_t size) {
    const uint8_t *from = dmem_at(rsp, op, address, size);
    if (size == sizeof(bytes)) {
        bytes all;
        memcpy(&all, from, sizeof all);
        return all;
    }
    uint64_t few = 0;
    memcpy(&few, from, size % sizeof(bytes));
    return (bytes)(halves){few, 0};
}

// The bytes whose index is negative keep their value.
INLINE lanes replace(lanes old, bytes index, bytes data) { return (lanes)choose_by_sign(index, (bytes)old, data); }

INLINE lanes insert(lanes old, bytes index, bytes from) { return replace(old, index, pick_bytes(from, index)); }

INLINE void load(glow64_rsp *rsp, const rsp_operands *op, size_t size) {
    if (watches_marks(rsp, op)) note_load(rsp, op->address, size);
    *op->vd = insert(op->vt, op->pattern, read_bytes(rsp, op, op->address, size));
}

TRANSFER(lbv) { load(rsp, op, 1); }
TRANSFER(lsv) { load(rsp, op, 2); }
TRANSFER(llv) { load(rsp, op, 4); }
TRANSFER(ldv) { load(rsp, op, 8); }

INSTRUCTION(mtc2) { *op->vd = insert(op->vs, op->pattern, (bytes)(halves){__builtin_bswap16(op->t), 0}); }

INSTRUCTION(mfc2) { *op->d = ((lanes)pick_bytes((bytes)op->vs, op->pattern))[0]; }

// lqv takes the bytes from its address to the end of that aligned line of 16. With another pattern this is lrv, which
// takes those before the address, into the places that they would have if lqv had run on from the line before.
TRANSFER(lqv) {
    size_t address = op->address;
    bytes index = offset_by(op->pattern, address % 16);
    for (int i = 0; watches_marks(rsp, op) && i < 16; i++)
        if (index[i] >= 0) note_load(rsp, (address & ~15U) + index[i] % 16, 1);
    *op->vd = insert(op->vt, index, read_bytes(rsp, op, address & ~15U, 16));
}

// The packed loads see the 16 bytes from an address rounded down to 8 as a ring, and put one byte in each lane.
INLINE lanes load_packed(glow64_rsp *rsp, const rsp_operands *op, int shift) {
    size_t address = op->address;
    bytes ring = read_bytes(rsp, op, address & ~7U, 16);
    if (watches_marks(rsp, op)) note_load(rsp, address, 8);
    return shift_left((lanes)pick_bytes(ring, offset_by(op->pattern, address % 8)), shift);
}

TRANSFER(lpv) { *op->vd = load_packed(rsp, op, 8); }
TRANSFER(luv) { *op->vd = load_packed(rsp, op, 7); } // with another pattern, lhv

// The pattern marks in bit 6 the bytes that keep their value.
TRANSFER(lfv) { *op->vd = replace(op->vt, (bytes)shift_left((lanes)op->pattern, 1), (bytes)load_packed(rsp, op, 7)); }

// The register whose `lane` lies on a transposing instruction's diagonal.
INLINE lanes *diagonal(glow64_rsp *rsp, const rsp_operands *op, unsigned lane) {
    return &rsp->vectors[(op->t_number & ~7U) + (op->element / 2 + lane) % 8];
}

TRANSFER(ltv) {
    size_t address = op->address;
    bytes ring = read_bytes(rsp, op, address & ~7U, 16);
    if (watches_marks(rsp, op)) note_load(rsp, address & ~7U, 16);
    lanes row = swap_bytes((lanes)pick_bytes(ring, rotation((op->element + (address & 8)) % 16)));
    for (int lane = 0; lane < 8; lane++)
        *diagonal(rsp, op, lane) = choose(LANE_NUMBERS == every_lane(lane), row, *diagonal(rsp, op, lane));
}

// The register in the console's byte order, from the element on.
INLINE bytes outgoing(const rsp_operands *op) { return pick_bytes((bytes)op->vt, op->pattern); }

INLINE void write_bytes(glow64_rsp *rsp, const rsp_operands *op, size_t address, bytes data, size_t size) {
    write_dmem(rsp, op, address, &data, size);
}

TRANSFER(sbv) { write_bytes(rsp, op, op->address, outgoing(op), 1); }
TRANSFER(ssv) { write_bytes(rsp, op, op->address, outgoing(op), 2); }
TRANSFER(slv) { write_bytes(rsp, op, op->address, outgoing(op), 4); }
TRANSFER(sdv) { write_bytes(rsp, op, op->address, outgoing(op), 8); }

// Writes those bytes of `data` that `mask` has, from the address on, round the ring of 16 that starts at the address
// rounded down to `alignment`.
INLINE void store_ring(glow64_rsp *rsp, const rsp_operands *op, unsigned alignment, bytes data, bytes mask) {
    size_t address = op->address, start = address & -(size_t)alignment;
    bytes index = rotation(16 - address % alignment);
    lanes ring =
        choose((lanes)pick_bytes(mask, index), (lanes)pick_bytes(data, index), (lanes)read_bytes(rsp, op, start, 16));
    write_bytes(rsp, op, start, (bytes)ring, 16);
}

TRANSFER(sqv) {
    size_t address = op->address;
    if (address % 16 == 0)
        write_bytes(rsp, op, address & ~15U, outgoing(op), 16);
    else
        store_ring(rsp, op, 16, outgoing(op), rotation(address % 16) < 16);
}

TRANSFER(srv) {
    size_t address = op->address;
    store_ring(rsp, op, 16, outgoing(op), rotation(address % 16) > 15);
}

// spv stores bits 15-8 of each lane, and suv bits 14-7. Past the eighth lane, each behaves as the other.
INLINE void store_packed(glow64_rsp *rsp, const rsp_operands *op, bool is_unsigned) {
    const bytes low_then_high = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
    lanes both = shift_right_unsigned(op->vt, 8) | shift_left(op->vt >> 7, 8);
    bytes data = pick_bytes(pick_bytes((bytes)both, low_then_high), rotation(op->element ^ (is_unsigned ? 8 : 0)));
    write_bytes(rsp, op, op->address, data, 8);
}

TRANSFER(spv) { store_packed(rsp, op, false); }
TRANSFER(suv) { store_packed(rsp, op, true); }

TRANSFER(shv) { store_ring(rsp, op, 8, (bytes)(swap_bytes((lanes)outgoing(op)) >> 7), (BYTE_NUMBERS & 1) == 0); }

// Four lanes go to every fourth byte, round one half of the register. Half of the elements store zeros instead.
TRANSFER(sfv) {
    enum { ZEROS = -1 };
    static const int8_t first_lanes[16] = {0, 6,     ZEROS, ZEROS, 1, 7,     ZEROS, ZEROS,
                                           4, ZEROS, ZEROS, 3,     5, ZEROS, ZEROS, 0};
    int8_t first = first_lanes[op->element];
    bytes lane = ((BYTE_NUMBERS / 4 + first) & 3) | (int8_t)(first & 4);
    bytes data = first == ZEROS ? (bytes){0} : pick_bytes((bytes)(op->vt >> 7), lane + lane);
    store_ring(rsp, op, 8, data, (BYTE_NUMBERS & 3) == 0);
}

TRANSFER(swv) { store_ring(rsp, op, 8, outgoing(op), ~(bytes){0}); }

TRANSFER(stv) {
    lanes row = {0};
    for (int lane = 0; lane < 8; lane++) row |= *diagonal(rsp, op, lane) & (LANE_NUMBERS == every_lane(lane));
    store_ring(rsp, op, 8, (bytes)swap_bytes(row), ~(bytes){0});
}
