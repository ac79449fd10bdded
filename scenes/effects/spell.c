// A magic circle in a forest clearing, with a whirl of rotating particles over it.
#include "../props.h"

enum { CENTRE_X = 160, CENTRE_Y = 194, STRANDS = 3, PARTICLES = 90, RUNES = 18, TOP = 14, HEART = 96, POINTS = 7 };

static const float flatness = 0.3f; // of circles on the ground
static const uint32_t night[] = {0x04061A, 0x0A1434, 0x143850, 0x0C2434};
static const uint32_t hues[] = {0x20FFA0, 0x18C0FF, 0x6060FF, 0xD048FF, 0xFF80A0};

static glow64_knot on_ground(float radius, float turn, float width, color_t color) {
    return (glow64_knot){CENTRE_X + radius * cosine(turn), CENTRE_Y + radius * flatness * sine(turn), width, color};
}

static void draw_clearing(glow64_stage *stage) {
    glow64_sky(stage, night, 4, 168, 60);
    for (int i = 0; i < 22; i++)
        glow64_fir(stage, i * 15 + 8 * chance(i, 1), 160, 34 + 26 * chance(i, 2) + 0.3f * square(i - 10.5f),
                   RGB(0x0A2030));
    glow64_panel(stage, 0, 156, STAGE_WIDTH, 84, RGB(0x081824), RGB(0x02080C));
    for (int i = 0; i < 8; i++) {
        float side = i % 2 ? 1 : -1, out = 0.55f + (i - i % 2) * 0.075f;
        glow64_fir(stage, 160 + side * (160 * out + 6 * chance(i, 3)), 152 + 26 * out, 150 * out + 20 * chance(i, 4),
                   RGB(0x030C14));
    }
}

static void draw_circle(glow64_stage *stage, float phase) {
    const color_t ink = RGB(0x30E8B0), gold = RGB(0xE8C060);
    glow64_stage_glow(
        stage, (glow64_sprite){
                   .art = ART_ORB, .x = CENTRE_X, .y = CENTRE_Y, .size = 350, .tint = RGB(0x10B090), .aspect = 0.34f});
    glow64_fixed_ring(stage, ART_PLASMA, (glow64_hoop){CENTRE_X, CENTRE_Y, 112, flatness, 18, RGB(0x085858)});
    static const float radii[] = {120, 100, 60};
    for (int i = 0; i < 3; i++)
        glow64_fixed_ring(stage, ART_LINE, (glow64_hoop){CENTRE_X, CENTRE_Y, radii[i], flatness, 4, ink});
    for (int i = 0; i < POINTS; i++) {
        const glow64_knot side[] = {on_ground(100, (float)i / POINTS + phase, 4, gold),
                                    on_ground(100, (i + 2.0f) / POINTS + phase, 4, gold)};
        glow64_stage_ribbon(stage, ART_LINE, side, 2, 0);
        glow64_stage_glow(stage,
                          (glow64_sprite){.art = ART_STAR, .x = side[0].x, .y = side[0].y, .size = 28, .tint = gold});
    }
    for (int i = 0; i < RUNES; i++) {
        glow64_knot strokes[4];
        for (int k = 0; k < 4; k++)
            strokes[k] =
                on_ground(k % 2 ? 116 : 104, (i + 0.5f * chance(i, 5 + k)) / RUNES - phase, 2.5f, dimmed(ink, 0.8f));
        glow64_stage_ribbon(stage, ART_LINE, strokes, 4, 0);
    }
}

// A point of the whirl, which rises from the circle at height 0, closes round the heart, and opens again towards
// height 1.
static glow64_knot in_whirl(int strand, float height, float phase) {
    float turn = (float)strand / STRANDS + 1.1f * height + 3 * phase, radius = 46 + 250 * square(height - 0.42f);
    glow64_knot knot = on_ground(radius, turn, 0, GRADIENT(hues, height));
    knot.y -= (CENTRE_Y - TOP - 16) * height;
    knot.width = 1 + 0.35f * sine(turn); // nearer is larger
    return knot;
}

static void draw_whirl(glow64_stage *stage, float phase) {
    const glow64_knot column[] = {{CENTRE_X, CENTRE_Y + 6, 70, RGB(0)},
                                  {CENTRE_X, CENTRE_Y - 8, 64, RGB(0x108880)},
                                  {CENTRE_X, HEART, 40, RGB(0x3048C0)},
                                  {CENTRE_X, TOP, 30, RGB(0x100418)}};
    glow64_stage_ribbon(stage, ART_PLASMA, column, 4, -6 * phase);
    for (int strand = 0; strand < STRANDS; strand++) {
        enum { KNOTS = 26 };
        glow64_knot trail[KNOTS];
        for (int i = 0; i < KNOTS; i++) {
            trail[i] = in_whirl(strand, (float)i / (KNOTS - 1), phase);
            trail[i].color =
                dimmed(trail[i].color, 0.75f * trail[i].width * ramp(0, 3, i) * ramp(KNOTS - 1, KNOTS - 7, i));
            trail[i].width *= 12;
        }
        glow64_stage_ribbon(stage, ART_LINE, trail, KNOTS, 0);
    }
    for (int i = 0; i < PARTICLES; i++) {
        float height = fraction((float)i / PARTICLES + 2 * phase), stray = square(chance(i, 10)) * 20;
        glow64_knot at = in_whirl(i % STRANDS, height, phase);
        glow64_stage_glow(stage, (glow64_sprite){.art = ART_STAR,
                                                 .x = at.x + stray * cosine(chance(i, 11) + 4 * phase),
                                                 .y = at.y + stray * sine(chance(i, 11) + 4 * phase),
                                                 .size = at.width * (15 + 26 * square(chance(i, 12))) *
                                                         ramp(0, 0.04f, height) * ramp(1, 0.9f, height),
                                                 .tint = mix_colors(at.color, RGB(0xFFFFFF), 0.35f),
                                                 .turn = chance(i, 13) + (i % 2 ? 5 : -5) * phase});
    }
}

static void draw(glow64_stage *stage, float phase) {
    glow64_stage_scenery(stage, draw_clearing, RGB(0));
    draw_circle(stage, phase);
    draw_whirl(stage, phase);
    float pulse = 1 + 0.1f * sine(8 * phase);
    glow64_stage_glow(stage,
                      (glow64_sprite){.art = ART_ORB, .x = CENTRE_X, .y = HEART, .size = 190, .tint = RGB(0x6838E0)});
    glow64_stage_glow(
        stage,
        (glow64_sprite){
            .art = ART_STAR, .x = CENTRE_X, .y = HEART, .size = 130 * pulse, .tint = RGB(0xFFD0A0), .turn = phase});
    glow64_stage_glow(
        stage,
        (glow64_sprite){
            .art = ART_STAR, .x = CENTRE_X, .y = HEART, .size = 76, .tint = RGB(0xFF90E0), .turn = 0.125f - phase});
}

const glow64_effect glow64_spell = {.name = "spell", .draw = draw, .period = 720, .technique = GLOW64_FULL};
