// A triangle or rectangle, as the edge walker takes it.
//
//        top ─ ·
//             /│        The major edge runs from top to bottom. Spans start there, and end at
//     upper  / │        the upper minor edge or, from `middle` on, at the lower one.
//   middle ─·  │ major
//     lower  \ │
//     bottom ─ ·
#pragma once

#include "rdp/state.h"

typedef struct {
    int32_t x, slope; // s12.16, and its change per quarter row
} rdp_edge;

typedef struct {
    int32_t top, middle, bottom; // s12.2
    rdp_edge major, upper, lower;
    bool rightwards;           // the major edge is the left one
    int32_t attribute_quarter; // of each row: where the major edge is outermost, and attributes are taken
} rdp_outline;

static inline rdp_edge rdp_edge_of(uint64_t word) {
    return (rdp_edge){sign_extend(word >> 32, 28) & ~1, sign_extend(word, 30) >> 2 & ~1};
}

static inline rdp_outline rdp_outline_of(const rdp_state *state, const uint64_t *words) {
    if (rdp_is_triangle(rdp_opcode_of(words[0]))) {
        bool rightwards = bit_field(words[0], 55, 1), leans_left = bit_field(words[2], 31, 1);
        return (rdp_outline){.top = sign_extend(words[0], 14),
                             .middle = sign_extend(words[0] >> 16, 14),
                             .bottom = sign_extend(words[0] >> 32, 14),
                             .lower = rdp_edge_of(words[1]),
                             .major = rdp_edge_of(words[2]),
                             .upper = rdp_edge_of(words[3]),
                             .rightwards = rightwards,
                             .attribute_quarter = rightwards == leans_left ? 3 : 0};
    }
    rdp_corner bottom_right = rdp_first_corner(words[0]), top_left = rdp_second_corner(words[0]);
    // Copy and fill mode include the last row.
    int32_t bottom = bottom_right.y | (state->modes.cycle_type >= CYCLE_COPY ? 3 : 0);
    rdp_edge left = {top_left.x << 14, 0}, right = {bottom_right.x << 14, 0};
    return (rdp_outline){top_left.y, bottom, bottom, left, right, right, .rightwards = true};
}

// The rows, from `first` up to `end`, that have a quarter inside both the primitive and the scissor.
typedef struct {
    int32_t first, end;
} rdp_row_range;

static inline rdp_row_range rdp_rows_of(const rdp_state *state, const rdp_outline *outline) {
    return (rdp_row_range){max32(outline->top, state->scissor.top_left.y) >> 2,
                           (min32(outline->bottom, state->scissor.bottom_right.y) + 3) >> 2};
}
