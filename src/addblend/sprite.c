// Sprites and smoke. A game draws hundreds in a loop, and code that misses the CPU's 16 KiB cache runs six times as
// slowly. So all that the usual sprite needs is short and lies together here, and the rest is out of line.
#include "layer.h"

#include <math.h>

// A usual sprite keeps within these, so that its numbers fit 32 bits.
enum { NEAR_LOG2 = 12, LARGEST_SCALE_LOG2 = 5, MOST_TEXELS = 256, FARTHEST_HOTSPOT = 256 };

enum { PIXEL = ADDBLEND_PIXEL, TEXTURE_RECTANGLE = 0xE4 };

static inline int round_up(int32_t position) { return (position + PIXEL - 1) >> 16; }
static inline int pixel_at(int32_t position) { return position > 0 ? round_up(position) : 0; }

// One of the texture's two directions.
typedef struct {
    int start, count; // the crop
    int hotspot;
    bool flipped;
    float scale;
} sprite_axis;

static ADDBLEND_IN_LINE sprite_axis s_axis(const surface_t *texture, const rdpq_blitparms_t *parms) {
    return (sprite_axis){parms->s0, parms->width ? parms->width : texture->width, parms->cx, parms->flip_x,
                         addblend_is_below(parms->scale_x, -126) ? 1 : parms->scale_x};
}

static ADDBLEND_IN_LINE sprite_axis t_axis(const surface_t *texture, const rdpq_blitparms_t *parms) {
    return (sprite_axis){parms->t0, parms->height ? parms->height : texture->height, parms->cy, parms->flip_y,
                         addblend_is_below(parms->scale_y, -126) ? 1 : parms->scale_y};
}

static ADDBLEND_IN_LINE bool is_usual(const sprite_axis *axis, float position) {
    return addblend_is_below(position, NEAR_LOG2) && addblend_is_below(axis->scale, LARGEST_SCALE_LOG2) &&
           (unsigned)axis->count <= MOST_TEXELS && (unsigned)axis->hotspot + FARTHEST_HOTSPOT <= 2 * FARTHEST_HOTSPOT;
}

// ---- The usual upright sprite ----

// One side of a Texture Rectangle.
typedef struct {
    int first, end;  // pixels
    int texel, step; // at the first, in s10.5, and for each further one, in s5.10
} rectangle_side;

// The step for a texel of some length. A division takes 37 cycles, and most sides are scaled as the one before was.
typedef struct {
    int32_t per_texel;
    int16_t step;
    bool is_exact;
} texel_step;

static ADDBLEND_IN_LINE const texel_step *step_for(int32_t per_texel) {
    static texel_step last;
    if (__builtin_expect(last.per_texel != per_texel, 0)) {
        uint32_t half = (uint32_t)per_texel / 2, rounded = 1024 * PIXEL + half;
        last.per_texel = per_texel;
        last.step = (int16_t)(rounded / per_texel);
        last.is_exact = rounded % per_texel == half;
    }
    return &last;
}

// Returns false if it is thinner than a pixel, or if the step's few bits would move the texture by a quarter of one.
static ADDBLEND_IN_LINE bool fit_side(rectangle_side *side, const sprite_axis *axis, float position, float units) {
    int32_t per_texel = (int32_t)(axis->scale * units), start = (int32_t)(position * units) - axis->hotspot * per_texel;
    int32_t length = axis->count * per_texel;
    bool backwards = axis->flipped;
    if (per_texel < 0) start += length, length = -length, per_texel = -per_texel, backwards = !backwards;
    if (length < PIXEL || per_texel <= PIXEL / 31) return false;
    const texel_step *found = step_for(per_texel);
    int32_t step = found->step;
    if (length >> 15 > step && !found->is_exact) return false;

    side->first = pixel_at(start);
    side->end = round_up(start + length);
    // A texel's centre is at its whole coordinate.
    int further = (int)((((uint32_t)(side->first * PIXEL - start) >> 6) * step + (1 << 14)) >> 15);
    side->texel = 32 * (axis->start - axis->flipped) + (backwards ? 32 * axis->count - further : further);
    side->step = backwards ? -step : step;
    return side->end <= ADDBLEND_TARGET_SIZE;
}

