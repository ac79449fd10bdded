// Keeps RDRAM equal to the program's own memory, in the console's byte order, and catches races between the two.
//
// Memory is copied in when work on it is queued, and back out when that work has run. In between, and until the
// program has waited, any difference between the two copies is a change that a console might or might not have drawn.
#pragma once

#include <surface.h>

// Rows of the program's memory.
typedef struct {
    const uint8_t *start;
    uint32_t row_bytes, stride, rows;
    uint8_t word; // 1, 2 or 4 bytes
} glow64_area;

// Counts points in the queue. Work has the number of the first mark after it.
typedef uint32_t glow64_mark;

static inline unsigned glow64_format_word(tex_format_t format) { return TEX_FORMAT_PIX2BYTES(format, 1); }
glow64_area glow64_surface_area(const surface_t *surface);

// Declares an allocation of known extent and word size.
void glow64_mirror_declare(const void *start, size_t size, unsigned word);
// The memory is being freed.
void glow64_mirror_forget(const void *start, size_t size);

// Gives an image a place in RDRAM, and returns its address. The program's own memory moves when it is placed again
// together with its neighbours.
uint32_t glow64_mirror_place(const glow64_area *image, bool written);

// Work that reads, or writes, this `area` of a placed image is about to be queued. It is cut to the memory that is
// known.
void glow64_mirror_use(const glow64_area *image, glow64_area area, bool written);

// Changes whenever an address or a use may have become out of date.
extern uint32_t glow64_mirror_generation;

// Around running the queue.
void glow64_mirror_before_run(void);
void glow64_mirror_after_run(void);

// Sets a mark after all work so far, or says which mark that would be.
glow64_mark glow64_mirror_mark(void);
glow64_mark glow64_mirror_next_mark(void);

// Reports that the program did this to something which work of that mark needs, unless the work is over.
void glow64_mirror_race(glow64_mark mark, const char *deed);
// Reports a change to what the work up to this mark used, if that work has run and may not be over on a console.
void glow64_mirror_check(glow64_mark mark);
// The work up to this mark has run. Either the program knows that it is over, or it is over only if the console keeps
// up, and racing with it earns a warning instead of an error.
void glow64_mirror_finished(glow64_mark mark);
void glow64_mirror_probably_finished(glow64_mark mark);

bool glow64_mirror_being_drawn(const glow64_area *image);
// Reports a race if work that the program has not waited for draws on this byte.
void glow64_mirror_check_read(const void *byte);
// Brings RDRAM up to date for the video interface, and returns the image's address.
uint32_t glow64_mirror_show(const glow64_area *image);
