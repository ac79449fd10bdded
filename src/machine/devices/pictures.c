// Which picture the video registers name, and whether it is a new frame.
#include "base/bits.h"
#include "base/video.h"
#include "machine/machine.h"

// The video filters also read the lines next to the picture.
static void wait_for(machine *m, glow64_framebuffer picture) {
    uint32_t start = picture.address - min32(picture.address, picture.stride);
    uint32_t end = min32(picture.address + picture.stride * (picture.height + 2), RDRAM_SIZE);
    if (start < end) glow64_drawing_wait(m, (memory_range){.start = start, .end = end});
    const glow64_rdp_observer *observer = &m->desc->playback.rdp;
    if (observer->pixel || observer->drawn) glow64_rdp_finish(m->rdp); // which hears of everything in order
}

static void show(machine *m, glow64_framebuffer picture, bool is_new_buffer) {
    const glow64_playback *playback = &m->desc->playback;
    if (m->stopped) return;
    glow64_wraps_note_picture(m, picture, is_new_buffer);
    bool is_looked_at = playback->show && glow64_drawing_is_looked_at(m, m->vi.pictures);
    if (is_looked_at) wait_for(m, picture);
    glow64_frame frame = {.index = m->vi.pictures,
                          .rdram = m->rdram,
                          .framebuffer = picture,
                          .wraps = is_looked_at ? glow64_wraps_shown(m) : (glow64_wraps){0},
                          .rsp_cycles = glow64_rcp_take_cycles(m),
                          .times = glow64_times_of_picture(m, is_new_buffer),
                          .field = m->vi.fields};
    memcpy(frame.video, m->vi.registers, sizeof frame.video);
    frame.video[VI_ORIGIN] = picture.address;
    glow64_rdp_set_frame(m->rdp, ++m->vi.pictures);
    if (playback->show || !m->desc->show_fields) m->diagnosis.shown_at = clock_now(m);
    if (playback->show && !playback->show(playback->user, &frame)) m->stopped = true;
}

// An interlaced ROM starts every other field one line into its buffer. Which field that is shows once a buffer has
// stayed for two of them.
static uint32_t start_of_buffer(video_interface *vi, glow64_framebuffer picture, bool odd_field) {
    if (!(vi->registers[VI_CONTROL] & VI_INTERLACED)) return picture.address;
    bool *offset = &vi->offsets[odd_field];
    if (picture.address + picture.stride == vi->buffer) {
        vi->buffer = picture.address;
        vi->offsets[!odd_field] = true;
    }
    if (picture.address == vi->buffer) *offset = false;
    if (picture.address == vi->buffer + picture.stride) *offset = true;
    return picture.address - (*offset && picture.address > picture.stride ? picture.stride : 0);
}

bool glow64_vi_has_next_picture(const machine *m) {
    glow64_framebuffer picture = glow64_framebuffer_of(m->vi.registers);
    return is_other_buffer(picture.address, m->vi.buffer, picture.stride);
}

static bool is_black(machine *m, glow64_framebuffer picture) {
    uint32_t size = picture.stride * picture.height, end = min32(picture.address + size, RDRAM_SIZE);
    wait_for(m, picture);
    uint64_t any = 0;
    for (uint32_t at = (picture.address + 7) & ~7U; at + 8 <= end; at += 8) any |= load_be64(m->rdram->bytes + at);
    return !(any & (picture.bytes_per_pixel == 2 ? 0xFFFEFFFEFFFEFFFE : 0xFFFFFF00FFFFFF00));
}

void glow64_vi_begin_picture(machine *m, bool odd_field) {
    video_interface *vi = &m->vi;
    glow64_framebuffer picture = glow64_framebuffer_of(vi->registers);
    if (!picture.address || m->diagnosis.rsp_crashed) return;
    picture.address = start_of_buffer(vi, picture, odd_field);
    // The buffer that video starts on is a frame only if something has been drawn on it.
    bool is_new = picture.address != vi->buffer || (vi->is_first_buffer && !is_black(m, picture));
    vi->is_first_buffer = false;
    vi->buffer = picture.address;
    if (is_new) {
        vi->fields_a_picture = max32(vi->fields - vi->shown_in_field, 1);
        vi->shown_in_field = vi->fields;
    }
    if (is_new || m->desc->show_fields) show(m, picture, is_new);
}
