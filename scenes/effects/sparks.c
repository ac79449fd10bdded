// A whirlpool of sparks, each 8 pixels wide and of its own colour: 3,000 in a half or quarter layer, and else 1,500.
#include "../props.h"

#include <stdlib.h>

enum { RINGS = 30, AT_ONCE = 112 }; // few enough to stay in the CPU's cache

static const uint32_t hues[] = {0xE8C060, 0xF06820, 0xE02858, 0x9030E0, 0x3058F0, 0x18B0E0};

typedef struct {
    addblend_particle_t sparks[AT_ONCE], *next;
} shower;

// The outer rings hold more, so that the sparks lie evenly.
static int sparks_within(int rings, int total) { return total * rings * rings / (RINGS * RINGS); }

// From 4 to 8, by the top bits, without a conversion.
static float jitter(uint32_t bits) {
    const union {
        uint32_t bits;
        float number;
    } view = {0x40800000 | bits >> 9};
    return view.number;
}

static void draw_shower(glow64_stage *stage, shower *made) {
    glow64_stage_particles(stage, ART_SPARK, made->sparks, (int)(made->next - made->sparks));
    made->next = made->sparks;
}

static void draw_ring(glow64_stage *stage, shower *made, int ring, int count, float phase) {
    const float out = ((float)ring + 0.6f) * (1.0f / RINGS), wide = 154, high = 114;
    // The inner rings overtake the outer.
    const int laps = 1 + (RINGS - ring) / 4;
    const float turn = chance(ring, 1) + phase * (float)laps;
    float x = out * wide * cosine(turn), y = out * high * sine(turn);
    // One spark's place is the last one's, turned by a step: three shears, which keep to the ellipse.
    const float half_step = TAU / 2 / (float)count, tangent = half_step * (1 + square(half_step) * (1.0f / 3));
    const float y_to_x = tangent * (wide / high), x_to_y = 2 * tangent / (1 + square(tangent)) * (high / wide);
    // Two spiral arms are brighter: where this, which counts 65536 to a half turn, is far from zero.
    uint32_t arm = (uint32_t)(int)(2 * 65536 * fraction(turn - 1.7f * out + 6 * phase)), arm_step = 2 * 65536 / count;
    const color_t hue = GRADIENT(hues, out);
    const int red = hue.r, green = hue.g, blue = hue.b;
    uint32_t luck = 0x9E3779B1U * (uint32_t)(ring + 1);
    while (count) {
        addblend_particle_t *spark = made->next, *end = made->sparks + AT_ONCE;
        if (end - spark > count) end = spark + count;
        count -= (int)(end - spark);
        for (; spark < end; spark++, arm += arm_step) {
            luck = luck * 0x2C9277B5U + 1;
            float between = x - y * y_to_x;
            spark->x = x + (160 - 6) + jitter(luck);
            spark->y = y + (120 - 6) + jitter(luck << 6);
            spark->color.r = red ^ (luck >> 8 & 63), spark->color.g = green ^ (luck >> 12 & 63);
            spark->color.b = blue ^ (luck >> 16 & 63), spark->color.a = 63 + (3 * abs((int16_t)arm) >> 9);
            y += between * x_to_y;
            x = between - y * y_to_x;
        }
        made->next = end;
        if (end == made->sparks + AT_ONCE) draw_shower(stage, made);
    }
}

static void draw(glow64_stage *stage, float phase) {
    int total = stage->technique == GLOW64_HALF || stage->technique == GLOW64_QUARTER ? 3000 : 1500;
    shower made;
    for (int i = 0; i < AT_ONCE; i++) made.sparks[i] = (addblend_particle_t){.size = 8};
    made.next = made.sparks;
    for (int ring = RINGS - 1; ring >= 0; ring--)
        draw_ring(stage, &made, ring, sparks_within(ring + 1, total) - sparks_within(ring, total), phase);
    draw_shower(stage, &made);
}

const glow64_effect glow64_sparks = {
    .name = "sparks", .draw = draw, .period = 3600, .technique = GLOW64_HALF, .on_black = true};
