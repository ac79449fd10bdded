// Particles. The CPU only finds each one's tiles and raises their bounds; the RSP makes the RDP's commands.
//
// A sum does not depend on its order. So a particle that could wrap waits while the others are drawn, and one clamp
// then makes room for many.
#include "layer.h"

#include <math.h>

enum {
    UNIT_LOG2 = 5, // a record's lengths count 1/32 of a layer's pixel
    UNIT = 1 << UNIT_LOG2,
    MOST_WAITING = 96,
    ONE_STEP = 8, // of 5 bits, in 8
    FAINT_BATCH = 4,
    WORTH_CLAMPING = 191,   // particles are small and scattered, so a pass takes only the tiles that are nearly full
    FINE_BUDGET = 16 * 248, // of a call's peaks: any more would soon fill a fine layer, which costs a pass to coarsen
    NEAR_LOG2 = 13,         // a position or size within this is safe to convert
};

typedef struct {
    addblend_record record;
    addblend_box box; // in units, within the layer's pixels that it can touch
    int peak;         // 0 if it is not to be drawn
} placed_particle;

// What a call's loop keeps in registers.
typedef struct {
    float rounder; // see in_units
    uint32_t rounder_bits;
    int last_x, last_y;   // of the layer, in units
    addblend_tiles tiles; // the layer's, for boxes in units
    int quick_frames;     // that the RSP can draw
    bool darkens, has_depth;
} loop_constants;

// The particles of one sheet that are not yet queued. Only the waiting ones outlast a call.
static struct {
    surface_t texture; // a copy, since the caller's may be a temporary
    addblend_crop sheet;
    addblend_frames frames;
    bool fits_tmem;
    loop_constants loop;
    addblend_record *upright; // in the platform's room
    int upright_count, turned_count;
    addblend_record turned[ADDBLEND_TURNED_BATCH];
    addblend_record waiting[MOST_WAITING];
} pending;

static void draw_room(bool turned, int count) {
    addblend_brush_draw_particles(&addblend_frame.brush, &pending.sheet, &pending.frames, turned, count);
    rspq_flush();
}

static ADDBLEND_OUT_OF_LINE void send_all(void) {
    if (pending.upright_count) draw_room(false, pending.upright_count);
    if (pending.turned_count) {
        addblend_record *room = (addblend_record *)addblend_platform_room();
        for (int i = 0; i < pending.turned_count; i++) room[i] = pending.turned[i];
        draw_room(true, pending.turned_count);
    }
    pending.upright_count = pending.turned_count = 0;
}

static ADDBLEND_IN_LINE bool try_draw(const placed_particle *placed) {
    int amount = addblend_glow_amount(addblend_frame.brush.precision, placed->peak);
    addblend_tiles *tiles = &pending.loop.tiles;
    if (addblend_tiles_are_few(tiles, &placed->box) ? !addblend_tiles_try_add_small(tiles, &placed->box, amount)
                                                    : !addblend_tiles_try_add(tiles, &placed->box, amount))
        return false;
    int count, most;
    if ((uint16_t)placed->record.shape) {
        count = pending.turned_count++, most = ADDBLEND_TURNED_BATCH;
        pending.turned[count] = placed->record;
    } else {
        count = pending.upright_count++, most = ADDBLEND_UPRIGHT_BATCH;
        if (!count) pending.upright = (addblend_record *)addblend_platform_room();
        pending.upright[count] = placed->record;
    }
    // A batch shares its rounding, which takes a particle under one step for a whole one or for nothing.
    if (count + 1 >= (placed->peak < ONE_STEP ? FAINT_BATCH : most)) send_all();
    return true;
}

// From 0 to 1, where a NaN is 1.
static inline float depth_of(const addblend_particle_t *particle) {
    if (!addblend_is_below(particle->z, 0)) return addblend_is_below(particle->z, 128) && particle->z < 0 ? 0 : 1;
    return particle->z > 0 ? particle->z : 0;
}

