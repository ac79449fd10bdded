// Adds primitives to the batch, and then decodes the coefficients of all of them at once.
#include "rdp/raster/edges.h"

// A triangle's shade or texture block has eight words of four 16-bit fields. Whole parts come two words before
// their fractions:  value, per x, (fractions of both), per edge row, per y, (fractions of both).
enum { BLOCK_WORDS = 8, AT_TOP = 0, PER_X = 1, FRACTIONS = 2, PER_EDGE_ROW = 4, PER_Y = 5 };

INLINE void list_word(per_primitive *to, int32_t index, int word, uint64_t value) {
    to[2 * word][index] = (int32_t)(value >> 32);
    to[2 * word + 1][index] = (int32_t)value;
}

// A `stride` of 0 repeats one word.
INLINE void list_block(per_primitive *to, int32_t index, const uint64_t *words, size_t stride) {
    UNROLLED for (int word = 0; word < BLOCK_WORDS; word++) list_word(to, index, word, words[word * stride]);
}

// Writes a rectangle's coordinates as a triangle's texture block. s and t are s10.5; their steps are s5.10.
static void list_rectangle(per_primitive *to, int32_t index, uint64_t word, bool flipped) {
    const uint32_t s_step = (int16_t)(word >> 16) * 0x800, t_step = (int16_t)word * 0x800;
    const uint32_t along_s[2] = {s_step & 0xFFFF0000, s_step << 16}, along_t[2] = {t_step >> 16, t_step & 0xFFFF};
    list_word(to, index, AT_TOP, word >> 32 << 32);
    list_word(to, index, AT_TOP + FRACTIONS, 0);
    UNROLLED for (int part = 0; part < 2; part++) {
        const uint64_t across = flipped ? along_t[part] : along_s[part], down = flipped ? along_s[part] : along_t[part];
        list_word(to, index, PER_X + part * FRACTIONS, across << 32);
        list_word(to, index, PER_EDGE_ROW + part * FRACTIONS, down << 32);
        list_word(to, index, PER_Y + part * FRACTIONS, down << 32);
    }
}

// How much depth changes across a pixel, rounded up to a power of two.
INLINE int32_t depth_slope_of(int32_t per_x, int32_t per_y) {
    uint32_t sum = ((per_x ^ per_x >> 31) >> 16) + ((per_y ^ per_y >> 31) >> 16);
    if (sum < 2) return 2 * sum + 1;
    return min32(2 << (31 - __builtin_clz(sum)), 0x8000);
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
    list_word(list->depth_words, index, 0, state->modes.prim_depth ? (uint64_t)state->prim_z << 48 : depth[0]);
    list_word(list->depth_words, index, 1, depth[1]);
    list->depth_slope[index] = state->modes.prim_depth ? state->prim_dz : depth_slope_of(depth[0], depth[1]);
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

INLINE i32v coefficient(const primitive_list *list, int attribute, int word) {
    if (attribute == ATTRIBUTE_Z) return load_wide(list->depth_words[word / PER_EDGE_ROW * 2 + word % 2]);
    const int field = attribute % CHANNELS;
    const per_primitive *halves =
        (attribute < CHANNELS ? list->shade_words : list->texture_words) + 2 * word + field / 2;
    const i32v whole = load_wide(halves[0]), fraction = load_wide(halves[2 * FRACTIONS]);
    return (i32v)(field % 2 ? join_low(fraction, whole) : join_high(fraction, whole));
}

INLINE void store_pair(table_pair *to, i32v values) {
    store_narrowed(to->high, values >> 16);
    store_narrowed(to->low, values);
}

// Only the changes that lanes use. A sample moves shade in steps of 2^14, and depth in steps of 2^10 by 24 bits.
INLINE void store_changes(gradients *to, int attribute, i32v step, i32v per_y) {
    const i32v shifted = step << attribute_shift(attribute);
    store_pair(&to->step, shifted);
    store_narrowed(to->rounded_step, (shifted + 0x8000) >> 16);
    if (attribute < CHANNELS) {
        store_narrowed(to->per_sample_x.high, step >> 14 << 3);
        store_narrowed(to->per_sample_y.high, per_y >> 14 << 3);
    } else if (attribute == ATTRIBUTE_Z) {
        store_pair(&to->per_sample_x, step >> 18 << 16 | (step >> 10 & 0xFF));
        store_pair(&to->per_sample_y, per_y >> 18 << 16 | (per_y >> 10 & 0xFF));
    } else {
        store_pair(&to->per_y, per_y);
    }
}

void find_gradients(pipeline *p) {
    primitive_list *list = &p->primitives;
    const i32v at_last_quarter = load_widened(list->outline[OUTLINE_LAST_QUARTER]);
    // Copy mode steps in drawing order, and from the edge itself.
    const i32v negated = p->plan.copies ? load_widened(list->outline[OUTLINE_LEFTWARDS]) : splat_wide(0);
    const int32_t fraction_mask = p->plan.copies ? 0 : ~1;
    UNROLLED for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        if (!(p->plan.attributes >> attribute & 1)) continue;
        gradients *to = &list->of[attribute];
        const int shift = attribute_shift(attribute);
        const i32v per_x = coefficient(list, attribute, PER_X), per_y = coefficient(list, attribute, PER_Y);
        const i32v per_edge_row = coefficient(list, attribute, PER_EDGE_ROW);
        store_wide(to->at_top, (coefficient(list, attribute, AT_TOP) + (shift ? SHADE_BIAS << 16 : 0)) << shift);
        store_wide(to->per_edge_row, per_edge_row << shift);
        store_wide(to->per_x_fraction, (per_x >> 8 & fraction_mask) << shift);
        // From the last quarter of a row, go three quarters down the edge and then straight back up.
        const i32v down = per_edge_row & ~0x1FF, up = per_y & ~0x1FF;
        store_wide(to->to_row_top, (((down - (down >> 2)) - (up - (up >> 2))) & at_last_quarter) << shift);
        store_changes(to, attribute, ((attribute == ATTRIBUTE_Z ? per_x : per_x & ~31) ^ negated) - negated, per_y);
    }
}
