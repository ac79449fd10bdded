// Tells a ROM that has ended from one that hangs, or that has only stopped showing new pictures.
#include "machine/machine.h"

#include <stdio.h>
#include <string.h>

enum { WATCHDOG_TICKS = TICKS_PER_SECOND / 25 }; // longer than a field, so that a last picture gets shown
enum { DEFAULT_PATIENCE_SECONDS = 30, PATIENCE_WHILE_PRINTING = 20 };

static void end(machine *m, bool exited) {
    glow64_rdp_finish(m->rdp);
    m->stopped = true;
    if (!m->desc->ending || m->failed) return;
    *m->desc->ending = (glow64_console_ending){
        .ended = true, .pc = exited ? m->cpu.pc : m->diagnosis.idle_pc, .video_on = m->vi.buffer, .exited = exited};
}

void glow64_rom_exits(machine *m) {
    glow64_diagnose_stop(m);
    end(m, true);
}

// A menu that is drawn once and an endless loop look the same from here, so with a picture on screen this only says
// what happened.
static void report_silence(machine *m, ticks silence, bool printing) {
    const diagnosis *d = &m->diagnosis;
    bool waiting = clock_now(m) - d->idle_at < WATCHDOG_TICKS;
    unsigned seconds = silence / TICKS_PER_SECOND;
    char rsp[48] = "", where[96];
    if (m->rsp.busy) snprintf(rsp, sizeof rsp, ", and the RSP at 0x%03x", glow64_rsp_pc(m->rsp.model));
    snprintf(where, sizeof where, "the CPU is %s at 0x%08x%s", waiting ? "waiting" : "running",
             waiting ? d->idle_pc : m->cpu.pc, rsp);
    if (m->vi.buffer && !m->desc->show_fields && m->desc->playback.show)
        glow64_machine_fail(m,
                            "the ROM showed %u picture%s and then kept one buffer on screen for %u seconds of console "
                            "time; %s. It may be waiting for a button, or drawing without swapping buffers, which its "
                            "video fields would show",
                            m->vi.pictures, m->vi.pictures == 1 ? "" : "s", seconds, where);
    else
        glow64_machine_fail(m, "the ROM hangs: it showed no new picture%s for %u seconds of console time; %s",
                            printing ? "" : " and printed nothing", seconds, where);
}

// libdragon's stack grows down from the top of memory, and `gp` points into the middle of the program's small data.
static bool stack_has_overflowed(const machine *m) {
    enum { GPR_GP = 28, SMALL_DATA_REACH = 0x8000 };
    const diagnosis *d = &m->diagnosis;
    uint32_t gp = m->cpu.gpr[GPR_GP], sp = d->fault_depth ? d->fault.top.sp : (uint32_t)m->cpu.gpr[GPR_SP];
    return m->is_libdragon && gp - CACHED_BASE < RDRAM_SIZE && sp && sp < gp - SMALL_DATA_REACH;
}

void glow64_diagnose_failure(machine *m) {
    const diagnosis *d = &m->diagnosis;
    if (m->desc->ending) m->desc->ending->stack = d->gave_up_at.count ? d->gave_up_at : glow64_backtrace(m);
    if (!m->error) return;
    if (stack_has_overflowed(m))
        glow64_fail(m->error,
                    "%s. Its stack has overflowed into the program: look for endless recursion, or a huge local array",
                    m->error->message);
    else if (m->pi.overrun && !strstr(m->error->message, "cut short"))
        glow64_fail(m->error, "%s (it had read beyond its %zu bytes: is the file cut short, or without its assets?)",
                    m->error->message, m->pi.rom.size);
}

void glow64_diagnose_progress(machine *m) {
    diagnosis *d = &m->diagnosis;
    ticks now = clock_now(m);
    schedule(m, EVENT_WATCHDOG, now + WATCHDOG_TICKS);
    ticks patience = (ticks)TICKS_PER_SECOND * (m->desc->patience ? m->desc->patience : DEFAULT_PATIENCE_SECONDS);
    ticks unseen = now - d->shown_at, silence = earlier(unseen, now - d->printed_at);
    bool parked = d->parked_at && now - d->parked_at < WATCHDOG_TICKS;
    bool stuck = parked && !m->rsp.busy && !interrupts_enabled(&m->cpu);
    bool out_of_patience = silence >= patience || unseen >= patience * PATIENCE_WHILE_PRINTING;

    if (stuck || out_of_patience) glow64_diagnose_stop(m);
    if ((stuck && d->was_stuck) || out_of_patience) glow64_diagnose_silence(m);
    // With interrupts on, as libdragon leaves them after `main`, only patience tells that nothing more will come.
    if ((stuck && d->was_stuck && unseen > WATCHDOG_TICKS) || (parked && silence >= patience))
        end(m, false);
    else if (out_of_patience)
        report_silence(m, silence >= patience ? silence : unseen, silence < patience);
    d->was_stuck = stuck;
}
