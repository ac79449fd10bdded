// Reads a primitive's coefficients.
#include "rdp/raster/attributes.h"

// A triangle's shade or texture block has eight words of four 16-bit fields. Whole parts come two words before
// their fractions:  value, per x, (fractions of both), per edge row, per y, (fractions of both).
INLINE int32_t coefficient(const uint64_t *whole, int field) {
    unsigned low = 48 - 16 * field;
    return (int32_t)(bit_field(whole[0], low, 16) << 16 | bit_field(whole[2], low, 16));
}

INLINE void read_coefficients(attributes *to, const uint64_t *shade, const uint64_t *texture, uint32_t z) {
    *to = (attributes){coefficient(shade, 0),   coefficient(shade, 1),   coefficient(shade, 2),   coefficient(shade, 3),
                       coefficient(texture, 0), coefficient(texture, 1), coefficient(texture, 2), (int32_t)z};
}

static void decode_triangle(primitive *shape, const uint64_t *words) {
    static const uint64_t absent[8];
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    // On a console, a triangle without shade has its first word in the place of all eight.
    uint64_t repeated[8];
    for (size_t i = 0; !(opcode & TRIANGLE_SHADE) && i < COUNT_OF(repeated); i++) repeated[i] = words[0];
    const uint64_t *shade = opcode & TRIANGLE_SHADE ? words + 4 : repeated;
    const uint64_t *texture = opcode & TRIANGLE_TEXTURE ? words + (opcode & TRIANGLE_SHADE ? 12 : 4) : absent;
    const uint64_t *depth = opcode & TRIANGLE_DEPTH ? words + rdp_command_length(opcode) - 2 : absent;
    read_coefficients(&shape->at_top, shade, texture, depth[0] >> 32);
    read_coefficients(&shape->per_x, shade + 1, texture + 1, depth[0]);
    read_coefficients(&shape->per_edge_row, shade + 4, texture + 4, depth[1] >> 32);
    read_coefficients(&shape->per_y, shade + 5, texture + 5, depth[1]);
    shape->tile = rdp_tile_of(words[0]);
    shape->max_level = bit_field(words[0], 51, 3);
}

static void decode_rectangle(primitive *shape, const uint64_t *words) {
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    bool textured = opcode != RDP_FILL_RECTANGLE, flipped = opcode == RDP_TEXTURE_RECTANGLE_FLIP;
    uint64_t word = textured ? words[1] : 0;
    // s and t are s10.5; their steps are s5.10.
    int32_t s = (int16_t)(word >> 48) * 0x10000, t = (int16_t)(word >> 32) * 0x10000;
    attributes along_s = {0, 0, 0, 0, (int16_t)(word >> 16) * 0x800}, along_t = {0, 0, 0, 0, 0, (int16_t)word * 0x800};
    shape->at_top = (attributes){0, 0, 0, 0, s, t};
    shape->per_x = flipped ? along_t : along_s;
    shape->per_edge_row = shape->per_y = flipped ? along_s : along_t;
    shape->tile = textured ? rdp_tile_of(words[0]) : 0;
    shape->max_level = 0;
}

// How much depth changes across a pixel, rounded up to a power of two.
static uint16_t depth_slope_of(int32_t per_x, int32_t per_y) {
    uint32_t sum = ((per_x ^ per_x >> 31) >> 16) + ((per_y ^ per_y >> 31) >> 16);
    if (sum < 2) return 2 * sum + 1;
    return min32(2 << (31 - __builtin_clz(sum)), 0x8000);
}

void decode_attributes(pipeline *p, const uint64_t *words) {
    const rdp_state *state = &p->unit.state;
    primitive *shape = &p->primitive;
    if (rdp_is_triangle(rdp_opcode_of(words[0])))
        decode_triangle(shape, words);
    else
        decode_rectangle(shape, words);

    shape->depth_slope = depth_slope_of(shape->per_x[ATTRIBUTE_Z], shape->per_y[ATTRIBUTE_Z]);
    if (state->modes.prim_depth) {
        shape->at_top[ATTRIBUTE_Z] = state->prim_z << 16;
        shape->per_x[ATTRIBUTE_Z] = shape->per_edge_row[ATTRIBUTE_Z] = shape->per_y[ATTRIBUTE_Z] = 0;
        shape->depth_slope = state->prim_dz;
    }

    const int32_t texel_per_pixel = (state->modes.cycle_type == CYCLE_COPY ? 4 : 1) << 21;
    shape->reads_along_rows =
        !shape->per_x[ATTRIBUTE_T] && (uint32_t)shape->per_x[ATTRIBUTE_S] <= (uint32_t)texel_per_pixel;
    shape->step = shape->per_x & (attributes){~31, ~31, ~31, ~31, ~31, ~31, ~31, ~0};
    shape->per_x_fraction = shape->per_x >> 8 & (state->modes.cycle_type == CYCLE_COPY ? 0 : ~1);
    // From the last quarter of a row, go three quarters down the edge and then straight back up.
    attributes down = shape->per_edge_row & ~0x1FF, up = shape->per_y & ~0x1FF;
    shape->to_row_top = ((down - (down >> 2)) - (up - (up >> 2))) & (shape->outline.attribute_quarter ? ~0 : 0);
}
