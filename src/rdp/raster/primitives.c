// Adds primitives to the batch, and then decodes the coefficients of all of them at once.
#include "rdp/raster/edges.h"

// A triangle's shade or texture block has eight words of four 16-bit fields. Whole parts come two words before
// their fractions:  value, per x, (fractions of both), per edge row, per y, (fractions of both).
enum { BLOCK_WORDS = 8, AT_TOP = 0, PER_X = 1, FRACTIONS = 2, PER_EDGE_ROW = 4, PER_Y = 5 };

// A `stride` of 0 repeats one word.
INLINE void list_block(word_per_primitive *to, int32_t index, const uint64_t *words, size_t stride) {
    UNROLLED for (int word = 0; word < BLOCK_WORDS; word++) to[word][index] = words[word * stride];
}

// Writes a rectangle's coordinates as a triangle's texture block. s and t are s10.5; their steps are s5.10.
static void list_rectangle(word_per_primitive *to, int32_t index, uint64_t word, bool flipped) {
    const uint32_t s_step = (int16_t)(word >> 16) * 0x800, t_step = (int16_t)word * 0x800;
    const uint32_t along_s[2] = {s_step & 0xFFFF0000, s_step << 16}, along_t[2] = {t_step >> 16, t_step & 0xFFFF};
    to[AT_TOP][index] = word >> 32 << 32;
    to[AT_TOP + FRACTIONS][index] = 0;
    UNROLLED for (int part = 0; part < 2; part++) {
        const uint64_t across = flipped ? along_t[part] : along_s[part], down = flipped ? along_s[part] : along_t[part];
        to[PER_X + part * FRACTIONS][index] = across << 32;
        to[PER_EDGE_ROW + part * FRACTIONS][index] = down << 32;
        to[PER_Y + part * FRACTIONS][index] = down << 32;
    }
}

INLINE void list_coefficients(pipeline *p, int32_t index, const uint64_t *words) {
    static const uint64_t absent[2];
    const rdp_state *state = &p->unit.state;
    primitive_list *list = &p->primitives;
    const rdp_opcode opcode = rdp_opcode_of(words[0]);
    const unsigned blocks = rdp_is_triangle(opcode) ? opcode : 0;
    const uint64_t *shade = words + 4, *texture = shade + (blocks & TRIANGLE_SHADE ? BLOCK_WORDS : 0);

    if (p->plan.needs.shade) {
        // On a console, a triangle without shade has its first word in the place of all eight.
        if (blocks & TRIANGLE_SHADE)
            list_block(list->shade_words, index, shade, 1);
        else
            list_block(list->shade_words, index, blocks ? words : absent, 0);
    }
    if (p->plan.attributes >> ATTRIBUTE_S & 1) {
        if (blocks & TRIANGLE_TEXTURE)
            list_block(list->texture_words, index, texture, 1);
        else
            list_rectangle(list->texture_words, index, rdp_is_texture_rectangle(opcode) ? words[1] : 0,
                           opcode == RDP_TEXTURE_RECTANGLE_FLIP);
    }
    const bool own_depth = blocks & TRIANGLE_DEPTH && !state->modes.prim_depth;
    const uint64_t *depth = own_depth ? words + rdp_command_length(opcode) - 2 : absent;
    list->depth_words[0][index] = state->modes.prim_depth ? (uint64_t)state->prim_z << 48 : depth[0];
    list->depth_words[1][index] = depth[1];
    list->depth_slope[index] = state->prim_dz;
}

void add_primitive(pipeline *p, const uint64_t *words, rdp_row_range range) {
    const rdp_state *state = &p->unit.state;
    primitive_list *list = &p->primitives;
    const int32_t index = list->count++, first_row = p->rows.count;
    const int32_t end_row = first_row + range.end - range.first + p->plan.needs.next_row;
    p->rows.count = list->first_row[index + 1] = end_row;
    for (int32_t row = first_row; row < end_row; row += LANES) store(p->rows.primitive + row, splat(index));

    list->row_to_y[index] = range.first - first_row;
    list->end_y[index] = range.end;
    list->prim_color[index] = (int32_t)load_be32(state->prim_color);
    list->env_color[index] = (int32_t)load_be32(state->env_color);
    list_outline((int16_t *)list->outline + index, LANES, state->modes.cycle_type, words);
    list_coefficients(p, index, words);
}

