// The video interface: what the console sends to a television, from a framebuffer in RDRAM.
//
//   RDRAM ─► antialiasing or the dither filter ─► divot ─► resampling ─► gamma ─► borders
//
//   glow64_vi_desc desc = {.rdram = frame->rdram, .registers = frame->video, .seed = frame->index};
//   uint8_t *rgb = malloc(3 * GLOW64_TV_WIDTH * glow64_vi_height(desc.registers));
//   glow64_vi_draw_picture(&desc, rgb);
//
// Not modelled: the analogue signal, the console's own noise for gamma dither, and the garbage that it shows for
// unresampled pictures of 320 pixels or fewer.
#pragma once

#include <glow64/rdram.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GLOW64_VIDEO_REGISTERS = 14, // the words from 0x04400000
    GLOW64_TV_WIDTH = 640,
    GLOW64_TV_HEIGHT_NTSC = 480,
    GLOW64_TV_HEIGHT_PAL = 576,
};

typedef struct {
    const glow64_rdram *rdram;
    const uint32_t *registers; // GLOW64_VIDEO_REGISTERS of them
    uint32_t seed;             // gamma dither is a function of this and the pixel's position
    // The filters look one row beyond the picture. If `size` is not 0, they see black outside this part of memory.
    uint32_t address, size;
} glow64_vi_desc;

// Of a whole picture, which is two fields: 480, or 576 if the registers ask for PAL's lines.
uint32_t glow64_vi_height(const uint32_t registers[GLOW64_VIDEO_REGISTERS]);

// Both write rows of 640 pixels, as red, green and blue bytes, and black where there is no picture. Any thread may call
// them.

// One field, which has half the rows.
void glow64_vi_draw_field(const glow64_vi_desc *desc, uint8_t *rgb);
// The whole picture. Without interlacing, each row of the field stands twice. With it, the registers describe the upper
// field, and the lower is woven in from half a line further down the framebuffer.
void glow64_vi_draw_picture(const glow64_vi_desc *desc, uint8_t *rgb);

#ifdef __cplusplus
}
#endif
