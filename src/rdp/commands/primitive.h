// A triangle or rectangle, as the edge walker takes it.
//
//        top ─ ·
//             /│        The major edge runs from top to bottom. Spans start there, and end at
//     upper  / │        the upper minor edge or, from `middle` on, at the lower one.
//   middle ─·  │ major
//     lower  \ │
//     bottom ─ ·
#pragma once

#include "rdp/commands/state.h"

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

typedef struct {
    int32_t top, bottom; // s12.2
} rdp_height;

static inline rdp_height rdp_unscissored_height(rdp_cycle_type cycle_type, uint64_t word) {
    if (rdp_is_triangle(rdp_opcode_of(word))) return (rdp_height){sign_extend(word, 14), sign_extend(word >> 32, 14)};
    // Copy and fill mode include a rectangle's last row.
    return (rdp_height){rdp_second_corner(word).y, rdp_first_corner(word).y | (cycle_type >= CYCLE_COPY ? 3 : 0)};
}

static inline rdp_height rdp_height_of(const rdp_scissor *scissor, rdp_cycle_type cycle_type, uint64_t word) {
    const rdp_height height = rdp_unscissored_height(cycle_type, word);
    return (rdp_height){max32(height.top, scissor->top_left.y), min32(height.bottom, scissor->bottom_right.y)};
}

static inline void rdp_read_outline(rdp_outline *to, rdp_cycle_type cycle_type, const uint64_t *words) {
    const rdp_height height = rdp_unscissored_height(cycle_type, words[0]);
    to->top = height.top;
    to->bottom = height.bottom;
    if (rdp_is_triangle(rdp_opcode_of(words[0]))) {
        to->middle = sign_extend(words[0] >> 16, 14);
        to->lower = rdp_edge_of(words[1]);
        to->major = rdp_edge_of(words[2]);
        to->upper = rdp_edge_of(words[3]);
        to->rightwards = bit_field(words[0], 55, 1);
        bool leans_left = bit_field(words[2], 31, 1);
        to->attribute_quarter = to->rightwards == leans_left ? 3 : 0;
        return;
    }
    to->middle = height.bottom;
    to->major = (rdp_edge){rdp_second_corner(words[0]).x << 14, 0};
    to->upper = to->lower = (rdp_edge){rdp_first_corner(words[0]).x << 14, 0};
    to->rightwards = true;
    to->attribute_quarter = 0;
}

// The rows, from `first` up to `end`, that have a quarter inside both the primitive and the scissor.
typedef struct {
    int32_t first, end;
} rdp_row_range;

static inline rdp_row_range rdp_rows_of(const rdp_scissor *scissor, rdp_cycle_type cycle_type, uint64_t word) {
    const rdp_height height = rdp_height_of(scissor, cycle_type, word);
    return (rdp_row_range){height.top >> 2, (height.bottom + 3) >> 2};
}
