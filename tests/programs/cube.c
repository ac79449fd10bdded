// A spinning crate over a mipmapped floor: perspective, depth, shading and antialiasing, in 32 bits and in doubles.
#include <libdragon.h>
#include <math.h>

struct vec3 {
    double x, y, z;
};

struct vertex {
    float x, y, z, r, g, b, a, s, t, inverse_w;
};

enum { FLOOR_LEVELS = 4 };

static struct vec3 turn(struct vec3 p, double yaw, double pitch) {
    double x = p.x * cos(yaw) + p.z * sin(yaw), z = p.z * cos(yaw) - p.x * sin(yaw);
    return (struct vec3){x, p.y * cos(pitch) - z * sin(pitch), p.y * sin(pitch) + z * cos(pitch)};
}

static void draw_quad(const struct vec3 corners[4], float light, float texels) {
    double focal = 120 / tan(M_PI / 7);
    struct vertex v[4];
    for (int i = 0; i < 4; i++) {
        double w = corners[i].z + 5;
        v[i] = (struct vertex){160 + focal * corners[i].x / w,
                               120 - focal * corners[i].y / w,
                               1 - 1 / w,
                               light,
                               light,
                               light,
                               1,
                               i & 1 ? texels : 0,
                               i & 2 ? texels : 0,
                               1 / w};
    }
    rdpq_triangle(&TRIFMT_ZBUF_SHADE_TEX, &v[0].x, &v[1].x, &v[2].x);
    rdpq_triangle(&TRIFMT_ZBUF_SHADE_TEX, &v[1].x, &v[3].x, &v[2].x);
}

// A point on one of the cube's six faces.
static struct vec3 on_face(int face, double u, double v) {
    double side = face & 1 ? 1 : -1;
    return face < 2 ? (struct vec3){side, u, v} : face < 4 ? (struct vec3){u, side, v} : (struct vec3){u, v, side};
}

static void draw_cube(double yaw, double pitch) {
    for (int face = 0; face < 6; face++) {
        struct vec3 corners[4], normal = turn(on_face(face, 0, 0), yaw, pitch);
        for (int i = 0; i < 4; i++) corners[i] = turn(on_face(face, i & 1 ? 1 : -1, i & 2 ? 1 : -1), yaw, pitch);
        draw_quad(corners, 0.35 + 0.65 * fmax(0, 0.6 * normal.y - 0.8 * normal.z), 32);
    }
}

// A chequer, with another colour in each level so that the choice of level shows.
static surface_t make_floor(int level) {
    int size = 32 >> level;
    surface_t floor = surface_alloc(FMT_RGBA16, size, size);
    for (int i = 0; i < size * size; i++) {
        bool dark = (i % size < size / 2) != (i / size < size / 2);
        ((uint16_t *)floor.buffer)[i] = color_to_packed16(RGBA32(40 + 60 * level, dark ? 70 : 190, 150, 255));
    }
    return floor;
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_32_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE_ANTIALIAS);
    dfs_init(DFS_DEFAULT_LOCATION);
    rdpq_init();
    surface_t depth = surface_alloc(FMT_RGBA16, 320, 240), floor_levels[FLOOR_LEVELS];
    for (int level = 0; level < FLOOR_LEVELS; level++) floor_levels[level] = make_floor(level);
    sprite_t *crate = sprite_load("rom:/crate.sprite");

    rspq_block_begin();
    draw_quad((struct vec3[]){{-9, -1.2, -2.5}, {9, -1.2, -2.5}, {-9, -1.2, 20}, {9, -1.2, 20}}, 1, 512);
    rspq_block_t *floor_block = rspq_block_end();

    for (int frame = 0;; frame++) {
        rdpq_attach_clear(display_get(), &depth);
        rdpq_set_mode_standard();
        rdpq_mode_combiner(RDPQ_COMBINER_TEX_SHADE);
        rdpq_mode_zbuf(true, true);
        rdpq_mode_persp(true);
        rdpq_mode_filter(FILTER_BILINEAR);
        rdpq_mode_antialias(AA_STANDARD);

        rdpq_tex_multi_begin();
        for (int level = 0; level < FLOOR_LEVELS; level++) {
            rdpq_texparms_t parms = {.s = {.scale_log = level, .repeats = REPEAT_INFINITE}};
            parms.t = parms.s;
            rdpq_tex_upload(TILE0 + level, &floor_levels[level], &parms);
        }
        rdpq_tex_multi_end();
        rdpq_mode_mipmap(MIPMAP_INTERPOLATE, FLOOR_LEVELS);
        rspq_block_run(floor_block);

        rdpq_sprite_upload(TILE0, crate, NULL);
        draw_cube(0.6 + frame * 0.045, -0.5 + frame * 0.02);
        rdpq_detach_show();
    }
}
