// Draws seeded runs of calls with awkward floats, and prints a checksum of each picture and of the shared maths.
// Every statement takes at most one random number, as compilers evaluate arguments in different orders.
#include <libdragon.h>
#include <math.h>
#include <stdlib.h>

#ifndef SEED
#define SEED 1
#endif

enum { WIDTH = 128, HEIGHT = 96, CASES = 200, STEPS = 12 };

static int any(int low, int high) { return low + rand() % (high - low + 1); }

static float real(float low, float high) { return low + (high - low) * (float)any(0, 99991) / 99991; }

static color_t any_color(void) { return color_from_packed32((uint32_t)rand() * 2654435761U); }

static uint32_t mix(uint32_t sum, uint32_t value) { return (sum ^ value) * 16777619U; }

static surface_t textures[4], palette;

static surface_t noise(tex_format_t format, int width, int height) {
    surface_t surface = surface_alloc(format, width, height);
    int bits = TEX_FORMAT_BITDEPTH(format), size = bits < 8 ? 1 : bits / 8;
    for (int i = 0; i < surface.stride * height / size; i++) {
        uint32_t value = color_to_packed32(any_color());
        if (size == 4) ((uint32_t *)surface.buffer)[i] = value;
        if (size == 2) ((uint16_t *)surface.buffer)[i] = value >> 16;
        if (size == 1) ((uint8_t *)surface.buffer)[i] = value >> 24;
    }
    return surface;
}

static void make_textures(void) {
    static const tex_format_t formats[] = {FMT_RGBA16, FMT_RGBA32, FMT_CI4, FMT_CI8, FMT_IA4,
                                           FMT_IA8,    FMT_IA16,   FMT_I4,  FMT_I8};
    for (int i = 0; i < 4; i++) {
        tex_format_t format = formats[any(0, 8)];
        int width = 16 * any(1, 7);
        textures[i] = noise(format, width, any(16, 60));
    }
}

// Sets the modes that suit one of the textures.
static const surface_t *any_texture(void) {
    const surface_t *texture = &textures[any(0, 3)];
    rdpq_tlut_t tlut = rdpq_tlut_from_format(surface_get_format(texture));
    rdpq_mode_tlut(tlut);
    if (tlut != TLUT_NONE) rdpq_tex_upload_tlut(palette.buffer, 0, 256);
    rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
    return texture;
}

static void blit(void) {
    const surface_t *texture = any_texture();
    rdpq_blitparms_t parms = {.tile = any(0, 6)};
    parms.s0 = any(0, 7);
    parms.t0 = any(0, 7);
    parms.width = any(1, texture->width - parms.s0);
    parms.height = any(1, texture->height - parms.t0);
    parms.cx = any(-5, 30);
    parms.cy = any(-5, 30);
    parms.flip_x = any(0, 1);
    parms.flip_y = any(0, 1);
    parms.filtering = any(0, 1);
    if (any(0, 1)) parms.scale_x = real(-2, 3);
    if (any(0, 1)) parms.scale_y = real(-2, 3);
    if (any(0, 1)) parms.theta = real(-20, 20);
    rdpq_mode_filter(parms.filtering ? FILTER_BILINEAR : FILTER_POINT);
    float x = real(-20, WIDTH);
    rdpq_tex_blit(texture, x, real(-20, HEIGHT), &parms);
}

static void triangle(void) {
    rdpq_trifmt_t format = TRIFMT_ZBUF_SHADE_TEX;
    format.shade_flat = !any(0, 4);
    format.tex_tile = any(0, 6);
    const surface_t *texture = any_texture();
    rdpq_texparms_t parms = {.palette = any(0, 15), .s.repeats = REPEAT_INFINITE, .t.repeats = 2, .t.mirror = true};
    rdpq_tex_upload_sub(format.tex_tile, texture, &parms, 0, 0, 16, 16);
    float vertices[3][10], reach = any(0, 5) ? 30 : 3000;
    const float limits[10][2] = {{-reach, WIDTH + reach},
                                 {-reach, HEIGHT + reach},
                                 {0, 1},
                                 {0, 1},
                                 {0, 1},
                                 {0, 1},
                                 {0, 1},
                                 {-30, 60},
                                 {-30, 60},
                                 {0.01F, 0.1F}};
    for (int i = 0; i < 30; i++) vertices[i / 10][i % 10] = real(limits[i % 10][0], limits[i % 10][1]);
    rdpq_mode_push();
    rdpq_mode_combiner(RDPQ_COMBINER_TEX_SHADE);
    rdpq_mode_persp(any(0, 1));
    rdpq_mode_antialias(any(0, 1) ? AA_STANDARD : AA_NONE);
    rdpq_mode_zbuf(any(0, 1), true);
    rdpq_triangle(&format, vertices[0], vertices[1], vertices[2]);
    rdpq_mode_pop();
}

