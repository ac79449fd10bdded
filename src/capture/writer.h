// Writes RDPDUMP2, for the benchmark's and the tests' own captures. The caller checks the stream for errors.
#pragma once

#include "capture/records.h"

#include <stdint.h>
#include <stdio.h>

// Writes fields, as in CAPTURE_PUT(file, RECORD_VIDEO_REGISTER, VI_WIDTH, 320).
#define CAPTURE_PUT(file, ...) fwrite((const uint32_t[]){__VA_ARGS__}, sizeof(const uint32_t[]){__VA_ARGS__}, 1, file)

static inline void capture_put_header(FILE *file, uint32_t rdram_size) {
    fputs("RDPDUMP2", file);
    CAPTURE_PUT(file, rdram_size, CAPTURE_HIDDEN_SIZE);
}

static inline void capture_put_command(FILE *file, const uint64_t *words, uint32_t count) {
    CAPTURE_PUT(file, RECORD_COMMAND, words[0] >> 56 & 0x3F, 2 * count);
    for (uint32_t i = 0; i < count; i++) CAPTURE_PUT(file, words[i] >> 32, words[i]);
}
