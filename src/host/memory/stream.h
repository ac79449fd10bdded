// The commands on their way to the RDP. The stream follows just enough of its state to know which memory they use.
#pragma once

#include "host/memory/mirror.h"

#include "rdp/commands/commands.h"

// In the order of their commands' opcodes.
typedef enum { GLOW64_TEXTURE_IMAGE, GLOW64_DEPTH_IMAGE, GLOW64_COLOR_IMAGE, GLOW64_IMAGE_KINDS } glow64_image_kind;

typedef struct {
    glow64_image_kind kind;
    const uint8_t *pixels; // NULL for none
    tex_format_t format;   // as the RDP is told, which for a load may be wider than the texels
    uint16_t row_pixels;   // from one row to the next, in that format
    // The extent, and how the program sees the pixels. With no rows, the image is as large as its uses.
    uint16_t row_bytes, rows;
    uint8_t word;
} glow64_host_image;

void glow64_stream_image(const glow64_host_image *given);

// Any command but those that set an image.
void glow64_stream_command(const uint64_t *words, size_t count);
static inline void glow64_stream_word(uint64_t word) { glow64_stream_command(&word, 1); }

// `value`, cut to `width` bits, at bit `low` of a command.
static inline uint64_t glow64_field(uint64_t value, unsigned low, unsigned width) {
    return (value & ((UINT64_C(1) << width) - 1)) << low;
}
static inline uint64_t glow64_command(unsigned opcode, uint64_t fields) {
    return glow64_field(opcode, 56, 6) | glow64_field(fields, 0, 56);
}

// Many commands hold two corners of 12-bit coordinates.
static inline uint64_t glow64_corners(int32_t upper_x, int32_t upper_y, int32_t lower_x, int32_t lower_y) {
    return glow64_field(upper_x, 44, 12) | glow64_field(upper_y, 32, 12) | glow64_field(lower_x, 12, 12) |
           glow64_field(lower_y, 0, 12);
}
