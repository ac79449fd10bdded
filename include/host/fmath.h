// libdragon's quick maths.
#pragma once

#include "glow64_libc.h"

#include <math.h>
#include <stdint.h>

#ifndef M_TWOPI
#define M_TWOPI (2 * M_PI) // newlib has it
#endif

#define FM_PI 3.14159265358979f
#define FM_EPSILON 1e-4f

static inline float fm_lerp(float from, float to, float share) { return from + (to - from) * share; }
static inline float fm_truncf(float x) { return (float)(int32_t)x; }
static inline float fm_ceilf(float x) { return (float)((int32_t)x + (fm_truncf(x) < x)); }
static inline float fm_floorf(float x) { return (float)((int32_t)x - (x < 0)); } // as in libdragon, -2 gives -3
static inline float fm_fmodf(float x, float y) { return x - y * fm_floorf(1.0f / y * x); }

// libdragon approximates these. Here and in this project's ROMs, they are the functions of math.h.
static inline float fm_sinf(float x) { return sinf(x); }
static inline float fm_cosf(float x) { return cosf(x); }
static inline float fm_atan2f(float y, float x) { return atan2f(y, x); }
static inline float fm_sinf_approx(float x, int approx) {
    (void)approx;
    return sinf(x);
}
static inline void fm_sincosf(float x, float *sine, float *cosine) {
    *sine = sinf(x);
    *cosine = cosf(x);
}
