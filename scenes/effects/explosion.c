// A fireball in a valley at dusk. Smoke lies both behind the fire and over it.
#include "../props.h"

enum { GROUND = 178, PUFFS = 20, FLAMES = 56, STREAMERS = 9, SPARKS = 22 };

static const uint32_t dusk[] = {0x060A24, 0x101C48, 0x2C3068, 0x70487C};
static const uint32_t fire[] = {0x000000, 0x341204, 0x6C2208, 0x90340E, 0xA05020};

typedef struct {
    float age;    // from 0 to 1
    float growth; // fast at first, then slowing
    float heat;   // a flash, then a long decay
    float x, y;   // of the fireball, which rises
} blast;

static void draw_valley(glow64_stage *stage) {
    glow64_sky(stage, dusk, 4, GROUND, 70);
    glow64_lamp lamp = {160, GROUND - 10, 75, 0.55f};
    glow64_hills(stage, (glow64_ridge){1, GROUND, 74, 4, RGB(0x242450), RGB(0x40305C), lamp});
    glow64_hills(stage, (glow64_ridge){5, GROUND, 34, 5, RGB(0x141630), RGB(0x1C1834), lamp});

    lamp = (glow64_lamp){160, GROUND, 48, 1};
    for (int y = GROUND; y < STAGE_HEIGHT; y += 21)
        for (int x = 0; x < STAGE_WIDTH; x += 32)
            glow64_quad(stage, lit_corner(x, y, RGB(0x0C0C18), &lamp), lit_corner(x + 32, y, RGB(0x0C0C18), &lamp),
                        lit_corner(x + 32, y + 21, RGB(0x0C0C18), &lamp), lit_corner(x, y + 21, RGB(0x0C0C18), &lamp));
}

static void draw_smoke(glow64_stage *stage, const blast *b) {
    for (int i = 0; i < PUFFS; i++) {
        float turn = -0.08f + 0.66f * (i * 7 % PUFFS) / (PUFFS - 1), radius = (50 + 18 * chance(i, 1)) * b->growth;
        color_t tint = lit(RGB(0x302838), RGB(0xA04810), b->heat * (0.35f + 0.65f * chance(i, 2)));
        glow64_stage_smoke(stage, (glow64_sprite){.art = ART_SMOKE,
                                                  .x = b->x + 1.1f * radius * cosine(turn),
                                                  .y = b->y - radius * sine(turn),
                                                  .size = (46 + 22 * chance(i, 3)) * (b->growth + 0.4f * b->age),
                                                  .tint = faded(tint, ramp(0, 0.1f, b->age) * ramp(1, 0.6f, b->age)),
                                                  .turn = turn - 0.25f + 0.2f * (chance(i, 4) - 0.5f)});
    }
    // As the fire cools, soot fills its middle.
    for (int i = 0; i < 7; i++) {
        float radius = i ? 30 : 0, soot = ramp(0.25f, 0.5f, b->age) * ramp(1, 0.6f, b->age);
        glow64_stage_smoke(stage, (glow64_sprite){.art = ART_SMOKE,
                                                  .x = b->x + 1.2f * radius * cosine(i / 6.0f),
                                                  .y = b->y + radius * sine(i / 6.0f),
                                                  .size = 84,
                                                  .tint = faded(RGB(0x342830), soot),
                                                  .turn = chance(i, 13)});
    }
}

static void draw_fire(glow64_stage *stage, const blast *b) {
    glow64_stage_glow(stage, (glow64_sprite){.art = ART_ORB,
                                             .x = b->x,
                                             .y = b->y + 10,
                                             .size = 340,
                                             .tint = faded(RGB(0xA03810), b->heat),
                                             .aspect = 0.8f});
    glow64_stage_glow(stage, (glow64_sprite){.art = ART_ORB,
                                             .x = b->x,
                                             .y = GROUND,
                                             .size = 300,
                                             .tint = faded(RGB(0xFF9848), b->heat),
                                             .aspect = 0.16f});
    for (int i = 0; i < FLAMES; i++) {
        // A sunflower's spiral fills the ball evenly; every fifth flame feeds the stem instead.
        float out = sqrtf((i + 0.5f) / FLAMES), turn = i * 0.381966f;
        float x = 62 * out * cosine(turn) * b->growth, y = b->y + 48 * out * sine(turn) * b->growth;
        if (i % 5 == 0) x *= 0.25f + 0.6f * square(out * out), y = mix(b->y, GROUND - 6, out);
        glow64_stage_glow(stage, (glow64_sprite){.art = ART_FLAME,
                                                 .x = b->x + x,
                                                 .y = y,
                                                 .size = (76 - 26 * out + 14 * chance(i, 5)) * b->growth,
                                                 .tint = GRADIENT(fire, b->heat * (1.2f - 0.62f * out)),
                                                 .turn = chance(i, 6) + b->age * (chance(i, 7) - 0.5f)});
    }
}