// These two write the commands and set the box. They return the commands' end, or NULL if the sprite is not usual.
static ADDBLEND_IN_LINE uint64_t *write_upright(uint64_t *words, addblend_box *box, const surface_t *texture,
                                                const rdpq_blitparms_t *parms, float x, float y, float zoom) {
    const sprite_axis s = s_axis(texture, parms), t = t_axis(texture, parms);
    rectangle_side across, down;
    if (__builtin_expect(!is_usual(&s, x) || !is_usual(&t, y) || !fit_side(&across, &s, x, zoom * PIXEL) ||
                             !fit_side(&down, &t, y, zoom * PIXEL),
                         0))
        return NULL;
    box->x0 = across.first, box->y0 = down.first, box->x1 = across.end, box->y1 = down.end;
    // Pixels are in quarters. The right edge stops one short, or the RDP would spend time on one more pixel in each
    // row. The words mean nothing if the box is empty.
    words[0] = addblend_word((uint32_t)TEXTURE_RECTANGLE << 24 | (uint32_t)(4 * across.end - 1) << 12 |
                                 (uint32_t)down.end << 2,
                             TILE0 << 24 | (uint32_t)across.first << 14 | (uint32_t)down.first << 2);
    words[1] = addblend_word((uint32_t)across.texel << 16 | (uint16_t)down.texel,
                             (uint32_t)across.step << 16 | (uint16_t)down.step);
    return words + 2;
}

// ---- The usual turned sprite ----

// In s15.16 pixels.
typedef struct {
    int32_t x, y;
} point;

// The low 32 bits of a number times one in s15.16. Shifting first lets the CPU use one wide multiplication.
static inline uint32_t times(int32_t number, int32_t fixed) {
    return (uint32_t)(((uint64_t)number << 16) * (uint64_t)fixed >> 32);
}

// The RDP also walks the quarters of a row, where a shallow edge would only make the row's span longer.
static ADDBLEND_IN_LINE void set_edge(addblend_edge *edge, const point *through, int32_t slope, int first_row,
                                      int end_row) {
    edge->x = (int32_t)((uint32_t)through->x + times(slope, first_row * PIXEL - through->y));
    edge->slope = end_row - first_row > 1 ? slope : 0;
}

// `per_x` and `per_y` are in s10.21.
static ADDBLEND_IN_LINE void set_ramp(addblend_ramp *ramp, const sprite_axis *axis, const point *middle, float per_x,
                                      float per_y) {
    ramp->per_x = (int32_t)per_x, ramp->per_y = (int32_t)per_y;
    // A texel's centre is at its whole coordinate. The RDP truncates to 1/32 of a texel, so half of that rounds.
    uint32_t at_middle =
        (uint32_t)(2 * (axis->start - axis->flipped) + axis->count) * (ADDBLEND_TEXEL / 2) + ADDBLEND_TEXEL / 64;
    ramp->at_origin =
        at_middle - (uint32_t)(((int64_t)ramp->per_x * middle->x + (int64_t)ramp->per_y * middle->y) >> 16);
}

