// The two clocks.
//
// `m->now` counts the CPU's cycles, at work or waiting. On the console clock that is also the time. The steady clock
// keeps a time of its own, which work does not move. Everything that a ROM can tell the time by, and every event, goes
// by clock_now.
//
//   idle.c       finds that the CPU only waits, and skips the wait
//   handover.c   finds that the program has just finished a picture
//   steady.c     moves the steady clock
//   times.c      counts each frame's work on the console clock
#pragma once

#include "machine/cpu/core.h"
#include "machine/units.h"

enum { LOOKAHEAD_STORES = 2048 };
typedef struct {
    bool active;
    bool spoiled; // by something that cannot be undone, and so was not done
    bool read_count, read_line;
    ticks time; // which stands still
    // A rehearsal of the video interrupt may also take exceptions and write to devices, which ignore it.
    bool rehearsing;
    bool odd_field;
    uint32_t origin;
    size_t store_count;
    undone_store stores[LOOKAHEAD_STORES];
} lookahead;

typedef struct {
    uint64_t path;           // a hash of the branches passed, or 0 if the CPU is not in a loop
    bool is_one_instruction; // that branches to itself
} lap;

typedef struct {
    ticks check_at, gap; // when to look for a wait next, and how long after that
    ticks long_check_at;
    lap timed_wait; // which has just been skipped, and whose time was not up
} idle_search;

// Where waits have been found, and when to look elsewhere.
enum { WAITING_PLACE_BITS = 15 };
typedef struct {
    bool places[1 << WAITING_PLACE_BITS]; // by a hash of the PC and the stack pointer
    unsigned readings;                    // of the time, since the last check
    ticks work;                           // since the last new wait
    ticks short_look_at, long_look_at;    // in that work
} known_waits;

// A place that masks interrupts.
typedef struct {
    uint32_t address;
    uint8_t looks_left; // how many more times it is worth a rehearsal, unless it hands over a picture
} masking_site;

enum { KNOWN_SITES = 1024 };
typedef struct {
    bool interrupts_were_on;
    bool in_handler;    // of an interrupt
    bool rdp_finished;  // that interrupt was the RDP's
    bool needs_look;    // a picture may just have been handed over
    bool swaps_unasked; // the video handler swaps buffers whatever the program does
    uint32_t masked_by; // the return address of the call that last masked interrupts, or 0 for an interrupt
    masking_site sites[KNOWN_SITES];
} handover_search;

typedef struct {
    uint32_t pc, sp;
} reading_site;

typedef struct {
    ticks time;
    ticks waited_until;       // `time`, without the steps of readings since the last wait
    ticks held_until;         // while `time` is earlier, only interrupt handlers run
    bool owes_step;           // `time` has been read
    bool has_loaded;          // from the cartridge, since then
    uint32_t last_reader;     // the instruction that read it
    reading_site timeout;     // which the program has just started
    unsigned timeout_laps;    // how often it has looked at it
    uint64_t line_readers;    // a bit for each instruction that has read the line that the beam is on, by its address
    ticks stall_at, patience; // the work after which time moves even without a wait, and the next allowance
    ticks time_at_last_stall;
    unsigned waits_since_stall;
} steady_clock;

// Totals since power-on.
typedef struct {
    ticks time, cpu, rsp, rdp, idle;
} work_totals;

enum { FINISHED_PICTURES = 32 };
typedef struct {
    ticks cpu_waited, idle;                  // totals; in the second, the other processors rested too
    work_totals start;                       // of the next picture to be shown
    work_totals finished[FINISHED_PICTURES]; // of those that wait for the screen, oldest first
    size_t finished_count;
    glow64_span spans[3]; // under way, by processor
    ticks sampled_at;
} work_ledger;

typedef struct {
    bool is_steady;
    reading_site reader; // the last to read the time, outside interrupt handlers
    uint32_t repeats;    // of that reading
    idle_search idle;
    known_waits waits;
    handover_search handover;
    steady_clock steady;
    work_ledger work;
} machine_clock;

// idle.c
// These three run the CPU ahead with the clock stopped at `time`, and put it back. The second goes as far as
// glow64_cpu_run does, and returns false if it cannot go on.
typedef struct {
    cpu_registers cpu;
    ticks now;
    uint32_t last_branch;
} checkpoint;
void glow64_look_ahead(machine *m, ticks time, checkpoint *start);
bool glow64_look_further(machine *m, ticks deadline);
void glow64_put_back(machine *m, const checkpoint *start);
// The time, for the instruction at m->cpu.pc that reads a counter.
ticks glow64_clock_read(machine *m);
// If the CPU only waits, moves the clock on, at most to `limit`. Either way, says when to look again.
void glow64_skip_idle(machine *m, ticks limit);
// Lets up to `duration` pass while the CPU does nothing, or less if the RSP or the RDP has news for it.
void glow64_clock_pass(machine *m, ticks duration);

// handover.c
void glow64_clock_note_interrupt(machine *m);
// Follows a write of STATUS that enables or disables interrupts, and every `eret`.
void glow64_clock_note_status(machine *m);
void glow64_look_for_handover(machine *m);
bool glow64_rehearse_write(machine *m, uint32_t address, uint32_t value);

// steady.c
void glow64_steady_start(machine *m);
void glow64_steady_note_reading(machine *m, reading_site site);
void glow64_steady_note_line_reading(machine *m);
void glow64_steady_note_wait(machine *m, ticks duration);
// Makes the program wait for this many video interrupts, the first of them a whole field from now.
void glow64_steady_hold(machine *m, unsigned fields);
void glow64_steady_note_stall(machine *m);
// Adds to the error, if the steady clock may be its cause.
void glow64_steady_explain_failure(machine *m);

// times.c
void glow64_times_note_cpu(machine *m);
void glow64_times_note_span(machine *m, glow64_span span);
void glow64_times_note_wait(machine *m, ticks duration, bool rcp_works);
// Until the first picture is finished, leaves the work so far out of it.
void glow64_times_note_setup(machine *m);
// This many finished pictures now wait for the screen.
void glow64_times_note_queue(machine *m, size_t pictures);
glow64_frame_times glow64_times_of_picture(machine *m, bool is_new_buffer);
