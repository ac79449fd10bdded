// The steps of a frame, which can be millions. They are compressed as they come, in the form that the page holds.
//
// A surface's rows are cut into bands, so that one pixel's history needs only one band unpacked. A band is a list of
// chunks, each a zlib stream of tables. A table has the steps of one shape:
//
//   shape, count      16 bits each, little-endian
//   planes            `count` bytes for each byte of a step, each as its difference from the byte before it
//
// and a step's bytes are its action (3), x (2), row in the band (1) and values. Neighbouring pixels are alike, so the
// planes compress well.
#pragma once

#include "inspect/history/step.h"

enum { BAND_ROWS = 8, STORE_MAX_BANDS = 256, STORE_MAX_SURFACES = 16, STORE_MAX_SHAPES = 8192, STEP_HEADER_BYTES = 6 };

typedef struct {
    uint8_t *packed;       // the chunks, end to end
    uint32_t *chunk_sizes; // packed
    size_t size, chunk_count;
    uint8_t *waiting; // steps that do not fill a chunk yet
    size_t waiting_size;
} step_band;

typedef struct {
    step_band bands[STORE_MAX_BANDS];
    uint32_t focus_band, reach; // only the bands nearer to the first than `reach` are kept
} surface_steps;

typedef struct {
    step_shape shape;
    unsigned size; // of a step's bytes
} known_shape;

typedef struct {
    size_t limit, size; // in packed bytes. Past the limit, the bands that are farthest from their focus are dropped.
    surface_steps surfaces[STORE_MAX_SURFACES];
    known_shape shapes[STORE_MAX_SHAPES];
    uint32_t shape_count;
    uint16_t recent_shapes[256]; // by hash
    struct libdeflate_compressor *compressor;
    struct chunk_batch *filling, *packing; // the second is with another thread
} step_store;

// No surface keeps steps until its `reach` is set. Without `compresses`, the zlib streams only store their bytes.
step_store *store_create(size_t limit, bool compresses);
void store_destroy(step_store *self);

static inline bool store_keeps(const step_store *self, int surface, uint32_t row) {
    const surface_steps *steps = &self->surfaces[surface];
    uint32_t band = row / BAND_ROWS;
    return band < STORE_MAX_BANDS &&
           (band > steps->focus_band ? band - steps->focus_band : steps->focus_band - band) < steps->reach;
}

// The pixel's row must be one that the store keeps.
void store_add(step_store *self, pixel_choice pixel, uint32_t action_index, const step *added);
// Packs the steps that are waiting. Call it before reading any.
void store_finish(step_store *self);

typedef struct {
    pixel_choice pixel;
    uint32_t action;
    step step;
} found_step;

// Adds the pixel's steps, of actions before `end_action`, to an array that grows by glow64_grow.
found_step *store_find(const step_store *self, pixel_choice pixel, uint32_t end_action, found_step *found,
                       size_t *count);

// For use after store_finish. Returns a zlib stream, which the caller frees, and sets `*size` to its size.
uint8_t *store_compress(const step_store *self, const void *bytes, size_t *size);
