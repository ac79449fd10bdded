// What the RSP does. tests/addblend/definitions.h says each result in plain C.
//
// The arguments of a kernel on pixels, whose caller has waited for the RDP:
//     a0  the first RGBA32 pixel's address
//     a1  options << 24 | the first target pixel's address
//     a2  the source's stride << 16 | the target's, in bytes
//     a3  convert and clamp: width << 16 | height
//         composite: width << 24 | the layer's rows << 16 | ends at the screen's edge << 15 | fine << 14 | height
// For convert and clamp, the options are the addblend_clamping << 3 | log2 of the rows that one DMA moves, and the
// height is a multiple of those rows. For composite, they are the row of its MODES << 2 | addblend_resolution_t.
//
// The arguments of a kernel that draws particles:
//     a1  count << 24 | the sheet's columns << 16 | 32768 / columns, rounded up
//     a2  the texels across a particle << 16 | those down it. Frames lie one texel further apart.
//     a3  the environment colour
#pragma once

#include "platform.h"

#include <addblend.h>

// For the paths that a game takes hundreds of times a frame.
#define ADDBLEND_IN_LINE inline __attribute__((always_inline))
#define ADDBLEND_OUT_OF_LINE __attribute__((noinline))

enum { ADDBLEND_MAX_WIDTH = 640, ADDBLEND_MAX_HEIGHT = 480 };

// Whole pixels; x1 and y1 are exclusive.
typedef struct {
    int x0, y0, x1, y1;
} addblend_box;

static inline addblend_box addblend_box_within(addblend_box box, int width, int height) {
    return (addblend_box){box.x0 > 0 ? box.x0 : 0, box.y0 > 0 ? box.y0 : 0, box.x1 < width ? box.x1 : width,
                          box.y1 < height ? box.y1 : height};
}

static inline bool addblend_box_is_empty(addblend_box box) { return box.x0 >= box.x1 || box.y0 >= box.y1; }

// How many of a colour's 8 bits a layer drops. A fine layer has room for two whites, and a coarse one for eight.
typedef enum { ADDBLEND_FINE = 1, ADDBLEND_COARSE = 3 } addblend_precision;

// The RDP reads a 5-bit 31 as 248.
static inline int addblend_white(addblend_precision precision) { return 248 >> precision; }

// Either may be called again, to no effect.
void addblend_kernels_open(void);
void addblend_kernels_close(void);

// Asserts that `surface`, which messages call `name`, has this format, and a size and alignment that DMA can move.
void addblend_check_surface(const char *name, const surface_t *surface, tex_format_t format);
// Asserts that addblend_init has been called.
void addblend_check_init(void);

void addblend_queue_convert(const surface_t *from, const surface_t *to);

// These take a box of the layer whose x0 and y0 are even. The first limits its channels to white. The second makes a
// fine layer's pixels coarse, dithered and limited.
void addblend_queue_clamp(const surface_t *layer, addblend_precision precision, addblend_box box);
void addblend_queue_coarsen(const surface_t *layer, addblend_box box);

typedef struct {
    const surface_t *layer; // if it is full, its channels are at most white, unless the mode is ADD or SUBTRACT
    addblend_resolution_t resolution;
    addblend_precision precision;
    addblend_mode_t mode;
} addblend_blending;

// `box` is in the screen's pixels. Its x0 and y0 are multiples of 8, and so are x1 and y1 unless the screen ends there.
void addblend_queue_composite(const addblend_blending *how, const surface_t *screen, addblend_box box);

// How a sheet in TMEM is cut into frames.
typedef struct {
    int columns, count;
    int width, height; // of one
} addblend_frames;

enum {
    ADDBLEND_UPRIGHT_BATCH = 56,    // the most particles in one call
    ADDBLEND_TURNED_BATCH = 8,      // whose commands are six times as long
    ADDBLEND_LARGEST_PARTICLE = 63, // in the layer's pixels, for the microcode's 16-bit numbers
    ADDBLEND_MOST_FRAMES = 128,     // likewise
};

// Sets the environment colour, and draws the particles in the platform's room with their own primitive colours and
// depths.
void addblend_queue_particles(const addblend_frames *frames, color_t environment, bool turned, int count);
