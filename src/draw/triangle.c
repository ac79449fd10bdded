// The RDP does not take vertices. It takes three edges with their slopes, and for each attribute a value on the top
// row and its change per pixel: along x, along y, and down the major edge. All of those are s15.16.
//
//        top
//        /|
// middle  | major edge
//        \|
//        bottom
#include "triangle.h"

// Division is slow on the console, and a triangle divides up to 27 numbers by only four others.
typedef struct {
    int32_t reciprocal; // 30 significant bits
    int shift;
} divisor;

// For dividing by `value` and scaling by 2^`fraction_bits`. Every quotient by zero is zero.
static divisor make_divisor(int64_t value, int fraction_bits) {
    if (value == 0) return (divisor){0, 1};
    int scale = 29 + 63 - __builtin_clzll(value < 0 ? -value : value);
    return (divisor){(int32_t)(((int64_t)1 << scale) / value), scale - fraction_bits};
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

// To nearest, so that a quotient which the format can hold comes out exactly.
static int32_t divide(int64_t value, divisor by) {
    return (int32_t)clamp(((value * by.reciprocal >> (by.shift - 1)) + 1) >> 1, INT32_MIN, INT32_MAX);
}

typedef struct {
    const glow64_vertex *top, *middle, *bottom;
    int32_t major_dx, major_dy, upper_dx, upper_dy; // from the top to the bottom, and to the middle
    divisor by_area, by_height;
} outline;

// The RDP starts on the whole row at or above the top vertex, so start values are taken back to there.
static uint32_t on_first_row(const outline *shape, int64_t at_top, int32_t per_row) {
    return (uint32_t)(at_top - ((int64_t)per_row * (shape->top->y & 3) >> 2));
}

typedef struct {
    uint32_t start, dx, de, dy;
} plane;

static plane fit_plane(const outline *shape, int32_t top, int32_t middle, int32_t bottom) {
    int64_t upper = middle - top, major = bottom - top;
    int32_t de = divide(major, shape->by_height);
    return (plane){
        .start = on_first_row(shape, (int64_t)top * 65536, de),
        .dx = divide(upper * shape->major_dy - major * shape->upper_dy, shape->by_area),
        .de = de,
        .dy = divide(major * shape->upper_dx - upper * shape->major_dx, shape->by_area),
    };
}

// Two attributes share a word: their integer halves go in one, and their fractions four words later.
static void write_pair(uint32_t *out, uint32_t first, uint32_t second) {
    out[0] = (first & 0xFFFF0000) | second >> 16;
    out[4] = first << 16 | (second & 0xFFFF);
}

// Shade and texture coefficients have one layout, with room for four attributes.
static uint32_t *write_planes(uint32_t *out, const outline *shape, int count, const int32_t *top, const int32_t *middle,
                              const int32_t *bottom) {
    for (int i = 0; i < 4; i += 2) {
        plane first = fit_plane(shape, top[i], middle[i], bottom[i]);
        plane second = i + 1 < count ? fit_plane(shape, top[i + 1], middle[i + 1], bottom[i + 1]) : (plane){0};
        write_pair(out + i / 2, first.start, second.start);
        write_pair(out + i / 2 + 2, first.dx, second.dx);
        write_pair(out + i / 2 + 8, first.de, second.de);
        write_pair(out + i / 2 + 10, first.dy, second.dy);
    }
    return out + 16;
}

// Rows are s11.2, a bit short of what a vertex holds. Below the screen they only say where to stop, so they saturate.
static uint32_t row_field(int32_t y) { return (y > 0x1FFF ? 0x1FFF : y) & 0x3FFF; }

static uint32_t *write_edges(uint32_t *out, const outline *shape) {
    const glow64_vertex *top = shape->top, *middle = shape->middle, *bottom = shape->bottom;
    int32_t major_slope = divide(shape->major_dx, make_divisor(shape->major_dy, 16));
    int32_t upper_slope = divide(shape->upper_dx, make_divisor(shape->upper_dy, 16));
    int32_t lower_slope = divide(bottom->x - middle->x, make_divisor(bottom->y - middle->y, 16));
    *out++ = row_field(bottom->y);
    *out++ = row_field(middle->y) << 16 | row_field(top->y);
    *out++ = middle->x * 16384;
    *out++ = lower_slope;
    *out++ = on_first_row(shape, top->x * 16384, major_slope);
    *out++ = major_slope;
    *out++ = on_first_row(shape, top->x * 16384, upper_slope);
    *out++ = upper_slope;
    return out;
}

static void order(const glow64_vertex **upper, const glow64_vertex **lower) {
    if ((*upper)->y < (*lower)->y) return;
    const glow64_vertex *was_upper = *upper;
    *upper = *lower, *lower = was_upper;
}

void glow64_triangle_draw(const rdpq_trifmt_t *format, const glow64_vertex vertices[3]) {
    const glow64_vertex *top = &vertices[0], *middle = &vertices[1], *bottom = &vertices[2];
    order(&top, &middle);
    order(&middle, &bottom);
    order(&top, &middle);
    outline shape = {.top = top, .middle = middle, .bottom = bottom};
    shape.major_dx = bottom->x - top->x, shape.major_dy = bottom->y - top->y;
    shape.upper_dx = middle->x - top->x, shape.upper_dy = middle->y - top->y;
    int64_t area = (int64_t)shape.major_dy * shape.upper_dx - (int64_t)shape.major_dx * shape.upper_dy;
    if (area == 0) return;
    // Two bits more than s15.16 has, because the distances are in quarter pixels.
    shape.by_area = make_divisor(area, 18);
    shape.by_height = make_divisor(shape.major_dy, 18);

    glow64_triangle command;
    command.opcode = GLOW64_TRIANGLE_OPCODE;
    uint32_t *out = write_edges(command.words, &shape);
    uint32_t major_is_left = area > 0, last_level = format->tex_mipmaps ? format->tex_mipmaps - 1 : 0;
    command.words[0] |= major_is_left << 23 | (last_level & 7) << 19 | (format->tex_tile & 7) << 16;
    if (format->shade_offset >= 0) {
        command.opcode |= GLOW64_TRIANGLE_SHADE;
        out = write_planes(out, &shape, 4, top->shade, middle->shade, bottom->shade);
    }
    if (format->tex_offset >= 0) {
        command.opcode |= GLOW64_TRIANGLE_TEXTURE;
        out = write_planes(out, &shape, 3, top->texture, middle->texture, bottom->texture);
    }
    if (format->z_offset >= 0) {
        command.opcode |= GLOW64_TRIANGLE_DEPTH;
        plane z = fit_plane(&shape, top->z, middle->z, bottom->z);
        *out++ = z.start, *out++ = z.dx, *out++ = z.de, *out++ = z.dy;
    }
    command.size = (int)(out - command.words);
    glow64_triangle_queue(&command);
}

// Toward zero. It clamps first, because a conversion that overflows is an exception on the console.
static int32_t to_integer(float value, int32_t low, int32_t high) {
    return value >= (float)high ? high : value > (float)low ? (int32_t)value : low;
}

static int32_t to_short(float value) { return to_integer(value, INT16_MIN, INT16_MAX); }

static int32_t to_quarters(float pixels) {
    int32_t quarters = to_short(pixels * 4);
    return glow64_vertex_position(quarters - ((float)quarters > pixels * 4));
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
        for (int channel = 0; channel < 4; channel++) vertex->shade[channel] = to_integer(color[channel] * 255, 0, 255);
    }
    if (format->tex_offset >= 0) read_textures(vertices, inputs, format->tex_offset);
    glow64_triangle_draw(format, vertices);
}
