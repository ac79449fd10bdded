// Depth has 18 bits, and memory keeps it as a float that is finest far away:
//
//   eee mmmmmmmmmmm ss  ss     e: how many leading ones, up to 7;  m: the 11 bits after them
//                       hidden s: log2 of the slope, which says how thick the surface is in this pixel
#pragma once

#include "base/bits.h"

enum { RDP_FARTHEST = 0x3FFFF };

// For one word or a vector of them, in 32 bits each. The last two exponents drop no bits.
#define RDP_DEPTH_OF(word)                                                                                             \
    ((((word) >> 2 & 0x7FF) << (6 - ((word) >> 13) + ((((word) >> 13) + 1) >> 3))) + 0x40000 -                         \
     (0x40000 >> ((word) >> 13)))

static inline uint32_t rdp_depth_of(uint16_t word) { return RDP_DEPTH_OF(word); }
