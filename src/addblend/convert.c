#include "kernels.h"

void addblend_convert(const surface_t *from, const surface_t *to) {
    addblend_check_init();
    addblend_check_surface("source", from, FMT_RGBA32);
    addblend_check_surface("target", to, FMT_RGBA16);
    assertf(from->width == to->width && from->height == to->height,
            "addblend: the source's size is %dx%d, and the target's is %dx%d", from->width, from->height, to->width,
            to->height);
    rdpq_fence();
    addblend_queue_convert(from, to);
}

void rsp_rgba_8888_to_5551(const uint32_t *rgba32_in, uint16_t *rgba16_out) {
    uint16_t width = display_get_width(), height = display_get_height();
    assertf(width > 0, "addblend: the display has no size: call display_init()");
    surface_t from = surface_make_linear((void *)rgba32_in, FMT_RGBA32, width, height);
    surface_t to = surface_make_linear(rgba16_out, FMT_RGBA16, width, height);
    addblend_convert(&from, &to);
}

static uint32_t limited(uint32_t channel) { return channel < 31 ? channel : 31; }

void cpu_rgba_8888_to_5551(const uint32_t *rgba32_in, uint16_t *rgba16_out) {
    uint32_t count = display_get_width() * display_get_height();
    assertf(count > 0, "addblend: the display has no size: call display_init()");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rgba = rgba32_in[i];
        rgba16_out[i] = limited(rgba >> 24) << 11 | limited(rgba >> 16 & 255) << 6 | limited(rgba >> 8 & 255) << 1 | 1;
    }
}
