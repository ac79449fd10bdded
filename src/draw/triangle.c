// The RDP does not take vertices. It takes three edges with their slopes, and for each attribute a value on the top
// row and its change per pixel: along x, along y, and down the major edge. All of those are s15.16.
//
//        top
//        /|
// middle  | major edge
//        \|
//        bottom
#include "triangle.h"

#include "numbers.h"
#include "queue.h"

typedef struct {
    const glow64_vertex *top, *middle, *bottom;
    int32_t major_dx, major_dy, upper_dx, upper_dy; // from the top to the bottom, and to the middle
} outline;

// The RDP starts on the whole row at or above the top vertex, so start values are taken back to there.
static inline uint32_t on_first_row(int32_t top_y, int32_t at_top, int32_t per_row) {
    return (uint32_t)(at_top - ((int64_t)per_row * (top_y & 3) >> 2));
}

// Division is slow on the console, so two of them serve every attribute. These are what one unit of an attribute,
// gained along the upper or the major edge, adds to its gradients: s15.16 with 32 more fraction bits. They wrap, as the
// RDP's sums do.
typedef struct {
    uint64_t dx_by_upper, dx_by_major, dy_by_upper, dy_by_major, de_by_major;
    int32_t top_y;
} plane_weights;

static plane_weights weigh(const outline *shape, int64_t area) {
    const int64_t one = (int64_t)4 << (16 + 32); // the distances are in quarter pixels
    uint64_t by_area = one / area;
    return (plane_weights){.dx_by_upper = by_area * shape->major_dy,
                           .dx_by_major = by_area * -shape->upper_dy,
                           .dy_by_upper = by_area * -shape->major_dx,
                           .dy_by_major = by_area * shape->upper_dx,
                           .de_by_major = one / shape->major_dy,
                           .top_y = shape->top->y};
}

// To nearest, so that a gradient which the format can hold comes out exactly.
static inline int32_t gradient(uint64_t weighted) { return (int32_t)((weighted + (1U << 31)) >> 32); }

static inline glow64_plane fit_plane(const plane_weights *weights, int32_t top, int32_t middle, int32_t bottom) {
    int64_t upper = middle - top, major = bottom - top;
    if ((upper | major) == 0) return (glow64_plane){.start = top * 65536};
    int32_t de = gradient(major * weights->de_by_major);
    return (glow64_plane){.start = on_first_row(weights->top_y, top * 65536, de),
                          .dx = gradient(upper * weights->dx_by_upper + major * weights->dx_by_major),
                          .de = de,
                          .dy = gradient(upper * weights->dy_by_upper + major * weights->dy_by_major)};
}

static uint32_t *write_planes(uint32_t *out, const plane_weights *weights, const int32_t top[4],
                              const int32_t middle[4], const int32_t bottom[4]) {
    for (int i = 0; i < 4; i += 2) {
        glow64_write_planes(out + i / 2, fit_plane(weights, top[i], middle[i], bottom[i]),
                            fit_plane(weights, top[i + 1], middle[i + 1], bottom[i + 1]));
    }
    return out + GLOW64_PLANE_WORDS;
}

// To nearest. Positions have 15 bits, so the division has only 32.
static inline int32_t slope(int32_t dx, int32_t dy) { return dy ? (dx * 65536 + (dx < 0 ? -dy : dy) / 2) / dy : 0; }

// Rows are s11.2, a bit short of what a vertex holds. Below the screen they only say where to stop, so they saturate.
static uint32_t row_field(int32_t y) { return (y > 0x1FFF ? 0x1FFF : y) & 0x3FFF; }

static uint32_t *write_edges(uint32_t *out, const outline *shape) {
    const glow64_vertex *top = shape->top, *middle = shape->middle, *bottom = shape->bottom;
    int32_t major_slope = slope(shape->major_dx, shape->major_dy);
    int32_t upper_slope = slope(shape->upper_dx, shape->upper_dy);
    *out++ = row_field(bottom->y);
    *out++ = row_field(middle->y) << 16 | row_field(top->y);
    *out++ = middle->x * 16384;
    *out++ = slope(bottom->x - middle->x, bottom->y - middle->y);
    *out++ = on_first_row(top->y, top->x * 16384, major_slope);
    *out++ = major_slope;
    *out++ = on_first_row(top->y, top->x * 16384, upper_slope);
    *out++ = upper_slope;
    return out;
}

static void order(const glow64_vertex **upper, const glow64_vertex **lower) {
    if ((*upper)->y < (*lower)->y) return;
    const glow64_vertex *was_upper = *upper;
    *upper = *lower, *lower = was_upper;
}

