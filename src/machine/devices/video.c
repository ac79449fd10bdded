// The beam: where it is, when it interrupts, and when it starts on a picture.
#include "base/video.h"
#include "base/bits.h"
#include "machine/machine.h"

enum { LIBULTRA_FIRST_ORIGIN = 640 }; // a line into a buffer at address 0

// The console's own standard stands in for a timing that is unset, or that no television could show.
static uint32_t half_lines(const video_interface *vi) {
    uint32_t count = bit_field(vi->registers[VI_HALF_LINES], 0, 10) + 1;
    return count >= 256 ? count : vi->tv == TV_PAL ? 626 : 526;
}

static uint64_t line_clocks(const video_interface *vi) {
    uint32_t clocks = bit_field(vi->registers[VI_LINE_LENGTH], 0, 12) + 1;
    return clocks >= 1024 ? clocks : vi->tv == TV_PAL ? 3178 : 3094;
}

bool glow64_vi_alternates(const video_interface *vi) { return half_lines(vi) % 2; }
static uint32_t field_lines(const video_interface *vi) { return (half_lines(vi) + !vi->odd_field) / 2; }
static uint32_t interrupt_line(const video_interface *vi) { return bit_field(vi->registers[VI_INTERRUPT_LINE], 1, 9); }

static uint32_t first_picture_line(const video_interface *vi) {
    return min32(bit_field(vi->registers[VI_VERTICAL_RANGE], 17, 9), field_lines(vi) - 1);
}

// On the steady clock a field is exactly 1/60 s, or 1/50.
ticks glow64_vi_field_ticks(const machine *m) {
    const video_interface *vi = &m->vi;
    if (m->clock.is_steady) return TICKS_PER_SECOND / (half_lines(vi) > 550 ? 50 : 60);
    return line_clocks(vi) * half_lines(vi) * TICKS_PER_SECOND / (2 * video_clock_hz(m));
}

// From the start of the field. An interlaced field's odd half-line falls to its last line.
static ticks line_offset(const machine *m, uint32_t line) {
    ticks field = glow64_vi_field_ticks(m);
    return line >= field_lines(&m->vi) ? field : (2 * field * line + half_lines(&m->vi) - 1) / half_lines(&m->vi);
}

static uint32_t current_line(const machine *m) {
    ticks field = glow64_vi_field_ticks(m), offset = clock_now(m) - m->vi.field_start;
    return min32(earlier(offset, field) * half_lines(&m->vi) / (2 * field), field_lines(&m->vi) - 1);
}

ticks glow64_vi_next_line(const machine *m) {
    return later(m->vi.field_start + line_offset(m, current_line(m) + 1), clock_now(m));
}

static uint32_t next_eventful_line(const video_interface *vi) {
    uint32_t line = max32(field_lines(vi), vi->next_line);
    if (interrupt_line(vi) >= vi->next_line) line = min32(line, interrupt_line(vi));
    if (first_picture_line(vi) >= vi->next_line) line = min32(line, first_picture_line(vi));
    return line;
}

static void schedule_line(machine *m) {
    schedule(m, EVENT_VIDEO, m->vi.field_start + line_offset(m, next_eventful_line(&m->vi)));
}

void glow64_vi_event(machine *m) {
    video_interface *vi = &m->vi;
    uint32_t line = next_eventful_line(vi);
    if (line >= field_lines(vi)) {
        vi->field_start += glow64_vi_field_ticks(m);
        vi->fields++;
        vi->odd_field = glow64_vi_alternates(vi) && !vi->odd_field;
        vi->next_line = 0;
    } else {
        vi->next_line = line + 1;
        if (line == interrupt_line(vi) && vi->registers[VI_CONTROL] & VI_ON) glow64_mi_set(m, MI_VI, true);
        if (line == first_picture_line(vi)) {
            if (!vi->is_shown_early) glow64_vi_begin_picture(m, vi->odd_field);
            vi->is_shown_early = false;
        }
    }
    schedule_line(m);
}

