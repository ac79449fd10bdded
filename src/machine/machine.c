// The machine's main loop: events, interrupts, and turns of the CPU and the RSP.
#include "machine/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLE_TICKS = 1021 }; // a prime, so that samples do not keep step with a loop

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
    glow64_native_destroy(m->core.code.native.code);
    free(m->races);
    free(m);
}

machine *glow64_machine_create(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error) {
    machine *m = calloc(1, sizeof *m);
    if (!m) {
        glow64_fail(error, "out of memory for a console");
        return NULL;
    }
    m->desc = desc;
    m->clock.is_steady = desc->clock == GLOW64_CLOCK_STEADY;
    glow64_steady_start(m);
    m->clock.idle.long_check_at = TICKS_PER_SECOND / 10; // after the boot
    m->vi.tv = TV_NTSC;
    m->error = error;
    m->rdram = glow64_rdram_create(RDRAM_SIZE);
    if (desc->playback.hazard) m->races = calloc(1, sizeof *m->races);
    if (!m->rdram || (desc->playback.hazard && !m->races) || !glow64_rcp_create(m))
        glow64_machine_fail(m, "out of memory for a console's RDRAM, RDP and RSP");
    if (m->failed || !glow64_boot(m, rom, size)) {
        glow64_machine_destroy(m);
        return NULL;
    }
    if (!desc->interprets) glow64_cpu_start_native(&m->core.code.native);
    m->due[EVENT_AUDIO] = m->due[EVENT_PI] = m->due[EVENT_SI] = NEVER;
    glow64_cop0_schedule_compare(m);
    return m;
}

static void happen(machine *m, event which) {
    m->due[which] = NEVER;
    if (which == EVENT_PI) {
        m->clock.steady.has_loaded = true;
        glow64_times_note_setup(m);
    }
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

void glow64_machine_catch_up(machine *m) {
    if (m->ahead.active) return;
    for (event next; !m->stopped && m->due[next = next_event(m)] <= clock_now(m);) happen(m, next);
}

static void run_cpu(machine *m, ticks next_event_at) {
    const glow64_profiler *profiler = &m->desc->playback.profiler;
    bool is_profiled = !m->clock.is_steady && (profiler->sample || profiler->span);
    m->deadline = earlier(work_until(m, next_event_at), m->clock.idle.check_at);
    if (m->rsp.busy) m->deadline = earlier(m->deadline, m->now + RSP_TURN);
    if (is_profiled) m->deadline = earlier(m->deadline, m->clock.work.sampled_at + SAMPLE_TICKS);
    glow64_cpu_run(m);
    glow64_rcp_run_until(m, m->now);
    if (is_profiled) glow64_times_note_cpu(m);
}

void glow64_machine_run(machine *m, ticks until) {
    const machine_clock *clock = &m->clock;
    const steady_clock *steady = &clock->steady;
    while (!m->stopped && m->now < until) {
        event next = next_event(m);
        ticks now = clock_now(m), due = m->due[next];
        if (clock->handover.needs_look) {
            glow64_look_for_handover(m);
        } else if (due <= now) {
            happen(m, next);
        } else if (interrupt_pending(&m->cpu)) {
            m->in_delay_slot = false;
            glow64_clock_note_interrupt(m);
            glow64_cop0_raise(m, EXCEPTION_INTERRUPT);
        } else if (now < steady->held_until && !clock->handover.in_handler) {
            glow64_clock_pass(m, earlier(due, steady->held_until) - now);
        } else if (clock->is_steady && m->now >= steady->stall_at) {
            glow64_steady_note_stall(m);
        } else if (m->now < clock->idle.check_at) {
            run_cpu(m, due);
        } else {
            glow64_skip_idle(m, due);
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
    if (!succeeded) glow64_steady_explain_failure(m);
    if (!succeeded) glow64_diagnose_failure(m);
    glow64_machine_destroy(m);
    return succeeded;
}
