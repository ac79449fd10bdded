// The three things that the RSP does, each as definitions.h defines it. The caller has waited for the RDP.
//
// A kernel's arguments:
//     a0  the first RGBA32 pixel's address
//     a1  options << 24 | the first target pixel's address
//     a2  the source's stride << 16 | the target's, in bytes
//     a3  width << 16 | height, in the target's pixels
// For convert and clamp, the options are log2 of the rows that one DMA moves; the height is a multiple of those rows.
// For composite, they are addblend_mode_t << 2 | addblend_resolution_t, and the width is at most a strip's.
#pragma once

#include "box.h"

#include <addblend.h>

enum { ADDBLEND_MAX_WIDTH = 640, ADDBLEND_MAX_HEIGHT = 480, ADDBLEND_STRIP_WIDTH = 32 };

// Either may be called again, to no effect.
void addblend_kernels_open(void);
void addblend_kernels_close(void);

// Asserts that `surface`, which messages call `name`, has this format, and a size and alignment that DMA can move.
void addblend_check_surface(const char *name, const surface_t *surface, tex_format_t format);
// Asserts that addblend_init has been called.
void addblend_check_init(void);

void addblend_queue_convert(const surface_t *from, const surface_t *to);

// The box's x0 and x1 are even.
void addblend_queue_clamp(const surface_t *layer, addblend_box box);

// `strip` is in the screen's pixels. Its x0 is a multiple of 8, and its y0 and x1 of 4. A half or quarter layer must
// reach two pixels further right than the strip, and one further down.
void addblend_queue_composite(const surface_t *layer, addblend_resolution_t resolution, addblend_mode_t mode,
                              const surface_t *screen, addblend_box strip);
