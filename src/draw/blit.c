// A blit cuts its picture into pieces that fit TMEM, and loads and draws one after another: as a rectangle, or as two
// triangles if it is rotated. Where libdragon's branches disagree on a rectangle, this follows `preview`.
#include "sine.h"
#include "triangle.h"

enum { X, Y };
enum { TMEM_BYTES = 4096, FILTERED_OVERLAP = 2 };

// Texels along one axis; `end` is exclusive.
typedef struct {
    int start, end;
} span;

typedef struct {
    span source;
    int hotspot;    // the texel that lands on `position`
    float position; // pixels
    float scale;
    bool flip;
    int copies;
} blit_axis;

typedef enum { UNSCALED, SCALED, ROTATED } placement;

typedef struct {
    placement placement;
    blit_axis axes[2];
    int64_t matrix[2][2]; // if ROTATED: from texels past the hotspot to pixels, with 16 fraction bits
    int64_t origin[2];    // the same format
} layout;

// Far beyond any screen, and near enough that nothing overflows afterwards.
static float within_reach(float value) { return value > 0x1p14F ? 0x1p14F : value > -0x1p14F ? value : -0x1p14F; }

static int32_t to_fixed(float value) { return (int32_t)(within_reach(value) * 65536 + (value < 0 ? -0.5F : 0.5F)); }

static blit_axis make_axis(int start, int size, int center, float position, float scale, bool flip) {
    return (blit_axis){{start, start + size}, start + center, position, scale == 0 ? 1 : scale, flip, .copies = 1};
}

// As in libdragon, the scales act along the screen's axes, after the rotation; but the hotspot is found as though they
// acted before it, so it strays when the two scales differ.
static void rotate(layout *blit, const rdpq_blitparms_t *parms) {
    glow64_direction direction = glow64_direction_of(parms->theta);
    int64_t sines[2];
    for (int i = X; i <= Y; i++) {
        blit_axis *axis = &blit->axes[i];
        if (axis->scale < 0) axis->scale = -axis->scale, axis->flip = !axis->flip;
        sines[i] = to_fixed((float)direction.sine * axis->scale);
        blit->matrix[i][i] = to_fixed((float)direction.cosine * axis->scale);
    }
    blit->matrix[X][Y] = sines[X];
    blit->matrix[Y][X] = -sines[Y];
    blit->origin[X] = to_fixed(blit->axes[X].position) + blit->axes[Y].hotspot * (sines[X] - sines[Y]);
    blit->origin[Y] = to_fixed(blit->axes[Y].position) + blit->axes[X].hotspot * (sines[X] - sines[Y]);
    // libdragon repeats only a rotated picture, and draws one more column than it was asked for.
    if (parms->nx || parms->ny) blit->axes[X].copies = parms->nx + 1, blit->axes[Y].copies = parms->ny;
}

static layout lay_out(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
    int width = parms->width ? parms->width : surface->width, height = parms->height ? parms->height : surface->height;
    bool scaled = parms->scale_x != 0 || parms->scale_y != 0;
    layout blit = {
        .placement = parms->theta != 0 ? ROTATED : (scaled ? SCALED : UNSCALED),
        .axes = {make_axis(parms->s0, width, parms->cx, x, parms->scale_x, parms->flip_x),
                 make_axis(parms->t0, height, parms->cy, y, parms->scale_y, parms->flip_y)},
    };
    if (blit.placement == ROTATED) rotate(&blit, parms);
    return blit;
}

static int mirrored(const blit_axis *axis, int texel) { return axis->source.start + axis->source.end - texel; }

// Where the edge before `texel` lands. The floats are summed in libdragon's order, so as to round to its pixels.
// A flipped edge lands one texel early, since libdragon moves a reversed rectangle on by one.
static float upright_edge(const blit_axis *axis, int texel) {
    if (axis->flip) texel = mirrored(axis, texel) - 1;
    return within_reach(axis->scale * (float)texel + (axis->position - (float)axis->hotspot * axis->scale));
}

static void draw_upright(const layout *blit, rdpq_tile_t tile, span s, span t) {
    float x0 = upright_edge(&blit->axes[X], s.start), x1 = upright_edge(&blit->axes[X], s.end);
    float y0 = upright_edge(&blit->axes[Y], t.start), y1 = upright_edge(&blit->axes[Y], t.end);
    if (blit->placement == SCALED)
        rdpq_texture_rectangle_scaled(tile, x0, y0, x1, y1, s.start, t.start, s.end, t.end);
    else
        rdpq_texture_rectangle(tile, x0, y0, x1, y1, s.start, t.start);
}

// Where the corner before texel (s, t) lands, in the copy at (column, row).
static glow64_vertex rotated_corner(const layout *blit, int s, int t, int column, int row) {
    int offsets[2] = {s, t}, copy[2] = {column, row};
    for (int i = X; i <= Y; i++) {
        const blit_axis *axis = &blit->axes[i];
        if (axis->flip) offsets[i] = mirrored(axis, offsets[i]);
        offsets[i] += copy[i] * (axis->source.end - axis->source.start) - axis->hotspot;
    }
    int32_t quarters[2];
    for (int i = X; i <= Y; i++) {
        int64_t pixels = blit->origin[i] + blit->matrix[i][X] * offsets[X] + blit->matrix[i][Y] * offsets[Y];
        quarters[i] = glow64_vertex_position(pixels >> 14);
    }
    glow64_vertex corner = {.x = quarters[X], .y = quarters[Y]};
    glow64_vertex_set_texture(&corner, s * 32, t * 32, GLOW64_NEAREST_WEIGHT);
    return corner;
}

