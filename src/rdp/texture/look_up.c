// Reads a word of TMEM for each lane. Processors gather slowly, so none of these ways does.
#include "rdp/pipeline.h"

#if VECTOR_BYTES == 64

enum { WINDOW = 64 }; // the words that one shuffle reads from

// Along the rows of a sprite, each index is near the first or the last of its vector. Returns where that stops.
INLINE size_t look_up_nearby(const int16_t *entries, const lane_list *b, const int16_t *indices, int16_t *found) {
    FOR_VECTORS(lane, b) {
        const i16v wanted = load(indices + lane);
        const int first = indices[lane] & -LANES, last = max32((indices[lane + LANES - 1] & -LANES) - LANES, 0);
        const i16v from_first = wanted - splat(first), from_last = wanted - splat(last);
        const x86v nearest = _mm512_min_epu16((x86v)from_first, (x86v)from_last);
        if (_mm512_cmpge_epu16_mask(nearest, (x86v)splat(WINDOW))) return lane;
        store(found + lane, choose(below_unsigned(from_first, splat(WINDOW)), pick_of_64(entries + first, from_first),
                                   pick_of_64(entries + last, from_last)));
    }
    return b->end;
}

// Replaces the indices in some lanes with their entries. Given the intrinsic, GCC 12 copies the vector twice.
INLINE void replace_indices(x86v *indices, __mmask32 which, const int16_t *entries) {
    __asm__("vpermi2w %3, %2, %0%{%1%}" : "+v"(*indices) : "Yk"(which), "v"(load(entries)), "v"(load(entries + LANES)));
}

// Four shuffles read from a block of 256 words. Each of TMEM's eight blocks that the batch uses is tried on every lane.
void look_up(const uint16_t *words, const lane_list *b, const int16_t *indices, int16_t *found) {
    enum { BLOCK_SHIFT = 8, TOGETHER = 3 };
    const int16_t *entries = (const int16_t *)words;
    const size_t begin = look_up_nearby(entries, b, indices, found), end = b->end;
    if (begin == end) return;
    i16v used = {0};
    for (size_t lane = begin; lane < end; lane += LANES) used |= power_of_two(load(indices + lane) >> BLOCK_SHIFT);
    const uint32_t used_blocks = union_of(used);
    for (size_t lane = begin; lane < end; lane += TOGETHER * LANES) {
        i16v wanted[TOGETHER];
        x86v quarters[TOGETHER][4];
        UNROLLED for (int i = 0; i < TOGETHER; i++) {
            wanted[i] = load(indices + lane + i * LANES);
            UNROLLED for (int quarter = 0; quarter < 4; quarter++) quarters[i][quarter] = (x86v)wanted[i];
        }
        uint32_t left = used_blocks;
        do {
            const size_t block = __builtin_ctz(left);
            UNROLLED for (int i = 0; i < TOGETHER; i++) {
                const __mmask32 inside = _mm512_cmpeq_epi16_mask((x86v)(wanted[i] >> BLOCK_SHIFT), (x86v)splat(block));
                UNROLLED for (int quarter = 0; quarter < 4; quarter++)
                    replace_indices(&quarters[i][quarter], inside, entries + (4 * block + quarter) * WINDOW);
            }
        } while (left &= left - 1);
        UNROLLED for (int i = 0; i < TOGETHER; i++) {
            const __mmask32 is_odd = _mm512_test_epi16_mask((x86v)wanted[i], (x86v)splat(WINDOW));
            const __mmask32 is_upper = _mm512_test_epi16_mask((x86v)wanted[i], (x86v)splat(2 * WINDOW));
            const x86v lower = _mm512_mask_blend_epi16(is_odd, quarters[i][0], quarters[i][1]);
            const x86v upper = _mm512_mask_blend_epi16(is_odd, quarters[i][2], quarters[i][3]);
            store(found + lane + i * LANES, (i16v)_mm512_mask_blend_epi16(is_upper, lower, upper));
        }
    }
}

#else

// Along a row of a sprite, the indices run on from the first, and three shuffles reach them all.
INLINE bool look_up_nearby(const int16_t *entries, const int16_t *indices, int16_t *found) {
    if (VECTOR_BYTES != 32) return false;
    const int first = *indices & ~3;
    const i16v offsets = load(indices) - splat(first);
    if (any(excess(offsets, splat(23)) != 0)) return false;
    const int16_t *near = entries + first;
    const i16v middle = choose(offsets > 7, pick(near + 8, offsets), pick(near, offsets));
    store(found, choose(offsets > 15, pick(near + 16, offsets), middle));
    return true;
}

void look_up(const uint16_t *words, const lane_list *b, const int16_t *indices, int16_t *found) {
    enum { MOST_MISSES = 3 }; // in a row, after which this is no sprite
    int misses = 0;
    FOR_VECTORS(lane, b) {
        if (misses++ < MOST_MISSES && look_up_nearby((const int16_t *)words, indices + lane, found + lane)) {
            misses = 0;
        } else {
            const uint16_t *wanted = (const uint16_t *)indices + lane;
            store(found + lane, LANEWISE(i16v, words[wanted[i]]));
        }
    }
}

#endif