static ADDBLEND_IN_LINE uint64_t *write_turned(uint64_t *words, addblend_box *box, const surface_t *texture,
                                               const rdpq_blitparms_t *parms, float x, float y, float zoom) {
    enum { SHALLOWEST_LOG2 = -9, RDP_REACH = 1500 * PIXEL }; // with a row of the shallowest edge, under 2048
    const sprite_axis s = s_axis(texture, parms), t = t_axis(texture, parms);
    if (!is_usual(&s, x) || !is_usual(&t, y) || !addblend_is_below(parms->theta, 24)) return NULL;
    const addblend_direction direction = addblend_direction_of(parms->theta);
    // Lengths are in 1/65536 of the target's pixels, and these two are of half a texel.
    float units = zoom * PIXEL, half_s = s.scale * (0.5F * units), half_t = t.scale * (0.5F * units);
    float half_width = fabsf(half_s * (float)s.count), half_height = fabsf(half_t * (float)t.count);
    float sine = direction.sine, cosine = direction.cosine, both = sine * cosine;
    if (addblend_is_below(both, SHALLOWEST_LOG2) || addblend_is_below(half_width, 16) ||
        addblend_is_below(half_height, 16))
        return NULL;
    x *= units, y *= units;
    if (s.count != 2 * s.hotspot || t.count != 2 * t.hotspot) {
        float along_s = half_s * (float)(s.count - 2 * s.hotspot), along_t = half_t * (float)(t.count - 2 * t.hotspot);
        if (!addblend_is_below(fabsf(along_s) + fabsf(along_t), 16 + NEAR_LOG2)) return NULL;
        x += along_s * cosine + along_t * sine;
        y += along_t * cosine - along_s * sine;
    }
    const point middle = {(int32_t)x, (int32_t)y};

    // One pair of sides goes down to the right, along (across, down), and the other down to the left.
    float across = fabsf(cosine), down = fabsf(sine), rightward = half_width, leftward = half_height;
    if (both > 0) across = fabsf(sine), down = fabsf(cosine), rightward = half_height, leftward = half_width;
    int32_t reach = (int32_t)(rightward * across + leftward * down);
    int32_t left_drop = (int32_t)(leftward * across), right_drop = (int32_t)(rightward * down);
    int32_t top = middle.y - left_drop - right_drop;
    const point left = {middle.x - reach, top + 2 * left_drop}, right = {middle.x + reach, top + 2 * right_drop};
    int top_row = pixel_at(top), left_row = pixel_at(left.y), right_row = pixel_at(right.y);
    int bottom_row = pixel_at(left.y + 2 * right_drop);
    if (left.x < -RDP_REACH || right.x > RDP_REACH || bottom_row > ADDBLEND_TARGET_SIZE) return NULL;
    // Each edge passes through the left or the right corner, so only the RDP's rounding can take it beyond them.
    box->x0 = pixel_at(left.x - PIXEL / 4), box->x1 = round_up(right.x + PIXEL / 4);
    box->y0 = top_row, box->y1 = bottom_row;

    float per_both = PIXEL / fabsf(both), per_area = 0.5F * PIXEL * ADDBLEND_TEXEL / (half_s * half_t);
    int32_t falls_right = (int32_t)(across * across * per_both), falls_left = -(int32_t)(down * down * per_both);
    float per_s = (s.flipped ? -half_t : half_t) * per_area, per_t = (t.flipped ? -half_s : half_s) * per_area;
    addblend_triangle part;
    set_ramp(&part.s, &s, &middle, per_s * cosine, -per_s * sine);
    set_ramp(&part.t, &t, &middle, per_t * sine, per_t * cosine);
    part.end_row = top_row;
#pragma GCC unroll 1
    for (int32_t left_slope = falls_left; part.end_row < bottom_row; left_slope = falls_right) {
        int first = part.first_row = part.end_row, end = part.end_row = left_slope < 0 ? left_row : bottom_row;
        if (first == end) continue;
        part.middle_row = right_row < first ? first : right_row < end ? right_row : end;
        set_edge(&part.left, &left, left_slope, first, end);
        set_edge(&part.upper_right, &right, falls_right, first, part.middle_row);
        set_edge(&part.lower_right, &right, falls_left, part.middle_row, end);
        words = addblend_write_triangle(words, &part);
    }
    return words;
}

// ---- Any sprite ----

static const rdpq_blitparms_t default_parms;

// Whether TMEM holds its texels. If so, they have been checked before.
static ADDBLEND_IN_LINE bool is_loaded(const surface_t *texture, const rdpq_blitparms_t *parms) {
    if (!texture) return false;
    const sprite_axis s = s_axis(texture, parms), t = t_axis(texture, parms);
    const addblend_texels *loaded = &addblend_frame.brush.loaded;
    return addblend_brush_has_texture(&addblend_frame.brush, texture) && loaded->s.start == s.start &&
           loaded->s.end - s.start == s.count && loaded->t.start == t.start && loaded->t.end - t.start == t.count;
}

static addblend_crop crop_of(const surface_t *texture, const rdpq_blitparms_t *parms) {
    assertf(texture && texture->buffer, "addblend: the texture has no pixels");
    glow64_texel_range s = glow64_crop(parms->s0, parms->width, texture->width);
    glow64_texel_range t = glow64_crop(parms->t0, parms->height, texture->height);
    assertf(s.start >= 0 && s.start < s.end && s.end <= texture->width && t.start >= 0 && t.start < t.end &&
                t.end <= texture->height,
            "addblend: the texels from %d,%d to %d,%d are no part of a %dx%d texture", s.start, t.start, s.end, t.end,
            texture->width, texture->height);
    return (addblend_crop){.texture = texture, .s = s, .t = t};
}

