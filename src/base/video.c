#include "base/video.h"

static int32_t range_length(uint32_t range) { return max32(0, vi_range_of(range).end - vi_range_of(range).start); }

// How many pixels a length of the screen shows, at a u2.10 scale.
static int32_t scaled(int32_t length, uint32_t scale) { return (length * bit_field(scale, 0, 12) + 512) / 1024; }

glow64_framebuffer glow64_framebuffer_of(const uint32_t registers[VI_REGISTER_COUNT]) {
    int32_t lines = range_length(registers[VI_VERTICAL_RANGE]) / 2;
    if (lines >= 237 && lines < 240) lines = 240; // the usual NTSC set-up hides the last three
    uint32_t stride = bit_field(registers[VI_WIDTH], 0, 12);
    uint32_t pixel_size = registers[VI_CONTROL] & VI_32_BITS ? 4 : 2;
    glow64_framebuffer picture = {
        .address = bit_field(registers[VI_ORIGIN], 0, 24) & ~(pixel_size - 1),
        .stride = stride * pixel_size,
        .width = min32(stride, scaled(range_length(registers[VI_HORIZONTAL_RANGE]), registers[VI_X_SCALE])),
        .height = scaled(lines, registers[VI_Y_SCALE]),
        .bytes_per_pixel = pixel_size,
    };
    return registers[VI_CONTROL] & VI_ON && picture.width && picture.height ? picture : (glow64_framebuffer){0};
}
