#include "inspect/history/store.h"

#include "io/text.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 32 << 10, // deflate's window, so that a plane which repeats another costs almost nothing
    SHAPE_BYTES = 2,
    TABLE_HEADER_BYTES = 4,
    LARGEST_STEP = SHAPE_BYTES + STEP_HEADER_BYTES + STEP_MAX_BYTES,
    CHUNK_MAX_STEPS = CHUNK_BYTES / (SHAPE_BYTES + STEP_HEADER_BYTES),
    UNPACKED_MAX_BYTES = CHUNK_BYTES + CHUNK_MAX_STEPS * (TABLE_HEADER_BYTES - SHAPE_BYTES),
    FASTEST_LEVEL = 1,
    BATCH_CHUNKS = 32,
};

typedef struct {
    int surface;
    uint32_t band;
    uint8_t *bytes; // its steps, and then their zlib stream
    size_t size;
} chunk;

// Packing takes as long as drawing, so a second thread does it, a batch at a time.
typedef struct chunk_batch {
    const step_store *store;
    chunk chunks[BATCH_CHUNKS];
    size_t count;
    pthread_t thread;
    bool has_thread;
} chunk_batch;

static chunk_batch *new_batch(const step_store *self) {
    chunk_batch *batch = glow64_allocated(calloc(1, sizeof *batch));
    batch->store = self;
    return batch;
}

step_store *store_create(size_t limit, bool compresses) {
    step_store *self = glow64_allocated(calloc(1, sizeof *self));
    self->limit = limit;
    self->compressor = glow64_allocated(libdeflate_alloc_compressor(compresses ? FASTEST_LEVEL : 0));
    self->filling = new_batch(self);
    self->packing = new_batch(self);
    return self;
}

static void drop_band(step_store *self, step_band *band) {
    self->size -= band->size;
    free(band->packed);
    free(band->chunk_sizes);
    free(band->waiting);
    *band = (step_band){0};
}

static void drop_unkept_bands(step_store *self) {
    for (int surface = 0; surface < STORE_MAX_SURFACES; surface++) {
        step_band *bands = self->surfaces[surface].bands;
        for (uint32_t i = 0; i < STORE_MAX_BANDS; i++)
            if ((bands[i].waiting || bands[i].packed) && !store_keeps(self, surface, i * BAND_ROWS))
                drop_band(self, &bands[i]);
    }
}

void store_destroy(step_store *self) {
    for (int surface = 0; surface < STORE_MAX_SURFACES; surface++) self->surfaces[surface].reach = 0;
    drop_unkept_bands(self);
    store_finish(self);
    libdeflate_free_compressor(self->compressor);
    free(self->filling);
    free(self->packing);
    free(self);
}

static void keep_within_limit(step_store *self) {
    while (self->size > self->limit) {
        uint32_t longest = 0;
        for (int i = 0; i < STORE_MAX_SURFACES; i++) longest = max32(longest, self->surfaces[i].reach);
        for (int i = 0; i < STORE_MAX_SURFACES; i++)
            self->surfaces[i].reach = min32(self->surfaces[i].reach, longest - 1);
        drop_unkept_bands(self);
    }
}

uint8_t *store_compress(const step_store *self, const void *bytes, size_t *size) {
    size_t room = libdeflate_zlib_compress_bound(self->compressor, *size);
    uint8_t *packed = glow64_allocated(malloc(room));
    *size = libdeflate_zlib_compress(self->compressor, bytes, *size, packed, room);
    return packed;
}

static uint16_t load16(const uint8_t *bytes) { return bytes[0] | bytes[1] << 8; }

// Writes the table of the steps that start at these offsets, and returns its end.
static uint8_t *put_table(uint8_t *to, const step_store *self, const uint8_t *waiting, const uint16_t *offsets,
                          uint16_t count) {
    uint16_t header[] = {load16(waiting + offsets[0]), count};
    to = mempcpy(to, header, sizeof header);
    for (unsigned byte = 0, size = self->shapes[header[0]].size; byte < size; byte++) {
        const uint8_t *column = waiting + SHAPE_BYTES + byte;
        uint8_t previous = 0;
        for (size_t i = 0; i < count; i++) {
            uint8_t value = column[offsets[i]];
            *to++ = value - previous;
            previous = value;
        }
    }
    return to;
}