static ADDBLEND_OUT_OF_LINE bool fits_tmem(const surface_t *texture, const rdpq_blitparms_t *parms) {
    const addblend_crop crop = crop_of(texture, parms);
    return addblend_fits_tmem(&crop);
}

static ADDBLEND_OUT_OF_LINE void load(const surface_t *texture, const rdpq_blitparms_t *parms) {
    const addblend_crop crop = crop_of(texture, parms);
    addblend_brush_load(&addblend_frame.brush, &crop);
}

// The box's sides come apart, or the compiler would pack them for every sprite.
static ADDBLEND_OUT_OF_LINE void raise_bounds(int x0, int y0, int x1, int y1, int peak) {
    while (!addblend_tiles_try_add(&addblend_frame.tiles, &(addblend_box){x0, y0, x1, y1},
                                   addblend_glow_amount(addblend_frame.brush.precision, peak)))
        addblend_make_room(ADDBLEND_WORTH_CLAMPING);
}

// These three ready the layer and the brush for a sprite in a box of its target, and turn its tint into the primitive
// colour. They return false if it need not be drawn.

static ADDBLEND_IN_LINE bool prepare_glow(const addblend_box *box, color_t *tint) {
    addblend_brush *brush = &addblend_frame.brush;
    tint->a = addblend_glow_alpha(tint->a);
    int peak = addblend_glow_peak(brush->darkens, tint, tint->a);
    if (peak == 0) return false;
    addblend_tiles *tiles = &addblend_frame.tiles;
    if (!addblend_tiles_are_few(tiles, box) ||
        !addblend_tiles_try_add_small(tiles, box, addblend_glow_amount(brush->precision, peak)))
        raise_bounds(box->x0, box->y0, box->x1, box->y1, peak);
    addblend_frame.has_glows = true;
    addblend_brush_count_glow(brush, box, peak);
    return true;
}

static bool prepare_layer_smoke(const addblend_box *box, color_t *tint) {
    addblend_layer_t *layer = addblend_frame.layer;
    bool is_lit = addblend_tiles_exceed(&layer->tiles, *box, 0);
    if (is_lit) addblend_clamp_to_white(*box); // half of an unclamped 200 would still be white
    if (!addblend_holds_whole_frame(layer->blending.mode)) {
        *tint = RGBA32(0, 0, 0, tint->a);
        return is_lit;
    }
    *tint = RGBA32(tint->r / 8, tint->g / 8, tint->b / 8, tint->a);
    addblend_tiles_cover(&layer->tiles, *box, addblend_brightest(tint));
    return true;
}

static ADDBLEND_IN_LINE bool prepare(addblend_brush_modes modes, addblend_box *box, color_t *tint) {
    bool on_screen = modes == ADDBLEND_BRUSH_SCREEN_SMOKE;
    int width = on_screen ? addblend_frame.layer->screen.width : addblend_frame.width;
    int height = on_screen ? addblend_frame.layer->screen.height : addblend_frame.height;
    if (box->x1 > width) box->x1 = width;
    if (box->y1 > height) box->y1 = height;
    if (box->x0 >= box->x1 || box->y0 >= box->y1) return false;
    if (modes == ADDBLEND_BRUSH_GLOWS && !prepare_glow(box, tint)) return false;
    if (modes == ADDBLEND_BRUSH_LAYER_SMOKE && !prepare_layer_smoke(box, tint)) return false;
    addblend_brush_use(&addblend_frame.brush, modes);
    return true;
}

static ADDBLEND_OUT_OF_LINE void draw_unusual(addblend_brush_modes modes, const surface_t *texture,
                                              const rdpq_blitparms_t *parms, color_t tint, float x, float y,
                                              float zoom) {
    const addblend_crop crop = crop_of(texture, parms);
    addblend_outline outline;
    if (!addblend_outline_place(&outline, &crop, parms, x, y, zoom)) return;
    tint.a = (uint8_t)((float)tint.a * outline.fullness + 0.5F);
    addblend_box box = addblend_box_within(outline.box, ADDBLEND_TARGET_SIZE, ADDBLEND_TARGET_SIZE);
    if (prepare(modes, &box, &tint)) addblend_brush_draw_outline(&addblend_frame.brush, &crop, &outline, tint);
}

