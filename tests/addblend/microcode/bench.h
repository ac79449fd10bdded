// A third platform for addblend: kernels run at once on a bare RSP, and the test fails if one breaks its contract.
//
// Each run has the words and the workspace at new addresses, and garbage in DMEM. Every DMA must stay inside the
// kernel's two surfaces, and DMEM outside the workspace and the gp register must come back as they were.
#pragma once

#include <addblend.h>
#include <glow64/rsp.h>

void bench_open(glow64_dma_rate rate);
// Returns the cycles since bench_open.
uint64_t bench_close(void);

// Surfaces over the bench's two buffers, of 2 MiB each, starting `offset` bytes in.
surface_t bench_rgba32(int offset, int width, int height, int stride);
surface_t bench_rgba16(int offset, int width, int height, int stride);

// Whether DMA has written this pixel since the last call for it.
bool bench_take_written(const uint16_t *pixel);

static inline uint32_t *rgba32_at(const surface_t *surface, int x, int y) {
    return (uint32_t *)surface->buffer + y * surface->stride / 4 + x;
}

static inline uint16_t *rgba16_at(const surface_t *surface, int x, int y) {
    return (uint16_t *)surface->buffer + y * surface->stride / 2 + x;
}
