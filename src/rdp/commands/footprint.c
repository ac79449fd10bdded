#include "rdp/commands/areas.h"

static rdp_extent scissored_extent(const rdp_state *state, rdp_layout layout) {
    const rdp_scissor *scissor = &state->scissor;
    int32_t width = state->color_image.width;
    int32_t top = scissor->top_left.y / 4, last_row = (scissor->bottom_right.y - 1) / 4;
    int32_t columns = rdp_end_column(state, scissor->bottom_right.x);
    uint32_t size = (uint32_t)max32((last_row - top) * width + columns, 0) << layout.pixel_shift;
    return (rdp_extent){rdp_pixel_address(layout, top * width) & RDP_ADDRESS_MASK, size};
}

rdp_extent glow64_rdp_color_extent(const rdp_state *state) { return scissored_extent(state, rdp_color_layout(state)); }

rdp_extent glow64_rdp_depth_extent(const rdp_state *state) { return scissored_extent(state, rdp_depth_layout(state)); }

rdp_extent glow64_rdp_reach_of(const rdp_state *state, rdp_extent drawn, uint32_t memory_size) {
    // Copying from right to left goes down from a pixel's first byte, and may end in half a word. The other modes read
    // the pixel that the scissor's right edge touches.
    const rdp_cycle_type type = state->modes.cycle_type;
    const uint32_t before = type == CYCLE_COPY && drawn.address ? 1 : 0,
                   after = type <= CYCLE_TWO ? RDP_LARGEST_PIXEL : 0;
    const uint32_t begin = (drawn.address - before) & ~1U, end = (drawn.address + drawn.size + after + 1) & ~1U;
    return rdp_extent_inside((rdp_extent){begin, end - begin}, memory_size);
}

bool glow64_rdp_images_are_inside(const rdp_state *state, bool with_depth, uint32_t memory_size) {
    const rdp_corner corner = state->scissor.bottom_right;
    const int32_t width = state->color_image.width;
    const int32_t pixels = (corner.y + 3) / 4 * width + max32(rdp_end_column(state, corner.x) - width, 0);
    return rdp_pixel_address(rdp_color_layout(state), pixels) <= memory_size &&
           (!with_depth || rdp_pixel_address(rdp_depth_layout(state), pixels) <= memory_size);
}

rdp_load_area glow64_rdp_load_area_of(uint64_t word) {
    rdp_corner low = rdp_first_corner(word), high = rdp_second_corner(word);
    if (rdp_opcode_of(word) == RDP_LOAD_BLOCK) // whole texels, where the others have u10.2
        return (rdp_load_area){sign_extend(low.x, 12), low.y & 0x3FF, (high.x - low.x + 1) & 0xFFF, 1};
    // Loads go through the edge walker. If they start in the last quarter of their only row, it finds no right edge.
    int32_t right = low.y == (high.y | 3) ? 0 : high.x / 4;
    return (rdp_load_area){low.x / 4, low.y / 4, (right - low.x / 4 + 1) & 0xFFF, max32(high.y / 4 - low.y / 4 + 1, 0)};
}

rdp_extent glow64_rdp_load_extent(const rdp_state *state, uint64_t word) {
    const glow64_rdp_area area = rdp_texels_of(state, word);
    if (!area.rows) return (rdp_extent){0};
    // Each read takes 64 bits, however few texels are left. Only an aligned palette of 16-bit colours drops the rest.
    const bool palette = rdp_opcode_of(word) == RDP_LOAD_TLUT && state->texture_image.size == SIZE_16;
    const uint32_t last_row = palette ? area.row_size + (area.address % 2 ? 6 : 0) : (area.row_size + 7) & ~7U;
    return (rdp_extent){area.address, (area.rows - 1) * area.stride + last_row};
}

glow64_rdp_footprint glow64_rdp_footprint_of(const glow64_rdp_command *command) {
    const rdp_state *state = command->state;
    const uint64_t word = command->words[0];
    if (rdp_is_load(rdp_opcode_of(word))) return (glow64_rdp_footprint){.texels = rdp_texels_of(state, word)};
    if (!command->is_primitive) return (glow64_rdp_footprint){0};
    const rdp_modes *modes = &state->modes;
    glow64_rdp_footprint used = {.reads_color = modes->cycle_type <= CYCLE_TWO && modes->image_read,
                                 .reads_depth = rdp_reads_depth(modes),
                                 .writes_depth = rdp_writes_depth(modes)};
    const rdp_pixel_box box = rdp_box_of(state, word);
    if (!box.rows) return used;
    used.color = rdp_area_in(rdp_color_layout(state), box);
    if (used.reads_depth || used.writes_depth) used.depth = rdp_area_in(rdp_depth_layout(state), box);
    return used;
}
