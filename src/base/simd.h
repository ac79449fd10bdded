// Vector types as wide as the instruction set being compiled for, and a way to give an operation both as an x86
// instruction and as its definition.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined __AVX512BW__
#include <immintrin.h>
#define VECTOR_BYTES 64
#define X86(name) _mm512_##name
typedef __m512i x86v;
#elif defined __AVX2__
#include <immintrin.h>
#define VECTOR_BYTES 32
#define X86(name) _mm256_##name
typedef __m256i x86v;
#elif defined __SSE2__
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define X86(name) _mm_##name
typedef __m128i x86v;
#else
#define VECTOR_BYTES 16
#endif

typedef uint8_t u8v __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t i16v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t u16v __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t i32v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t u32v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t u64v __attribute__((vector_size(VECTOR_BYTES)));
typedef float f32v __attribute__((vector_size(VECTOR_BYTES)));

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

// The vector whose lane i is `expression`.
#define LANEWISE(type, expression)                                                                                     \
    ({                                                                                                                 \
        type lanewise_ = {0};                                                                                          \
        UNROLLED for (int i = 0; i < (int)(sizeof(type) / sizeof lanewise_[0]); i++) lanewise_[i] = (expression);      \
        lanewise_;                                                                                                     \
    })

#ifdef X86
#define BINARY(type, instruction, a, b, definition) ((type)X86(instruction)((x86v)(a), (x86v)(b)))
#else
#define BINARY(type, instruction, a, b, definition) LANEWISE(type, definition)
#endif