// Burning debris flies on a parabola, and its trail shows where it has been for the last `trail` of its flight.
static void draw_debris(glow64_stage *stage, const blast *b, int index, float speed, float trail, float width) {
    enum { MAX_KNOTS = 5 };
    int count = index < STREAMERS ? MAX_KNOTS : 2;
    float turn = 0.06f + 0.38f * fraction(index * 0.618034f), flight = sqrtf(b->age) * 1.6f;
    float burning = ramp(0.75f, 0.35f, b->age) * ramp(0, 0.03f, b->age);
    if (burning == 0) return;
    glow64_knot knots[MAX_KNOTS];
    for (int i = 0; i < count; i++) {
        float along = (float)i / (count - 1), t = flight * (1 - trail * (1 - along));
        knots[i] = (glow64_knot){
            b->x + 1.15f * speed * t * cosine(turn), GROUND - 14 - speed * t * sine(turn) * 1.3f + 85 * t * t,
            width * (1.5f - 0.7f * along), dimmed(mix_colors(RGB(0xFF4010), RGB(0xFFA040), along), along * burning)};
    }
    glow64_stage_ribbon(stage, ART_LINE, knots, count, 0);
    if (index >= STREAMERS) return;
    const glow64_knot *head = &knots[count - 1];
    glow64_stage_glow(
        stage, (glow64_sprite){.art = ART_ORB, .x = head->x, .y = head->y, .size = 1.5f * width, .tint = head->color});
}

static void draw_dust(glow64_stage *stage, const blast *b) {
    for (int i = 0; i < 8; i++) {
        float side = (i % 2 ? 1 : -1) * (1 - (i - i % 2) * 0.12f);
        color_t tint = lit(RGB(0x201824), RGB(0xB05018), b->heat * (1.1f - 0.7f * fabsf(side)));
        glow64_stage_smoke(stage, (glow64_sprite){.art = ART_SMOKE,
                                                  .x = b->x + 84 * side * b->growth,
                                                  .y = GROUND - 3 - 5 * chance(i, 11),
                                                  .size = (49 - 16 * fabsf(side)) * b->growth,
                                                  .tint = faded(tint, 0.9f * ramp(1, 0.5f, b->age)),
                                                  .turn = 0.3f * (chance(i, 12) - 0.5f)});
    }
}

static void draw_forest(glow64_stage *stage) {
    const color_t night = RGB(0x04040C);
    glow64_hills(stage, (glow64_ridge){9, STAGE_HEIGHT, 30, 3, night, night, {.strength = 0}});
    for (int i = 0; i < 14; i++) {
        float side = i % 2 ? 1 : -1, out = 1 - (i - i % 2) * 0.0525f;
        glow64_fir(stage, 160 + side * (152 * out + 8 * chance(i, 8)), 236,
                   22 + square(out * out) * 62 + 22 * chance(i, 9), night);
    }
}

static void draw(glow64_stage *stage, float phase) {
    blast b = {.age = phase, .x = 160};
    b.growth = 1.15f - 0.0575f / (phase + 0.05f);
    b.heat = ramp(0, 0.02f, phase) * ramp(0.85f, 0.1f, phase);
    b.y = GROUND - 46 * b.growth - 90 * phase;

    glow64_stage_scenery(stage, draw_valley, dimmed(RGB(0xE86420), b.heat));
    draw_smoke(stage, &b);
    draw_fire(stage, &b);
    float wave = ramp(0.5f, 0.1f, phase);
    if (wave > 0)
        glow64_ring(
            stage, ART_PLASMA,
            (glow64_hoop){b.x, GROUND + 4, 290 * sqrtf(phase), 0.15f, 13, dimmed(RGB(0xE07838), wave * b.heat)});
    for (int i = 0; i < STREAMERS; i++) draw_debris(stage, &b, i, 185 + 50 * chance(i, 10), 0.55f, 7);
    for (int i = STREAMERS; i < STREAMERS + SPARKS; i++) draw_debris(stage, &b, i, 140 + 120 * chance(i, 10), 0.16f, 4);
    draw_dust(stage, &b);
    glow64_stage_foreground(stage, draw_forest);
}

const glow64_effect glow64_explosion = {
    .name = "explosion", .draw = draw, .period = 180, .start = 38, .technique = GLOW64_HALF};
