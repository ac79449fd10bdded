// Rectangles of pixels.
#pragma once

#include "glow64_libc.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The RDP's own code: the kind of pixel, then two bits for its size.
typedef enum {
    FMT_NONE = 0x00,
    FMT_RGBA16 = 0x02,
    FMT_RGBA32 = 0x03,
    FMT_YUV16 = 0x06,
    FMT_CI4 = 0x08,
    FMT_CI8 = 0x09,
    FMT_IA4 = 0x0C,
    FMT_IA8 = 0x0D,
    FMT_IA16 = 0x0E,
    FMT_I4 = 0x10,
    FMT_I8 = 0x11,
} tex_format_t;

#define TEX_FORMAT_BITDEPTH(format) (4 << (3 & (format)))
#define TEX_FORMAT_PIX2BYTES(format, pixels) ((TEX_FORMAT_BITDEPTH(format) * (pixels) + 7) / 8)
#define TEX_FORMAT_BYTES2PIX(format, bytes) (8 * (bytes) / TEX_FORMAT_BITDEPTH(format))

const char *tex_format_name(tex_format_t format);

#define SURFACE_FLAGS_TEXFORMAT 0x001F
#define SURFACE_FLAGS_OWNEDBUFFER 0x0020
#define SURFACE_FLAGS_TEXINDEX 0x0F00

typedef struct surface_s {
    uint16_t flags, width, height;
    uint16_t stride; // in bytes
    void *buffer;
} surface_t;

// The pixels start as zeros. On a console they start as whatever was there.
surface_t surface_alloc(tex_format_t format, uint16_t width, uint16_t height);
void surface_free(surface_t *surface);

// What glow64 makes of a program's own calls of surface_alloc. It refuses to show or load what a console has left over.
surface_t glow64_surface_alloc(tex_format_t format, uint16_t width, uint16_t height);

surface_t surface_make(void *buffer, tex_format_t format, uint16_t width, uint16_t height, uint16_t stride);
surface_t surface_make_linear(void *buffer, tex_format_t format, uint16_t width, uint16_t height);
surface_t surface_make_sub(surface_t *parent, uint16_t x0, uint16_t y0, uint16_t width, uint16_t height);
surface_t surface_make_placeholder(int index, tex_format_t format, uint16_t width, uint16_t height, uint16_t stride);
surface_t surface_make_placeholder_linear(int index, tex_format_t format, uint16_t width, uint16_t height);

static inline tex_format_t surface_get_format(const surface_t *surface) {
    return (tex_format_t)(surface->flags & SURFACE_FLAGS_TEXFORMAT);
}
bool surface_has_owned_buffer(const surface_t *surface);
int surface_get_placeholder_index(const surface_t *surface);
