// libdragon's vectors. Its quaternions and matrices are only named here, so that the error names the call.
#pragma once

#include "fmath.h"

typedef union {
    struct {
        float x, y, z;
    };
    float v[3];
} fm_vec3_t;

typedef union {
    struct {
        float x, y, z, w;
    };
    float v[4];
} fm_vec4_t, fm_quat_t;

typedef struct {
    float m[4][4];
} fm_mat4_t;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists and formulas
#define GLOW64_EACH_AXIS(name, formula, ...)                                                                           \
    static inline void fm_vec3_##name(fm_vec3_t *result, const fm_vec3_t *p, ##__VA_ARGS__) {                          \
        fm_vec3_t made;                                                                                                \
        for (int axis = 0; axis < 3; axis++) made.v[axis] = formula;                                                   \
        *result = made;                                                                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)
GLOW64_EACH_AXIS(negate, -p->v[axis])
GLOW64_EACH_AXIS(add, p->v[axis] + q->v[axis], const fm_vec3_t *q)
GLOW64_EACH_AXIS(sub, p->v[axis] - q->v[axis], const fm_vec3_t *q)
GLOW64_EACH_AXIS(mul, p->v[axis] * q->v[axis], const fm_vec3_t *q)
GLOW64_EACH_AXIS(div, p->v[axis] / q->v[axis], const fm_vec3_t *q)
GLOW64_EACH_AXIS(scale, p->v[axis] * factor, float factor)
GLOW64_EACH_AXIS(lerp, fm_lerp(p->v[axis], q->v[axis], share), const fm_vec3_t *q, float share)
GLOW64_EACH_AXIS(cross, p->v[(axis + 1) % 3] * q->v[(axis + 2) % 3] - p->v[(axis + 2) % 3] * q->v[(axis + 1) % 3],
                 const fm_vec3_t *q)

static inline float fm_vec3_dot(const fm_vec3_t *p, const fm_vec3_t *q) {
    return p->x * q->x + p->y * q->y + p->z * q->z;
}
static inline float fm_vec3_len2(const fm_vec3_t *p) { return fm_vec3_dot(p, p); }
static inline float fm_vec3_len(const fm_vec3_t *p) { return sqrtf(fm_vec3_dot(p, p)); }
GLOW64_EACH_AXIS(norm, fm_vec3_len(p) < FM_EPSILON ? 0 : p->v[axis] / fm_vec3_len(p))

static inline float fm_vec3_distance2(const fm_vec3_t *p, const fm_vec3_t *q) {
    fm_vec3_t between;
    fm_vec3_sub(&between, p, q);
    return fm_vec3_len2(&between);
}
static inline float fm_vec3_distance(const fm_vec3_t *p, const fm_vec3_t *q) { return sqrtf(fm_vec3_distance2(p, q)); }

GLOW64_LACKS void fm_quat_identity(fm_quat_t *result);
GLOW64_LACKS void fm_mat4_identity(fm_mat4_t *result);
GLOW64_LACKS void fm_mat4_mul(fm_mat4_t *result, const fm_mat4_t *left, const fm_mat4_t *right);
