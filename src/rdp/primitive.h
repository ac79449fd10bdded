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

static inline void rdp_read_outline(rdp_outline *to, const rdp_state *state, const uint64_t *words) {
    if (rdp_is_triangle(rdp_opcode_of(words[0]))) {
        to->top = sign_extend(words[0], 14);
        to->middle = sign_extend(words[0] >> 16, 14);
        to->bottom = sign_extend(words[0] >> 32, 14);
        to->lower = rdp_edge_of(words[1]);
        to->major = rdp_edge_of(words[2]);
        to->upper = rdp_edge_of(words[3]);
        to->rightwards = bit_field(words[0], 55, 1);
        bool leans_left = bit_field(words[2], 31, 1);
        to->attribute_quarter = to->rightwards == leans_left ? 3 : 0;
        return;
    }
    rdp_corner bottom_right = rdp_first_corner(words[0]), top_left = rdp_second_corner(words[0]);
    to->top = top_left.y;
    // Copy and fill mode include the last row.
    to->middle = to->bottom = bottom_right.y | (state->modes.cycle_type >= CYCLE_COPY ? 3 : 0);
    to->major = (rdp_edge){top_left.x << 14, 0};
    to->upper = to->lower = (rdp_edge){bottom_right.x << 14, 0};
    to->rightwards = true;
    to->attribute_quarter = 0;
}

// The rows, from `first` up to `end`, that have a quarter inside both the primitive and the scissor.
typedef struct {
    int32_t first, end;
} rdp_row_range;

static inline rdp_row_range rdp_rows_of(const rdp_state *state, const rdp_outline *outline) {
    return (rdp_row_range){max32(outline->top, state->scissor.top_left.y) >> 2,
                           (min32(outline->bottom, state->scissor.bottom_right.y) + 3) >> 2};
}
