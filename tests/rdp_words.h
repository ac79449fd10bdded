// RDP commands, spelled out for the tests. Positions are in whole pixels.
#pragma once

#include "rdp/commands/state.h"

#define WORD(opcode, operands) ((uint64_t)(opcode) << 56 | (operands))
#define AT(value, bit) ((uint64_t)(value) << (bit))
#define CORNERS(x0, y0, x1, y1) (AT((x0)*4, 44) | AT((y0)*4, 32) | AT((x1)*4, 12) | AT((y1)*4, 0))

#define SYNC(kind) WORD(RDP_SYNC_##kind, 0)
#define COLOR(kind, rgba) WORD(RDP_SET_##kind##_COLOR, (uint32_t)(rgba))
#define IMAGE(kind, size, width, address) WORD(RDP_SET_##kind##_IMAGE, AT(size, 51) | AT((width)-1, 32) | (address))
#define SCISSOR(width, height) WORD(RDP_SET_SCISSOR, CORNERS(0, 0, width, height))
#define RECTANGLE(x0, y0, x1, y1) WORD(RDP_FILL_RECTANGLE, CORNERS(x1, y1, x0, y0))
#define TEXTURED(tile) WORD(RDP_TEXTURE_RECTANGLE, AT(tile, 24) | CORNERS(8, 8, 0, 0))
#define TRIANGLE(flags) WORD(RDP_TRIANGLE | (flags), 0)

// 16 by 16 texels of 16 bits, which fill 64 of TMEM's words.
#define TILE(tile, tmem_word) WORD(RDP_SET_TILE, AT(SIZE_16, 51) | AT(4, 41) | AT(tmem_word, 32) | AT(tile, 24))
#define TILE_SIZE(tile) WORD(RDP_SET_TILE_SIZE, AT(tile, 24) | CORNERS(0, 0, 15, 15))
#define LOAD(tile) WORD(RDP_LOAD_TILE, AT(tile, 24) | CORNERS(0, 0, 15, 15))

#define DITHERS(rgb, alpha) (AT(RGB_DITHER_##rgb, 38) | AT(ALPHA_DITHER_##alpha, 36))
#define RAW_MODES(cycle, flags) WORD(RDP_SET_OTHER_MODES, AT(CYCLE_##cycle, 52) | (flags))
#define MODES(cycle, flags) RAW_MODES(cycle, AT(3, 42) | DITHERS(NONE, NONE) | (flags)) // no YUV conversion
#define BLENDER(p, a, q, b) (AT(BLEND_##p, 30) | AT(BLEND_A_##a, 26) | AT(BLEND_##q, 22) | AT(BLEND_B_##b, 18))
enum { ALPHA_TEST = 1, NOISY_TEST = 2, ANTIALIAS = 8, DEPTH_TEST = 16, IMAGE_READ = 64, FORCE_BLEND = 1 << 14 };
#define ADDING(factor) (BLENDER(INPUT, factor, MEMORY, ONE) | FORCE_BLEND)

// The second cycle's colour is (a - 0) * c + d, and its alpha is d's. The first cycle is all zeros but its `first_d`.
enum { FROM_COMBINED, FROM_TEXEL, FROM_PRIM = 3, FROM_SHADE, FROM_NOISE = 7, A_ZERO = 15, C_ZERO = 31 };
#define COMBINE(first_d, a, c, d)                                                                                      \
    WORD(RDP_SET_COMBINE, AT(C_ZERO, 47) | AT(first_d, 15) | AT(7, 41) | AT(7, 9) | AT(a, 37) | AT(15, 24) |           \
                              AT(c, 32) | AT(d, 6) | AT(7, 18) | AT(d, 0))
#define FLAT(input) COMBINE(FROM_PRIM, A_ZERO, C_ZERO, input)

#define WORDS(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))
