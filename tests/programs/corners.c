// One panel for each call on which libdragon's branches disagree, or which both get wrong. src/rom/agreement.c and
// src/draw settle them, so this picture is the same from the host and from either branch's ROM.
#include <libdragon.h>
#include <math.h>

enum { PANEL = 80 };

static surface_t depth, picture, indexed, wide;

static void flat(color_t color) {
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(color);
}

static void popped_modes(int x, int y) {
    rdpq_set_mode_standard();
    rdpq_mode_push();
    rdpq_set_mode_fill(RGBA32(0, 0, 128, 255));
    rdpq_mode_pop();
    rdpq_tex_blit(&picture, x, y, &(rdpq_blitparms_t){.height = 24});

    rspq_block_begin();
    rdpq_mode_pop();
    rspq_block_t *pop = rspq_block_end();
    rdpq_mode_push();
    rdpq_set_mode_copy(false);
    rspq_block_run(pop);
    rdpq_tex_blit(&picture, x, y + 26, &(rdpq_blitparms_t){.height = 24});
    rspq_wait();
    rspq_block_free(pop);
}

static void raw_change_in_copy_mode(int x, int y) {
    rdpq_set_mode_copy(false);
    rdpq_change_other_modes_raw(SOM_RGBDITHER_MASK, SOM_RGBDITHER_NONE);
    rdpq_tex_blit(&picture, x, y, NULL);
}

static void thin_rectangles(int x, int y) {
    flat(RGBA32(255, 255, 255, 255));
    for (int i = 0; i < 12; i++) rdpq_fill_rectangle(x + 6 * i, y, x + 6 * i + 0.25F * i, y + 60);
    rdpq_fill_rectangle(170, 70, 230, 70.5F); // constants take another way through libdragon
}

static void scissored_depth_clear(int x, int y) {
    rdpq_set_scissor(x + 12, y + 10, x + 50, y + 40);
    rdpq_clear_z(0);
    rdpq_set_scissor(0, 0, 320, 240);
    flat(RGBA32(255, 160, 0, 255));
    rdpq_mode_zbuf(true, false);
    rdpq_triangle(&TRIFMT_ZBUF, (float[]){x, y, 0.5F}, (float[]){x + 78, y + 4, 0.5F}, (float[]){x + 9, y + 78, 0.5F});
}

static void palettes(int x, int y) {
    rdpq_set_mode_standard();
    rdpq_mode_tlut(TLUT_RGBA16);
    rdpq_tex_upload_tlut(picture.buffer, 0, 256);
    rdpq_tex_multi_begin();
    rdpq_tex_upload(TILE0, &indexed, &(rdpq_texparms_t){.palette = 3});
    rdpq_tex_upload(TILE2, &indexed, &(rdpq_texparms_t){.palette = 6});
    rdpq_tex_reuse(TILE4, &(rdpq_texparms_t){.palette = 9});
    rdpq_tex_reuse(TILE6, NULL);
    rdpq_tex_multi_end();
    for (int i = 0; i < 4; i++)
        rdpq_texture_rectangle_scaled(TILE0 + 2 * i, x, y + 18 * i, x + 64, y + 18 * i + 16, 0, 0, 16, 4);
}

static void cropped_and_flipped(int x, int y) {
    rdpq_set_mode_standard();
    rdpq_blitparms_t parms = {.s0 = 9, .t0 = 5, .width = 36, .height = 30, .flip_x = true};
    rdpq_tex_blit(&picture, x, y, &parms);
    parms.flip_y = true, parms.scale_x = 0.9F;
    rdpq_tex_blit(&picture, x + 42, y, &parms);
    parms.scale_x = -1.5F;
    rdpq_tex_blit(&picture, x + 60, y + 40, &parms);
}

static void rotated_on_another_tile(int x, int y) {
    rdpq_set_mode_standard();
    rdpq_tex_blit(
        &picture, x + 40, y + 40,
        &(rdpq_blitparms_t){
            .tile = TILE3, .s0 = 8, .width = 50, .cx = 25, .cy = 32, .scale_x = -0.8F, .scale_y = 0.8F, .theta = 0.5F});
}

static void repeated(int x, int y) {
    rdpq_set_mode_standard();
    rdpq_tex_blit(&picture, x + 2, y + 24,
                  &(rdpq_blitparms_t){.width = 20, .height = 16, .theta = 0.3F, .nx = 2, .ny = 3});
}

// So wide that TMEM holds one row, and the filter needs three.
static void too_wide_to_filter(int x, int y) {
    rdpq_set_mode_standard();
    rdpq_mode_filter(FILTER_BILINEAR);
    rdpq_tex_blit(&wide, x, y, &(rdpq_blitparms_t){.scale_x = 0.125F, .scale_y = 8, .filtering = true});
}

// The last 15 bits of each result, as a pixel's colour.
static void maths(int x, int y) {
    static float (*const functions[])(float) = {sinf,  cosf,  tanf, asinf, acosf, atanf, sinhf,  coshf,
                                                tanhf, cbrtf, expf, exp2f, logf,  log2f, log10f, fm_sinf};
    for (int row = 0; row < 16; row++) {
        for (int i = 0; i < 72; i++) {
            union {
                float number;
                uint32_t bits;
            } result = {functions[row]((i + 1) / 73.0F)};
            rdpq_set_mode_fill(color_from_packed16((uint16_t)(result.bits << 1)));
            rdpq_fill_rectangle(x + i, y + 4 * row, x + i + 1, y + 4 * row + 4);
        }
    }
}

static void far_vertices(int x, int y) {
    rdpq_set_scissor(x, y, x + 76, y + 76);
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_SHADE);
    rdpq_triangle(&TRIFMT_SHADE, (float[]){x + 5, y + 5, 2, 1, -1, 1}, (float[]){x + 700, y + 200, 0, 0, 1, 1},
                  (float[]){x + 60, 1e9F, 0, 1, 0, 1});
    rdpq_set_scissor(0, 0, 320, 240);
}

static void make_textures(void) {
    picture = surface_alloc(FMT_RGBA16, 64, 64);
    indexed = surface_alloc(FMT_CI4, 16, 4);
    wide = surface_alloc(FMT_RGBA32, 600, 8);
    for (int i = 0; i < 64 * 64; i++)
        ((uint16_t *)picture.buffer)[i] = color_to_packed16(RGBA32(i % 64 * 4, i / 64 * 4, i % 7 * 40, 255));
    for (int i = 0; i < 8 * 4; i++) ((uint8_t *)indexed.buffer)[i] = i * 37;
    for (int i = 0; i < 600 * 8; i++)
        ((uint32_t *)wide.buffer)[i] = color_to_packed32(RGBA32(i % 600 / 3, i / 600 % 2 * 255, 128, 255));
}

int main(void) {
    static void (*const panels[])(int, int) = {
        popped_modes,        raw_change_in_copy_mode, thin_rectangles, scissored_depth_clear, palettes,
        cropped_and_flipped, rotated_on_another_tile, repeated,        too_wide_to_filter,    maths,
        far_vertices,
    };
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_DISABLED);
    rdpq_init();
    depth = surface_alloc(FMT_RGBA16, 320, 240);
    make_textures();
    for (;;) {
        rdpq_attach_clear(display_get(), &depth);
        for (int i = 0; i < (int)(sizeof panels / sizeof *panels); i++) panels[i](i % 4 * PANEL, i / 4 * PANEL);
        rdpq_detach_show();
    }
}
