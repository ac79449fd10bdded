// The same numbers on every machine.
#pragma once

#include <stdint.h>

static inline uint32_t next_random(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*seed >> 32);
}

// Both ends included.
static inline int random_between(uint64_t *seed, int low, int high) {
    return low + (int)((uint64_t)next_random(seed) * (high - low + 1) >> 32);
}

static inline float random_float(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)random_between(seed, 0, 9999) / 9999;
}
