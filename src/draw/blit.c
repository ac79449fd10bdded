// A blit draws each piece of its picture as a rectangle, or as two triangles if it is rotated. Where libdragon's
// branches disagree on a rectangle, this follows `preview`.
#include "numbers.h"
#include "pieces.h"
#include "sine.h"
#include "triangle.h"

enum { X, Y };

typedef struct {
    glow64_texel_range source;
    int hotspot;    // the texel that lands on `position`
    float position; // pixels
    float scale;
    bool flip;
    int copies;
} blit_axis;

typedef enum { UNSCALED, SCALED, ROTATED } placement;

typedef struct {
    placement placement;
    rdpq_tile_t tile;
    blit_axis axes[2];
    int64_t matrix[2][2]; // if ROTATED: from texels past the hotspot to pixels, with 16 fraction bits
    int64_t origin[2];    // the same format
} layout;

// Far beyond any screen, and near enough that nothing overflows afterwards.
static float within_reach(float value) { return value > 0x1p14F ? 0x1p14F : value > -0x1p14F ? value : -0x1p14F; }

static int32_t to_fixed(float value) { return (int32_t)(within_reach(value) * 65536 + (value < 0 ? -0.5F : 0.5F)); }

static blit_axis make_axis(glow64_texel_range source, int center, float position, float scale, bool flip) {
    return (blit_axis){source, source.start + center, position, scale == 0 ? 1 : scale, flip, .copies = 1};
}

// As in libdragon, the scales act along the screen's axes, after the rotation; but the hotspot is found as though they
// acted before it, so it strays when the two scales differ.
static void rotate(layout *blit, float theta) {
    glow64_direction direction = glow64_direction_of(theta);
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
}

static layout lay_out(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
    glow64_texel_range s = glow64_crop(parms->s0, parms->width, surface->width);
    glow64_texel_range t = glow64_crop(parms->t0, parms->height, surface->height);
    bool scaled = parms->scale_x != 0 || parms->scale_y != 0;
    layout blit = {
        .placement = parms->theta != 0 ? ROTATED : (scaled ? SCALED : UNSCALED),
        .tile = parms->tile,
        .axes = {make_axis(s, parms->cx, x, parms->scale_x, parms->flip_x),
                 make_axis(t, parms->cy, y, parms->scale_y, parms->flip_y)},
    };
    if (blit.placement == ROTATED) rotate(&blit, parms->theta);
    return blit;
}

static int mirrored(const blit_axis *axis, int texel) { return axis->source.start + axis->source.end - texel; }

// Where the edge before `texel` lands. The floats are summed in libdragon's order, so as to round to its pixels.
// A flipped edge lands one texel early, since libdragon moves a reversed rectangle on by one.
static float upright_edge(const blit_axis *axis, int texel) {
    if (axis->flip) texel = mirrored(axis, texel) - 1;
    return within_reach(axis->scale * (float)texel + (axis->position - (float)axis->hotspot * axis->scale));
}

static void draw_upright(const void *context, glow64_texel_range s, glow64_texel_range t) {
    const layout *blit = context;
    float x0 = upright_edge(&blit->axes[X], s.start), x1 = upright_edge(&blit->axes[X], s.end);
    float y0 = upright_edge(&blit->axes[Y], t.start), y1 = upright_edge(&blit->axes[Y], t.end);
    if (blit->placement == SCALED)
        rdpq_texture_rectangle_scaled(blit->tile, x0, y0, x1, y1, s.start, t.start, s.end, t.end);
    else
        rdpq_texture_rectangle(blit->tile, x0, y0, x1, y1, s.start, t.start);
}

// Where the corner before texel (s, t) lands, in the copy at (column, row).
static void place_corner(glow64_vertex *corner, const layout *blit, int s, int t, int column, int row) {
    int offsets[2] = {s, t}, copy[2] = {column, row};
#pragma GCC unroll 2
    for (int i = X; i <= Y; i++) {
        const blit_axis *axis = &blit->axes[i];
        if (axis->flip) offsets[i] = mirrored(axis, offsets[i]);
        offsets[i] += copy[i] * (axis->source.end - axis->source.start) - axis->hotspot;
    }
    int32_t quarters[2];
#pragma GCC unroll 2
    for (int i = X; i <= Y; i++) {
        int64_t pixels = blit->origin[i] + blit->matrix[i][X] * offsets[X] + blit->matrix[i][Y] * offsets[Y];
        quarters[i] = (int32_t)glow64_limited(pixels >> 14, GLOW64_LEAST_POSITION, GLOW64_MOST_POSITION);
    }
    corner->x = quarters[X];
    corner->y = quarters[Y];
    glow64_vertex_set_texture(corner, s * 32, t * 32, GLOW64_NEAREST_WEIGHT);
}

static void draw_rotated(const void *context, glow64_texel_range s, glow64_texel_range t) {
    const layout *blit = context;
    const rdpq_trifmt_t format = {.shade_offset = -1, .tex_tile = blit->tile, .z_offset = -1};
    for (int row = 0; row < blit->axes[Y].copies; row++) {
        for (int column = 0; column < blit->axes[X].copies; column++) {
            // The middle two are the diagonal that both triangles share.
            glow64_vertex corners[4];
            for (int i = 0; i < 4; i++)
                place_corner(&corners[i], blit, i % 2 ? s.start : s.end, i < 2 ? t.start : t.end, column, row);
            glow64_triangle_draw(&format, &corners[0]);
            glow64_triangle_draw(&format, &corners[1]);
        }
    }
}

void glow64_draw_blit(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
    static const rdpq_blitparms_t default_parms;
    glow64_draw_repeated_blit(surface, x, y, parms ? parms : &default_parms, 0, 0);
}

void glow64_draw_repeated_blit(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms, int nx,
                               int ny) {
    layout blit = lay_out(surface, x, y, parms);
    // libdragon repeats only a rotated picture, and draws one more column than it was asked for.
    if (nx || ny) blit.axes[X].copies = nx + 1, blit.axes[Y].copies = ny;
    const glow64_pieces pieces = {.surface = surface,
                                  .s = blit.axes[X].source,
                                  .t = blit.axes[Y].source,
                                  .tile = parms->tile,
                                  .filtering = parms->filtering,
                                  .as_libdragon = true,
                                  .draw = blit.placement == ROTATED ? draw_rotated : draw_upright,
                                  .context = &blit};
    glow64_pieces_draw(&pieces);
}
