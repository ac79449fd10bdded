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
    if (frame.video[VI_CONTROL] & VI_INTERLACED) frame.video[VI_ORIGIN] = picture.address;
    glow64_rdp_set_frame(m->rdp, ++m->vi.pictures);
    if (playback->show || !m->desc->show_fields) m->diagnosis.shown_at = clock_now(m);
    if (playback->show && !playback->show(playback->user, &frame)) m->stopped = true;
}

// libultra, and libdragon for a time, start the picture a line into its buffer, and hide the last three lines. Showing
// 240 from there would run past the buffer's end.
static uint32_t start_of_buffer(machine *m, glow64_framebuffer picture, bool odd_field) {
    video_interface *vi = &m->vi;
    // A field that skips every other line has twice its image's stride.
    for (uint32_t offset = 0; offset <= picture.stride; offset += picture.stride / 2)
        if (glow64_drawing_knows_image(m, picture.address - offset)) return picture.address - offset;
    if (!(vi->registers[VI_CONTROL] & VI_INTERLACED)) {
        vi->starts_a_line_in |= picture.address == vi->first_buffer + picture.stride;
        return picture.address - (vi->starts_a_line_in && picture.address > picture.stride ? picture.stride : 0);
    }
    // Every other field of an interlaced picture starts a line in. Which shows once a buffer has stayed for two.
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

// Without resampling, the video interface runs ahead of its own fetches on a narrow picture that starts far to the
// left.
static void check_settings(machine *m) {
    const glow64_playback *playback = &m->desc->playback;
    const uint32_t *registers = m->vi.registers;
    uint32_t control = registers[VI_CONTROL], sampling = control & VI_SAMPLING;
    glow64_hazard hazard = {.kind = GLOW64_HAZARD_VIDEO, .severity = GLOW64_SEVERITY_FAILURE, .stack = m->vi.set_up_at};
    glow64_framebuffer picture = glow64_framebuffer_of(registers);
    if (sampling == VI_REPLICATE && bit_field(registers[VI_X_SCALE], 0, 12) <= 0x200 &&
        vi_range_of(registers[VI_HORIZONTAL_RANGE]).start < (control & VI_32_BITS ? 64 : 128)) {
        hazard.text = "with its filters off, a console shows garbage on a picture of 320 pixels or fewer; use "
                      "FILTERS_RESAMPLE";
    } else if (picture.address + picture.stride * (picture.height - min32(picture.height, 4)) > RDRAM_SIZE) {
        hazard.text = "the picture on screen runs past the end of memory";
    } else if (sampling == VI_RESAMPLE_ONLY && control & VI_DITHER_FILTER) {
        hazard.text = "the dither filter without antialiasing leaves vertical streaks on a television";
        hazard.severity = GLOW64_SEVERITY_NOTE;
    }
    if (hazard.text && playback->hazard) playback->hazard(playback->user, &hazard);
}

void glow64_vi_begin_picture(machine *m, bool odd_field) {
    video_interface *vi = &m->vi;
    glow64_framebuffer picture = glow64_framebuffer_of(vi->registers);
    if (!picture.address || m->diagnosis.rsp_crashed) return;
    picture.address = start_of_buffer(m, picture, odd_field);
    // The buffer that video starts on is a frame only if something has been drawn on it.
    bool is_new = is_other_buffer(picture.address, vi->buffer, vi->is_first_buffer ? picture.stride : 0) ||
                  (vi->is_first_buffer && !is_black(m, picture));
    vi->is_first_buffer = false;
    if (picture.address != vi->first_buffer) vi->first_buffer = RDRAM_SIZE;
    vi->buffer = picture.address;
    if (is_new) {
        vi->fields_a_picture = max32(vi->fields - vi->shown_in_field, 1);
        vi->shown_in_field = vi->fields;
    }
    if (!is_new && !m->desc->show_fields) return;
    check_settings(m);
    show(m, picture, is_new);
}