INLINE i32v coefficient(const primitive_list *list, size_t first, int attribute, int word) {
    if (attribute == ATTRIBUTE_Z) return load_halves(list->depth_words[word / PER_EDGE_ROW] + first, word % 2 == 0);
    const int field = attribute % CHANNELS;
    const word_per_primitive *words = (attribute < CHANNELS ? list->shade_words : list->texture_words) + word;
    const i32v whole = load_halves(words[0] + first, field < 2),
               fraction = load_halves(words[FRACTIONS] + first, field < 2);
    return (i32v)(field % 2 ? join_low(fraction, whole) : join_high(fraction, whole));
}

// How much depth changes across a pixel, rounded up to a power of two.
INLINE i32v depth_slope_of(i32v per_x, i32v per_y) {
    const i32v sum = ((per_x ^ per_x >> 31) >> 16) + ((per_y ^ per_y >> 31) >> 16);
    const i32v exponent_alone = (i32v) __builtin_convertvector(2 * sum, f32v) & 0x7F800000;
    const i32v power = __builtin_convertvector((f32v)exponent_alone, i32v);
    return choose_wide(sum < 2, 2 * sum + 1, min_wide(power, splat_wide(0x8000)));
}

INLINE void store_pair(table_pair *to, size_t first, i32v values) {
    store_narrowed(to->high + first, values >> 16);
    store_narrowed(to->low + first, values);
}

// A sample moves shade in steps of 2^14, and depth in steps of 2^10 by 24 bits.
INLINE void store_per_sample(table_pair *to, size_t first, int attribute, i32v per_pixel) {
    if (attribute == ATTRIBUTE_Z)
        store_pair(to, first, per_pixel >> 18 << 16 | (per_pixel >> 10 & 0xFF));
    else
        store_narrowed(to->high + first, per_pixel >> 14 << 3);
}

INLINE void store_changes(pipeline *p, size_t first, int attribute, i32v per_x, i32v per_y) {
    gradients *to = &p->primitives.of[attribute];
    const i32v leftwards = load_widened(p->primitives.outline[OUTLINE_LEFTWARDS] + first);
    const i32v rightwards = attribute == ATTRIBUTE_Z ? per_x : per_x & ~31;
    const i32v forwards = (rightwards ^ leftwards) - leftwards;
    // Copy mode steps in drawing order.
    const i32v step = (p->plan.copies ? forwards : rightwards) << attribute_shift(attribute);
    store_pair(&to->step, first, step + ((step & 0x8000) << 1));
    if (attribute < CHANNELS || attribute == ATTRIBUTE_Z) {
        store_per_sample(&to->per_sample_x, first, attribute, rightwards);
        store_per_sample(&to->per_sample_y, first, attribute, per_y);
    } else if (p->plan.needs.lod || p->plan.needs.next_row) {
        store_pair(&to->forwards, first, forwards);
        store_pair(&to->down, first, per_y & ~0x7FFF);
    }
}

// For one vector of primitives.
INLINE void decode_coefficients(pipeline *p, size_t first) {
    primitive_list *list = &p->primitives;
    const i32v at_last_quarter = load_widened(list->outline[OUTLINE_LAST_QUARTER] + first);
    // Copy mode starts from the edge itself.
    const int32_t fraction_mask = p->plan.copies ? 0 : ~1;
    // The blender may want the slope, even without a depth image.
    if (!p->unit.state.modes.prim_depth)
        store_wide(list->depth_slope + first, depth_slope_of(coefficient(list, first, ATTRIBUTE_Z, PER_X),
                                                             coefficient(list, first, ATTRIBUTE_Z, PER_Y)));
    UNROLLED for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        if (!(p->plan.attributes >> attribute & 1)) continue;
        gradients *to = &list->of[attribute];
        const int shift = attribute_shift(attribute);
        const i32v per_x = coefficient(list, first, attribute, PER_X),
                   per_y = coefficient(list, first, attribute, PER_Y);
        const i32v per_edge_row = coefficient(list, first, attribute, PER_EDGE_ROW);
        store_wide(to->at_top + first, (coefficient(list, first, attribute, AT_TOP) + (shift ? SHADE_BIAS << 16 : 0))
                                           << shift);
        store_wide(to->per_edge_row + first, per_edge_row << shift);
        store_wide(to->per_x_fraction + first, (per_x >> 8 & fraction_mask) << shift);
        // From the last quarter of a row, go three quarters down the edge and then straight back up.
        const i32v down = per_edge_row & ~0x1FF, up = per_y & ~0x1FF;
        store_wide(to->to_row_top + first, (((down - (down >> 2)) - (up - (up >> 2))) & at_last_quarter) << shift);
        store_changes(p, first, attribute, per_x, per_y);
    }
}

void find_gradients(pipeline *p) {
    for (int32_t first = 0; first < p->primitives.count; first += WIDE_LANES) decode_coefficients(p, first);
}
