#include "rdp/commands/footprint.h"

static rdp_extent scissored_extent(const rdp_state *state, rdp_layout layout) {
    const rdp_scissor *scissor = &state->scissor;
    int32_t width = state->color_image.width;
    int32_t top = scissor->top_left.y / 4, last_row = (scissor->bottom_right.y - 1) / 4;
    bool whole_pixels = state->modes.cycle_type >= CYCLE_COPY;
    int32_t columns = (scissor->bottom_right.x + (whole_pixels ? 4 : 3)) / 4;
    uint32_t size = (uint32_t)max32((last_row - top) * width + columns, 0) << layout.pixel_shift;
    // Copying from right to left goes down from a pixel's first byte.
    uint32_t before = state->modes.cycle_type == CYCLE_COPY ? 1 : 0;
    return (rdp_extent){(rdp_pixel_address(layout, top * width) - before) & RDP_ADDRESS_MASK, size + before};
}

rdp_extent glow64_rdp_color_extent(const rdp_state *state) { return scissored_extent(state, rdp_color_layout(state)); }

rdp_extent glow64_rdp_depth_extent(const rdp_state *state) { return scissored_extent(state, rdp_depth_layout(state)); }

rdp_load_area glow64_rdp_load_area_of(uint64_t word) {
    rdp_corner low = rdp_first_corner(word), high = rdp_second_corner(word);
    if (rdp_opcode_of(word) == RDP_LOAD_BLOCK) // whole texels, where the others have u10.2
        return (rdp_load_area){sign_extend(low.x, 12), low.y & 0x3FF, (high.x - low.x + 1) & 0xFFF, 1};
    // Loads go through the edge walker. If they start in the last quarter of their only row, it finds no right edge.
    int32_t right = low.y == (high.y | 3) ? 0 : high.x / 4;
    return (rdp_load_area){low.x / 4, low.y / 4, (right - low.x / 4 + 1) & 0xFFF, max32(high.y / 4 - low.y / 4 + 1, 0)};
}

uint32_t glow64_rdp_texel_address(const rdp_image *image, int32_t x, int32_t y) {
    return (image->address + rdp_bytes_of(y * image->width + x, image->size)) & RDP_ADDRESS_MASK;
}

rdp_extent glow64_rdp_load_extent(const rdp_state *state, uint64_t word) {
    const rdp_image *image = &state->texture_image;
    rdp_load_area area = glow64_rdp_load_area_of(word);
    if (!area.rows) return (rdp_extent){0};
    // Each read takes 64 bits, however few texels are left.
    uint32_t last_row = rdp_bytes_of(area.columns, image->size);
    last_row = rdp_opcode_of(word) == RDP_LOAD_TLUT ? last_row + 8 : (last_row + 7) & ~7U;
    return (rdp_extent){glow64_rdp_texel_address(image, area.x, area.y),
                        rdp_bytes_of((area.rows - 1) * image->width, image->size) + last_row};
}
