// All that differs between a console (console/) and glow64's host (src/host): how a kernel gets to the RSP.
#pragma once

#include <libdragon.h>

void addblend_platform_open(void);
void addblend_platform_close(void);

#ifdef N64
// The block being recorded. libdragon exports it, and has no function that asks.
extern rspq_block_t *rspq_block;
static inline bool addblend_platform_in_block(void) { return rspq_block != NULL; }

// Likewise, the start of rdpq's record of what needs a sync.
extern struct addblend_tracking { uint32_t in_use : 17; } rdpq_tracking;

// Variables 8 KiB apart share a line of the CPU's cache, and a sprite takes up to half as long again if two of its own
// do. The constants and rspq's variables lie with this section, whose alignment keeps them off the lines of the stack's
// top. That costs 4 to 8 KiB of padding.
#define ADDBLEND_CLEAR_OF_STACK __attribute__((section(".sdata"), aligned(4096)))
#else
bool addblend_platform_in_block(void);
#define ADDBLEND_CLEAR_OF_STACK
#endif

// Both of libdragon's branches export this, but declare it only in a header that they do not install.
void __rdpq_autosync_use(uint32_t resources); // NOLINT(bugprone-reserved-identifier,readability-redundant-declaration)

// Tells rdpq of a draw that it did not see, so that it syncs before it next changes a mode, a tile or TMEM.
static inline void addblend_note_draw(void) {
    const uint32_t everything = AUTOSYNC_PIPE | AUTOSYNC_TILES | AUTOSYNC_TMEMS;
#ifdef N64
    // It mostly knows already, and a call could evict a sprite's code from the cache.
    if (rdpq_tracking.in_use == everything) return;
#endif
    __rdpq_autosync_use(everything);
}

// Has the RDP start on what is queued, even though a Sync Full came before it. So do the kernels on pixels.
void addblend_platform_resume_rdp(void);

typedef enum { ADDBLEND_CONVERT, ADDBLEND_CLAMP, ADDBLEND_COMPOSITE } addblend_kernel;

// Queues a kernel on pixels, with the addresses of `source` and `target` added to its first two arguments.
void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]);

// Commands and particles go round rspq's buffers, which would cost the CPU 80 cycles a word, and would keep it from
// getting more than 20 turned sprites ahead of the RSP. Write them at addblend_platform_room, which is uncached, and
// queue them with one of the two calls below. Each notes the draw, and uses the room up.
enum { ADDBLEND_ROOM_WORDS = 112 };

static inline uint64_t addblend_word(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

// addblend_platform_send queues the RDP commands up to `end`: at most 31 words.
#ifdef N64
// Every sprite takes both. In line, they cannot fall on the same lines of the CPU's cache as their caller. Nor can
// these variables on those of rspq's, as the linker keeps small ones together.
extern uint64_t *addblend_ring_next, *addblend_ring_part_end;
extern uint32_t addblend_send_command;

void addblend_platform_start_next_part(void);

static inline uint64_t *addblend_platform_room(void) {
    if (addblend_ring_part_end - addblend_ring_next < ADDBLEND_ROOM_WORDS) addblend_platform_start_next_part();
    return addblend_ring_next;
}

static inline void addblend_platform_send(uint64_t *end) {
    // One word says both the address and the count. Its top bit falls in the command, which so has two numbers.
    uint32_t both = PhysicalAddr(addblend_ring_next) << 2 | (uint32_t)(end - addblend_ring_next);
    addblend_ring_next = end;
    MEMORY_BARRIER();
    rspq_write(addblend_send_command, 0, both);
    addblend_note_draw();
}
#else
uint64_t *addblend_platform_room(void);
void addblend_platform_send(uint64_t *end);
#endif

// A particle as the RSP reads it: eight fields of 16 bits, from the highest. Lengths are in 1/32 of a layer's pixel.
typedef struct {
    uint64_t shape; // the centre's x and y, half the side, and the turn
    uint64_t look;  // red and green, blue and alpha, the depth, and the frame
} addblend_record;

// Queues a kernel that draws the records in the room. The arguments are those from a1 on.
void addblend_platform_draw(bool turned, int count, const uint32_t arguments[3]);
