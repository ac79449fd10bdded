// Draws a crowd of moving glows in one of several ways, for scripts/addblend-times to time with `glow64 profile`.
#include <addblend.h>
#include <stdlib.h>

enum { SPRITES, TURNED_SPRITES, PARTICLES, TURNED_PARTICLES, THROUGH_TMEM, THROUGH_TMEM_TWICE };

#ifndef WAY
#define WAY PARTICLES
#endif
#ifndef COUNT
#define COUNT 500
#endif
#ifndef ZOOM_LOG2 // from 8 texels at 0, and from 32 above it
#define ZOOM_LOG2 0
#endif
#ifndef LAYER
#define LAYER ADDBLEND_HALF
#endif

static const int way = WAY;

enum { WIDTH = 320, HEIGHT = 240, TEXELS = ZOOM_LOG2 ? 32 : 8, SIZE = TEXELS << ZOOM_LOG2 };

static addblend_particle_t crowd[COUNT + 1];

static surface_t make_glow(void) {
    surface_t glow = surface_alloc(FMT_I8, TEXELS, TEXELS);
    for (int i = 0; i < TEXELS * TEXELS; i++) {
        int x = 2 * (i % TEXELS) - TEXELS, y = 2 * (i / TEXELS) - TEXELS;
        int light = 255 - 255 * (x * x + y * y) / (TEXELS * TEXELS);
        ((uint8_t *)glow.buffer)[i] = light > 0 ? light : 0;
    }
    return glow;
}

static int lesser(int a, int b) { return a < b ? a : b; }
static int greater(int a, int b) { return a > b ? a : b; }

// BlendFX's method, with libdragon's leanest calls. Each piece of the screen is loaded into TMEM, and the combiner adds
// the glow to it. The combiner clamps only up to one and a half, so a draw may add half of the glow.
static void draw_through_tmem(const surface_t *screen, const surface_t *glow, int draws) {
    enum { PIECE = 30, PIECE_PITCH = 64, PIECE_ADDRESS = 2048 };
    rdpq_set_mode_standard();
    rdpq_mode_filter(FILTER_BILINEAR);
    rdpq_mode_combiner(
        RDPQ_COMBINER2((TEX0, 0, PRIM, 0), (TEX0, 0, PRIM, 0), (COMBINED, 0, COMBINED_ALPHA, TEX1), (0, 0, 0, 1)));
    rdpq_tex_upload(TILE0, glow, &(rdpq_texparms_t){.s.scale_log = ZOOM_LOG2, .t.scale_log = ZOOM_LOG2});
    rdpq_set_texture_image(screen);
    rdpq_set_tile(TILE1, FMT_RGBA16, PIECE_ADDRESS, PIECE_PITCH, NULL);
    for (int i = 0; i < COUNT * draws; i++) {
        const addblend_particle_t *one = &crowd[i % (COUNT ? COUNT : 1)];
        int left = (int)one->x - SIZE / 2, top = (int)one->y - SIZE / 2;
        int right = lesser(left + SIZE, WIDTH), bottom = lesser(top + SIZE, HEIGHT);
        rdpq_set_prim_color(RGBA32(one->color.r, one->color.g, one->color.b, 128));
        for (int y = greater(top, 0); y < bottom; y += PIECE) {
            for (int x = greater(left, 0); x < right; x += PIECE) {
                int x1 = lesser(x + PIECE, right), y1 = lesser(y + PIECE, bottom);
                rdpq_load_tile(TILE1, x, y, x1, y1);
                rdpq_set_tile_size(TILE1, x - left, y - top, x1 - left, y1 - top);
                rdpq_texture_rectangle(TILE0, x, y, x1, y1, x - left, y - top);
                rdpq_sync_pipe(); // the next piece may be loaded from these pixels
            }
        }
    }
}

static void draw_in_layer(const surface_t *screen, const surface_t *glow, addblend_layer_t *layer) {
    addblend_begin(layer, ADDBLEND_ADD, screen, NULL);
    if (way >= PARTICLES) addblend_particles(&(addblend_sheet_t){.texture = glow}, crowd, COUNT);
    rdpq_blitparms_t parms = {.cx = TEXELS / 2, .cy = TEXELS / 2, .scale_x = 1 << ZOOM_LOG2, .scale_y = 1 << ZOOM_LOG2};
    for (const addblend_particle_t *one = crowd; way < PARTICLES && one < crowd + COUNT; one++) {
        if (way == TURNED_SPRITES) parms.theta = (float)one->turn * 0.0001F;
        addblend_sprite(glow, one->x, one->y, &parms, one->color);
    }
    addblend_end();
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 3, GAMMA_NONE, FILTERS_RESAMPLE);
    addblend_init();
    addblend_layer_t *layer = addblend_layer_new(WIDTH, HEIGHT, LAYER);
    const surface_t glow = make_glow();
    for (addblend_particle_t *one = crowd; one < crowd + COUNT; one++) {
        *one = (addblend_particle_t){.size = SIZE, .color.a = 255};
        one->x = (float)(4 + rand() % (WIDTH - 8));
        one->y = (float)(4 + rand() % (HEIGHT - 8));
        one->color.r = rand() % 256, one->color.g = rand() % 256, one->color.b = rand() % 256;
        if (way == TURNED_SPRITES || way == TURNED_PARTICLES) one->turn = 1 + rand() % 65535;
    }
    for (int frame = 0;; frame++) {
#ifdef MOVING
        for (int i = 0; i < COUNT; i++) crowd[i].x += (i ^ frame >> 3) & 1 ? 0.3F : -0.3F;
#endif
        surface_t *screen = display_get();
        rdpq_attach(screen, NULL);
        rdpq_clear(RGBA32(16, 24, 48, 255));
        if (way >= THROUGH_TMEM)
            draw_through_tmem(screen, &glow, way == THROUGH_TMEM_TWICE ? 2 : 1);
        else
            draw_in_layer(screen, &glow, layer);
        rdpq_detach_show();
    }
}