// For a particle that is too large for the RSP, or whose sheet is too large for TMEM.
static ADDBLEND_OUT_OF_LINE void draw_as_sprite(const addblend_particle_t *particle) {
    const addblend_frames *frames = &pending.frames;
    assertf(particle->frame < frames->count, "addblend: a particle's frame is %d, and its sheet has %d",
            particle->frame, frames->count);
    if (!addblend_is_below(particle->size, 128) || particle->size < 0x1p-10F) return;
    send_all(); // the sprite may clamp, which must follow all that the bounds hold
    rdpq_blitparms_t parms = {.s0 = particle->frame % frames->columns * frames->width,
                              .t0 = particle->frame / frames->columns * frames->height,
                              .width = frames->width,
                              .height = frames->height,
                              .cx = frames->width / 2,
                              .cy = frames->height / 2,
                              .scale_x = particle->size / (float)frames->width,
                              .scale_y = particle->size / (float)frames->height,
                              .theta = (float)particle->turn * (6.2831853F / 65536)};
    addblend_brush *brush = &addblend_frame.brush;
    float sprites_depth = brush->depth;
    addblend_brush_set_depth(brush, depth_of(particle));
    addblend_sprite(&pending.texture, particle->x, particle->y, &parms, particle->color);
    brush->depth = sprites_depth;
}

// Adding a large enough number rounds a float to whole units, and leaves them in the sum's low bits. That takes a third
// of the time of multiplying and converting.
static inline float rounder_for(float zoom) { return 0x1.8p23F / (zoom * UNIT); }
static inline int in_units(float pixels, const loop_constants *loop) {
    return (int32_t)(addblend_bits_of(pixels + loop->rounder) - loop->rounder_bits);
}

// Returns false if it is off the layer.
static ADDBLEND_IN_LINE bool find_box(addblend_box *box, const loop_constants *loop, int x, int y, int radius,
                                      int turn) {
    // A corner reaches less than 23/16 of the radius, and the RDP keeps an edge to a quarter of a pixel.
    int reach = turn ? (radius * 23 >> 4) + UNIT / 4 : radius;
    // It covers the pixels whose top left corners are inside.
    int before = reach - (UNIT - 1), after = reach - 1;
    int left = x - before, right = x + after, top = y - before, bottom = y + after;
    if (__builtin_expect((left | top | (loop->last_x - right) | (loop->last_y - bottom)) < 0, 0)) {
        if (left < 0) left = 0;
        if (top < 0) top = 0;
        if (right > loop->last_x) right = loop->last_x;
        if (bottom > loop->last_y) bottom = loop->last_y;
        if (left >> UNIT_LOG2 > right >> UNIT_LOG2 || top >> UNIT_LOG2 > bottom >> UNIT_LOG2) return false;
    }
    box->x0 = left, box->y0 = top, box->x1 = right + 1, box->y1 = bottom + 1;
    return true;
}

static ADDBLEND_IN_LINE bool is_near(const addblend_particle_t *particle) {
    // The three numbers' bits together have an exponent no less than any of theirs, which mostly settles it at once.
    uint32_t all = addblend_bits_of(particle->x) | addblend_bits_of(particle->y) | addblend_bits_of(particle->size);
    if (__builtin_expect(addblend_bits_are_below(all, NEAR_LOG2), 1)) return true;
    return addblend_is_below(particle->x, NEAR_LOG2) && addblend_is_below(particle->y, NEAR_LOG2) &&
           addblend_is_below(particle->size, NEAR_LOG2);
}

