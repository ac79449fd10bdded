// Wisps that circle a flame in a ring of pillars. The depth buffer hides whatever glows behind stone.
#include "../props.h"

enum { PILLARS = 8, WISPS = 3, LIGHTS = WISPS + 1, TAIL = 20, FLAMES = 14, MOST_POINTS = 7 };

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
    float scale = focal_length / away;
    on_screen->x = 160 + scale * v.x;
    on_screen->y = 116 - scale * up;
    on_screen->z = 1 - scale * (near / focal_length);
    return scale;
}

static float dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// A point of the stonework. Up to four faces share it, and what each light does there before a face's angle counts.
typedef struct {
    vector at;
    glow64_corner on_screen;
    bool is_lit; // `lights` has been worked out
    struct {
        float least;    // the light on a face that is edge-on to it
        vector towards; // times a face's normal, what is added to that
    } lights[LIGHTS];
} joint;

static void light_joint(const view *v, joint *j) {
    j->is_lit = true;
    for (int i = 0; i < LIGHTS; i++) {
        vector to = {v->lights[i].x - j->at.x, v->lights[i].y - j->at.y, v->lights[i].z - j->at.z};
        float distance_squared = dot(to, to) + 0.01f, reach_squared = i == WISPS ? 14.5f : 4.5f;
        float distance = sqrtf(distance_squared);
        float per_distance = square(reach_squared) / (square(reach_squared + distance_squared) * distance);
        j->lights[i].least = 0.2f * per_distance * distance;
        per_distance *= 0.8f;
        j->lights[i].towards = (vector){to.x * per_distance, to.y * per_distance, to.z * per_distance};
    }
}

static color_t stone_color(const joint *j, const vector *normal, int albedo) {
    int moonlight = share_of(1 + 0.4f * (normal->y - normal->x));
    int red = 24 * moonlight, green = red, blue = 2 * red;
    for (int i = 0; i < LIGHTS; i++) {
        int light = share_of(j->lights[i].least + dot(j->lights[i].towards, *normal));
        if (light <= 0) continue;
        color_t hue = RGB(hues[i]);
        red += hue.r * light, green += hue.g * light, blue += hue.b * light;
    }
    return (color_t){lit_byte(0, red >> 8, albedo), lit_byte(0, green >> 8, albedo), lit_byte(0, blue >> 8, albedo),
                     255};
}

// A shape turned on a lathe. Its outline is pairs of a radius and a height.
typedef struct {
    int sides;
    float chequer; // how much darker every other face is
    int points;
    float outline[MOST_POINTS][2];
} shape;

static bool faces_away(joint *const joints[4]) {
    const glow64_corner *a = &joints[0]->on_screen, *b = &joints[1]->on_screen;
    const glow64_corner *c = &joints[2]->on_screen, *d = &joints[3]->on_screen;
    return (c->x - a->x) * (d->y - b->y) >= (c->y - a->y) * (d->x - b->x);
}

static void draw_face(const view *v, joint *const joints[4], vector normal, float albedo) {
    glow64_corner corners[4];
    for (int i = 0; i < 4; i++) {
        if (!joints[i]->is_lit) light_joint(v, joints[i]);
        corners[i] = joints[i]->on_screen;
        corners[i].color = stone_color(joints[i], &normal, share_of(albedo));
    }
    glow64_stage_quad(v->stage, corners);
}

// The joints up one edge between two sides.
static void place_edge(const view *v, const shape *s, vector foot, int side, joint edge[]) {
    const vector out = place(1, (float)side / s->sides + v->spin, 0);
    for (int p = 0; p < s->points; p++) {
        edge[p].at = (vector){foot.x + s->outline[p][0] * out.x, s->outline[p][1], foot.z + s->outline[p][0] * out.z};
        edge[p].is_lit = false;
        edge[p].on_screen.light = 0;
        project(edge[p].at, &edge[p].on_screen);
    }
}

static void draw_shape(const view *v, const shape *s, vector foot) {
    joint edges[2][MOST_POINTS];
    place_edge(v, s, foot, 0, edges[0]);
    for (int side = 0; side < s->sides; side++) {
        joint *left = edges[side % 2], *right = edges[1 - side % 2];
        place_edge(v, s, foot, (side + 1) % s->sides, right);
        const vector out = place(1, (side + 0.5f) / s->sides + v->spin, 0);
        for (int p = 0; p + 1 < s->points; p++) {
            joint *const joints[4] = {&left[p], &right[p], &right[p + 1], &left[p + 1]};
            if (faces_away(joints)) continue;
            float widening = s->outline[p + 1][0] - s->outline[p][0], rise = s->outline[p + 1][1] - s->outline[p][1];
            float scale = 1 / length(widening, rise);
            vector normal = {out.x * rise * scale, -widening * scale, out.z * rise * scale};
            draw_face(v, joints, normal, 1 - s->chequer * ((p + side) % 2));
        }
    }
}

static void draw_stonework(const view *v) {
    static const shape paving = {20, 0.4f, 6, {{4.9f, -0.4f}, {4.9f, 0}, {3.7f, 0}, {2.6f, 0}, {1.6f, 0}, {0.6f, 0}}};
    static const shape altar = {6, 0, 5, {{0.85f, 0}, {0.3f, 0.3f}, {0.3f, 0.6f}, {0.8f, 0.95f}, {0, 0.9f}}};
    static const shape pillar = {
        6, 0, 7, {{0.48f, 0}, {0.3f, 0.3f}, {0.28f, 1.6f}, {0.25f, 3.1f}, {0.44f, 3.3f}, {0.44f, 3.45f}, {0, 3.45f}}};
    draw_shape(v, &paving, (vector){0});
    draw_shape(v, &altar, (vector){0});
    for (int i = 0; i < PILLARS; i++) draw_shape(v, &pillar, place(3.7f, (i + 0.42f) / PILLARS + v->spin, 0));
}

static void draw_sky(glow64_stage *stage) { glow64_sky(stage, night, 5, STAGE_HEIGHT, 90); }

static void draw_glow(const view *v, glow64_art art, vector at, float size, color_t tint, float turn) {
    glow64_corner centre;
    float scale = project(at, &centre);
    glow64_stage_glow(
        v->stage,
        (glow64_sprite){
            .art = art, .x = centre.x, .y = centre.y, .size = size * scale, .tint = tint, .turn = turn, .z = centre.z});
}

static vector wisp_at(int wisp, float phase) {
    float turn = (float)wisp / WISPS + 0.1f + 5 * phase;
    return place(3.3f + 1.2f * cosine(2 * turn), turn, 1.6f + 0.8f * sine(turn + 0.3f * wisp));
}

static void draw(glow64_stage *stage, float phase) {
    view v = {.stage = stage, .spin = phase, .lights[WISPS] = {0, 1.7f, 0}};
    for (int i = 0; i < WISPS; i++) v.lights[i] = wisp_at(i, phase);

    glow64_stage_scenery(stage, draw_sky, RGB(0));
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
            draw_glow(&v, ART_ORB, wisp_at(i, phase - 0.03f * behind), mix(1.0f, 0.45f, behind),
                      faded(mix_colors(hue, RGB(0xFFFFFF), 0.15f), 1 - 0.8f * behind), 0);
        }
    }
}

const glow64_effect glow64_temple = {
    .name = "temple", .draw = draw, .period = 1800, .start = 44, .technique = GLOW64_FULL, .has_depth = true};
