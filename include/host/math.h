// The system's <math.h>, with the functions whose last bit differs between C libraries sent to glow64's own. ROMs built
// by glow64 include this same file, so both sides compute the same numbers. IEEE 754 defines the rest exactly: sqrt,
// floor, fmod and their like.
#pragma once
#pragma GCC system_header

#include_next <math.h>
#undef log2 // newlib has macros for these
#undef log2f

#define GLOW64_SHARED(name)                                                                                            \
    double name(double) __asm__("glow64_" #name);                                                                      \
    float name##f(float) __asm__("glow64_" #name "f")
#define GLOW64_SHARED_OF_TWO(name)                                                                                     \
    double name(double, double) __asm__("glow64_" #name);                                                              \
    float name##f(float, float) __asm__("glow64_" #name "f")

GLOW64_SHARED(sin);
GLOW64_SHARED(cos);
GLOW64_SHARED(tan);
GLOW64_SHARED(asin);
GLOW64_SHARED(acos);
GLOW64_SHARED(atan);
GLOW64_SHARED(sinh);
GLOW64_SHARED(cosh);
GLOW64_SHARED(tanh);
GLOW64_SHARED(exp);
GLOW64_SHARED(exp2);
GLOW64_SHARED(log);
GLOW64_SHARED(log2);
GLOW64_SHARED(log10);
GLOW64_SHARED(cbrt);
GLOW64_SHARED_OF_TWO(atan2);
GLOW64_SHARED_OF_TWO(pow);
GLOW64_SHARED_OF_TWO(hypot);
void sincos(double, double *, double *) __asm__("glow64_sincos");
void sincosf(float, float *, float *) __asm__("glow64_sincosf");

#undef GLOW64_SHARED
#undef GLOW64_SHARED_OF_TWO
