// Wisps that circle a flame in a ring of pillars. The depth buffer hides whatever glows behind stone.
#include "../props.h"

enum { PILLARS = 8, WISPS = 3, LIGHTS = WISPS + 1, TAIL = 28, FLAMES = 14, SECTORS = 24 };

static const uint32_t night[] = {0x050518, 0x141038, 0x38204C, 0x080614, 0x04040C};
static const uint32_t hues[LIGHTS] = {0x1878FF, 0xFF2098, 0x18F070, 0xFF7018};

// The temple is round, so a place is a distance from its axis, an angle about it and a height.
typedef struct {
    float x, y, z;
} vector;

static vector place(float radius, float turn, float height) {
    return (vector){radius * cosine(turn), height, radius * sine(turn)};
}

typedef struct {
    glow64_stage *stage;
    float spin; // the camera circles the temple, which is to say that the temple turns
    vector lights[LIGHTS];
} view;

// The camera looks slightly down at the altar. Returns the pixels per unit at that distance.
static float project(vector v, glow64_corner *on_screen) {
    const float pitch_sine = 0.28f, pitch_cosine = 0.96f, focal_length = 300, near = 2;
    float up = (v.y - 1.45f) * pitch_cosine + v.z * pitch_sine,
          away = 10.5f + v.z * pitch_cosine - (v.y - 1.45f) * pitch_sine;
    on_screen->x = 160 + focal_length * v.x / away;
    on_screen->y = 116 - focal_length * up / away;
    on_screen->z = 1 - near / away;
    return focal_length / away;
}

static glow64_corner stone(const view *v, vector at, vector normal, float albedo) {
    glow64_corner corner = {.color = dimmed(RGB(0x181830), albedo * (1 + 0.4f * normal.y - 0.4f * normal.x))};
    for (int i = 0; i < LIGHTS; i++) {
        vector to = {v->lights[i].x - at.x, v->lights[i].y - at.y, v->lights[i].z - at.z};
        float distance = length(length(to.x, to.y), to.z) + 0.01f;
        float facing = saturate(0.2f + 0.8f * (to.x * normal.x + to.y * normal.y + to.z * normal.z) / distance);
        corner.color =
            lit(corner.color, RGB(hues[i]), albedo * facing * square(falloff(distance, i == WISPS ? 3.8f : 2.1f)));
    }
    project(at, &corner);
    return corner;
}

// A shape turned on a lathe about an upright axis through `foot`. Its outline is pairs of a radius and a height.
static void draw_turned(const view *v, vector foot, const float (*outline)[2], int points, int sides, float contrast) {
    for (int p = 0; p + 1 < points; p++) {
        float widening = outline[p + 1][0] - outline[p][0], rise = outline[p + 1][1] - outline[p][1];
        float slant = length(widening, rise);
        for (int side = 0; side < sides; side++) {
            vector normal = place(rise / slant, (side + 0.5f) / sides + v->spin, -widening / slant);
            glow64_corner corners[4];
            for (int c = 0; c < 4; c++) {
                const float *point = outline[p + c / 2];
                vector at = place(point[0], (float)(side + (c == 1 || c == 2)) / sides + v->spin, point[1]);
                corners[c] =
                    stone(v, (vector){foot.x + at.x, at.y, foot.z + at.z}, normal, 1 - contrast * ((p + side) % 2));
            }
            float clockwise = (corners[2].x - corners[0].x) * (corners[3].y - corners[1].y) -
                              (corners[2].y - corners[0].y) * (corners[3].x - corners[1].x);
            if (clockwise < 0) glow64_quad(v->stage, corners[0], corners[1], corners[2], corners[3]);
        }
    }
}

static void draw_stonework(const view *v) {
    static const float floor[][2] = {{4.9f, -0.4f}, {4.9f, 0}, {4.0f, 0}, {3.1f, 0}, {2.3f, 0}, {1.5f, 0}, {0.6f, 0}};
    static const float altar[][2] = {{0.8f, 0}, {0.7f, 0.2f}, {0.3f, 0.3f}, {0.3f, 0.6f}, {0.75f, 0.95f}, {0, 0.9f}};
    static const float pillar[][2] = {{0.42f, 0},    {0.42f, 0.25f}, {0.29f, 0.35f}, {0.28f, 1.3f}, {0.26f, 2.2f},
                                      {0.24f, 3.1f}, {0.42f, 3.3f},  {0.42f, 3.45f}, {0, 3.45f}};
    draw_turned(v, (vector){0}, floor, 7, SECTORS, 0.4f);
    draw_turned(v, (vector){0}, altar, 6, 8, 0);
    for (int i = 0; i < PILLARS; i++) draw_turned(v, place(3.7f, (i + 0.42f) / PILLARS + v->spin, 0), pillar, 9, 8, 0);
}

static void draw_glow(const view *v, glow64_art art, vector at, float size, color_t tint, float turn) {
    glow64_corner centre;
    float scale = project(at, &centre);
    glow64_stage_glow(v->stage, (glow64_sprite){art, centre.x, centre.y, size * scale, tint, turn, 0, centre.z});
}

static vector wisp_at(int wisp, float phase) {
    float turn = (float)wisp / WISPS + 0.1f + 5 * phase;
    return place(3.3f + 1.2f * cosine(2 * turn), turn, 1.6f + 0.8f * sine(turn + 0.3f * wisp));
}

static void draw(glow64_stage *stage, float phase) {
    view v = {.stage = stage, .spin = phase, .lights[WISPS] = {0, 1.7f, 0}};
    for (int i = 0; i < WISPS; i++) v.lights[i] = wisp_at(i, phase);

    glow64_sky(stage, night, 5, STAGE_HEIGHT, 90);
    draw_stonework(&v);

    draw_glow(&v, ART_ORB, v.lights[WISPS], 6.5f, RGB(0xA04818), 0);
    for (int i = 0; i < FLAMES; i++) {
        float age = fraction((float)i / FLAMES + 30 * phase);
        vector at = place(0.3f * (1 - age), chance(i, 1), 1.2f + 1.6f * age * age + 0.3f * age);
        draw_glow(&v, ART_FLAME, at, 1.5f - age, faded(RGB(0xE05818), ramp(0, 0.1f, age) * ramp(1, 0.5f, age)),
                  chance(i, 2) + age / 4);
    }
    for (int i = 0; i < WISPS; i++) {
        color_t hue = RGB(hues[i]);
        draw_glow(&v, ART_ORB, v.lights[i], 3.6f, hue, 0);
        draw_glow(&v, ART_STAR, v.lights[i], 2.0f, RGB(0xFFFFFF), 4 * phase);
        for (int k = 0; k < TAIL; k++) {
            float behind = (float)k / TAIL;
            draw_glow(&v, ART_ORB, wisp_at(i, phase - 0.035f * behind), mix(0.9f, 0.35f, behind),
                      faded(mix_colors(hue, RGB(0xFFFFFF), 0.15f), 1 - 0.8f * behind), 0);
        }
    }
}

const glow64_effect glow64_temple = {
    .name = "temple", .draw = draw, .period = 1800, .start = 44, .technique = GLOW64_FULL, .has_depth = true};
