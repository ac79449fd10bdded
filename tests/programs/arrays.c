// Pixels and palettes in static arrays of each word size, one of them rewritten by the CPU in every frame.
#include <libdragon.h>

#define ALIGNED __attribute__((aligned(16)))

// clang-format off
static const uint8_t invader[8][4] ALIGNED = {
    {0x00, 0x01, 0x10, 0x00}, {0x00, 0x11, 0x11, 0x00}, {0x02, 0x22, 0x22, 0x20}, {0x22, 0x32, 0x23, 0x22},
    {0x22, 0x22, 0x22, 0x22}, {0x00, 0x10, 0x01, 0x00}, {0x01, 0x01, 0x10, 0x10}, {0x10, 0x10, 0x01, 0x01},
};
static uint16_t palettes[2][16] ALIGNED = {{0, 0x07C1, 0x0541, 0xFFFF}, {0, 0xF83F, 0xA02B, 0xFFC1}};
static const uint16_t brick[4][4] ALIGNED = {
    {0xB189, 0xB189, 0xB189, 0x4211}, {0x4211, 0x4211, 0x4211, 0x4211},
    {0x9107, 0x4211, 0x9107, 0x9107}, {0x4211, 0x4211, 0x4211, 0x4211},
};
static const uint32_t glass[2][4] ALIGNED = {
    {0xFF000080, 0xFFFF00C0, 0x00FF0040, 0x00FFFFFF}, {0x0000FFC0, 0xFF00FF40, 0xFFFFFF80, 0x00000000},
};
// clang-format on
static uint16_t plasma[48][64] ALIGNED;

static void stir_plasma(int frame) {
    for (int y = 0; y < 48; y++) {
        for (int x = 0; x < 64; x++) {
            char wave = (char)(x * 5 + y * y / 6 + frame * 3); // negative half of the time, as char is signed
            plasma[y][x] = color_to_packed16(RGBA32(wave < 0 ? -2 * (wave + 1) : 2 * wave, y * 5, (x ^ y) * 4, 255));
        }
    }
    data_cache_hit_writeback(plasma, sizeof plasma);
}

int main(void) {
    display_init(RESOLUTION_256x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    surface_t invader_surface = surface_make_linear((void *)invader, FMT_CI4, 8, 8);
    surface_t brick_surface = surface_make_linear((void *)brick, FMT_RGBA16, 4, 4);
    surface_t glass_surface = surface_make_linear((void *)glass, FMT_RGBA32, 4, 2);
    surface_t plasma_surface = surface_make_linear(plasma, FMT_RGBA16, 64, 48);

    for (int frame = 0;; frame++) {
        surface_t *screen = display_get();
        stir_plasma(frame);
        rdpq_attach(screen, NULL);
        rdpq_set_mode_standard();
        rdpq_clear(RGBA32(16, 16, 32, 255)); // after the mode: the order that plain libdragon gets wrong

        rdpq_tex_upload(TILE0, &brick_surface,
                        &(rdpq_texparms_t){.s.repeats = REPEAT_INFINITE, .t.repeats = REPEAT_INFINITE});
        rdpq_texture_rectangle_scaled(TILE0, 0, 192, 256, 240, frame, 0, frame + 64, 12);
        rdpq_tex_blit(&plasma_surface, 64, 80, &(rdpq_blitparms_t){.scale_x = 2, .scale_y = 2});

        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
        rdpq_tex_blit(&glass_surface, 20 + frame % 100, 140, &(rdpq_blitparms_t){.scale_x = 24, .scale_y = 36});

        rdpq_mode_tlut(TLUT_RGBA16);
        rdpq_tex_upload_tlut(palettes[0], 0, 32);
        for (int i = 0; i < 6; i++) {
            int x = 12 + 40 * i, y = 16 + (frame + 5 * i) % 24;
            rdpq_tex_upload(TILE0, &invader_surface, &(rdpq_texparms_t){.palette = i % 2});
            rdpq_texture_rectangle_scaled(TILE0, x, y, x + 32, y + 32, 0, 0, 8, 8);
        }
        rdpq_detach_wait(); // the plasma is about to change
        display_show(screen);
    }
}
