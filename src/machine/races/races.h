// Finds where the CPU or the RSP touches memory that queued drawing uses, without waiting for it.
//
// A command has three moments: the program queues it, it reaches the RDP, and the program learns that it is done. On a
// console it may be drawn at any time from the first to the last, so any touch in between is a race, however the timing
// happens to fall here.
//
//   queued ── touches.c ──► reaches the RDP ── waits.c ──► waited for
#pragma once

#include "machine/cpu/memory/caches.h"
#include "machine/devices/drawing.h"

// Memory is followed by the doubleword, which is how the RDP and every DMA address it.
enum { DOUBLEWORDS = RDRAM_SIZE / 8 };

// Numbers the CPU's runs of accesses in their order. A run is within one page, and one call.
typedef uint32_t touch;

typedef struct {
    touch of_doubleword[DOUBLEWORDS], of_page[RDRAM_PAGES]; // the latest
} touch_map;

enum { KEPT_TOUCHES = 4096 };
typedef struct {
    touch latest;
    uint64_t run;    // its page and return address
    touch queued_at; // the command that the RSP has in hand was queued after this one
    // libdragon's queue, if that is the microcode: where its commands lie in DMEM, and where they were fetched from.
    uint32_t queue_in_dmem, queue_in_rdram;
    uint64_t dp_status_reads; // by earlier microcode
    struct {
        code_place code;
        bool evicts; // a cache line, which that code made dirty
    } places[KEPT_TOUCHES];
    touch_map reads, writes;
} touch_log;

// Numbers the commands between two points that a program can wait for, from 1.
typedef uint16_t batch;
enum { USE_BITS = 2 };

enum { KEPT_PICTURES = 8 };
typedef struct {
    batch ended, synced, asked_for;   // the last to end: at all, at a Sync Full, and at a syncpoint
    batch done_for_cpu, done_for_rsp; // each has waited for this batch and all before it
    bool has_drawn;                   // in the batch after `ended`
    uint64_t dp_status_reads;         // by the RSP, until the last Sync Full
    ticks last_drawn_at;
    uint32_t callback, interrupted_for; // of the last Sync Full, and of the last that interrupted
    uint32_t show_callback;             // the one that hands over a picture
    struct {
        uint32_t image;
        batch last;
    } pictures[KEPT_PICTURES]; // newest first
    uint32_t picture_size;     // of the newest, in bytes, unless the program has waited for it
    uint32_t reported_pc;
    uint16_t uses[DOUBLEWORDS]; // the last batch to use each, above USE_BITS that say how
} wait_log;

typedef struct {
    touch_log touches;
    wait_log waits;
} race_search;

typedef enum { USE_TEXELS = 1, USE_SPARE_TEXELS, USE_IMAGE } memory_use;
typedef enum { CPU_READS, CPU_WRITES, RSP_READS, RSP_WRITES, CPU_SHOWS, CPU_EVICTS } racing_access;

// All of these need m->races, which is there only for a playback that hears of hazards.

// touches.c
void glow64_races_note_microcode(machine *m); // the CPU sets the RSP's PC
void glow64_races_note_rcp_write(machine *m, bool gives_commands);
void glow64_races_note_dma(machine *m, memory_range range); // the RSP's
void glow64_races_follow_queue(machine *m);                 // to the command that the RSP has in hand
// That command uses memory which its batch is not known to use.
void glow64_races_begin_use(machine *m, glow64_rdp_area area, memory_use use);
// A read or a write of any size, by the CPU or by a DMA that it starts.
void glow64_races_note_transfer(machine *m, memory_range range);
// The program hands over the picture at `origin`, or with 0, the handler of the RDP's interrupt hands one over.
void glow64_races_note_handover(machine *m, uint32_t origin);
// Whether the command that the RSP has in hand was queued after a touch.
bool glow64_races_was_queued_after(machine *m, touch when);
void glow64_races_begin_run(machine *m, uint64_t run);

// waits.c
void glow64_races_note_use(machine *m, glow64_rdp_area area, memory_use use);
void glow64_races_check(machine *m, uint32_t start, uint32_t end, racing_access access);
void glow64_races_report(const machine *m, racing_access access, memory_use use, uint32_t address,
                         glow64_call_stack stack);
void glow64_races_note_sync(machine *m, const glow64_rdp_command *command);
void glow64_races_note_syncpoint(machine *m);
void glow64_races_note_idle_rdp(machine *m); // the CPU has looked at the RDP's status, or has turned the video off
void glow64_races_note_wait(machine *m);
