#include "host/context.h"
#include "host/memory/mirror.h"
#include "host/memory/sharing.h"
#include "host/system/libc.h"

#include <n64sys.h>

enum { PLACEHOLDER_SHIFT = 8 };

const char *tex_format_name(tex_format_t format) {
#define NAMED(format) [format] = #format
    static const char *const names[SURFACE_FLAGS_TEXFORMAT + 1] = {
        NAMED(FMT_NONE), NAMED(FMT_RGBA16), NAMED(FMT_RGBA32), NAMED(FMT_YUV16), NAMED(FMT_CI4), NAMED(FMT_CI8),
        NAMED(FMT_IA4),  NAMED(FMT_IA8),    NAMED(FMT_IA16),   NAMED(FMT_I4),    NAMED(FMT_I8)};
    return (unsigned)format <= SURFACE_FLAGS_TEXFORMAT && names[format] ? names[format] : "FMT_???";
}

surface_t surface_make(void *buffer, tex_format_t format, uint16_t width, uint16_t height, uint16_t stride) {
    size_t size = height ? (size_t)(height - 1) * stride + TEX_FORMAT_PIX2BYTES(format, width) : 0;
    return (surface_t){format, width, height, stride, glow64_share_pixels(buffer, size, glow64_format_word(format))};
}

surface_t surface_make_linear(void *buffer, tex_format_t format, uint16_t width, uint16_t height) {
    return surface_make(buffer, format, width, height, TEX_FORMAT_PIX2BYTES(format, width));
}

surface_t surface_make_placeholder(int index, tex_format_t format, uint16_t width, uint16_t height, uint16_t stride) {
    surface_t surface = surface_make(NULL, format, width, height, stride);
    surface.flags |= (index & 15) << PLACEHOLDER_SHIFT;
    return surface;
}

surface_t surface_make_placeholder_linear(int index, tex_format_t format, uint16_t width, uint16_t height) {
    return surface_make_placeholder(index, format, width, height, TEX_FORMAT_PIX2BYTES(format, width));
}

int surface_get_placeholder_index(const surface_t *surface) {
    return (surface->flags & SURFACE_FLAGS_TEXINDEX) >> PLACEHOLDER_SHIFT;
}

surface_t surface_make_sub(surface_t *parent, uint16_t x0, uint16_t y0, uint16_t width, uint16_t height) {
    tex_format_t format = surface_get_format(parent);
    assertf(x0 + width <= parent->width, "the subsurface reaches past the right of its parent");
    assertf(y0 + height <= parent->height, "the subsurface reaches past the bottom of its parent");
    assertf(TEX_FORMAT_BITDEPTH(format) != 4 || x0 % 2 == 0,
            "cannot create a subsurface with an odd X offset (%d) in a 4bpp surface", x0);
    // In integers, because a placeholder's buffer is an offset from NULL.
    uintptr_t start = (uintptr_t)parent->buffer + (size_t)y0 * parent->stride + TEX_FORMAT_PIX2BYTES(format, x0);
    return (surface_t){parent->flags & ~SURFACE_FLAGS_OWNEDBUFFER, width, height, parent->stride,
                       (void *)start}; // NOLINT(performance-no-int-to-ptr)
}

surface_t surface_alloc(tex_format_t format, uint16_t width, uint16_t height) {
    assertf((unsigned)format <= SURFACE_FLAGS_TEXFORMAT, "invalid surface format: 0x%x (%d)", format, format);
    surface_t surface = surface_make_linear(NULL, format, width, height);
    size_t size = (size_t)TEX_FORMAT_PIX2BYTES(format, width) * height;
    surface.flags |= SURFACE_FLAGS_OWNEDBUFFER;
    surface.buffer = glow64_uncached(glow64_zeroed(64, size));
    if (!surface.buffer) glow64_host_fail("a surface of %dx%d does not fit in the console's 8 MiB", width, height);
    glow64_mirror_declare(surface.buffer, size, glow64_format_word(format));
    return surface;
}

surface_t glow64_surface_alloc(tex_format_t format, uint16_t width, uint16_t height) {
    surface_t surface = surface_alloc(format, width, height);
    if (glow64_has_freed()) glow64_leave_unset(surface.buffer, (size_t)surface.stride * height);
    return surface;
}

bool surface_has_owned_buffer(const surface_t *surface) {
    return surface->buffer && surface->flags & SURFACE_FLAGS_OWNEDBUFFER;
}

void surface_free(surface_t *surface) {
    if (surface_has_owned_buffer(surface)) free_uncached(surface->buffer);
    *surface = (surface_t){0};
}
