// The memory that one command works on. A game's every command is asked, so this is inline.
#pragma once

#include "base/simd.h"
#include "rdp/commands/footprint.h"
#include "rdp/commands/primitive.h"

#include <glow64/rdp_queue.h>

// The area must have rows.
INLINE uint32_t rdp_end_of_area(glow64_rdp_area area) {
    return area.address + (area.rows - 1) * area.stride + area.row_size;
}

// Copy and fill mode draw the pixel that a right edge is in, even if the edge only touches it.
INLINE int32_t rdp_end_column(const rdp_state *state, int32_t edge) {
    return (edge + (state->modes.cycle_type >= CYCLE_COPY ? 4 : 3)) / 4;
}

INLINE glow64_rdp_area rdp_texels_of(const rdp_state *state, uint64_t word) {
    const rdp_image *image = &state->texture_image;
    const rdp_load_area area = glow64_rdp_load_area_of(word);
    return (glow64_rdp_area){.address = rdp_texel_address(image, area.x, area.y),
                             .row_size = rdp_bytes_of(area.columns, image->size),
                             .stride = rdp_bytes_of(image->width, image->size),
                             .rows = area.rows};
}

// Pixels of the colour image, or of the depth image, which is as wide.
typedef struct {
    int32_t first, columns, width, rows;
} rdp_pixel_box;

INLINE glow64_rdp_area rdp_area_in(rdp_layout layout, rdp_pixel_box box) {
    return (glow64_rdp_area){.address = rdp_pixel_address(layout, box.first) & RDP_ADDRESS_MASK,
                             .row_size = box.columns << layout.pixel_shift,
                             .stride = box.width << layout.pixel_shift,
                             .rows = box.rows};
}

// A triangle is taken to be as wide as the scissor. A primitive that has no pixels has no rows.
INLINE rdp_pixel_box rdp_box_of(const rdp_state *state, uint64_t word) {
    const rdp_scissor *scissor = &state->scissor;
    const rdp_row_range rows = rdp_rows_of(scissor, state->modes.cycle_type, word);
    int32_t left = scissor->top_left.x, right = scissor->bottom_right.x;
    if (!rdp_is_triangle(rdp_opcode_of(word))) {
        left = max32(left, rdp_second_corner(word).x);
        right = min32(right, rdp_first_corner(word).x);
    }
    const int32_t width = state->color_image.width, columns = rdp_end_column(state, right) - left / 4;
    if (rows.first >= rows.end || left > right || !columns) return (rdp_pixel_box){0};
    return (rdp_pixel_box){
        .first = rows.first * width + left / 4, .columns = columns, .width = width, .rows = rows.end - rows.first};
}

INLINE bool rdp_reads_depth(const rdp_modes *modes) { return modes->cycle_type <= CYCLE_TWO && modes->depth_test; }
INLINE bool rdp_writes_depth(const rdp_modes *modes) { return modes->cycle_type <= CYCLE_TWO && modes->depth_write; }
