// The machine: its clock, memory and caches.
#pragma once

#include "debug.h"

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

typedef uint16_t u_uint16_t __attribute__((aligned(1)));
typedef uint32_t u_uint32_t __attribute__((aligned(1)));
typedef uint64_t u_uint64_t __attribute__((aligned(1)));

#define RCP_FREQUENCY 62500000
#define CPU_FREQUENCY 93750000

// The clock advances by one video field, 1/60 s, per picture shown, and by what a program waits for.
#define TICKS_PER_SECOND (CPU_FREQUENCY / 2)
#define TICKS_READ() ((uint32_t)get_ticks())
#define TICKS_DISTANCE(from, to) ((int32_t)((uint32_t)(to) - (uint32_t)(from)))
#define TICKS_SINCE(from) TICKS_DISTANCE(from, TICKS_READ())
#define TICKS_BEFORE(first, second) (TICKS_DISTANCE(first, second) > 0)
#define TICKS_FROM_MS(ms) ((ms) * (TICKS_PER_SECOND / 1000))
#define TICKS_TO_MS(ticks) ((ticks) / (TICKS_PER_SECOND / 1000))
#define TICKS_FROM_US(us) (375 * (us) / 8) // a microsecond is 46 7/8 ticks
#define TICKS_TO_US(ticks) (8 * (ticks) / 375)

uint64_t get_ticks(void);
uint64_t get_ticks_us(void);
uint64_t get_ticks_ms(void);
void wait_ticks(uint32_t ticks);
void wait_ms(uint32_t ms);

// A number that the raw calls of rdpq.h turn back into the pointer. It has the pointer's alignment, and an offset may
// be added to it, but all 32 bits matter.
typedef uint32_t phys_addr_t;
phys_addr_t PhysicalAddr(const volatile void *pointer);

void *malloc_uncached(size_t size);
void *malloc_uncached_aligned(int alignment, size_t size);
void free_uncached(void *buffer);

#define sys_hw_memset(pointer, value, size) memset(UncachedAddr(pointer), value, size)

// The host has no interrupts to mask, and no cache: it only checks that what the RDP reads has been written back.
void *UncachedAddr(const volatile void *pointer);
#define UncachedShortAddr(pointer) ((int16_t *)UncachedAddr(pointer))
#define UncachedUShortAddr(pointer) ((uint16_t *)UncachedAddr(pointer))
#define UncachedLongAddr(pointer) ((int32_t *)UncachedAddr(pointer))
#define UncachedULongAddr(pointer) ((uint32_t *)UncachedAddr(pointer))
#define CachedAddr(pointer) ((void *)(pointer))
#define MEMORY_BARRIER() __asm__ volatile("" : : : "memory")
void data_cache_hit_writeback(const volatile void *start, uint32_t size);
void data_cache_writeback_invalidate_all(void);
#define data_cache_hit_writeback_invalidate data_cache_hit_writeback
#define data_cache_hit_invalidate(pointer, size) ((void)(pointer), (void)(size))
#define init_interrupts() ((void)0)
#define disable_interrupts() ((void)0)
#define enable_interrupts() ((void)0)

// An NTSC console with an Expansion Pak, just switched on.
typedef enum { TV_PAL, TV_NTSC, TV_MPAL } tv_type_t;
typedef enum { RESET_COLD, RESET_WARM } reset_type_t;
static inline tv_type_t get_tv_type(void) { return TV_NTSC; }
static inline reset_type_t sys_reset_type(void) { return RESET_COLD; }
static inline int get_memory_size(void) { return 8 << 20; }
static inline bool is_memory_expanded(void) { return true; }
static inline bool sys_bbplayer(void) { return false; }

typedef struct {
    int total, used;
} heap_stats_t;
GLOW64_LACKS void sys_get_heap_stats(heap_stats_t *stats);
GLOW64_LACKS void register_VI_handler(void (*callback)(void));
GLOW64_LACKS void register_DP_handler(void (*callback)(void));
