// Where in RDRAM the RDP draws and loads.
#pragma once

#include "rdp/commands/state.h"

// The RDP's addresses have 24 bits, and wrap.
enum { RDP_ADDRESS_MASK = 0xFFFFFF, RDP_MAX_ROWS = 1024, RDP_MAX_COLUMNS = 1024, RDP_LARGEST_PIXEL = 4 };

typedef struct {
    uint32_t address, size;
} rdp_extent;

static inline bool rdp_extents_overlap(rdp_extent a, rdp_extent b) {
    return ((b.address - a.address) & RDP_ADDRESS_MASK) < a.size ||
           ((a.address - b.address) & RDP_ADDRESS_MASK) < b.size;
}

// The least extent that holds both. Neither may wrap.
static inline rdp_extent rdp_extent_hull(rdp_extent a, rdp_extent b) {
    if (!a.size || !b.size) return a.size ? a : b;
    const uint32_t begin = min32(a.address, b.address);
    return (rdp_extent){begin, max32(a.address + a.size, b.address + b.size) - begin};
}

// The least extent that holds all of this one's bytes that exist.
static inline rdp_extent rdp_extent_inside(rdp_extent extent, uint32_t memory_size) {
    const uint32_t end = extent.address + extent.size;
    if (end > RDP_ADDRESS_MASK + 1) return (rdp_extent){0, memory_size};
    const uint32_t begin = min32(extent.address, memory_size);
    return (rdp_extent){begin, min32(end, memory_size) - begin};
}

// How the pixels of an image lie in memory.
typedef struct {
    uint32_t address;
    unsigned pixel_shift; // log2 of a pixel's bytes
} rdp_layout;

// Drawing onto a 4-bit image takes a byte per pixel. Only copy mode honours a misaligned address.
static inline rdp_layout rdp_color_layout(const rdp_state *state) {
    unsigned shift = state->color_image.size ? state->color_image.size - 1 : 0;
    uint32_t address = state->color_image.address;
    return (rdp_layout){state->modes.cycle_type == CYCLE_COPY ? address : address >> shift << shift, shift};
}

static inline rdp_layout rdp_depth_layout(const rdp_state *state) {
    return (rdp_layout){state->depth_address & ~1U, 1};
}

static inline uint32_t rdp_pixel_address(rdp_layout layout, int32_t pixel) {
    return layout.address + ((uint32_t)pixel << layout.pixel_shift);
}

// Everything that the scissor lets a primitive write. The depth image is as wide as the colour image.
rdp_extent glow64_rdp_color_extent(const rdp_state *state);
rdp_extent glow64_rdp_depth_extent(const rdp_state *state);
// The bytes of RDRAM that drawing in one of those may touch, which are a few more.
rdp_extent glow64_rdp_reach_of(const rdp_state *state, rdp_extent drawn, uint32_t memory_size);

// Whether all rows that the scissor lets through lie in RDRAM, of the colour image and if asked the depth image.
bool glow64_rdp_images_are_inside(const rdp_state *state, bool with_depth, uint32_t memory_size);

// The texels of the texture image that a load reads.
typedef struct {
    int32_t x, y;
    uint32_t columns, rows;
} rdp_load_area;

rdp_load_area glow64_rdp_load_area_of(uint64_t word);
rdp_extent glow64_rdp_load_extent(const rdp_state *state, uint64_t word);

static inline uint32_t rdp_texel_address(const rdp_image *image, int32_t x, int32_t y) {
    return (image->address + rdp_bytes_of(y * image->width + x, image->size)) & RDP_ADDRESS_MASK;
}
