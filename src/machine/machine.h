// The whole machine's state, and what its parts ask of each other.
//
//   machine.c     runs the CPU up to the next event
//   clock/        says what time it is, and skips waits
//   cpu/ ─► devices/bus.c ─► rcp.c ─► drawing.c; video.c ─► pictures.c; and the other devices
//   races/        watches for memory that is touched while queued drawing uses it
//   diagnosis/    watches for the ROM's end, or its crash
#pragma once

#include "machine/clock/clock.h"
#include "machine/cpu/core.h"
#include "machine/devices/devices.h"
#include "machine/devices/drawing.h"
#include "machine/devices/rcp.h"
#include "machine/devices/video.h"
#include "machine/diagnosis/diagnosis.h"
#include "machine/races/races.h"

#include <glow64/console.h>
#include <glow64/rsp.h>

typedef enum { EVENT_COMPARE, EVENT_VIDEO, EVENT_AUDIO, EVENT_PI, EVENT_SI, EVENT_WATCHDOG, EVENT_COUNT } event;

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
    drawing_link drawing;
    race_search *races; // or NULL
    wrap_ledger wraps;

    uint8_t page_marks[RDRAM_PAGES + PAGES_AT_ONCE];
    cpu_core core;
};

static inline ticks earlier(ticks a, ticks b) { return a < b ? a : b; }
static inline ticks later(ticks a, ticks b) { return a > b ? a : b; }

// The time as the ROM sees it.
static inline ticks clock_now(const machine *m) {
    return m->ahead.active ? m->ahead.time : m->clock.is_steady ? m->clock.steady.time : m->now;
}

// When a transfer that starts now, and takes a console this long, is over. On the steady clock, work takes no time.
static inline ticks clock_after_work(const machine *m, ticks duration) {
    return clock_now(m) + (m->clock.is_steady ? 0 : duration);
}

// What m->now will be when the clock reaches `time`, if the CPU does not wait.
static inline ticks work_until(const machine *m, ticks time) {
    return !m->clock.is_steady ? time : time <= m->clock.steady.time ? m->now : NEVER;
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
// The CPU stops for events only at branches. This makes those happen that are due, before it looks at a device.
void glow64_machine_catch_up(machine *m);
void glow64_machine_destroy(machine *m);
bool glow64_machine_fail(machine *m, const char *format, ...) __attribute__((format(printf, 2, 3)));