// Returns false if the RSP cannot draw it.
static ADDBLEND_IN_LINE bool place(placed_particle *placed, const loop_constants *loop,
                                   const addblend_particle_t *particle, int turn) {
    int frame = particle->frame;
    if (!is_near(particle) || frame >= loop->quick_frames) return false;
    int side = in_units(particle->size, loop);
    int x = in_units(particle->x, loop), y = in_units(particle->y, loop);
    int radius = side >> 1, alpha = particle->color.a;
    if (__builtin_expect(side < 3 * UNIT / 2 || side > ADDBLEND_LARGEST_PARTICLE * UNIT, 0)) {
        if (side > ADDBLEND_LARGEST_PARTICLE * UNIT) return false;
        // As a sprite, a small one must not fall between pixels.
        turn = 0;
        if (side < UNIT) {
            alpha = side > 0 ? (alpha * side * side + UNIT * UNIT / 2) / (UNIT * UNIT) : 0;
            radius = UNIT / 2;
            x = (x + UNIT / 2) & -UNIT, y = (y + UNIT / 2) & -UNIT;
        }
    }
    placed->record.shape = addblend_word((uint32_t)x << 16 | (uint16_t)y, turn) | (uint64_t)radius << 16;
    if (!find_box(&placed->box, loop, x, y, radius, turn)) {
        placed->peak = 0;
        return true;
    }
    alpha = addblend_glow_alpha(alpha);
    uint32_t depth = loop->has_depth ? (uint32_t)(int)(depth_of(particle) * 0x7FFF) : 0;
    uint32_t color = (color_to_packed32(particle->color) & ~255U) | alpha;
    placed->record.look = addblend_word(color, depth << 16) + frame;
    placed->peak = addblend_glow_peak(loop->darkens, &particle->color, alpha);
    return true;
}

static ADDBLEND_IN_LINE void keep_waiting(const placed_particle *placed) {
    pending.waiting[addblend_frame.waiting_particles++] = placed->record;
}

static ADDBLEND_OUT_OF_LINE void emit(const addblend_particle_t *particle) {
    placed_particle placed;
    if (!place(&placed, &pending.loop, particle, particle->turn))
        draw_as_sprite(particle);
    else if (placed.peak && !try_draw(&placed))
        keep_waiting(&placed);
}

// As emit in a coarse layer, for as long as the particles are upright and small, and need only a place in the batch or
// among the waiting. Returns the first that it has left. The loop makes no call, and so keeps its numbers in registers:
// two variables that fell on one line of the CPU's cache would double its time.
static ADDBLEND_IN_LINE const addblend_particle_t *emit_plain(bool has_depth, const addblend_particle_t *next,
                                                              const addblend_particle_t *end) {
    loop_constants loop = pending.loop;
    loop.darkens = false, loop.has_depth = has_depth;
    addblend_record *record = pending.upright + pending.upright_count;
    const addblend_record *batch_end = pending.upright + ADDBLEND_UPRIGHT_BATCH;
    for (placed_particle placed; next != end && record != batch_end; next++) {
        if (next->turn || !place(&placed, &loop, next, 0) || placed.peak < ONE_STEP) break;
        if (!addblend_tiles_are_few(&loop.tiles, &placed.box)) break;
        int amount = addblend_glow_amount(ADDBLEND_COARSE, placed.peak);
        if (__builtin_expect(!addblend_tiles_try_add_small(&loop.tiles, &placed.box, amount), 0)) {
            keep_waiting(&placed);
            if (addblend_frame.waiting_particles == MOST_WAITING) end = next + 1;
            continue;
        }
        // A read that misses the cache waits for every uncached write before it, so miss now.
        if (next + 1 != end) {
            (void)*(const volatile char *)&next[1];
            (void)*(const volatile char *)&next[1].frame;
        }
        *record++ = placed.record;
    }
    pending.upright_count = (int)(record - pending.upright);
    return next;
}

static ADDBLEND_OUT_OF_LINE const addblend_particle_t *emit_flat(const addblend_particle_t *next,
                                                                 const addblend_particle_t *end) {
    return emit_plain(false, next, end);
}

static ADDBLEND_OUT_OF_LINE const addblend_particle_t *emit_deep(const addblend_particle_t *next,
                                                                 const addblend_particle_t *end) {
    return emit_plain(true, next, end);
}

