// The times and addresses that every part of the machine counts in.
#pragma once

#include <glow64/playback.h>

typedef struct machine machine;

// The unit of time is one cycle of the CPU.
typedef uint64_t ticks;
enum { TICKS_PER_SECOND = GLOW64_CPU_HZ, TICKS_PER_COUNT = 2 };
typedef enum { TV_PAL, TV_NTSC, TV_MPAL } tv_type; // as boot code numbers them
#define NEVER UINT64_MAX

enum { RDRAM_SIZE = GLOW64_RDRAM_8MIB, PAGE_BITS = 12, RDRAM_PAGES = RDRAM_SIZE >> PAGE_BITS };
enum { PAGES_AT_ONCE = 4 }; // are read from a table by page, which so needs as many spare entries
#define CACHED_BASE UINT32_C(0x80000000)
#define UNCACHED_BASE UINT32_C(0xA0000000)
enum { PHYSICAL_MASK = 0x1FFFFFFF, SP_MEMORY_BASE = 0x04000000, ROM_BASE = 0x10000000 };

typedef struct {
    uint32_t start;
    uint32_t end : 31, written : 1;
} memory_range;
