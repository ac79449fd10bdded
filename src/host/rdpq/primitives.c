// Rectangles, and the way to src/draw for triangles and blits.
#include "host/rdpq/steps.h"
#include "order/widths.h"

#include "base/bits.h"
#include "draw/draw.h"

enum { LAST_QUARTER = 0xFFF, ONE_TEXEL_PER_PIXEL = 1 << 10 };

// One direction of a rectangle.
typedef struct {
    int32_t from, to; // 10.2 pixels
    int32_t texel;    // s10.5, at `from`
    int32_t step;     // s5.10 texels per pixel
} span;

// The console's 32-bit arithmetic, which wraps.
static int32_t wrapped_product(int64_t a, int32_t b) { return (int32_t)(uint32_t)((uint64_t)a * (uint32_t)b); }

static void advance_texel(span *along, int64_t quarters) {
    along->texel = (int32_t)((uint32_t)along->texel + (wrapped_product(quarters, along->step) >> 7));
}

// Cuts a span to the coordinates that a command can hold. Returns whether any of it is left.
static bool clip(span *along) {
    if (along->from < 0) {
        along->texel = (int32_t)((uint32_t)along->texel - (wrapped_product(along->from, along->step) >> 7));
        along->from = 0;
    }
    along->to = min32(along->to, LAST_QUARTER);
    return along->from < along->to;
}

// Fill and copy mode include the far edges, and copy mode steps four pixels at a time.
static void run_rectangle(const void *payload) {
    uint64_t words[2] = {*(const uint64_t *)payload};
    bool textured = rdp_opcode_of(words[0]) != RDP_FILL_RECTANGLE;
    if (textured) words[1] = ((const uint64_t *)payload)[1];
    if (glow64_is_fill_or_copy(glow64_other_modes())) {
        words[0] -= glow64_corners(4, 4, 0, 0);
        words[1] =
            (words[1] & ~glow64_field(UINT16_MAX, 16, 16)) | glow64_field(bit_field(words[1], 16, 16) * 4, 16, 16);
    }
    glow64_stream_command(words, 1 + textured);
}

static void submit_rectangle(unsigned opcode, rdpq_tile_t tile, span x, span y) {
    uint64_t words[2] = {glow64_command(opcode, glow64_corners(x.to, y.to, x.from, y.from) | glow64_field(tile, 24, 3)),
                         glow64_field(x.texel, 48, 16) | glow64_field(y.texel, 32, 16) | glow64_field(x.step, 16, 16) |
                             glow64_field(y.step, 0, 16)};
    glow64_will_change(0);
    glow64_check_cycle_type();
    glow64_busy |= AUTOSYNC_PIPE | (opcode == RDP_FILL_RECTANGLE ? 0 : AUTOSYNC_TILE(tile & 7) | AUTOSYNC_TMEM(0));
    glow64_submit_caller();
    if (opcode == RDP_TEXTURE_RECTANGLE_FLIP)
        glow64_submit_command(words, 2);
    else
        glow64_submit(run_rectangle, words, sizeof words);
}

static void submit_clipped(rdpq_tile_t tile, span x, span y) {
    if (clip(&x) && clip(&y)) submit_rectangle(RDP_TEXTURE_RECTANGLE, tile, x, y);
}

// One of less than a pixel is dropped, since fill mode would turn it inside out.
void glow64_fill_rectangle(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    span x = {.from = x0, .to = x1}, y = {.from = y0, .to = y1};
    if (clip(&x) && clip(&y) && x.to - x.from >= 4 && y.to - y.from >= 4)
        submit_rectangle(RDP_FILL_RECTANGLE, TILE0, x, y);
}

// A span that runs backwards covers the pixels after its end, up to and including its start.
static span unscaled_span(int32_t from, int32_t to, int32_t texel) {
    if (from <= to) return (span){from, to, texel, ONE_TEXEL_PER_PIXEL};
    int64_t last = (int64_t)from - to - 4;
    return (span){to + 4, (int32_t)((int64_t)from + 4), (int32_t)(texel + last * 8), -ONE_TEXEL_PER_PIXEL};
}

void glow64_texture_rectangle(rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t s, int32_t t) {
    submit_clipped(tile, unscaled_span(x0, x1, s), unscaled_span(y0, y1, t));
}

static span scaled_span(int32_t from, int32_t to, int32_t first_texel, int32_t last_texel) {
    int64_t length = (int64_t)to - from;
    span along = {min32(from, to), max32(from, to), first_texel, 0};
    if (length) along.step = (int32_t)(wrapped_product((int64_t)last_texel - first_texel, 1 << 7) / length);
    if (length < 0) advance_texel(&along, length - 4);
    return along;
}

void glow64_texture_rectangle_scaled(rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t s0,
                                     int32_t t0, int32_t s1, int32_t t1) {
    submit_clipped(tile, scaled_span(x0, x1, s0, s1), scaled_span(y0, y1, t0, t1));
}

void glow64_texture_rectangle_raw(bool flip, rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1,
                                  int32_t s, int32_t t, int32_t ds, int32_t dt) {
    submit_rectangle(flip ? RDP_TEXTURE_RECTANGLE_FLIP : RDP_TEXTURE_RECTANGLE, tile, (span){x0, x1, s, ds},
                     (span){y0, y1, t, dt});
}

// The attributes of a vertex follow its position in the order depth, shade, texture.
#define VERTEX_FORMAT(z, shade, texture)                                                                               \
    { .z_offset = (z), .shade_offset = (shade), .tex_offset = (texture) }
const rdpq_trifmt_t TRIFMT_FILL = VERTEX_FORMAT(-1, -1, -1);
const rdpq_trifmt_t TRIFMT_SHADE = VERTEX_FORMAT(-1, 2, -1);
const rdpq_trifmt_t TRIFMT_TEX = VERTEX_FORMAT(-1, -1, 2);
const rdpq_trifmt_t TRIFMT_SHADE_TEX = VERTEX_FORMAT(-1, 2, 6);
const rdpq_trifmt_t TRIFMT_ZBUF = VERTEX_FORMAT(2, -1, -1);
const rdpq_trifmt_t TRIFMT_ZBUF_SHADE = VERTEX_FORMAT(2, 3, -1);
const rdpq_trifmt_t TRIFMT_ZBUF_TEX = VERTEX_FORMAT(2, -1, 3);
const rdpq_trifmt_t TRIFMT_ZBUF_SHADE_TEX = VERTEX_FORMAT(2, 3, 7);

void rdpq_triangle(const rdpq_trifmt_t *format, const float *v1, const float *v2, const float *v3) {
    enum { MOST_BYTES = 16 * sizeof(float) }; // a vertex may lie in a file's data
    glow64_reorder(v1, MOST_BYTES, 4), glow64_reorder(v2, MOST_BYTES, 4), glow64_reorder(v3, MOST_BYTES, 4);
    glow64_draw_triangle(format, v1, v2, v3);
}

void rdpq_tex_blit(const surface_t *surface, float x0, float y0, const rdpq_blitparms_t *parms) {
    static const rdpq_blitparms_t defaults;
    if (!parms) parms = &defaults;
    glow64_draw_repeated_blit(surface, x0, y0, parms, parms->nx, parms->ny);
}
