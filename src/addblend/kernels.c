#include "kernels.h"

enum {
    CHUNK_PIXELS = 384,  // one of the two buffers in microcode/stream.s
    ROW_PIXELS = 160,    // the buffers in microcode/composite.s
    MAX_DMA_SKIP = 4095, // bytes between rows
};

// The rows of CLAMPINGS in microcode/pixels.s.
typedef enum { CLAMP_COARSE, CLAMP_FINE, COARSEN_EVEN_ROWS, COARSEN_ODD_ROWS } addblend_clamping;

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

// ---- Convert and clamp ----

// A column no wider than a chunk. Each DMA moves as many rows as fit, and fewer for the rows left over.
static void stream_column(addblend_kernel kernel, addblend_clamping clamping, surface_t source, surface_t target) {
    bool can_skip = source.stride <= MAX_DMA_SKIP && target.stride <= MAX_DMA_SKIP;
    int rows_log2 = 0;
    while (can_skip && rows_log2 < 6 && target.width << (rows_log2 + 1) <= CHUNK_PIXELS) rows_log2++;
    for (int y = 0; y < target.height; rows_log2--) {
        int rows = (target.height - y) >> rows_log2 << rows_log2;
        if (rows == 0) continue;
        const surface_t from = part(&source, 0, y, target.width, rows), to = part(&target, 0, y, target.width, rows);
        const uint32_t arguments[] = {0, (uint32_t)(clamping << 3 | rows_log2) << 24,
                                      (uint32_t)from.stride << 16 | to.stride, (uint32_t)to.width << 16 | rows};
        addblend_platform_queue(kernel, &from, &to, arguments);
        y += rows;
    }
}

static bool is_gapless(const surface_t *surface) { return surface->stride == surface->width * pixel_bytes(surface); }

static void stream(addblend_kernel kernel, addblend_clamping clamping, const surface_t *source,
                   const surface_t *target) {
    if (is_gapless(source) && is_gapless(target)) {
        // Rows mean nothing here, so cut the pixels into rows that fill a chunk, and a shorter one.
        int rows = target->width * target->height / CHUNK_PIXELS, rest = target->width * target->height % CHUNK_PIXELS;
        surface_t from = surface_make_linear(source->buffer, surface_get_format(source), CHUNK_PIXELS, rows);
        surface_t to = surface_make_linear(target->buffer, surface_get_format(target), CHUNK_PIXELS, rows);
        stream_column(kernel, clamping, from, to);
        if (rest) stream_column(kernel, clamping, part(&from, 0, rows, rest, 1), part(&to, 0, rows, rest, 1));
        return;
    }
    for (int x = 0; x < target->width; x += CHUNK_PIXELS) {
        int width = target->width - x < CHUNK_PIXELS ? target->width - x : CHUNK_PIXELS;
        stream_column(kernel, clamping, part(source, x, 0, width, target->height),
                      part(target, x, 0, width, target->height));
    }
}

void addblend_queue_convert(const surface_t *from, const surface_t *to) { stream(ADDBLEND_CONVERT, 0, from, to); }

// DMA moves a layer's pixels in pairs.
static surface_t pairs_in(const surface_t *layer, addblend_box box) {
    return part(layer, box.x0, box.y0, (box.x1 - box.x0 + 1) & ~1, box.y1 - box.y0);
}

void addblend_queue_clamp(const surface_t *layer, addblend_precision precision, addblend_box box) {
    surface_t pixels = pairs_in(layer, box);
    stream(ADDBLEND_CLAMP, precision == ADDBLEND_FINE ? CLAMP_FINE : CLAMP_COARSE, &pixels, &pixels);
}

void addblend_queue_coarsen(const surface_t *layer, addblend_box box) {
    for (int odd = 0; odd < 2; odd++) {
        surface_t rows = pairs_in(layer, (addblend_box){box.x0, box.y0 + odd, box.x1, box.y1});
        rows.height = (rows.height + 1) / 2;
        rows.stride *= 2;
        stream(ADDBLEND_CLAMP, odd ? COARSEN_ODD_ROWS : COARSEN_EVEN_ROWS, &rows, &rows);
    }
}

// ---- Composite ----

static void composite_column(const addblend_blending *how, const surface_t *screen, addblend_box box) {
    int shift = how->resolution, width = box.x1 - box.x0, height = box.y1 - box.y0;
    // Scaling up reads one pixel further right and down than the box reaches, if the screen goes on.
    bool ends_row = box.x1 == screen->width;
    addblend_box read = {box.x0 >> shift, box.y0 >> shift, (box.x1 >> shift) + (shift > 0),
                         ((box.y1 - 1) >> shift) + 1 + (shift > 0)};
    const surface_t source = pairs_in(how->layer, addblend_box_within(read, how->layer->width, how->layer->height));
    const surface_t target = part(screen, box.x0, box.y0, width, height);
    uint32_t table_row = how->mode < ADDBLEND_MULTIPLY ? how->mode : how->mode - ADDBLEND_MULTIPLY + ADDBLEND_REPLACE;
    const uint32_t arguments[] = {0, (table_row << 2 | shift) << 24, (uint32_t)source.stride << 16 | target.stride,
                                  (uint32_t)width << 24 | (source.height & 255) << 16 | ends_row << 15 |
                                      (how->precision == ADDBLEND_FINE) << 14 | height};
    addblend_platform_queue(ADDBLEND_COMPOSITE, &source, &target, arguments);
}

void addblend_queue_composite(const addblend_blending *how, const surface_t *screen, addblend_box box) {
    for (int x = box.x0; x < box.x1; x += ROW_PIXELS) {
        int end = x + ROW_PIXELS < box.x1 ? x + ROW_PIXELS : box.x1;
        composite_column(how, screen, (addblend_box){x, box.y0, end, box.y1});
    }
}

// ---- Particles ----

void addblend_queue_particles(const addblend_frames *frames, color_t environment, bool turned, int count) {
    int inset = frames->count > 1; // or the filter would blend in the next frame
    uint32_t per_column = (32768 + frames->columns - 1) / frames->columns;
    const uint32_t arguments[] = {(uint32_t)count << 24 | frames->columns << 16 | per_column,
                                  (uint32_t)(frames->width - inset) << 16 | (frames->height - inset),
                                  color_to_packed32(environment)};
    addblend_platform_draw(turned, count, arguments);
}
