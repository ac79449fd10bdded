// A hundred white sprites, every one of which is at full strength over the centre of the screen. The sum there is
// 3,100 in a channel that holds 255, so the layer has to be clamped on the way.
#include "../props.h"

enum { LAYERS = 100 };

static const uint32_t deep[] = {0x040828, 0x102060, 0x301860, 0x100420};

static void draw_sky(glow64_stage *stage) { glow64_sky(stage, deep, 4, STAGE_HEIGHT, 80); }

static void draw(glow64_stage *stage, float phase) {
    glow64_stage_scenery(stage, draw_sky, RGB(0));
    for (int i = 0; i < LAYERS; i++) {
        // A few long rays and many short ones, at the golden angle so that none hides another.
        float size = (48 + 290 / (1 + 0.05f * i) * ramp(LAYERS, 0, i)) * (1 + 0.1f * sine(chance(i, 1) + 6 * phase));
        float turn = i * 0.190983f + (i % 2 ? phase : -phase) / 2;
        glow64_stage_glow(
            stage,
            (glow64_sprite){.art = ART_RAY, .x = 160, .y = 120, .size = size, .tint = RGB(0xFFFFFF), .turn = turn});
    }
}

const glow64_effect glow64_hundred_layers = {
    .name = "hundred-layers", .draw = draw, .period = 1200, .technique = GLOW64_FULL};
