// The whole machine's state, and what its parts ask of each other.
//
//   machine.c     runs the CPU up to the next event, or has idle.c skip there
//   interpreter.c ─► access.c ─► bus.c ─► rcp.c ─► rdp_queue.c, video.c, audio.c, cartridge.c, joybus.c
//   diagnosis/    watches for the ROM's end, or its crash
#pragma once

#include "machine/clock.h"
#include "machine/cpu/core.h"
#include "machine/devices/devices.h"
#include "machine/diagnosis/diagnosis.h"
#include "rdp/commands/state.h"

#include <glow64/console.h>
#include <glow64/rsp.h>

enum { RSP_TURN = 2048 }; // the longest that the CPU runs ahead of a busy RSP
// After a signal, libdragon starts to clear a buffer, trusting the RSP to fetch its last command before it gets there.
enum { RSP_TURN_AFTER_WRITE = 192 };

typedef enum { EVENT_COMPARE, EVENT_VIDEO, EVENT_AUDIO, EVENT_PI, EVENT_SI, EVENT_WATCHDOG, EVENT_COUNT } event;

enum { RDP_QUEUE_WORDS = 1 << 15, RDP_QUEUE_RANGES = 32 };
typedef struct {
    uint64_t words[RDP_QUEUE_WORDS];
    size_t count, whole; // how many words there are, and how many of them make whole commands
    memory_range ranges[RDP_QUEUE_RANGES];
    size_t range_count;
    rdp_state state; // as it will be after them
} rdp_queue;

typedef struct {
    uint32_t image; // its address
    glow64_wraps wraps;
} wrap_pass;

enum { WRAP_PASSES = 64 };
typedef struct {
    wrap_pass passes[WRAP_PASSES]; // that have ended, oldest first
    size_t count;
    bool has_drawn, is_synced; // the pass under way
    uint32_t synced_image;
    glow64_wraps shown; // with the last picture
} wrap_ledger;

typedef struct {
    glow64_rsp *model;
    uint64_t cycles;        // the RSP's own clock
    uint64_t cycles_worked; // since the last picture
    bool busy;
    ticks short_turn_end; // after the CPU's last write
} rsp_link;

typedef struct {
    tv_type tv;
    uint32_t registers[16];
    ticks field_start;
    uint32_t next_line; // the first whose events have not happened
    uint32_t buffer;    // on screen, or 0 while that is blank
    uint32_t pictures, fields;
    bool odd_field;
    bool offsets[2]; // whether the even and the odd field of an interlaced picture start a line into it
} video_interface;

enum { LOOKAHEAD_STORES = 96 };
typedef struct {
    bool active;
    bool rehearsing; // an interrupt, so exceptions are taken
    bool spoiled;    // by something that cannot be undone, and so was not done
    bool read_count, read_line;
    ticks time;
    size_t store_count;
    undone_store stores[LOOKAHEAD_STORES];
} lookahead;

struct machine {
    cpu_registers cpu;
    bool in_delay_slot;
    ticks now, deadline; // of the CPU's work
    machine_clock clock;
    ticks due[EVENT_COUNT]; // by clock_now

    const glow64_console_desc *desc;
    glow64_error *error;
    bool stopped, failed;
    bool is_libdragon;

    glow64_rdram *rdram;
    glow64_rdp *rdp;
    uint32_t mi_raised, mi_mask;
    mips_interface mi;
    rsp_link rsp;
    video_interface vi;
    audio_interface ai;
    joybus si;
    lookahead ahead;
    diagnosis diagnosis;
    cartridge pi;
    rdp_queue queue;
    wrap_ledger wraps;

    uint8_t page_marks[RDRAM_PAGES];
    cpu_core core;
};

static inline ticks earlier(ticks a, ticks b) { return a < b ? a : b; }
static inline ticks later(ticks a, ticks b) { return a > b ? a : b; }

// The time as the ROM sees it.
static inline ticks clock_now(const machine *m) {
    return m->ahead.active ? m->ahead.time : m->clock.is_steady ? m->clock.time : m->now;
}

// When a transfer that starts now, and takes a console this long, is over. On the steady clock, work takes no time.
static inline ticks clock_after_work(const machine *m, ticks duration) {
    return clock_now(m) + (m->clock.is_steady ? 0 : duration);
}

// What m->now will be when the clock reaches `time`, if the CPU does not wait.
static inline ticks work_until(const machine *m, ticks time) {
    return !m->clock.is_steady ? time : time <= m->clock.time ? m->now : NEVER;
}

static inline void schedule(machine *m, event which, ticks when) {
    m->due[which] = when;
    m->deadline = earlier(m->deadline, work_until(m, when));
}

static inline uint64_t video_clock_hz(const machine *m) {
    return m->vi.tv == TV_PAL ? 49656530 : m->vi.tv == TV_MPAL ? 48628322 : 48681818;
}

// Asked before anything that looking ahead could not undo.
static inline bool only_looking_ahead(machine *m) {
    m->ahead.spoiled = true;
    return m->ahead.active;
}

// machine.c. A machine is ready to run the ROM's first instruction; it borrows all three arguments.
machine *glow64_machine_create(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error);
void glow64_machine_run(machine *m, ticks until);
void glow64_machine_destroy(machine *m);
bool glow64_machine_fail(machine *m, const char *format, ...) __attribute__((format(printf, 2, 3)));

// rcp.c
bool glow64_rcp_create(machine *m);
// Lets the RSP run up to `time`. Returns that, or the earlier time at which it came to rest.
ticks glow64_rcp_run_until(machine *m, ticks time);
uint32_t glow64_rcp_read(machine *m, uint32_t address);
void glow64_rcp_write(machine *m, uint32_t address, uint32_t value);

// rdp_queue.c. Adding returns whether the words held a Sync Full.
bool glow64_rdp_queue_add(machine *m, const uint64_t *words, size_t count);
bool glow64_rdp_queue_conflicts(const rdp_queue *queue, memory_range range);
void glow64_rdp_queue_flush(machine *m);

// video.c. Registers go by their index.
uint32_t glow64_vi_read(machine *m, unsigned index);
void glow64_vi_write(machine *m, unsigned index, uint32_t value);
void glow64_vi_event(machine *m);
ticks glow64_vi_next_line(const machine *m);

// idle.c. If the CPU only waits, moves the clock on, at most to `limit`, and returns true.
bool glow64_skip_idle(machine *m, ticks limit);

// wraps.c
void glow64_wraps_note_draw(machine *m, uint32_t image);
void glow64_wraps_note_sync(machine *m, uint32_t image);
glow64_wraps glow64_wraps_of_picture(machine *m, glow64_framebuffer picture, bool is_new_buffer);
