// The machine's main loop: events, interrupts, and turns of the CPU and the RSP.
#include "machine/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// The ticks between two checks for an idle CPU. The gap doubles for as long as it is found at work.
enum { SHORTEST_GAP = 256, LONGEST_GAP = 16384 };

// The first failure is the one that is reported.
bool glow64_machine_fail(machine *m, const char *format, ...) {
    if (only_looking_ahead(m) || m->stopped) return false;
    m->stopped = m->failed = true;
    if (m->error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(m->error->message, sizeof m->error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

void glow64_machine_destroy(machine *m) {
    if (m->rsp.model) glow64_rsp_destroy(m->rsp.model);
    if (m->rdp) glow64_rdp_destroy(m->rdp);
    glow64_rdram_destroy(m->rdram);
    glow64_devices_free(m);
    free(m);
}

machine *glow64_machine_create(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error) {
    machine *m = calloc(1, sizeof *m);
    if (!m) {
        glow64_fail(error, "out of memory for a console");
        return NULL;
    }
    m->desc = desc;
    m->vi.tv = TV_NTSC;
    m->error = error;
    m->rdram = glow64_rdram_create(RDRAM_SIZE);
    if (!m->rdram || !glow64_rcp_create(m)) glow64_machine_fail(m, "out of memory for a console's RDRAM, RDP and RSP");
    if (m->failed || !glow64_boot(m, rom, size)) {
        glow64_machine_destroy(m);
        return NULL;
    }
    m->due[EVENT_AUDIO] = m->due[EVENT_PI] = m->due[EVENT_SI] = NEVER;
    glow64_cop0_schedule_compare(m);
    return m;
}

static void happen(machine *m, event which) {
    m->due[which] = NEVER;
    switch (which) {
    case EVENT_COMPARE:
        m->cpu.cop0[COP0_CAUSE] |= LINE_TIMER;
        glow64_cop0_schedule_compare(m);
        break;
    case EVENT_VIDEO: glow64_vi_event(m); break;
    case EVENT_AUDIO: glow64_ai_event(m); break;
    case EVENT_PI: glow64_mi_set(m, MI_PI, true); break;
    case EVENT_SI: glow64_mi_set(m, MI_SI, true); break;
    default: glow64_diagnose_progress(m);
    }
}

static event next_event(const machine *m) {
    event first = 0;
    for (event which = 1; which < EVENT_COUNT; which++)
        if (m->due[which] < m->due[first]) first = which;
    return first;
}

void glow64_machine_run(machine *m, ticks until) {
    ticks gap = SHORTEST_GAP, check_at = 0;
    while (!m->stopped && m->now < until) {
        event next = next_event(m);
        ticks turn_end = m->rsp.short_turn_end > m->now ? m->rsp.short_turn_end : m->now + RSP_TURN;
        ticks limit = earlier(m->due[next], m->rsp.busy ? turn_end : NEVER);
        if (limit <= m->now) {
            happen(m, next);
        } else if (interrupt_pending(&m->cpu)) {
            m->in_delay_slot = false;
            glow64_cop0_raise(m, EXCEPTION_INTERRUPT);
        } else if (m->now < check_at) {
            m->deadline = earlier(limit, check_at);
            glow64_cpu_run(m);
            glow64_rcp_run_until(m, m->now);
        } else if (glow64_skip_idle(m, limit)) {
            gap = SHORTEST_GAP;
        } else {
            check_at = m->now + gap;
            gap = earlier(2 * gap, LONGEST_GAP);
        }
    }
}

bool glow64_console_run(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error) {
    if (desc->ending) *desc->ending = (glow64_console_ending){0};
    machine *m = glow64_machine_create(desc, rom, size, error);
    if (!m) return false;
    if (desc->playback.start) desc->playback.start(desc->playback.user, m->rdram);
    glow64_machine_run(m, NEVER);
    bool succeeded = !m->failed;
    if (!succeeded) glow64_diagnose_failure(m);
    glow64_machine_destroy(m);
    return succeeded;
}