static ADDBLEND_IN_LINE void draw(addblend_brush_modes modes, const surface_t *texture, float x, float y,
                                  const rdpq_blitparms_t *parms, color_t tint) {
    if (!parms) parms = &default_parms;
    float zoom = modes == ADDBLEND_BRUSH_SCREEN_SMOKE ? 1 : addblend_frame.zoom;
    bool loaded = is_loaded(texture, parms);
    uint64_t *words = addblend_platform_room(), *end = NULL;
    addblend_box box;
    if (__builtin_expect(loaded, 1) || fits_tmem(texture, parms)) {
        end = addblend_is_below(parms->theta, -14) ? write_upright(words + 1, &box, texture, parms, x, y, zoom)
                                                   : write_turned(words + 1, &box, texture, parms, x, y, zoom);
    }
    if (__builtin_expect(!end, 0)) {
        draw_unusual(modes, texture, parms, tint, x, y, zoom);
    } else if (prepare(modes, &box, &tint)) {
        if (__builtin_expect(!loaded, 0)) load(texture, parms);
        words[0] = addblend_primitive_color(tint);
        addblend_platform_send(end);
    }
}

void addblend_sprite(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint) {
    addblend_check_drawing(__func__);
    addblend_brush_round(&addblend_frame.brush);
    draw(ADDBLEND_BRUSH_GLOWS, texture, x, y, parms, tint);
}

static ADDBLEND_OUT_OF_LINE void draw_smoke(bool on_screen, const surface_t *texture, float x, float y,
                                            const rdpq_blitparms_t *parms, color_t tint) {
    draw(on_screen ? ADDBLEND_BRUSH_SCREEN_SMOKE : ADDBLEND_BRUSH_LAYER_SMOKE, texture, x, y, parms, tint);
}

// The picture is the scene plus the layer. Smoke dims both, and its colour goes to the scene alone.
void addblend_smoke(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint) {
    addblend_check_drawing(__func__);
    addblend_draw_waiting_particles();
    bool has_scene = !addblend_holds_whole_frame(addblend_frame.layer->blending.mode);
    if (addblend_frame.has_glows || !has_scene) draw_smoke(false, texture, x, y, parms, tint);
    if (has_scene) draw_smoke(true, texture, x, y, parms, tint);
}

// ---- The Triangle command ----

// A word of the whole parts of an s and a t, and two words later one of their fractions. There is no w.
static ADDBLEND_IN_LINE void write_pair(uint64_t *words, uint32_t s, uint32_t t) {
    words[0] = addblend_word((s & 0xFFFF0000) | t >> 16, 0);
    words[2] = addblend_word(s << 16 | (t & 0xFFFF), 0);
}

static ADDBLEND_IN_LINE uint32_t at_start(const addblend_ramp *ramp, const addblend_triangle *triangle) {
    return ramp->at_origin + times(ramp->per_x, triangle->left.x) +
           (uint32_t)ramp->per_y * (uint32_t)triangle->first_row;
}

static ADDBLEND_IN_LINE uint32_t along_edge(const addblend_ramp *ramp, const addblend_triangle *triangle) {
    return (uint32_t)ramp->per_y + times(ramp->per_x, triangle->left.slope);
}

ADDBLEND_OUT_OF_LINE uint64_t *addblend_write_triangle(uint64_t *words, const addblend_triangle *triangle) {
    const uint32_t textured_with_major_edge_on_left = 0xCA800000;
    // Rows are in quarters.
    words[0] = addblend_word(textured_with_major_edge_on_left | TILE0 << 16 | 4 * triangle->end_row,
                             4 * triangle->middle_row << 16 | 4 * triangle->first_row);
    words[1] = addblend_word(triangle->lower_right.x, triangle->lower_right.slope);
    words[2] = addblend_word(triangle->left.x, triangle->left.slope);
    words[3] = addblend_word(triangle->upper_right.x, triangle->upper_right.slope);
    const addblend_ramp *s = &triangle->s, *t = &triangle->t;
    // The CPU queues only four uncached writes. In this order, it multiplies while they go out.
    write_pair(words + 4, at_start(s, triangle), at_start(t, triangle));
    write_pair(words + 5, s->per_x, t->per_x);
    write_pair(words + 8, along_edge(s, triangle), along_edge(t, triangle));
    write_pair(words + 9, s->per_y, t->per_y);
    return words + 12;
}