static void rectangle(void) {
    float x = real(-10, WIDTH);
    float y = real(-10, HEIGHT);
    float width = real(0, 8) * 6;
    float height = real(0, 4);
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_fill_rectangle(x, y, x + width, y + height);
}

static void scissor(void) {
    int x = any(0, 40);
    int y = any(0, 30);
    rdpq_set_scissor(x, y, any(80, WIDTH), HEIGHT - y);
}

static void step(void) {
    switch (any(0, 11)) {
    case 0: rdpq_set_mode_standard(); break;
    case 1: rdpq_mode_blender(any(0, 1) ? RDPQ_BLENDER_MULTIPLY : RDPQ_BLENDER_ADDITIVE); break;
    case 2: rdpq_set_prim_color(any_color()); break;
    case 3: scissor(); break;
    case 4: any(0, 3) ? rdpq_clear_z(any(0, 0xFFFF)) : rdpq_clear(any_color()); break;
    case 5: rectangle(); break;
    case 6 ... 8: blit(); break;
    default: triangle(); break;
    }
}

static uint32_t draw_case(const surface_t *target, const surface_t *depth) {
    make_textures();
    rdpq_set_mode_standard();
    rdpq_set_prim_color(any_color());
    rdpq_attach_clear(target, depth);
    for (int i = 0; i < STEPS / 2; i++) step();
    rspq_block_begin();
    for (int i = 0; i < STEPS / 4; i++) step();
    rspq_block_t *block = rspq_block_end();
    for (int i = 0; i < STEPS / 4; i++) step();
    rspq_block_run(block);
    blit();
    rdpq_detach_wait();
    rspq_block_free(block);
    for (int i = 0; i < 4; i++) surface_free(&textures[i]);

    uint32_t sum = 0;
    bool wide = surface_get_format(target) == FMT_RGBA32;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        sum = mix(sum, wide ? ((const uint32_t *)target->buffer)[i] : ((const uint16_t *)target->buffer)[i]);
    return sum;
}

static uint32_t compute_case(void) {
    double x = real(-1, 1);
    double y = real(0.001F, 40);
    const double results[] = {sin(x * y),     cos(x * y),
                              tan(y),         asin(x),
                              acos(x),        atan(y),
                              sinh(x),        cosh(y),
                              tanh(x),        exp(x * y),
                              exp2(y),        log(y),
                              log2(y),        log10(y),
                              cbrt(y),        atan2(x, y),
                              pow(y, x),      hypot(x, y),
                              sqrt(y),        fmod(y, 0.7),
                              sinf((float)y), powf((float)y, (float)x)};
    uint32_t sum = 0;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        union {
            double number;
            uint64_t bits;
        } result = {results[i]};
        sum = mix(mix(sum, (uint32_t)result.bits), result.bits >> 32);
    }
    return sum;
}

int main(void) {
    debug_init_isviewer();
    rdpq_init();
    srand(SEED);
    surface_t targets[2] = {surface_alloc(FMT_RGBA16, WIDTH, HEIGHT), surface_alloc(FMT_RGBA32, WIDTH, HEIGHT)};
    surface_t depth = surface_alloc(FMT_RGBA16, WIDTH, HEIGHT);
    palette = noise(FMT_RGBA16, 256, 1);
    for (int index = 0; index < CASES; index++) {
        unsigned long pixels = draw_case(&targets[index % 2], &depth);
        debugf("case %d: pixels %08lx, maths %08lx\n", index, pixels, (unsigned long)compute_case());
    }
    debugf("finished\n");
    return 0;
}
