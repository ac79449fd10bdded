// The video interface: its line counter and interrupt, and which picture it shows. Its filters are in src/vi.
#include "base/video.h"
#include "base/bits.h"
#include "machine/machine.h"

// NTSC's timing stands in for one that is unset, or that no television could show.
static ticks line_ticks(const video_interface *vi) {
    uint64_t clocks = bit_field(vi->registers[VI_LINE_LENGTH], 0, 12) + 1;
    return (clocks < 1024 ? 3094 : clocks) * TICKS_PER_SECOND / VIDEO_CLOCK_HZ;
}

static uint32_t half_lines(const video_interface *vi) {
    uint32_t count = bit_field(vi->registers[VI_HALF_LINES], 0, 10) + 1;
    return count < 256 ? 526 : count;
}

static uint32_t field_lines(const video_interface *vi) { return (half_lines(vi) + !vi->odd_field) / 2; }
static uint32_t interrupt_line(const video_interface *vi) { return bit_field(vi->registers[VI_INTERRUPT_LINE], 1, 9); }

static uint32_t first_picture_line(const video_interface *vi) {
    return min32(bit_field(vi->registers[VI_VERTICAL_RANGE], 17, 9), field_lines(vi) - 1);
}

static uint32_t line_at(const video_interface *vi, ticks time) { return (time - vi->field_start) / line_ticks(vi); }

ticks glow64_vi_next_line(const machine *m) {
    return m->vi.field_start + (line_at(&m->vi, m->now) + 1) * line_ticks(&m->vi);
}

static uint32_t next_eventful_line(const video_interface *vi) {
    uint32_t line = max32(field_lines(vi), vi->next_line);
    if (interrupt_line(vi) >= vi->next_line) line = min32(line, interrupt_line(vi));
    if (first_picture_line(vi) >= vi->next_line) line = min32(line, first_picture_line(vi));
    return line;
}

static void schedule_line(machine *m) {
    schedule(m, EVENT_VIDEO, m->vi.field_start + next_eventful_line(&m->vi) * line_ticks(&m->vi));
}

static void show(machine *m, glow64_framebuffer picture, bool is_new_buffer) {
    const glow64_playback *playback = &m->desc->playback;
    glow64_rdp_queue_flush(m);
    if (m->stopped) return;
    glow64_frame frame = {.index = m->vi.pictures++,
                          .rdram = m->rdram,
                          .framebuffer = picture,
                          .wraps = glow64_wraps_of_picture(m, picture, is_new_buffer),
                          .rsp_cycles = m->rsp.cycles_worked,
                          .field = m->vi.fields};
    memcpy(frame.video, m->vi.registers, sizeof frame.video);
    frame.video[VI_ORIGIN] = picture.address;
    m->rsp.cycles_worked = 0;
    glow64_rdp_set_frame(m->rdp, m->vi.pictures);
    if (playback->show || !m->desc->show_fields) m->diagnosis.shown_at = m->now;
    if (playback->show && !playback->show(playback->user, &frame)) m->stopped = true;
}

// An interlaced ROM starts every other field one line into its buffer. Which field that is shows once a buffer has
// stayed for two of them.
static uint32_t start_of_buffer(video_interface *vi, glow64_framebuffer picture) {
    if (!(vi->registers[VI_CONTROL] & VI_INTERLACED)) return picture.address;
    bool *offset = &vi->offsets[vi->odd_field];
    if (picture.address + picture.stride == vi->buffer) {
        vi->buffer = picture.address;
        vi->offsets[!vi->odd_field] = true;
    }
    if (picture.address == vi->buffer) *offset = false;
    if (picture.address == vi->buffer + picture.stride) *offset = true;
    return picture.address - (*offset && picture.address > picture.stride ? picture.stride : 0);
}

static void begin_picture(machine *m) {
    glow64_framebuffer picture = glow64_framebuffer_of(m->vi.registers);
    if (!picture.address || m->diagnosis.rsp_crashed) return;
    picture.address = start_of_buffer(&m->vi, picture);
    bool changed = picture.address != m->vi.buffer;
    m->vi.buffer = picture.address;
    if (changed || m->desc->show_fields) show(m, picture, changed);
}

void glow64_vi_event(machine *m) {
    video_interface *vi = &m->vi;
    uint32_t line = next_eventful_line(vi);
    if (line >= field_lines(vi)) {
        vi->field_start += line * line_ticks(vi);
        vi->fields++;
        vi->odd_field = half_lines(vi) % 2 && !vi->odd_field;
        vi->next_line = 0;
    } else {
        vi->next_line = line + 1;
        if (line == interrupt_line(vi) && vi->registers[VI_CONTROL] & VI_ON) glow64_mi_set(m, MI_VI, true);
        if (line == first_picture_line(vi)) begin_picture(m);
    }
    schedule_line(m);
}

uint32_t glow64_vi_read(machine *m, unsigned index) {
    const video_interface *vi = &m->vi;
    if (index != VI_CURRENT_LINE) return vi->registers[index];
    m->ahead.read_line = true;
    return min32(line_at(vi, m->ahead.active ? m->ahead.time : m->now), field_lines(vi) - 1) << 1 | vi->odd_field;
}

void glow64_vi_write(machine *m, unsigned index, uint32_t value) {
    video_interface *vi = &m->vi;
    if (index == VI_CURRENT_LINE) {
        glow64_mi_set(m, MI_VI, false);
        return;
    }
    if (index == VI_ORIGIN) glow64_diagnose_giving_up(m);
    if (index == VI_CONTROL && value & ~vi->registers[VI_CONTROL] & VI_ON) {
        vi->field_start = m->now;
        vi->next_line = 0;
    }
    // Lines that have passed stay passed, though an event that is already due still happens.
    if (m->now < m->due[EVENT_VIDEO]) vi->next_line = max32(vi->next_line, line_at(vi, m->now));
    vi->registers[index] = value;
    uint32_t address = glow64_framebuffer_of(vi->registers).address;
    if (!address || !vi->buffer) vi->buffer = address; // the buffer that video starts on is not a frame
    schedule_line(m);
}
