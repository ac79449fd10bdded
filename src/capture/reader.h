// Reads a capture's little-endian words through one buffer, and knows how far it has come.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { READER_WINDOW_SIZE = 192 << 10, READER_PREFETCH_SIZE = 4096, CACHE_LINE = 64 };

typedef struct {
    FILE *file;
    uint8_t *buffer;
    size_t capacity;
    uint64_t buffer_offset; // in the file
    size_t at, end;         // in the buffer
    int failure;            // errno, if reading failed rather than ended
} capture_reader;

// The caller frees the buffer, which is NULL if there is no memory for it.
capture_reader glow64_capture_reader_of(FILE *file, bool is_replayed);

// Returns whether the buffer now holds `size` more bytes, which must be at most READER_WINDOW_SIZE.
bool glow64_capture_refill(capture_reader *reader, size_t size);
bool glow64_capture_seek(capture_reader *reader, uint64_t offset);

// The next `size` bytes, valid until the next call, or NULL if the file ends first.
static inline const uint8_t *capture_take(capture_reader *reader, size_t size) {
    if (reader->end - reader->at < size && !glow64_capture_refill(reader, size)) return NULL;
    reader->at += size;
    return reader->buffer + reader->at - size;
}

// A capture that is kept whole is longer than the caches, and the processor does not fetch ahead across pages.
static inline void capture_prefetch(const uint8_t *taken) { __builtin_prefetch(taken + READER_PREFETCH_SIZE); }

static inline uint64_t capture_offset(const capture_reader *reader) { return reader->buffer_offset + reader->at; }

static inline uint32_t capture_word(const uint8_t *bytes, size_t index) {
    uint32_t word;
    memcpy(&word, bytes + 4 * index, sizeof word);
    return word;
}
