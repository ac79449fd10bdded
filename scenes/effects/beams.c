// Two ships in orbit, whose plasma beams meet. The beams are triangles of the effect's own, under a declared bound.
#include "../props.h"

enum { RIM_SIDES = 12, MAX_KNOTS = 19, SPARKS = 24 };

static const uint32_t space[] = {0x02020C, 0x08061C, 0x0C1030};

typedef struct {
    float x, y;
} point;

static point between(point a, point b, float along) { return (point){mix(a.x, b.x, along), mix(a.y, b.y, along)}; }

// A point over the planet, `along` the part of its rim that shows, which runs from night into day.
static glow64_corner over_planet(float radius, float along, uint32_t color) {
    float turn = 0.385f - 0.19f * along;
    return (glow64_corner){.x = 270 + radius * cosine(turn),
                           .y = 500 - radius * sine(turn),
                           .color = dimmed(RGB(color), 0.25f + 0.75f * along)};
}

static void draw_orbit(glow64_stage *stage) {
    static const float radii[] = {330, 326, 314, 280, 200};
    static const uint32_t colors[] = {0x70C0F0, 0x3070C0, 0x183C84, 0x0A1844, 0x040818};
    glow64_sky(stage, space, 3, STAGE_HEIGHT, 150);
    for (int i = 0; i < RIM_SIDES; i++) {
        float from = (float)i / RIM_SIDES, to = (i + 1.0f) / RIM_SIDES;
        for (int band = 0; band < 4; band++)
            glow64_quad(stage, over_planet(radii[band], from, colors[band]), over_planet(radii[band], to, colors[band]),
                        over_planet(radii[band + 1], to, colors[band + 1]),
                        over_planet(radii[band + 1], from, colors[band + 1]));
    }
}

static int make_haze(const void *shape, glow64_knot *haze) {
    (void)shape;
    for (int i = 0; i <= RIM_SIDES; i++) {
        glow64_corner rim = over_planet(330, (float)i / RIM_SIDES, 0x2050A0);
        haze[i] = (glow64_knot){rim.x, rim.y, 34, rim.color};
    }
    return RIM_SIDES + 1;
}

// A ship whose nose is at `nose` and points at `target`. Each facet is mirrored, and one side is in shadow.
static void draw_ship(glow64_stage *stage, point nose, point target, color_t light) {
    static const float facets[][7] = {
        // Three corners, as distances behind the nose and beside the keel, and a brightness.
        {22, 5, 58, 30, 46, 5, 0.55f}, {8, 21, 60, 31, 50, 22, 0.9f}, {-8, 6, 34, 13, 30, 4, 0.75f},
        {2, 0, 40, 10, 54, 0, 1},      {40, 10, 56, 6, 54, 0, 0.6f},  {20, 0, 33, 3, 37, 0, 2.2f},
    };
    float distance = length(target.x - nose.x, target.y - nose.y);
    point back = {(nose.x - target.x) / distance, (nose.y - target.y) / distance};
    for (unsigned i = 0; i < 2 * sizeof facets / sizeof *facets; i++) {
        const float *facet = facets[i / 2];
        float side = i % 2 ? 0.8f : -0.8f;
        glow64_corner corners[3];
        for (int c = 0; c < 3; c++) {
            float behind = facet[2 * c], beside = facet[2 * c + 1] * side;
            color_t hull = dimmed(RGB(0x505C78), facet[6] * (side * back.x > 0 ? 0.55f : 1));
            corners[c] = (glow64_corner){.x = nose.x + back.x * behind - back.y * beside,
                                         .y = nose.y + back.y * behind + back.x * beside,
                                         .color = lit(hull, light, 0.7f * falloff(behind, 20))};
        }
        glow64_stage_triangle(stage, corners[0], corners[1], corners[2]);
    }
}

typedef struct {
    glow64_art art;
    float width;        // at the far end
    float swing, twist; // how far it winds about the beam's axis, and where in the turn it starts
    float jitter;
    color_t color;
} strand;

static void draw_strand(glow64_stage *stage, point from, point to, strand s, float phase) {
    float distance = length(to.x - from.x, to.y - from.y);
    point across = {(from.y - to.y) / distance, (to.x - from.x) / distance};
    glow64_knot knots[MAX_KNOTS];
    int count = s.swing || s.jitter ? MAX_KNOTS : 7;
    float step = 1.0f / (count - 1);
    for (int i = 0; i < count; i++) {
        float along = (float)i * step, open = 0.3f + 0.7f * sqrtf(along);
        float jolt = s.jitter ? noise(along * 13 + 50 * s.twist + from.x, phase * 64, 64) - 0.5f : 0;
        float swing = s.swing ? s.swing * sine(1.5f * along + s.twist - 12 * phase) : 0;
        float aside = (swing + s.jitter * jolt) * ramp(0, 0.3f, along) * open;
        point on = between(from, to, along);
        knots[i] = (glow64_knot){on.x + across.x * aside, on.y + across.y * aside, s.width * open,
                                 dimmed(s.color, ramp(1, 0.92f, along))};
    }
    glow64_stage_ribbon(stage, s.art, knots, count, s.twist - 16 * phase);
}

