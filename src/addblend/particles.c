// Particles. The CPU only finds each one's tiles and raises their bounds; the RSP makes the RDP's commands.
//
// A sum does not depend on its order. So a particle that could wrap waits while the others are drawn, and one clamp
// then makes room for many.
#include "layer.h"

#include <math.h>

enum {
    UNIT = 32, // a record's lengths count 1/32 of a layer's pixel
    MOST_WAITING = 48,
    FAINT_BATCH = 4,
    WORTH_CLAMPING = 191,   // particles are small and scattered, so a pass takes only the tiles that are nearly full
    FINE_BUDGET = 16 * 248, // of a call's peaks: any more would soon fill a fine layer, which costs a pass to coarsen
    NEAR_LOG2 = 13,         // a position or size within this is safe to convert
};

typedef struct {
    addblend_record record;
    int16_t x0, y0, x1, y1; // the layer's pixels that it can touch
    int peak;
} placed_particle;

typedef struct {
    int count;
    addblend_record records[ADDBLEND_UPRIGHT_BATCH];
} batch;

// One call's state.
typedef struct {
    addblend_brush *brush;
    addblend_layer_t *layer;
    addblend_crop sheet;
    addblend_frames frames;
    bool fits_tmem;
    float units; // for each of the screen's pixels
    batch upright, turned;
    int waiting_count;
    placed_particle waiting[MOST_WAITING];
} emitter;

static void send(emitter *e, batch *full) {
    if (!full->count) return;
    addblend_brush_draw_particles(e->brush, &e->sheet, &e->frames, full == &e->turned, full->records, full->count);
    full->count = 0;
    rspq_flush();
}

static inline __attribute__((always_inline)) bool try_draw(emitter *e, addblend_record record, const addblend_box *box,
                                                           int peak) {
    if (!addblend_tiles_try_add(&e->layer->tiles, box, addblend_brush_amount(e->brush, peak))) return false;
    bool turned = (uint16_t)record.shape != 0;
    batch *open = turned ? &e->turned : &e->upright;
    open->records[open->count++] = record;
    // A batch shares its rounding, which takes a particle under one step for a whole one or for nothing.
    int most = peak < 8 ? FAINT_BATCH : turned ? ADDBLEND_TURNED_BATCH : ADDBLEND_UPRIGHT_BATCH;
    if (open->count >= most) send(e, open);
    return true;
}

static void send_all(emitter *e) {
    send(e, &e->upright);
    send(e, &e->turned);
}

// Makes room, and draws those of the waiting particles that then fit.
static void retry_waiting(emitter *e) {
    send_all(e);
    addblend_make_room(WORTH_CLAMPING);
    int count = e->waiting_count;
    e->waiting_count = 0;
    for (const placed_particle *p = e->waiting; p < e->waiting + count; p++) {
        if (!try_draw(e, p->record, &(addblend_box){p->x0, p->y0, p->x1, p->y1}, p->peak))
            e->waiting[e->waiting_count++] = *p;
    }
}

// From 0 to 1, where a NaN is 1.
static inline float depth_of(const addblend_particle_t *particle) {
    if (!addblend_is_below(particle->z, 0)) return addblend_is_below(particle->z, 128) && particle->z < 0 ? 0 : 1;
    return particle->z > 0 ? particle->z : 0;
}

// For a particle that is too large for the RSP, or whose sheet is too large for TMEM.
static __attribute__((noinline)) void draw_as_sprite(emitter *e, const addblend_particle_t *particle) {
    if (!addblend_is_below(particle->size, 128) || particle->size < 0x1p-10F) return;
    send_all(e); // the sprite may clamp, which must follow all that the bounds hold
    const addblend_frames *frames = &e->frames;
    rdpq_blitparms_t parms = {.s0 = particle->frame % frames->columns * frames->width,
                              .t0 = particle->frame / frames->columns * frames->height,
                              .width = frames->width,
                              .height = frames->height,
                              .cx = frames->width / 2,
                              .cy = frames->height / 2,
                              .scale_x = particle->size / (float)frames->width,
                              .scale_y = particle->size / (float)frames->height,
                              .theta = (float)particle->turn * (6.2831853F / 65536)};
    float sprites_depth = e->brush->depth;
    addblend_brush_set_depth(e->brush, depth_of(particle));
    addblend_sprite(e->sheet.texture, particle->x, particle->y, &parms, particle->color);
    e->brush->depth = sprites_depth;
}

static inline int pixel_from(int units) { return (units + UNIT - 1) >> 5; }

