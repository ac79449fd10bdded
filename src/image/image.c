#include "image/image.h"

#include "base/bits.h"
#include "io/text.h"

#include <stdlib.h>

bool glow64_image_size_allowed(uint32_t width, uint32_t height, glow64_error *error) {
    if (width <= GLOW64_IMAGE_MAX_SIDE && height <= GLOW64_IMAGE_MAX_SIDE) return true;
    return glow64_fail(error, "the picture is %ux%u, and the limit is %d pixels each way", width, height,
                       GLOW64_IMAGE_MAX_SIDE);
}

void glow64_image_resize(glow64_image *image, uint32_t width, uint32_t height) {
    if (image->rgb && image->width == width && image->height == height) return;
    free(image->rgb);
    *image = (glow64_image){.width = width, .height = height};
    image->rgb = glow64_allocated(malloc(glow64_image_size(image) + 1));
}

void glow64_image_free(glow64_image *image) {
    free(image->rgb);
    *image = (glow64_image){0};
}

// Moves the three fields of an RGBA5551 pixel to the top of a byte each, red first, and widens them together.
static uint32_t widen(uint32_t pixel) {
    uint32_t top = (pixel >> 8 & 0xF8) | (pixel << 5 & 0xF800) | (pixel << 18 & 0xF80000);
    return top | (top >> 5 & 0x070707);
}

static void convert_row(uint8_t *restrict rgb, const uint8_t *restrict pixels, size_t width, unsigned bytes_per_pixel) {
    enum { RUN = 64 }; // widening a run apart from packing it lets the compiler use vectors
    for (size_t start = 0; start < width; start += RUN) {
        size_t count = width - start < RUN ? width - start : RUN;
        uint32_t colors[RUN];
        if (bytes_per_pixel == 2) {
            for (size_t x = 0; x < count; x++) colors[x] = widen(load_be16(pixels + 2 * (start + x)));
        } else {
            memcpy(colors, pixels + 4 * start, 4 * count);
        }
        // Each store's fourth byte is overwritten by the next.
        for (size_t x = 0; x < count - 1; x++) memcpy(rgb + 3 * (start + x), &colors[x], 4);
        memcpy(rgb + 3 * (start + count - 1), &colors[count - 1], 3);
    }
}

void glow64_image_from_pixels(glow64_image *image, const uint8_t *pixels, const glow64_framebuffer *framebuffer) {
    glow64_image_resize(image, framebuffer->width, framebuffer->height);
    for (uint32_t y = 0; y < image->height; y++)
        convert_row(glow64_image_at(image, 0, y), pixels + (size_t)y * framebuffer->stride, image->width,
                    framebuffer->bytes_per_pixel);
}

void glow64_image_from_rdram(glow64_image *image, const glow64_rdram *rdram, const glow64_framebuffer *framebuffer) {
    size_t extent = (size_t)framebuffer->height * framebuffer->stride + framebuffer->width * 4U;
    if (framebuffer->address + extent <= rdram->size) {
        glow64_image_from_pixels(image, rdram->bytes + framebuffer->address, framebuffer);
        return;
    }
    uint8_t *padded = glow64_allocated(malloc(extent + 1)); // what lies past the end of memory is black
    glow64_rdram_read(rdram, framebuffer->address, padded, extent);
    glow64_image_from_pixels(image, padded, framebuffer);
    free(padded);
}

void glow64_image_from_frame(glow64_image *image, const glow64_frame *frame, glow64_view view) {
    const glow64_framebuffer *framebuffer = &frame->framebuffer;
    if (view == GLOW64_VIEW_FRAMEBUFFER || !framebuffer->width) {
        glow64_image_from_rdram(image, frame->rdram, framebuffer);
        return;
    }
    const glow64_vi_desc desc = {.rdram = frame->rdram,
                                 .registers = frame->video,
                                 .seed = frame->index,
                                 .address = framebuffer->address,
                                 .size = view == GLOW64_VIEW_TV ? framebuffer->height * framebuffer->stride : 0};
    glow64_image_resize(image, GLOW64_TV_WIDTH, glow64_vi_height(frame->video));
    glow64_vi_draw_picture(&desc, image->rgb);
}