void glow64_vi_restart_field(machine *m, ticks time) {
    video_interface *vi = &m->vi;
    uint32_t line = min32(interrupt_line(vi), field_lines(vi) - 1);
    vi->field_start = time - line_offset(m, line); // which may wrap round, just after power-on
    vi->next_line = line + 1;
    schedule_line(m);
}

void glow64_vi_show_early(machine *m) {
    video_interface *vi = &m->vi;
    if (!m->clock.is_steady || !glow64_vi_has_next_picture(m)) return;
    bool is_in_next_field = vi->next_line > first_picture_line(vi);
    vi->fields += is_in_next_field;
    glow64_vi_begin_picture(m, vi->odd_field != (is_in_next_field && glow64_vi_alternates(vi)));
    vi->fields -= is_in_next_field;
    vi->is_shown_early = true;
}

void glow64_vi_note_end_of_handler(machine *m) {
    if (m->vi.moved_in_handler) glow64_vi_show_early(m);
    m->vi.moved_in_handler = false;
}

uint32_t glow64_vi_read(machine *m, unsigned index) {
    const video_interface *vi = &m->vi;
    if (m->ahead.rehearsing && index == VI_ORIGIN) return m->ahead.origin;
    if (index != VI_CURRENT_LINE) return vi->registers[index];
    if (m->ahead.rehearsing) return interrupt_line(vi) << 1 | m->ahead.odd_field;
    m->ahead.read_line = true;
    if (m->clock.is_steady && !m->ahead.active) glow64_steady_note_line_reading(m);
    bool is_over = clock_now(m) - vi->field_start >= glow64_vi_field_ticks(m); // and its event is about to happen
    return is_over ? glow64_vi_alternates(vi) && !vi->odd_field : current_line(m) << 1 | vi->odd_field;
}

// On the steady clock, a program that swaps again before its last picture was shown is not waiting for the beam. That
// picture is given its field now.
static void prepare_to_swap(machine *m, uint32_t origin) {
    video_interface *vi = &m->vi;
    glow64_diagnose_giving_up(m);
    vi->moved_in_handler = m->clock.handover.in_handler;
    vi->starts_a_line_in |= origin == LIBULTRA_FIRST_ORIGIN;
    if (!m->clock.is_steady || vi->moved_in_handler || origin == vi->registers[VI_ORIGIN]) return;
    if (!glow64_vi_has_next_picture(m)) return;
    glow64_steady_hold(m, 1);
    glow64_vi_show_early(m);
}

void glow64_vi_write(machine *m, unsigned index, uint32_t value) {
    video_interface *vi = &m->vi;
    if (index == VI_CURRENT_LINE) {
        glow64_mi_set(m, MI_VI, false);
        return;
    }
    if (index == VI_CONTROL && value & ~vi->registers[VI_CONTROL] & VI_ON) {
        vi->field_start = clock_now(m);
        vi->next_line = 0;
        glow64_times_note_setup(m);
    }
    // Lines that have passed stay passed, though an event that is already due still happens.
    if (clock_now(m) < m->due[EVENT_VIDEO]) vi->next_line = max32(vi->next_line, current_line(m));
    if (index == VI_ORIGIN) prepare_to_swap(m, value);
    if (index == VI_CONTROL && value != vi->registers[VI_CONTROL]) vi->set_up_at = glow64_backtrace(m);
    vi->registers[index] = value;
    uint32_t address = glow64_framebuffer_of(vi->registers).address;
    if (!address && vi->buffer && m->races) glow64_races_note_idle_rdp(m);
    if (!address || !vi->buffer) {
        vi->buffer = vi->first_buffer = address;
        vi->is_first_buffer = true;
    }
    // Unless a rehearsal has told of this picture already, it is finished now.
    if (index == VI_ORIGIN && !m->clock.is_steady && !m->clock.work.finished_count && glow64_vi_has_next_picture(m))
        glow64_times_note_queue(m, 1);
    schedule_line(m);
}
