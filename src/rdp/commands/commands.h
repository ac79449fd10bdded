// The RDP's command set. The opcode is bits 61 to 56 of a command's first word.
#pragma once

#include "base/bits.h"

#include <stdbool.h>

typedef enum {
    RDP_NO_OP = 0x00,
    RDP_TRIANGLE = 0x08, // to 0x0F, with the three flags below
    RDP_TEXTURE_RECTANGLE = 0x24,
    RDP_TEXTURE_RECTANGLE_FLIP = 0x25,
    RDP_SYNC_LOAD = 0x26,
    RDP_SYNC_PIPE = 0x27,
    RDP_SYNC_TILE = 0x28,
    RDP_SYNC_FULL = 0x29,
    RDP_SET_KEY_GB = 0x2A,
    RDP_SET_KEY_R = 0x2B,
    RDP_SET_CONVERT = 0x2C,
    RDP_SET_SCISSOR = 0x2D,
    RDP_SET_PRIM_DEPTH = 0x2E,
    RDP_SET_OTHER_MODES = 0x2F,
    RDP_LOAD_TLUT = 0x30,
    RDP_SET_TILE_SIZE = 0x32,
    RDP_LOAD_BLOCK = 0x33,
    RDP_LOAD_TILE = 0x34,
    RDP_SET_TILE = 0x35,
    RDP_FILL_RECTANGLE = 0x36,
    RDP_SET_FILL_COLOR = 0x37,
    RDP_SET_FOG_COLOR = 0x38,
    RDP_SET_BLEND_COLOR = 0x39,
    RDP_SET_PRIM_COLOR = 0x3A,
    RDP_SET_ENV_COLOR = 0x3B,
    RDP_SET_COMBINE = 0x3C,
    RDP_SET_TEXTURE_IMAGE = 0x3D,
    RDP_SET_DEPTH_IMAGE = 0x3E,
    RDP_SET_COLOR_IMAGE = 0x3F,
} rdp_opcode;

// Which coefficient blocks follow a triangle's four edge words, in the order shade, texture, depth.
enum { TRIANGLE_DEPTH = 1, TRIANGLE_TEXTURE = 2, TRIANGLE_SHADE = 4 };

enum { RDP_LONGEST_COMMAND = 22 };

static inline rdp_opcode rdp_opcode_of(uint64_t word) { return (rdp_opcode)bit_field(word, 56, 6); }

static inline bool rdp_is_triangle(rdp_opcode opcode) { return (opcode & ~7U) == RDP_TRIANGLE; }

static inline bool rdp_is_texture_rectangle(rdp_opcode opcode) { return (opcode & ~1U) == RDP_TEXTURE_RECTANGLE; }

static inline bool rdp_is_primitive(rdp_opcode opcode) {
    return rdp_is_triangle(opcode) || rdp_is_texture_rectangle(opcode) || opcode == RDP_FILL_RECTANGLE;
}

static inline bool rdp_is_load(rdp_opcode opcode) {
    return opcode == RDP_LOAD_TLUT || opcode == RDP_LOAD_BLOCK || opcode == RDP_LOAD_TILE;
}

static inline unsigned rdp_command_length(rdp_opcode opcode) {
    if (!rdp_is_triangle(opcode)) return 1 + rdp_is_texture_rectangle(opcode);
    return 4 + (opcode & TRIANGLE_SHADE ? 8 : 0) + (opcode & TRIANGLE_TEXTURE ? 8 : 0) +
           (opcode & TRIANGLE_DEPTH ? 2 : 0);
}

// Goes through `count` words that are whole commands.
#define FOR_COMMANDS(command, words, count)                                                                            \
    for (const uint64_t *(command) = (words), *end_ = (command) + (count); (command) < end_;                           \
         (command) += rdp_command_length(rdp_opcode_of(*(command))))

// The tile that a primitive samples, a load fills, or a tile command describes.
static inline unsigned rdp_tile_of(uint64_t word) {
    return bit_field(word, rdp_is_triangle(rdp_opcode_of(word)) ? 48 : 24, 3);
}

// Rectangles, scissors, tile sizes and loads all hold two corners as four 12-bit fields, in u10.2.
typedef struct {
    uint16_t x, y;
} rdp_corner;

static inline rdp_corner rdp_first_corner(uint64_t word) {
    return (rdp_corner){bit_field(word, 44, 12), bit_field(word, 32, 12)};
}

static inline rdp_corner rdp_second_corner(uint64_t word) {
    return (rdp_corner){bit_field(word, 12, 12), bit_field(word, 0, 12)};
}