static void draw_beam(glow64_stage *stage, point from, point to, color_t hue, float phase) {
    color_t pale = mix_colors(hue, RGB(0xFFFFFF), 0.45f);
    const strand strands[] = {
        {ART_LINE, 130, 0, 0, 0, dimmed(hue, 0.7f)},
        {ART_PLASMA, 64, 0, 0.1f, 0, hue},
        {ART_PLASMA, 36, 0, 0.6f, 0, pale},
        {ART_LINE, 15, 0, 0, 0, pale},
        {ART_LINE, 6, 22, 0, 0, pale},
        {ART_LINE, 6, 22, 0.5f, 0, pale},
        {ART_LINE, 4, 0, 0.3f, 56, pale},
    };
    for (unsigned i = 0; i < sizeof strands / sizeof *strands; i++) draw_strand(stage, from, to, strands[i], phase);
    glow64_stage_glow(stage, (glow64_sprite){.art = ART_ORB, .x = from.x, .y = from.y, .size = 56, .tint = hue});
    glow64_stage_glow(
        stage, (glow64_sprite){.art = ART_STAR, .x = from.x, .y = from.y, .size = 64, .tint = pale, .turn = 2 * phase});
    point halo = between(to, from, 0.2f);
    glow64_stage_glow(stage, (glow64_sprite){.art = ART_ORB, .x = halo.x, .y = halo.y, .size = 200, .tint = hue});
}

static void draw_clash(glow64_stage *stage, point at, const color_t hues[2], float phase) {
    for (int i = 0; i < SPARKS; i++) {
        // Sparks leave sideways, as water does where two jets meet.
        float age = fraction(chance(i, 1) + 8 * phase), turn = 0.19f + 0.5f * (i % 2) + 0.3f * (chance(i, 2) - 0.5f);
        float head = 20 + (70 + 50 * chance(i, 3)) * age, tail = head * 0.65f;
        color_t color = dimmed(mix_colors(hues[cosine(turn + 0.06f) > 0], RGB(0xFFFFFF), 0.5f), ramp(1, 0.5f, age));
        const glow64_knot knots[] = {{at.x + tail * cosine(turn), at.y + tail * sine(turn), 2, RGB(0)},
                                     {at.x + head * cosine(turn), at.y + head * sine(turn), 4, color}};
        glow64_stage_ribbon(stage, ART_LINE, knots, 2, 0);
    }
    float pulse = 1 + 0.08f * sine(24 * phase);
    glow64_stage_glow(stage,
                      (glow64_sprite){.art = ART_ORB, .x = at.x, .y = at.y, .size = 70 * pulse, .tint = RGB(0xFFE8A0)});
    glow64_stage_glow(
        stage, (glow64_sprite){
                   .art = ART_RAY, .x = at.x, .y = at.y, .size = 210 * pulse, .tint = RGB(0xC0A0E0), .turn = 0.31f});
    glow64_stage_glow(
        stage,
        (glow64_sprite){.art = ART_RAY, .x = at.x, .y = at.y, .size = 320, .tint = RGB(0x4060C0), .aspect = 0.3f});
}

static void draw(glow64_stage *stage, float phase) {
    const color_t hues[2] = {RGB(0x1878FF), RGB(0xFF2858)};
    const point noses[2] = {{66, 152 + 3 * sine(2 * phase)}, {254, 70 + 3 * cosine(2 * phase)}};
    point clash = between(noses[0], noses[1], 0.5f + 0.12f * sine(phase));

    glow64_stage_scenery(stage, draw_orbit, RGB(0));
    for (int i = 0; i < 2; i++) draw_ship(stage, noses[i], clash, hues[i]);
    glow64_stage_fixed_ribbon(stage, ART_LINE, make_haze, NULL);
    for (int i = 0; i < 2; i++) draw_beam(stage, noses[i], clash, hues[i], phase);
    draw_clash(stage, clash, hues, phase);
}

const glow64_effect glow64_beams = {.name = "beams", .draw = draw, .period = 360, .technique = GLOW64_FULL};
