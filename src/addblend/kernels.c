#include "kernels.h"

#include "platform.h"

enum {
    CHUNK_PIXELS = 384,  // one of the two buffers in microcode/stream.s
    MAX_DMA_SKIP = 4095, // bytes between rows
};

static bool initialised;

void addblend_kernels_open(void) {
    if (!initialised) addblend_platform_open();
    initialised = true;
}

void addblend_kernels_close(void) {
    if (!initialised) return;
    rspq_wait();
    addblend_platform_close();
    initialised = false;
}

void addblend_check_init(void) { assertf(initialised, "addblend is not initialised: call addblend_init()"); }

static int pixel_bytes(const surface_t *surface) { return TEX_FORMAT_BITDEPTH(surface_get_format(surface)) / 8; }

void addblend_check_surface(const char *name, const surface_t *surface, tex_format_t format) {
    assertf(surface && surface->buffer, "addblend: the %s has no pixels", name);
    assertf(surface_get_format(surface) == format, "addblend: the %s's format is %s, and must be %s", name,
            tex_format_name(surface_get_format(surface)), tex_format_name(format));
    assertf(surface->width <= ADDBLEND_MAX_WIDTH && surface->height <= ADDBLEND_MAX_HEIGHT,
            "addblend: the %s's size is %dx%d, and must be at most 640x480", name, surface->width, surface->height);
    assertf(surface->width % 4 == 0, "addblend: the %s's width is %d, and must be a multiple of 4", name,
            surface->width);
    assertf(surface->stride % (4 * pixel_bytes(surface)) == 0 &&
                surface->stride >= surface->width * pixel_bytes(surface),
            "addblend: the %s's stride is %d bytes, and must hold a row and be a multiple of 4 pixels", name,
            surface->stride);
    assertf((uintptr_t)surface->buffer % 8 == 0,
            "addblend: the %s is not aligned to 8 bytes: its x must be a multiple of 4", name);
}

// As surface_make_sub, but the part may lie beyond the parent's last row.
static surface_t part(const surface_t *parent, int x, int y, int width, int height) {
    return surface_make((uint8_t *)parent->buffer + y * parent->stride + x * pixel_bytes(parent),
                        surface_get_format(parent), width, height, parent->stride);
}

static void queue(addblend_kernel kernel, uint32_t options, surface_t source, surface_t target) {
    const uint32_t arguments[] = {0, options << 24, (uint32_t)source.stride << 16 | target.stride,
                                  (uint32_t)target.width << 16 | target.height};
    addblend_platform_queue(kernel, &source, &target, arguments);
}

// A column no wider than a chunk. Each DMA moves as many rows as fit, and fewer for the rows left over.
static void stream_column(addblend_kernel kernel, surface_t source, surface_t target) {
    bool can_skip = source.stride <= MAX_DMA_SKIP && target.stride <= MAX_DMA_SKIP;
    for (int rows_log2 = can_skip ? 6 : 0, y = 0; y < target.height; rows_log2--) {
        int rows = (target.height - y) >> rows_log2 << rows_log2;
        if (rows == 0 || target.width << rows_log2 > CHUNK_PIXELS) continue;
        queue(kernel, rows_log2, part(&source, 0, y, target.width, rows), part(&target, 0, y, target.width, rows));
        y += rows;
    }
}

static bool is_gapless(const surface_t *surface) { return surface->stride == surface->width * pixel_bytes(surface); }

static void stream(addblend_kernel kernel, const surface_t *source, const surface_t *target) {
    if (is_gapless(source) && is_gapless(target)) {
        // Rows mean nothing here, so cut the pixels into rows that fill a chunk, and a shorter one.
        int rows = target->width * target->height / CHUNK_PIXELS, rest = target->width * target->height % CHUNK_PIXELS;
        surface_t from = surface_make_linear(source->buffer, surface_get_format(source), CHUNK_PIXELS, rows);
        surface_t to = surface_make_linear(target->buffer, surface_get_format(target), CHUNK_PIXELS, rows);
        stream_column(kernel, from, to);
        if (rest) stream_column(kernel, part(&from, 0, rows, rest, 1), part(&to, 0, rows, rest, 1));
        return;
    }
    for (int x = 0; x < target->width; x += CHUNK_PIXELS) {
        int width = target->width - x < CHUNK_PIXELS ? target->width - x : CHUNK_PIXELS;
        stream_column(kernel, part(source, x, 0, width, target->height), part(target, x, 0, width, target->height));
    }
}

void addblend_queue_convert(const surface_t *from, const surface_t *to) { stream(ADDBLEND_CONVERT, from, to); }

void addblend_queue_clamp(const surface_t *layer, addblend_box box) {
    surface_t pixels = part(layer, box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
    stream(ADDBLEND_CLAMP, &pixels, &pixels);
}

void addblend_queue_composite(const surface_t *layer, addblend_resolution_t resolution, addblend_mode_t mode,
                              const surface_t *screen, addblend_box strip) {
    int width = strip.x1 - strip.x0, height = strip.y1 - strip.y0;
    surface_t source = part(layer, strip.x0 >> resolution, strip.y0 >> resolution, width, height);
    if (resolution != ADDBLEND_FULL) {
        source.width = ((width >> resolution) + 2) & ~1;
        source.height = ((height - 1) >> resolution) + 2;
    }
    queue(ADDBLEND_COMPOSITE, mode << 2 | resolution, source, part(screen, strip.x0, strip.y0, width, height));
}
