// Reads a word of TMEM for each lane. Processors gather slowly, so none of these ways does.
#include "rdp/pipeline.h"

#if VECTOR_BYTES == 64

// Four shuffles read from a block of 256 words. Each of TMEM's eight blocks that the batch uses is tried on every lane.
void look_up(const uint16_t *entries, const int16_t *indices, int16_t *found, size_t end) {
    enum { BLOCK_SHIFT = 8, TOGETHER = 3 };
    i16v used = {0};
    for (size_t lane = FIRST_LANE; lane < end; lane += LANES) used |= power_of_two(load(indices + lane) >> BLOCK_SHIFT);
    const uint32_t used_blocks = union_of(used);
    for (size_t lane = FIRST_LANE; lane < end; lane += TOGETHER * LANES) {
        i16v wanted[TOGETHER], words[TOGETHER] = {0};
        __mmask32 odd_quarter[TOGETHER], upper_half[TOGETHER];
        UNROLLED for (int i = 0; i < TOGETHER; i++) {
            wanted[i] = load(indices + lane + i * LANES);
            odd_quarter[i] = _mm512_test_epi16_mask((x86v)wanted[i], (x86v)splat(64));
            upper_half[i] = _mm512_test_epi16_mask((x86v)wanted[i], (x86v)splat(128));
        }
        // Blocks come in rising order, so each takes all lanes that reach its start.
        for (uint32_t left = used_blocks; left; left &= left - 1) {
            const int32_t start = __builtin_ctz(left) << BLOCK_SHIFT;
            const int16_t *block = (const int16_t *)entries + start;
            UNROLLED for (int i = 0; i < TOGETHER; i++) {
                x86v halves[2];
                UNROLLED for (int half = 0; half < 2; half++) halves[half] =
                    _mm512_mask_blend_epi16(odd_quarter[i], (x86v)pick_of_64(block + 128 * half, wanted[i]),
                                            (x86v)pick_of_64(block + 128 * half + 64, wanted[i]));
                words[i] = choose(wanted[i] >= splat(start),
                                  (i16v)_mm512_mask_blend_epi16(upper_half[i], halves[0], halves[1]), words[i]);
            }
        }
        UNROLLED for (int i = 0; i < TOGETHER; i++) store(found + lane + i * LANES, words[i]);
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
