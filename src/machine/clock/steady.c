// The steady clock. Work takes no time on it, so a picture cannot depend on how the program was compiled. It moves:
//
//   while the program waits       to the moment at which the wait ends
//   when it finishes a picture    by a field, so that each frame sees its own buttons and a whole field's time
//   between two readings          by a microsecond, so that no elapsed time is zero
//   when it does none of these    by a field, after seconds of work, so that a wait which keeps busy ends too
#include "base/bits.h"
#include "machine/machine.h"

#include <string.h>

enum { READING_STEP = 96 }; // a little over a microsecond, so that none is lost to rounding
// A first frame that follows the loading of assets has taken some milliseconds on any console.
enum { LOADING_STEP = 1000 * READING_STEP };
enum { LOADER_ROOM = 0x10000 };
enum { TIMER_SLACK = 64 * READING_STEP };
enum { FULL_PATIENCE = 3 * TICKS_PER_SECOND, LEAST_PATIENCE = TICKS_PER_SECOND / 60, WAITS_TO_FORGET_A_STALL = 600 };
// How far a timeout's loop reaches from its start, in bytes, and how many of its laps are free.
enum { TIMEOUT_REACH = 512, TIMEOUT_LAPS = 1000 };

static void restart_patience(machine *m) {
    steady_clock *steady = &m->clock.steady;
    steady->stall_at = m->now + steady->patience;
    steady->time_at_last_stall = steady->time;
}

void glow64_steady_start(machine *m) {
    m->clock.steady.patience = FULL_PATIENCE;
    restart_patience(m);
}

static void step_to(machine *m, ticks time) {
    m->clock.steady.time = time;
    m->deadline = earlier(m->deadline, m->now); // an event may be due
}

// A reading that has something added to it at once is the start of a timeout.
static bool starts_timeout(const machine *m, uint32_t pc) {
    enum { SPECIAL = 0, ADDIU = 9, LUI = 15, ADDU = 0x21, INSTRUCTIONS = 8 };
    uint8_t code[4 * INSTRUCTIONS];
    glow64_memory_peek(m, extend_word(pc), code, sizeof code);
    unsigned reading = bit_field(load_be32(code), 16, 5);
    for (size_t i = 1; i < INSTRUCTIONS; i++) {
        uint32_t word = load_be32(code + 4 * i);
        unsigned opcode = word >> 26, s = bit_field(word, 21, 5), t = bit_field(word, 16, 5);
        if (opcode == LUI || (s != reading && t != reading)) continue;
        return opcode == SPECIAL ? bit_field(word, 0, 6) == ADDU : opcode == ADDIU && s == reading;
    }
    return false;
}

// libdragon guards every wait for the RSP with a timeout. Those readings measure nothing, and leave the clock alone, so
// that the program's own do not depend on how often it waits.
static bool belongs_to_timeout(machine *m, reading_site site) {
    steady_clock *steady = &m->clock.steady;
    if (starts_timeout(m, site.pc)) {
        steady->timeout = site;
        steady->timeout_laps = 0;
        return true;
    }
    bool is_near = site.sp == steady->timeout.sp && site.pc - steady->timeout.pc + TIMEOUT_REACH < 2 * TIMEOUT_REACH;
    return is_near && steady->timeout_laps++ < TIMEOUT_LAPS;
}

void glow64_steady_note_reading(machine *m, reading_site site) {
    steady_clock *steady = &m->clock.steady;
    // libdragon's loader gathers entropy from COUNT as it loads. It runs in the RSP's memory and at the end of RDRAM.
    if (m->is_libdragon && (site.pc & PHYSICAL_MASK) >= RDRAM_SIZE - LOADER_ROOM) return;
    bool times_loading = steady->has_loaded && site.pc == steady->last_reader && !m->vi.pictures;
    if (steady->owes_step) step_to(m, steady->time + (times_loading ? LOADING_STEP : READING_STEP));
    steady->owes_step = !belongs_to_timeout(m, site);
    if (!steady->owes_step) return;
    steady->last_reader = site.pc;
    steady->has_loaded = false;
}

// A program that has drawn a frame since it last saw this line would find the beam elsewhere on a console.
void glow64_steady_note_line_reading(machine *m) {
    steady_clock *steady = &m->clock.steady;
    if (m->clock.handover.in_handler) return;
    m->clock.waits.readings++;
    uint64_t reader = UINT64_C(1) << m->cpu.pc / 4 % 64;
    if (steady->line_readers & reader) {
        step_to(m, glow64_vi_next_line(m));
        steady->line_readers = 0;
    }
    steady->line_readers |= reader;
}

void glow64_steady_note_wait(machine *m, ticks duration) {
    steady_clock *steady = &m->clock.steady;
    steady->waited_until = steady->time += duration;
    // A timer of a whole number of fields comes before the frame that it was meant for, despite the steps before its
    // start.
    if (steady->time == steady->held_until && m->due[EVENT_COMPARE] - steady->time < TIMER_SLACK)
        steady->time = m->due[EVENT_COMPARE];
    steady->owes_step = false;
    steady->line_readers = 0;
    if (++steady->waits_since_stall == WAITS_TO_FORGET_A_STALL) steady->patience = FULL_PATIENCE;
    restart_patience(m);
}

void glow64_steady_hold(machine *m, unsigned fields) {
    steady_clock *steady = &m->clock.steady;
    ticks field = glow64_vi_field_ticks(m);
    // The steps of a frame's readings do not add up over frames, unless they were its way of waiting.
    ticks start = steady->time - steady->waited_until < field / 4 ? steady->waited_until : steady->time;
    glow64_vi_restart_field(m, start);
    steady->held_until = start + fields * field;
    m->deadline = earlier(m->deadline, m->now);
}

// A program that has stalled once is likely to go on so, and gets less patience.
void glow64_steady_note_stall(machine *m) {
    steady_clock *steady = &m->clock.steady;
    ticks field = glow64_vi_field_ticks(m);
    if (steady->time - steady->time_at_last_stall <
        steady->patience / 8) { // or else its readings move the clock enough
        steady->held_until = steady->time + field;
        steady->patience = later(steady->patience / 16, LEAST_PATIENCE);
        steady->waits_since_stall = 0;
        m->clock.handover.in_handler = false; // if it is, it is not coming back
    }
    restart_patience(m);
}

void glow64_steady_explain_failure(machine *m) {
    const steady_clock *steady = &m->clock.steady;
    if (m->error && steady->time != steady->waited_until && strstr(m->error->message, "division by zero"))
        glow64_fail(m->error, "%s. If it divides by the time that its own work took, it needs the console clock",
                    m->error->message);
}