// Makes room, and draws those of the waiting particles that then fit.
static ADDBLEND_OUT_OF_LINE void retry_waiting(void) {
    send_all();
    addblend_make_room(WORTH_CLAMPING);
    const addblend_record *end = pending.waiting + addblend_frame.waiting_particles;
    addblend_frame.waiting_particles = 0;
    for (const addblend_record *record = pending.waiting; record < end; record++) {
        const uint64_t shape = record->shape;
        const color_t color = color_from_packed32((uint32_t)(record->look >> 32));
        placed_particle placed;
        placed.record = *record;
        placed.peak = addblend_glow_peak(pending.loop.darkens, &color, color.a);
        if (find_box(&placed.box, &pending.loop, (int16_t)(shape >> 48), (int16_t)(shape >> 32),
                     (uint16_t)(shape >> 16), (uint16_t)shape) &&
            !try_draw(&placed))
            keep_waiting(&placed);
    }
}

static void emit_all(const addblend_particle_t *next, int count) {
    if (!count) return;
    for (const addblend_particle_t *end = next + count; next < end;) {
        if (!next->turn && !pending.loop.darkens && addblend_frame.brush.precision == ADDBLEND_COARSE) {
            if (!pending.upright_count) pending.upright = (addblend_record *)addblend_platform_room();
            next = (pending.loop.has_depth ? emit_deep : emit_flat)(next, end);
        }
        if (pending.upright_count == ADDBLEND_UPRIGHT_BATCH)
            send_all();
        else if (next < end && addblend_frame.waiting_particles < MOST_WAITING)
            emit(next++);
        while (addblend_frame.waiting_particles == MOST_WAITING) retry_waiting();
    }
}

static void finish_call(void) {
    send_all();
    addblend_brush_set_depth(&addblend_frame.brush, addblend_frame.brush.depth); // in place of the last particle's
}

void addblend_draw_waiting_particles(void) {
    if (!addblend_frame.waiting_particles) return;
    while (addblend_frame.waiting_particles) retry_waiting();
    finish_call();
}

static void choose_sheet(const addblend_sheet_t *sheet) {
    assertf(sheet && sheet->texture && sheet->texture->buffer, "addblend: the sheet has no pixels");
    const surface_t *texture = sheet->texture, *last = &pending.texture;
    int columns = sheet->columns ? sheet->columns : 1, rows = sheet->rows ? sheet->rows : 1;
    if (texture->buffer == last->buffer && texture->flags == last->flags && texture->width == last->width &&
        texture->height == last->height && texture->stride == last->stride && columns == pending.frames.columns &&
        rows == pending.frames.count / columns)
        return;
    assertf(columns > 0 && rows > 0 && texture->width % columns == 0 && texture->height % rows == 0,
            "addblend: a sheet of %dx%d texels cannot be cut into %dx%d frames", texture->width, texture->height,
            columns, rows);
    addblend_draw_waiting_particles();
    pending.texture = *texture;
    pending.sheet = (addblend_crop){.texture = &pending.texture, .s = {0, texture->width}, .t = {0, texture->height}};
    pending.frames = (addblend_frames){.columns = columns,
                                       .count = columns * rows,
                                       .width = texture->width / columns,
                                       .height = texture->height / rows};
    pending.fits_tmem = pending.frames.count <= ADDBLEND_MOST_FRAMES && addblend_fits_tmem(&pending.sheet);
}

