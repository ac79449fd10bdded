// What the gallery ROM's self-check prints and `glow64 verify` reads; compiled for both. Version 1:
//
//   [glow64] log version 1 with 2 frames
//   [glow64] frame 0 flares 59 320x240x16 expected 1a2b3c4d drew 1a2b3c4d pass draw 9120 us convert 1410 us
//   [glow64] frame 1 spell 40 320x240x16 expected 5e6f7a8b drew 0badf00d FAIL draw 7333 us convert 2051 us
//   [glow64] bytes 0 00010001084308431085...
//   [glow64] 1 of 2 frames passed, log complete
//
// A frame's line has its place in the log, its scene, its number, its size, two checksums and two times. After a failed
// frame come its framebuffer's bytes in hexadecimal, each line with the offset of its first byte.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define GLOW64_LOG_MARK "[glow64] "

enum { GLOW64_LOG_VERSION = 1, GLOW64_LOG_BYTES_PER_LINE = 64 };

#define GLOW64_LOG_EMPTY_CHECKSUM 2166136261U

// Adds the bytes of whole big-endian pixels to a checksum. It is FNV-1a, since libdragon has none to call, and leaves
// out alpha, which no picture shows.
static inline uint32_t glow64_log_checksum(uint32_t sum, const uint8_t *bytes, size_t size, unsigned bytes_per_pixel) {
    const uint8_t colour_bits[4] = {0xFF, bytes_per_pixel == 2 ? 0xFE : 0xFF, 0xFF, bytes_per_pixel == 2 ? 0xFE : 0};
    for (size_t i = 0; i < size; i++) sum = (sum ^ (bytes[i] & colour_bits[i % 4])) * 16777619U;
    return sum;
}
