// Reads a word of TMEM for each lane. Processors gather slowly, so none of these ways does.
#include "rdp/pipeline.h"

#if VECTOR_BYTES == 64

// One shuffle reads from a block of 64 words. A batch uses few of TMEM's 32, so each of those is tried on every lane.
void look_up(const uint16_t *entries, const int16_t *indices, int16_t *found, size_t end) {
    enum { BLOCK_SHIFT = 6, TOGETHER = 4 };
    i32v used = {0};
    for (size_t lane = FIRST_LANE; lane < end; lane += LANES) {
        const i32v blocks = (i32v)load(indices + lane) >> BLOCK_SHIFT; // a rotation looks at five bits
        used |= (i32v)_mm512_rolv_epi32((x86v)splat_wide(1), (x86v)blocks) |
                (i32v)_mm512_rolv_epi32((x86v)splat_wide(1), (x86v)(blocks >> 16));
    }
    const uint32_t used_blocks = union_of(used);
    for (size_t lane = FIRST_LANE; lane < end; lane += TOGETHER * LANES) {
        x86v words[TOGETHER], blocks[TOGETHER];
        UNROLLED for (int i = 0; i < TOGETHER; i++) {
            words[i] = (x86v)load(indices + lane + i * LANES);
            blocks[i] = (x86v)((i16v)words[i] >> BLOCK_SHIFT);
        }
        for (uint32_t left = used_blocks; left; left &= left - 1) {
            const size_t block = __builtin_ctz(left);
            const x86v low = (x86v)load(entries + (block << BLOCK_SHIFT)),
                       high = (x86v)load(entries + (block << BLOCK_SHIFT) + LANES);
            UNROLLED for (int i = 0; i < TOGETHER; i++) words[i] = _mm512_mask2_permutex2var_epi16(
                low, words[i], _mm512_cmpeq_epi16_mask(blocks[i], (x86v)splat(block)), high);
        }
        UNROLLED for (int i = 0; i < TOGETHER; i++) store(found + lane + i * LANES, (i16v)words[i]);
    }
}

#else

void look_up(const uint16_t *entries, const int16_t *indices, int16_t *found, size_t end) {
    for (size_t lane = FIRST_LANE; lane < end; lane += LANES) {
#if VECTOR_BYTES == 32
        // Along a row of a sprite, the indices run on from the first, and three shuffles reach them all.
        const int first = indices[lane] & ~3;
        const i16v offsets = load(indices + lane) - splat(first);
        if (!any(below_unsigned(splat(23), offsets))) {
            const int16_t *near = (const int16_t *)entries + first;
            const i16v middle = choose(offsets > 7, pick(near + 8, offsets), pick(near, offsets));
            store(found + lane, choose(offsets > 15, pick(near + 16, offsets), middle));
            continue;
        }
#endif
        const uint16_t *wanted = (const uint16_t *)indices + lane;
        store(found + lane, LANEWISE(i16v, entries[wanted[i]]));
    }
}

#endif