static inline __attribute__((always_inline)) void emit(emitter *e, const addblend_particle_t *particle) {
    assertf(particle->frame < e->frames.count, "addblend: a particle's frame is %d, and its sheet has %d",
            particle->frame, e->frames.count);
    bool near = addblend_is_below(particle->x, NEAR_LOG2) && addblend_is_below(particle->y, NEAR_LOG2) &&
                addblend_is_below(particle->size, NEAR_LOG2);
    int side = near ? (int)(particle->size * e->units) : INT16_MAX, radius = side >> 1;
    if (__builtin_expect(side > ADDBLEND_LARGEST_PARTICLE * UNIT || !e->fits_tmem, 0)) {
        draw_as_sprite(e, particle);
        return;
    }
    int x = (int)(particle->x * e->units), y = (int)(particle->y * e->units), turn = particle->turn;
    color_t tint = particle->color;
    if (__builtin_expect(side < 3 * UNIT / 2, 0)) {
        // As a sprite, it must not fall between pixels.
        turn = 0;
        if (side < UNIT) {
            tint.a = side > 0 ? (tint.a * side * side + UNIT * UNIT / 2) / (UNIT * UNIT) : 0;
            radius = UNIT / 2;
            x = (x + UNIT / 2) & -UNIT, y = (y + UNIT / 2) & -UNIT;
        }
    }
    // A corner reaches less than 23/16 of the radius, and the RDP keeps an edge to a quarter of a pixel.
    int reach = turn ? radius * 23 / 16 + UNIT / 4 : radius;
    addblend_box box = {pixel_from(x - reach), pixel_from(y - reach), pixel_from(x + reach), pixel_from(y + reach)};
    if (box.x0 < 0) box.x0 = 0;
    if (box.y0 < 0) box.y0 = 0;
    if (box.x1 > e->layer->surface.width) box.x1 = e->layer->surface.width;
    if (box.y1 > e->layer->surface.height) box.y1 = e->layer->surface.height;
    color_t color = addblend_glow_color(tint);
    int peak = addblend_brush_peak(e->brush, color);
    if (peak == 0 || box.x0 >= box.x1 || box.y0 >= box.y1) return;

    uint32_t depth = e->brush->layer_depth ? (uint32_t)(int)(depth_of(particle) * 0x7FFF) : 0;
    const addblend_record record = {.shape = (uint64_t)((uint32_t)x << 16 | (uint16_t)y) << 32 |
                                             (uint32_t)(radius << 16 | turn),
                                    .look = (uint64_t)color_to_packed32(color) << 32 | depth << 16 | particle->frame};
    if (__builtin_expect(try_draw(e, record, &box, peak), 1)) return;
    e->waiting[e->waiting_count++] = (placed_particle){record, box.x0, box.y0, box.x1, box.y1, peak};
    if (e->waiting_count == MOST_WAITING) retry_waiting(e);
}

// Not on the stack, of which libdragon's threads have little.
static emitter the_emitter;

static emitter *start(const char *call, const addblend_sheet_t *sheet, const addblend_particle_t *particles,
                      int count) {
    addblend_check_drawing(call);
    addblend_frame.has_glows = true;
    assertf(sheet && sheet->texture && sheet->texture->buffer, "addblend: the sheet has no pixels");
    assertf(count >= 0 && (particles || !count), "addblend: there is no array of %d particles", count);
    const surface_t *texture = sheet->texture;
    int columns = sheet->columns ? sheet->columns : 1, rows = sheet->rows ? sheet->rows : 1;
    assertf(columns > 0 && rows > 0 && texture->width % columns == 0 && texture->height % rows == 0,
            "addblend: a sheet of %dx%d texels cannot be cut into %dx%d frames", texture->width, texture->height,
            columns, rows);

    emitter *e = &the_emitter;
    e->brush = &addblend_frame.brush;
    e->layer = addblend_frame.layer;
    e->sheet = (addblend_crop){.texture = texture, .s = {0, texture->width}, .t = {0, texture->height}};
    e->frames = (addblend_frames){.columns = columns,
                                  .count = columns * rows,
                                  .width = texture->width / columns,
                                  .height = texture->height / rows};
    e->units = addblend_frame.zoom * UNIT;
    e->upright.count = e->turned.count = e->waiting_count = 0;
    for (int i = 0, peaks = 0; i < count && e->brush->precision == ADDBLEND_FINE; i++) {
        peaks += addblend_brush_peak(e->brush, particles[i].color);
        if (peaks > FINE_BUDGET) addblend_make_room(WORTH_CLAMPING);
    }
    e->fits_tmem = e->frames.count <= ADDBLEND_MOST_FRAMES && addblend_fits_tmem(&e->sheet);
    return e;
}

static void finish(emitter *e) {
    while (e->waiting_count) retry_waiting(e);
    send_all(e);
    addblend_brush_set_depth(e->brush, e->brush->depth); // in place of the last particle's
}

void addblend_particles(const addblend_sheet_t *sheet, const addblend_particle_t *particles, int count) {
    emitter *e = start(__func__, sheet, particles, count);
    for (int i = 0; i < count; i++) emit(e, &particles[i]);
    finish(e);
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
    assertf(camera, "addblend: the camera is NULL");
    emitter *e = start(__func__, sheet, particles, count);
    for (int i = 0; i < count; i++) {
        addblend_particle_t on_screen = particles[i];
        if (addblend_project(camera, &on_screen)) emit(e, &on_screen);
    }
    finish(e);
}
