// Stores that pass the caches by. Overwriting memory that another core has read costs ten times as much the usual
// way, because each line must first be taken back from that core.
#pragma once

#include <stdint.h>

#ifdef __x86_64__
#include <emmintrin.h>
static inline void stream_word(uint64_t *to, uint64_t word) { _mm_stream_si64((long long *)to, (long long)word); }
// Call before another thread reads them.
static inline void finish_streaming(void) { _mm_sfence(); }
#else
static inline void stream_word(uint64_t *to, uint64_t word) { *to = word; }
static inline void finish_streaming(void) {}
#endif
