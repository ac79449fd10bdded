// The video interface: its line counter and interrupt, and which picture it shows. Its filters are in src/vi.
#pragma once

#include "machine/units.h"

typedef struct {
    tv_type tv;
    uint32_t registers[16];
    ticks field_start;
    uint32_t next_line; // the first whose events have not happened
    uint32_t buffer;    // on screen, or 0 while that is blank
    uint32_t pictures, fields;
    uint32_t shown_in_field,
        fields_a_picture; // of the last new buffer: when it came, and how long after the one before
    bool odd_field;
    bool offsets[2];             // whether the even and the odd field of an interlaced picture start a line into it
    bool starts_a_line_in;       // a picture that is not interlaced
    uint32_t first_buffer;       // that video started on, until another is shown
    glow64_call_stack set_up_at; // which last changed VI_CONTROL
    bool is_first_buffer;        // video has started on `buffer`, and has not shown it yet
    bool is_shown_early;         // the coming field has been shown already
    bool moved_in_handler;       // the origin has, in the interrupt handler under way
} video_interface;

// An interlaced picture's origin moves by up to a line from field to field.
static inline bool is_other_buffer(uint32_t origin, uint32_t before, uint32_t stride) {
    return origin && origin - before + stride > 2 * stride;
}

// video.c. Registers go by their index.
uint32_t glow64_vi_read(machine *m, unsigned index);
void glow64_vi_write(machine *m, unsigned index, uint32_t value);
void glow64_vi_event(machine *m);
ticks glow64_vi_next_line(const machine *m);
ticks glow64_vi_field_ticks(const machine *m);
// Whether even and odd fields take turns.
bool glow64_vi_alternates(const video_interface *vi);
// Puts the beam where it is just after the interrupt, as if that had come at `time`.
void glow64_vi_restart_field(machine *m, ticks time);
// On the steady clock, shows a picture that the ROM has swapped in without waiting for the beam to reach it. So it
// comes before the text and the buttons of the next.
void glow64_vi_show_early(machine *m);
void glow64_vi_note_end_of_handler(machine *m);

// pictures.c
// The beam starts on a field's picture.
void glow64_vi_begin_picture(machine *m, bool odd_field);
// Whether the registers name another buffer than the one on screen.
bool glow64_vi_has_next_picture(const machine *m);