static void pack(const step_store *self, chunk *steps) {
    uint16_t rest[CHUNK_MAX_STEPS], alike[CHUNK_MAX_STEPS], left = 0;
    for (size_t at = 0; at < steps->size; at += SHAPE_BYTES + self->shapes[load16(steps->bytes + at)].size)
        rest[left++] = at;
    uint8_t tables[UNPACKED_MAX_BYTES], *end = tables;
    while (left) {
        uint16_t shape = load16(steps->bytes + rest[0]), count = 0, others = 0;
        for (size_t i = 0; i < left; i++) {
            if (load16(steps->bytes + rest[i]) == shape)
                alike[count++] = rest[i];
            else
                rest[others++] = rest[i];
        }
        end = put_table(end, self, steps->bytes, alike, count);
        left = others;
    }
    free(steps->bytes);
    steps->size = end - tables;
    steps->bytes = store_compress(self, tables, &steps->size);
}

static void *pack_batch(void *user) {
    chunk_batch *batch = user;
    for (size_t i = 0; i < batch->count; i++) pack(batch->store, &batch->chunks[i]);
    return NULL;
}

static void add_to_band(step_store *self, const chunk *packed) {
    step_band *band = &self->surfaces[packed->surface].bands[packed->band];
    band->packed = glow64_allocated(realloc(band->packed, band->size + packed->size));
    memcpy(band->packed + band->size, packed->bytes, packed->size);
    band->chunk_sizes = glow64_grow(band->chunk_sizes, band->chunk_count, sizeof *band->chunk_sizes);
    band->chunk_sizes[band->chunk_count++] = packed->size;
    band->size += packed->size;
    self->size += packed->size;
}

// Collects the batch that was being packed, and starts on the one that was being filled.
static void swap_batches(step_store *self) {
    chunk_batch *done = self->packing;
    if (done->has_thread) pthread_join(done->thread, NULL);
    for (const chunk *packed = done->chunks; packed < done->chunks + done->count; packed++) {
        if (store_keeps(self, packed->surface, packed->band * BAND_ROWS)) add_to_band(self, packed);
        free(packed->bytes);
    }
    *done = (chunk_batch){.store = self};
    keep_within_limit(self);

    chunk_batch *full = self->packing = self->filling;
    self->filling = done;
    full->has_thread = full->count == BATCH_CHUNKS && pthread_create(&full->thread, NULL, pack_batch, full) == 0;
    if (!full->has_thread) pack_batch(full);
}

static void end_chunk(step_store *self, int surface, uint32_t index) {
    step_band *band = &self->surfaces[surface].bands[index];
    self->filling->chunks[self->filling->count++] =
        (chunk){.surface = surface, .band = index, .bytes = band->waiting, .size = band->waiting_size};
    band->waiting = NULL;
    band->waiting_size = 0;
    if (self->filling->count == BATCH_CHUNKS) swap_batches(self);
}

static bool is_shape(const step_store *self, uint32_t index, const step *added) {
    return index < self->shape_count && !memcmp(&self->shapes[index].shape, &added->shape, sizeof added->shape);
}

// Returns false once there are too many shapes, which no real frame comes near.
static bool find_shape(step_store *self, const step *added, uint16_t *found) {
    uint16_t *recent = &self->recent_shapes[(added->size * 7 + added->row_count * 31) % COUNT_OF(self->recent_shapes)];
    if (!is_shape(self, *recent, added)) {
        uint32_t index = 0;
        while (index < self->shape_count && !is_shape(self, index, added)) index++;
        if (index == STORE_MAX_SHAPES) return false;
        if (index == self->shape_count)
            self->shapes[self->shape_count++] = (known_shape){added->shape, STEP_HEADER_BYTES + added->size};
        *recent = index;
    }
    *found = *recent;
    return true;
}

