// Counts what each frame takes on the console clock, and tells the profiler.
//
// A picture is charged the work between the moment that the one before it was finished and the moment that it was.
// Those moments do not keep step with the screen, so a program that needs 21 ms a frame is charged 21 ms for each, and
// not one field and two by turns.
#include "base/bits.h"
#include "machine/machine.h"

#include <string.h>

enum { SHORTEST_PAUSE = 256 }; // a shorter one does not end a span

static work_totals totals(const machine *m) {
    const work_ledger *work = &m->clock.work;
    glow64_rsp_activity rcp = glow64_rsp_activity_of(m->rsp.model);
    return (work_totals){.time = m->now,
                         .cpu = m->now - work->cpu_waited,
                         .rsp = ticks_of_rcp_cycles(rcp.cycles),
                         .rdp = ticks_of_rcp_cycles(rcp.rdp_cycles),
                         .idle = work->idle};
}

static void end_span(machine *m, glow64_span *span) {
    const glow64_profiler *profiler = &m->desc->playback.profiler;
    if (span->end > span->start && !m->stopped) profiler->span(profiler->user, span);
    span->start = span->end;
}

void glow64_times_note_span(machine *m, glow64_span span) {
    if (!m->desc->playback.profiler.span || m->clock.is_steady || span.end <= span.start) return;
    glow64_span *open = &m->clock.work.spans[span.processor];
    if (span.start > open->end + SHORTEST_PAUSE || span.overlay != open->overlay || !open->end) {
        end_span(m, open);
        *open = span;
    }
    open->end = span.end;
}

void glow64_times_note_cpu(machine *m) {
    const glow64_profiler *profiler = &m->desc->playback.profiler;
    ticks start = m->clock.work.sampled_at;
    if (m->now == start || m->stopped) return;
    m->clock.work.sampled_at = m->now;
    glow64_times_note_span(m, (glow64_span){.processor = GLOW64_PROCESSOR_CPU, .start = start, .end = m->now});
    if (profiler->sample)
        profiler->sample(profiler->user, m->now, m->now - start, glow64_symbol_address(m, m->core.last_branch));
}

// The controllers are read at every field, whether or not the program waits for them. libdragon's wait for the screen
// has a timeout, and its wait for them has none.
static bool waits_for_transfer(const machine *m) {
    return m->due[EVENT_PI] != NEVER || (m->due[EVENT_SI] != NEVER && !m->ahead.read_count);
}

void glow64_times_note_wait(machine *m, ticks duration, bool rcp_works) {
    work_ledger *work = &m->clock.work;
    if (!rcp_works && waits_for_transfer(m)) {
        glow64_times_note_cpu(m);
        return;
    }
    work->cpu_waited += duration;
    work->sampled_at = m->now;
    if (!rcp_works) work->idle += duration;
}

void glow64_times_note_setup(machine *m) {
    if (!m->vi.pictures && !m->clock.work.finished_count) m->clock.work.start = totals(m);
}

void glow64_times_note_queue(machine *m, size_t pictures) {
    work_ledger *work = &m->clock.work;
    if (pictures > FINISHED_PICTURES) pictures = FINISHED_PICTURES;
    while (work->finished_count < pictures) work->finished[work->finished_count++] = totals(m);
    work->finished_count = pictures;
}

glow64_frame_times glow64_times_of_picture(machine *m, bool is_new_buffer) {
    work_ledger *work = &m->clock.work;
    if (m->clock.is_steady) return (glow64_frame_times){0};
    work_totals start = work->start, end = totals(m);
    if (is_new_buffer && work->finished_count) {
        end = work->finished[0];
        memmove(work->finished, work->finished + 1, --work->finished_count * sizeof end);
    }
    if (m->desc->show_fields) end = totals(m);
    work->start = end;
    for (size_t i = 0; i < COUNT_OF(work->spans) && m->desc->playback.profiler.span; i++) end_span(m, &work->spans[i]);
    return (glow64_frame_times){.start = start.time,
                                .end = end.time,
                                .cpu = end.cpu - start.cpu,
                                .rsp = end.rsp - start.rsp,
                                .rdp = end.rdp - start.rdp,
                                .whole = end.time - start.time - (end.idle - start.idle)};
}