static void start_call(const char *call, const addblend_sheet_t *sheet, const addblend_particle_t *particles,
                       int count) {
    addblend_check_drawing(call);
    assertf(count >= 0 && (particles || !count), "addblend: there is no array of %d particles", count);
    pending.upright_count = pending.turned_count = 0;
    choose_sheet(sheet);
    addblend_frame.has_glows = true;
    const addblend_brush *brush = &addblend_frame.brush;
    for (int i = 0, peaks = 0; i < count && brush->precision == ADDBLEND_FINE; i++) {
        peaks += addblend_glow_peak(brush->darkens, &particles[i].color, particles[i].color.a);
        if (peaks > FINE_BUDGET) addblend_make_room(WORTH_CLAMPING);
    }
    float rounder = rounder_for(addblend_frame.zoom);
    pending.loop = (loop_constants){.rounder = rounder,
                                    .rounder_bits = addblend_bits_of(rounder),
                                    .last_x = brush->layer->width * UNIT - 1,
                                    .last_y = brush->layer->height * UNIT - 1,
                                    .tiles = addblend_frame.layer->tiles,
                                    .darkens = brush->darkens,
                                    .has_depth = brush->layer_depth != NULL,
                                    .quick_frames = pending.fits_tmem ? pending.frames.count : 0};
    pending.loop.tiles.shift += UNIT_LOG2;
}

void addblend_particles(const addblend_sheet_t *sheet, const addblend_particle_t *particles, int count) {
    start_call(__func__, sheet, particles, count);
    emit_all(particles, count);
    finish_call();
}

// ---- Billboards ----

addblend_camera_t addblend_camera(const float *projection, const float *view, int x, int y, int width, int height) {
    assertf(projection && view, "addblend: a camera needs both matrices");
    // The viewport takes x and y from -1 to 1 onto its pixels, with y downwards, and z from -1 to 1 onto 0 to 1.
    const float scales[3] = {0.5F * (float)width, -0.5F * (float)height, 0.5F};
    const float middles[3] = {(float)x + 0.5F * (float)width, (float)y + 0.5F * (float)height, 0.5F};
    addblend_camera_t camera;
    float scale_squared = 0;
    for (int column = 0; column < 4; column++) {
        float clip[4] = {0};
        for (int i = 0; i < 16; i++) clip[i % 4] += projection[i] * view[4 * column + i / 4];
        for (int row = 0; row < 3; row++) camera.rows[row][column] = clip[row] * scales[row] + clip[3] * middles[row];
        camera.rows[3][column] = clip[3];
        if (column < 3) scale_squared += view[4 * column + 1] * view[4 * column + 1];
    }
    camera.pixels_per_unit = fabsf(projection[5] * scales[1]) * sqrtf(scale_squared);
    return camera;
}

static inline float along(const float row[4], const addblend_particle_t *at) {
    return row[0] * at->x + row[1] * at->y + row[2] * at->z + row[3];
}

bool addblend_project(const addblend_camera_t *camera, addblend_particle_t *particle) {
    enum { FINITE_LOG2 = 40 };
    if (!addblend_is_below(particle->x, FINITE_LOG2) || !addblend_is_below(particle->y, FINITE_LOG2) ||
        !addblend_is_below(particle->z, FINITE_LOG2) || !addblend_is_below(particle->size, FINITE_LOG2))
        return false;
    float w = along(camera->rows[3], particle), depth = along(camera->rows[2], particle);
    if (w < 0x1p-20F || depth < 0 || depth > w) return false;
    float per_w = 1 / w, x = along(camera->rows[0], particle), y = along(camera->rows[1], particle);
    particle->x = x * per_w, particle->y = y * per_w;
    particle->z = depth < w ? depth * per_w : 1;
    particle->size *= camera->pixels_per_unit * per_w;
    return true;
}

void addblend_billboards(const addblend_camera_t *camera, const addblend_sheet_t *sheet,
                         const addblend_particle_t *particles, int count) {
    enum { AT_ONCE = 28 };
    assertf(camera, "addblend: the camera is NULL");
    start_call(__func__, sheet, particles, count);
    for (int i = 0; i < count;) {
        addblend_particle_t on_screen[AT_ONCE];
        int in_view = 0;
        for (; i < count && in_view < AT_ONCE; i++) {
            on_screen[in_view] = particles[i];
            in_view += addblend_project(camera, &on_screen[in_view]);
        }
        emit_all(on_screen, in_view);
    }
    finish_call();
}
