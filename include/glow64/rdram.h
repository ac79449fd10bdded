// The console's memory, which the RDP, the RSP and the CPU share.
//
// RDRAM's bytes have nine bits. Only the RDP sees the ninth: the two "hidden bits" of each 16-bit word hold a
// pixel's coverage or its depth slope. Any other writer sets both to the word's lowest bit.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GLOW64_RDRAM_4MIB = 4 << 20, GLOW64_RDRAM_8MIB = 8 << 20 };

// It must come from glow64_rdram_create, which leaves room for vectors to overshoot.
typedef struct {
    uint8_t *bytes;  // in the console's big-endian order
    uint8_t *hidden; // one byte, 0 to 3, per 16-bit word
    uint32_t size;   // of `bytes`
} glow64_rdram;

// Zeroed memory of one of the two sizes above, or NULL. Pages cost nothing until they are touched.
glow64_rdram *glow64_rdram_create(uint32_t size);
void glow64_rdram_destroy(glow64_rdram *rdram);

// Copies as the CPU or a DMA does. Past the end of memory, reads give zeros and writes are dropped.
void glow64_rdram_read(const glow64_rdram *rdram, uint32_t address, void *to, size_t size);
void glow64_rdram_write(glow64_rdram *rdram, uint32_t address, const void *from, size_t size);

// For a caller that wrote to `bytes` itself: sets the hidden bits of every word that the range touches.
void glow64_rdram_reset_hidden(glow64_rdram *rdram, uint32_t address, size_t size);

#ifdef __cplusplus
}
#endif