// Writes the command, as the halves of its 64-bit words. Returns how many, or 0 if there is nothing to draw.
static int write_triangle(const rdpq_trifmt_t *format, const glow64_vertex *a, const glow64_vertex *b,
                          const glow64_vertex *c, uint32_t words[GLOW64_MOST_TRIANGLE_WORDS]) {
    const glow64_vertex *top = a, *middle = b, *bottom = c;
    order(&top, &middle);
    order(&middle, &bottom);
    order(&top, &middle);
    outline shape = {.top = top, .middle = middle, .bottom = bottom};
    shape.major_dx = bottom->x - top->x, shape.major_dy = bottom->y - top->y;
    shape.upper_dx = middle->x - top->x, shape.upper_dy = middle->y - top->y;
    int64_t area = (int64_t)shape.major_dy * shape.upper_dx - (int64_t)shape.major_dx * shape.upper_dy;
    if (area == 0) return 0;

    uint32_t opcode = GLOW64_TRIANGLE_OPCODE;
    uint32_t *out = write_edges(words, &shape);
    uint32_t last_level = format->tex_mipmaps ? format->tex_mipmaps - 1 : 0;
    words[0] |= (area > 0 ? GLOW64_MAJOR_IS_LEFT : 0) | (last_level & 7) << 19 | (format->tex_tile & 7) << 16;
    if (format->shade_offset < 0 && format->tex_offset < 0 && format->z_offset < 0) {
        words[0] |= opcode << 24;
        return GLOW64_EDGE_WORDS;
    }
    const plane_weights weights = weigh(&shape, area);
    if (format->shade_offset >= 0) {
        opcode |= GLOW64_TRIANGLE_SHADE;
        out = write_planes(out, &weights, top->shade, middle->shade, bottom->shade);
    }
    if (format->tex_offset >= 0) {
        opcode |= GLOW64_TRIANGLE_TEXTURE;
        out = write_planes(out, &weights, top->texture, middle->texture, bottom->texture);
    }
    if (format->z_offset >= 0) {
        opcode |= GLOW64_TRIANGLE_DEPTH;
        glow64_plane z = fit_plane(&weights, top->z, middle->z, bottom->z);
        *out++ = z.start, *out++ = z.dx, *out++ = z.de, *out++ = z.dy;
    }
    words[0] |= opcode << 24;
    return (int)(out - words);
}

void glow64_triangle_draw(const rdpq_trifmt_t *format, const glow64_vertex vertices[3]) {
    uint32_t words[GLOW64_MOST_TRIANGLE_WORDS];
    int count = write_triangle(format, &vertices[0], &vertices[1], &vertices[2], words);
    if (!count) return;
    uint32_t opcode = words[0] >> 24;
    words[0] &= 0xFFFFFF;
    glow64_triangle_queue(opcode, words, count);
}

uint64_t *glow64_triangle_strip(const rdpq_trifmt_t *format, const glow64_vertex *vertices, int count, uint64_t *out) {
    for (const glow64_vertex *first = vertices; first + 2 < vertices + count; first++) {
        uint32_t halves[GLOW64_MOST_TRIANGLE_WORDS];
        int made = write_triangle(format, first, first + 1, first + 2, halves);
        for (int i = 0; i < made; i += 2) *out++ = (uint64_t)halves[i] << 32 | halves[i + 1];
    }
    return out;
}

static inline int32_t to_integer(float value, int32_t low, int32_t high) {
    int32_t whole = glow64_truncated(value);
    if (__builtin_expect((uint32_t)(whole - low) <= (uint32_t)(high - low), 1)) return whole;
    return whole < low ? low : high;
}

static inline int32_t to_short(float value) { return to_integer(value, INT16_MIN, INT16_MAX); }

// Rounded down.
static inline int32_t to_quarters(float pixels) {
    int32_t quarters = to_integer(pixels * 4, GLOW64_LEAST_POSITION, GLOW64_MOST_POSITION);
    return quarters - (quarters <= 0 && quarters > GLOW64_LEAST_POSITION && (float)quarters > pixels * 4);
}

// Perspective needs only the ratios of the three 1/w, so they are scaled to use all 15 bits.
static void read_textures(glow64_vertex vertices[3], const float *const inputs[3], int offset) {
    float nearest = inputs[0][offset + 2];
    for (int i = 1; i < 3; i++) nearest = inputs[i][offset + 2] > nearest ? inputs[i][offset + 2] : nearest;
    float scale = nearest > 0x1p-100F ? 1 / nearest : 0;
    for (int i = 0; i < 3; i++) {
        const float *input = inputs[i] + offset;
        float weight = input[2] == nearest ? GLOW64_NEAREST_WEIGHT : input[2] * scale * 65536;
        glow64_vertex_set_texture(&vertices[i], to_short(input[0] * 32), to_short(input[1] * 32),
                                  to_integer(weight, 0, GLOW64_NEAREST_WEIGHT));
    }
}

void glow64_draw_triangle(const rdpq_trifmt_t *format, const float *v1, const float *v2, const float *v3) {
    const float *const inputs[3] = {v1, v2, v3};
    glow64_vertex vertices[3];
    for (int i = 0; i < 3; i++) {
        glow64_vertex *vertex = &vertices[i];
        vertex->x = to_quarters(inputs[i][format->pos_offset]);
        vertex->y = to_quarters(inputs[i][format->pos_offset + 1]);
        if (format->z_offset >= 0) vertex->z = to_short(inputs[i][format->z_offset] * INT16_MAX);
        if (format->shade_offset < 0) continue;
        const float *color = (format->shade_flat ? v1 : inputs[i]) + format->shade_offset;
#pragma GCC unroll 4
        for (int channel = 0; channel < 4; channel++) vertex->shade[channel] = to_integer(color[channel] * 255, 0, 255);
    }
    if (format->tex_offset >= 0) read_textures(vertices, inputs, format->tex_offset);
    glow64_triangle_draw(format, vertices);
}
