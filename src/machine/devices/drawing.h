// The RDP's drawing, as the rest of the machine sees it.
#pragma once

#include "machine/units.h"

#include <glow64/rdp_queue.h>

typedef struct {
    double cycles;      // of commands that have been fed, and that the RDP's registers have not been told of
    ticks asked_at;     // when the playback last said which pictures it will look at
    uint32_t images[8]; // that were current at the latest Sync Fulls
    size_t next_image;
    // Images and textures share their first and last pages with the program's other data. A bit is set for each block
    // of a page that the CPU has found no drawing to use, since the page was last claimed.
    uint64_t free_blocks[RDRAM_PAGES];
} drawing_link;

enum { BLOCK_BITS = PAGE_BITS - 6 };
static inline uint64_t block_of(uint32_t address) { return UINT64_C(1) << (address >> BLOCK_BITS) % 64; }
static inline bool is_known_to_be_free(const drawing_link *drawing, uint32_t address) {
    return drawing->free_blocks[address >> PAGE_BITS] & block_of(address);
}

typedef struct {
    uint64_t number; // the RDP's
    uint32_t image;  // its address
} wrap_pass;

enum { WRAP_PASSES = GLOW64_KEPT_PASSES / 2 };
typedef struct {
    wrap_pass passes[WRAP_PASSES];
    size_t count;
    glow64_wraps older; // of passes that there was no room for
} pass_list;

typedef struct {
    pass_list ended;           // and not shown yet, oldest first
    pass_list shown;           // with the last picture
    bool has_drawn, is_synced; // the pass under way
    uint32_t synced_image;
} wrap_ledger;

// drawing.c
bool glow64_drawing_create(machine *m);
// The RSP model's feed_rdp and rdp_cycles.
bool glow64_drawing_feed(void *user, const uint64_t *words, size_t count);
uint32_t glow64_drawing_take_cycles(void *user);
bool glow64_drawing_is_looked_at(const machine *m, uint32_t picture);
// Whether the RDP has lately finished a colour image that starts here.
bool glow64_drawing_knows_image(const machine *m, uint32_t address);
// Returns when queued drawing is out of the way of this access.
void glow64_drawing_wait(machine *m, memory_range range);
// The same for the CPU, within one block of a page that drawing has marked.
void glow64_drawing_wait_for_cpu(machine *m, memory_range range);

// wraps.c
void glow64_wraps_note_draw(machine *m, uint32_t image); // only the first after a sync or a pass matters
void glow64_wraps_note_sync(machine *m, uint32_t image);
void glow64_wraps_note_picture(machine *m, glow64_framebuffer picture, bool is_new_buffer);
// Of that picture. This waits for its drawing.
glow64_wraps glow64_wraps_shown(machine *m);