void store_add(step_store *self, pixel_choice pixel, uint32_t action_index, const step *added) {
    step_band *band = &self->surfaces[pixel.surface].bands[pixel.at.y / BAND_ROWS];
    uint16_t shape;
    if (!find_shape(self, added, &shape)) return;
    if (!band->waiting) band->waiting = glow64_allocated(malloc(CHUNK_BYTES));
    uint64_t header = shape | (uint64_t)action_index << 16 | (uint64_t)(uint16_t)pixel.at.x << 40 |
                      (uint64_t)(pixel.at.y % BAND_ROWS) << 56;
    memcpy(mempcpy(band->waiting + band->waiting_size, &header, sizeof header), added->values, added->size);
    band->waiting_size += sizeof header + added->size;
    if (band->waiting_size + LARGEST_STEP > CHUNK_BYTES) end_chunk(self, pixel.surface, pixel.at.y / BAND_ROWS);
}

void store_finish(step_store *self) {
    for (int surface = 0; surface < STORE_MAX_SURFACES; surface++)
        for (uint32_t band = 0; band < STORE_MAX_BANDS; band++)
            if (self->surfaces[surface].bands[band].waiting) end_chunk(self, surface, band);
    while (self->filling->count || self->packing->count) swap_batches(self);
}

// ---- Reading ----

typedef struct {
    pixel_choice pixel;
    uint32_t end_action;
    found_step *found;
    size_t count;
} search;

// Returns the table's end.
static uint8_t *search_table(const step_store *self, uint8_t *table, search *wanted) {
    const known_shape *known = &self->shapes[load16(table)];
    size_t count = load16(table + SHAPE_BYTES);
    uint8_t *planes = table + TABLE_HEADER_BYTES, *end = planes + known->size * count;
    for (uint8_t *plane = planes; plane < end; plane += count)
        for (size_t i = 1; i < count; i++) plane[i] += plane[i - 1];

    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[LARGEST_STEP] = {0};
        for (size_t byte = 0; byte < known->size; byte++) bytes[byte] = planes[byte * count + i];
        uint32_t action_index = load16(bytes) | bytes[2] << 16;
        position at = wanted->pixel.at;
        if (load16(bytes + 3) != at.x || bytes[5] != at.y % BAND_ROWS || action_index >= wanted->end_action) continue;
        wanted->found = glow64_grow(wanted->found, wanted->count, sizeof *wanted->found);
        found_step *added = &wanted->found[wanted->count++];
        *added = (found_step){.pixel = wanted->pixel, .action = action_index, .step.shape = known->shape};
        memcpy(added->step.values, bytes + STEP_HEADER_BYTES, STEP_MAX_BYTES);
    }
    return end;
}

found_step *store_find(const step_store *self, pixel_choice pixel, uint32_t end_action, found_step *found,
                       size_t *count) {
    if (!store_keeps(self, pixel.surface, pixel.at.y)) return found;
    const step_band *band = &self->surfaces[pixel.surface].bands[pixel.at.y / BAND_ROWS];
    struct libdeflate_decompressor *decompressor = glow64_allocated(libdeflate_alloc_decompressor());
    search wanted = {.pixel = pixel, .end_action = end_action, .found = found, .count = *count};
    for (size_t i = 0, offset = 0; i < band->chunk_count; offset += band->chunk_sizes[i++]) {
        uint8_t tables[UNPACKED_MAX_BYTES];
        size_t size = 0;
        libdeflate_zlib_decompress(decompressor, band->packed + offset, band->chunk_sizes[i], tables, sizeof tables,
                                   &size);
        for (uint8_t *table = tables; table < tables + size;) table = search_table(self, table, &wanted);
    }
    libdeflate_free_decompressor(decompressor);
    *count = wanted.count;
    return wanted.found;
}
