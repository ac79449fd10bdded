// The video interface: its line counter and interrupt, and which picture it shows. Its filters are not modelled.
#include "base/bits.h"
#include "console/machine.h"

enum {
    VI_CONTROL,
    VI_ORIGIN,
    VI_WIDTH,
    VI_INTERRUPT_LINE,
    VI_CURRENT_LINE,
    VI_BURST,
    VI_HALF_LINES,
    VI_LINE_LENGTH,
    VI_LEAP,
    VI_HORIZONTAL_RANGE,
    VI_VERTICAL_RANGE,
    VI_VERTICAL_BURST,
    VI_X_SCALE,
    VI_Y_SCALE,
};
enum { CONTROL_ON = 2, CONTROL_32_BITS = 1, CONTROL_INTERLACED = 1 << 6 };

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

static int32_t range_length(uint32_t range) {
    return max32(0, (int32_t)bit_field(range, 0, 10) - (int32_t)bit_field(range, 16, 10));
}

// How many pixels a stretch of the screen shows, at a u2.10 scale.
static int32_t scaled(int32_t length, uint32_t scale) { return (length * bit_field(scale, 0, 12) + 512) / 1024; }

// Of address 0 if the screen is blank.
static glow64_framebuffer framebuffer_of(const video_interface *vi) {
    const uint32_t *registers = vi->registers;
    int32_t lines = range_length(registers[VI_VERTICAL_RANGE]) / 2;
    if (lines >= 237 && lines < 240) lines = 240; // the usual NTSC set-up hides the last three
    uint32_t stride = bit_field(registers[VI_WIDTH], 0, 12),
             pixel_size = registers[VI_CONTROL] & CONTROL_32_BITS ? 4 : 2;
    glow64_framebuffer picture = {
        .address = bit_field(registers[VI_ORIGIN], 0, 24) & ~(pixel_size - 1),
        .stride = stride * pixel_size,
        .width = min32(stride, scaled(range_length(registers[VI_HORIZONTAL_RANGE]), registers[VI_X_SCALE])),
        .height = scaled(lines, registers[VI_Y_SCALE]),
        .bytes_per_pixel = pixel_size,
    };
    if (!(registers[VI_CONTROL] & CONTROL_ON) || !picture.width || !picture.height) picture.address = 0;
    return picture;
}

static void show(machine *m, glow64_framebuffer picture) {
    const glow64_playback *playback = &m->desc->playback;
    glow64_rdp_queue_flush(m);
    if (m->stopped) return;
    uint64_t worked = glow64_rsp_cycles_worked(m->rsp.model);
    glow64_frame frame = {.index = m->vi.pictures++,
                          .rdram = m->rdram,
                          .framebuffer = picture,
                          .wraps = glow64_rdp_take_wraps(m->rdp),
                          .rsp_cycles = worked - m->rsp.cycles_shown};
    m->rsp.cycles_shown = worked;
    glow64_rdp_set_frame(m->rdp, m->vi.pictures);
    if (playback->show || !m->desc->show_fields) m->diagnosis.shown_at = m->now;
    if (playback->show && !playback->show(playback->user, &frame)) m->stopped = true;
}

// An interlaced ROM starts every other field one line into its buffer. Which field that is shows once a buffer has
// stayed for two of them.
static uint32_t start_of_buffer(video_interface *vi, glow64_framebuffer picture) {
    if (!(vi->registers[VI_CONTROL] & CONTROL_INTERLACED)) return picture.address;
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
    glow64_framebuffer picture = framebuffer_of(&m->vi);
    if (!picture.address) return;
    picture.address = start_of_buffer(&m->vi, picture);
    bool changed = picture.address != m->vi.buffer;
    m->vi.buffer = picture.address;
    if (changed || m->desc->show_fields) show(m, picture);
}

void glow64_vi_event(machine *m) {
    video_interface *vi = &m->vi;
    uint32_t line = next_eventful_line(vi);
    if (line >= field_lines(vi)) {
        vi->field_start += line * line_ticks(vi);
        vi->odd_field = half_lines(vi) % 2 && !vi->odd_field;
        vi->next_line = 0;
    } else {
        vi->next_line = line + 1;
        if (line == interrupt_line(vi) && vi->registers[VI_CONTROL] & CONTROL_ON) glow64_mi_set(m, MI_VI, true);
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
    if (index == VI_CONTROL && value & ~vi->registers[VI_CONTROL] & CONTROL_ON) {
        vi->field_start = m->now;
        vi->next_line = 0;
    }
    // Lines that have passed stay passed, though an event that is already due still happens.
    if (m->now < m->due[EVENT_VIDEO]) vi->next_line = max32(vi->next_line, line_at(vi, m->now));
    vi->registers[index] = value;
    uint32_t address = framebuffer_of(vi).address;
    if (!address || !vi->buffer) vi->buffer = address; // the buffer that video starts on is not a frame
    schedule_line(m);
}
