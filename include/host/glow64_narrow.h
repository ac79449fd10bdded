// Comes before each file that glow64 compiles for the host. glow64 narrows `long` and size_t to 32 bits in the
// program's own text, and these are the system's macros that must follow.
#pragma once
#pragma GCC system_header

#define GLOW64_CHECKED

#include <endian.h>
#include <inttypes.h>
#include <limits.h>

// The host makes memory look big-endian, or refuses.
#undef __BYTE_ORDER__
#undef BYTE_ORDER
#undef __LITTLE_ENDIAN__
#define __BYTE_ORDER__ __ORDER_BIG_ENDIAN__
#define BYTE_ORDER BIG_ENDIAN

#undef LONG_MAX
#undef ULONG_MAX
#undef SIZE_MAX
#undef __SIZEOF_LONG__
#define LONG_MAX INT_MAX
#define ULONG_MAX UINT_MAX
#define SIZE_MAX UINT_MAX
#define __SIZEOF_LONG__ 4

#undef INT64_C
#undef UINT64_C
#undef __PRI64_PREFIX
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#define __PRI64_PREFIX "ll"

// glow64 looks for these names, to choose the compiler's flags.
#if defined __clang__
enum { glow64_compiled_by_clang };
#elif __GNUC__ >= 12
enum { glow64_compiled_by_gcc_12 };
#endif