static void draw_rotated(const layout *blit, rdpq_tile_t tile, span s, span t) {
    const rdpq_trifmt_t format = {.shade_offset = -1, .tex_tile = tile, .z_offset = -1};
    for (int row = 0; row < blit->axes[Y].copies; row++) {
        for (int column = 0; column < blit->axes[X].copies; column++) {
            // The middle two are the diagonal that both triangles share.
            const glow64_vertex corners[4] = {
                rotated_corner(blit, s.end, t.start, column, row),
                rotated_corner(blit, s.start, t.start, column, row),
                rotated_corner(blit, s.end, t.end, column, row),
                rotated_corner(blit, s.start, t.end, column, row),
            };
            glow64_triangle_draw(&format, &corners[0]);
            glow64_triangle_draw(&format, &corners[1]);
        }
    }
}

// How many rows of the columns `s` TMEM holds. Rows are padded to 8 bytes, and 4-bit texels load in pairs.
static int rows_that_fit(tex_format_t format, span s) {
    int bits = TEX_FORMAT_BITDEPTH(format), width = bits == 4 ? s.end - (s.start & ~1) : s.end - s.start;
    // RGBA32 puts half of each texel in either half of TMEM, as YUV does. A palette takes the upper half.
    bool half = format == FMT_RGBA32 || format == FMT_YUV16 || format == FMT_CI4 || format == FMT_CI8;
    int row_bytes = (width * (bits == 32 ? 16 : bits) + 63) / 64 * 8;
    return (half ? TMEM_BYTES / 2 : TMEM_BYTES) / row_bytes;
}

typedef struct {
    span loaded, drawn;
} piece;

// The piece that draws from `start` on. The filter reads neighbours, so a texel more is loaded on each side of a cut.
static piece cut(span whole, int start, int capacity, bool filtering) {
    int first = filtering && start > 0 ? start - 1 : start;
    if (first + capacity >= whole.end) return (piece){{first, whole.end}, {start, whole.end}};
    return (piece){{first, first + capacity}, {start, first + capacity - filtering}};
}

static const rdpq_blitparms_t default_parms;

void glow64_draw_blit(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
    if (!parms) parms = &default_parms;
    layout blit = lay_out(surface, x, y, parms);
    span s = blit.axes[X].source, t = blit.axes[Y].source;
    assertf(s.start >= 0 && s.start <= s.end, "Invalid texture load: s0:%d s1:%d", s.start, s.end);
    assertf(t.start >= 0, "Invalid texture load: t0:%d t1:%d", t.start, t.end);
    if (s.start == s.end) return;

    // Whole rows, unless so few of them fit that a piece would be all overlap.
    tex_format_t format = surface_get_format(surface);
    int fewest_rows = parms->filtering ? FILTERED_OVERLAP + 1 : 1;
    bool too_wide = rows_that_fit(format, s) < fewest_rows;
    for (piece columns = {s, {s.start, s.start}}; columns.drawn.end < s.end;) {
        columns = too_wide ? cut(s, columns.drawn.end, 128, parms->filtering) : (piece){s, s};
        int capacity = rows_that_fit(format, columns.loaded);
        for (piece rows = {t, {t.start, t.start}}; rows.drawn.end < t.end;) {
            rows = cut(t, rows.drawn.end, capacity, parms->filtering);
            rdpq_tex_upload_sub(parms->tile, surface, NULL, columns.loaded.start, rows.loaded.start, columns.loaded.end,
                                rows.loaded.end);
            (blit.placement == ROTATED ? draw_rotated : draw_upright)(&blit, parms->tile, columns.drawn, rows.drawn);
        }
    }
}

static void widen(span *pixels, int32_t low_quarters, int32_t high_quarters) {
    if (low_quarters >> 2 < pixels->start) pixels->start = low_quarters >> 2;
    if ((high_quarters + 3) >> 2 > pixels->end) pixels->end = (high_quarters + 3) >> 2;
}

glow64_draw_box glow64_draw_blit_bounds(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
    layout blit = lay_out(surface, x, y, parms ? parms : &default_parms);
    span s = blit.axes[X].source, t = blit.axes[Y].source, pixels[2] = {{INT16_MAX, INT16_MIN}, {INT16_MAX, INT16_MIN}};
    if (blit.placement == ROTATED) {
        for (int i = 0; i < 16; i++) {
            int column = i & 4 ? blit.axes[X].copies - 1 : 0, row = i & 8 ? blit.axes[Y].copies - 1 : 0;
            if ((i & 4 && !column) || (i & 8 && !row)) continue;
            glow64_vertex corner = rotated_corner(&blit, i & 1 ? s.end : s.start, i & 2 ? t.end : t.start, column, row);
            // A quarter more, for the rounding of slopes.
            widen(&pixels[X], corner.x - 1, corner.x + 1);
            widen(&pixels[Y], corner.y, corner.y);
        }
    } else {
        for (int i = 0; i < 4; i++) {
            const blit_axis *axis = &blit.axes[i / 2];
            int32_t edge = (int32_t)(upright_edge(axis, i & 1 ? axis->source.end : axis->source.start) * 4);
            if (blit.placement == UNSCALED && axis->flip) edge += 4;
            widen(&pixels[i / 2], edge, edge);
        }
    }
    return (glow64_draw_box){pixels[X].start, pixels[Y].start, pixels[X].end, pixels[Y].end};
}
