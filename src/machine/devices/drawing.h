// The RDP's drawing, as the rest of the machine sees it.
#pragma once

#include "machine/units.h"

#include <glow64/rdp_queue.h>

typedef struct {
    double cycles;      // of commands that have been fed, and that the RDP's registers have not been told of
    ticks asked_at;     // when the playback last said which pictures it will look at
    uint32_t images[8]; // that were current at the latest Sync Fulls
    size_t next_image;
} drawing_link;

// A load may run past its data, into its neighbour in memory: a palette is often loaded whole though its image has
// fewer colours, and libdragon rounds some textures up by a row.
typedef struct {
    glow64_rdp_area sure, spare;
} loaded_texels;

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
bool glow64_drawing_may_use(const machine *m, memory_range range); // by the marks of its pages
// Returns when queued drawing is out of the way of this access.
void glow64_drawing_wait(machine *m, memory_range range);
// The same for the CPU, within a page that drawing has marked.
void glow64_drawing_wait_for_cpu(machine *m, memory_range range);

// wraps.c
void glow64_wraps_note_draw(machine *m, uint32_t image);
void glow64_wraps_note_sync(machine *m, uint32_t image);
void glow64_wraps_note_picture(machine *m, glow64_framebuffer picture, bool is_new_buffer);
// Of that picture. This waits for its drawing.
glow64_wraps glow64_wraps_shown(machine *m);
