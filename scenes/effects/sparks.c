// A whirlpool of sparks, each 8 pixels wide and of its own colour: 3,000 in a half or quarter layer, and else 1,500.
#include "../props.h"

enum { RINGS = 30, MOST_IN_A_RING = 200 };

static const uint32_t hues[] = {0xE8C060, 0xF06820, 0xE02858, 0x9030E0, 0x3058F0, 0x18B0E0};

// The outer rings hold more, so that the sparks lie evenly: ring n ends at this share of them all.
static int sparks_within(int rings, int total) { return total * rings * rings / (RINGS * RINGS); }

static void draw_ring(glow64_stage *stage, int ring, int count, float phase) {
    static addblend_particle_t sparks[MOST_IN_A_RING]; // few enough to stay in the CPU's cache
    const float out = ((float)ring + 0.6f) / RINGS, wobble = 1.0f / (RINGS << 16);
    // The inner rings overtake the outer. One spark's direction is the last one's, turned by a step.
    const int laps = 1 + (RINGS - ring) / 4;
    const float turn = chance(ring, 1) + phase * (float)laps, step = TAU / (float)count;
    const float step_cosine = cosf(step), step_sine = sinf(step), arm_turn = TAU * (1.7f * out - 6 * phase);
    const float arm_cosine = cosf(arm_turn), arm_sine = sinf(arm_turn);
    float x = cosf(TAU * turn), y = sinf(TAU * turn);
    const color_t hue = GRADIENT(hues, out);
    uint32_t luck = 0x9E3779B1U * (uint32_t)(ring + 1);
    for (addblend_particle_t *spark = sparks; spark < sparks + count; spark++) {
        luck ^= luck << 13, luck ^= luck >> 17, luck ^= luck << 5;
        float radius = out + wobble * (float)(int16_t)luck, in_arm = x * arm_cosine + y * arm_sine;
        spark->x = 160 + 154 * radius * x;
        spark->y = 120 + 114 * radius * y;
        spark->size = 8;
        spark->color = (color_t){hue.r ^ (luck >> 16 & 63), hue.g ^ (luck >> 21 & 63), hue.b ^ (luck >> 26),
                                 (uint8_t)(int)(70 + 180 * in_arm * in_arm)};
        float next_x = x * step_cosine - y * step_sine;
        y = y * step_cosine + x * step_sine;
        x = next_x;
    }
    glow64_stage_particles(stage, ART_SPARK, sparks, count);
}

static void draw(glow64_stage *stage, float phase) {
    int total = stage->technique == GLOW64_HALF || stage->technique == GLOW64_QUARTER ? 3000 : 1500;
    for (int ring = RINGS - 1; ring >= 0; ring--)
        draw_ring(stage, ring, sparks_within(ring + 1, total) - sparks_within(ring, total), phase);
}

const glow64_effect glow64_sparks = {
    .name = "sparks", .draw = draw, .period = 3600, .technique = GLOW64_HALF, .on_black = true};
