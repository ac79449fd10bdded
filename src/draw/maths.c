// The functions that include/host/math.h redirects. They are built from operations that IEEE 754 defines to the bit,
// so every machine gets the same result. A float function rounds the double one's result, which makes it the nearest
// float but for about one argument in ten million. Nothing here sets errno.
#include "sine.h"

#include <math.h>
#include <stdbool.h>

// ln 2 in two pieces; whole multiples of the first are exact.
static const double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;

// Below this, x^2 is lost beside 1.
static const double tiny = 0x1p-30;

#define RECIPROCALS(n, step) 1.0 / (n), 1.0 / ((n) + (step)), 1.0 / ((n) + 2 * (step)), 1.0 / ((n) + 3 * (step))

// x + x^3/3 + x^5/5 + ... is atanh x, and atan x with the signs alternating; `square` is x^2 or -x^2. For |x| < 0.21.
static double odd_series(double x, double square) {
    static const double factors[] = {RECIPROCALS(3, 2), RECIPROCALS(11, 2), RECIPROCALS(19, 2)};
    double sum = 0;
    for (int i = 11; i >= 0; i--) sum = square * (factors[i] + sum);
    return x + x * sum;
}

// e^x - 1, for |x| <= 0.5.
static double exp_series(double x) {
    static const double steps[] = {RECIPROCALS(1, 1), RECIPROCALS(5, 1), RECIPROCALS(9, 1), RECIPROCALS(13, 1)};
    double sum = 0;
    for (int i = 15; i >= 0; i--) sum = x * steps[i] * (1 + sum);
    return sum;
}

// A positive number as e^`natural` * 2^`binary`, where `natural` is small.
typedef struct {
    double natural;
    int binary;
} logarithm;

// The console's processor has no subnormal numbers, so such results are zero everywhere.
static double from_logarithm(logarithm log) {
    if (log.binary < -1021) return 0;
    return ldexp(fabs(log.natural) < tiny * tiny ? 1 : 1 + exp_series(log.natural), log.binary);
}

static logarithm to_logarithm(double x) {
    if (!(x > 0) || isinf(x)) return (logarithm){x == 0 ? -INFINITY : x > 0 ? x : NAN, 0};
    int binary;
    x = frexp(x, &binary);
    if (x < M_SQRT1_2) x *= 2, binary--;
    double ratio = (x - 1) / (x + 1);
    return (logarithm){2 * odd_series(ratio, ratio * ratio), binary};
}

static int nearest(double x) { return (int)(x + (x < 0 ? -0.5 : 0.5)); }

// 2^(whole + part). A large `whole` stays apart from `part`, whose low bits would be lost in the sum.
static double two_to_the(double whole, double part) {
    double sum = whole + part;
    if (!(fabs(sum) < 2000)) return sum < 0 ? 0 : sum * INFINITY;
    int binary = nearest(sum);
    return from_logarithm((logarithm){(whole - binary + part) * M_LN2, binary});
}

double sin(double x) { return glow64_direction_of(x).sine; }

double cos(double x) { return glow64_direction_of(x).cosine; }

void sincos(double x, double *sine, double *cosine) {
    glow64_direction direction = glow64_direction_of(x);
    *sine = direction.sine, *cosine = direction.cosine;
}

double tan(double x) {
    glow64_direction direction = glow64_direction_of(x);
    return direction.sine / direction.cosine;
}

// For x from 0 to 1. It measures from the nearest of 0, 22.5 and 45 degrees.
static double octant_angle(double x) {
    if (x < tiny) return x;
    static const double tangents[] = {0, 0x1.a827999fcef32p-2, 1};
    int step = (x > 0.199) + (x > 0.668);
    x = (x - tangents[step]) / (1 + x * tangents[step]);
    return step * (M_PI / 8) + odd_series(x, -x * x);
}

double atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double rise = fabs(y), run = fabs(x), angle;
    if (rise == run)
        angle = rise == 0 ? 0 : M_PI_4;
    else
        angle = rise < run ? octant_angle(rise / run) : M_PI_2 - octant_angle(run / rise);
    return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double atan(double x) { return atan2(x, 1); }

static double other_leg(double x) { return fabs(x) <= 1 ? sqrt((1 - x) * (1 + x)) : NAN; }

double asin(double x) { return atan2(x, other_leg(x)); }

double acos(double x) { return atan2(other_leg(x), x); }

double exp2(double x) { return two_to_the(x, 0); }

double exp(double x) {
    if (!(fabs(x) < 1000)) return x < 0 ? 0 : x * INFINITY;
    int binary = nearest(x * M_LOG2E);
    return from_logarithm((logarithm){x - binary * ln2_high - binary * ln2_low, binary});
}

double log(double x) {
    logarithm parts = to_logarithm(x);
    return parts.binary * ln2_high + (parts.natural + parts.binary * ln2_low);
}

double log2(double x) {
    logarithm parts = to_logarithm(x);
    return parts.binary + parts.natural * M_LOG2E;
}

// Exact whenever a double can hold the result.
static double whole_power(double base, int exponent) {
    double product = exponent & 1 ? base : 1;
    while (exponent >>= 1) {
        base *= base;
        if (exponent & 1) product *= base;
    }
    return product;
}

double log10(double x) {
    double result = log(x) * M_LOG10E;
    // Programs count digits with this, so a power of ten must not come out just short.
    bool exact = result > 0 && result < 23 && whole_power(10, nearest(result)) == x;
    return exact ? nearest(result) : result;
}

double pow(double base, double exponent) {
    if (exponent == 0 || base == 1 || (base == -1 && isinf(exponent))) return 1;
    bool whole = exponent == floor(exponent);
    double size = fabs(base);
    if (whole && fabs(exponent) <= 64 && size > 0x1p-15 && size < 0x1p15) {
        double power = whole_power(base, (int)fabs(exponent));
        return exponent < 0 ? 1 / power : power;
    }
    if (base < 0 && !whole && isfinite(base)) return NAN;
    if (exponent == 0.5) return sqrt(size);
    logarithm parts = to_logarithm(size);
    double power = isinf(exponent) ? exp2(exponent * log2(size))
                                   : two_to_the(exponent * parts.binary, exponent * parts.natural * M_LOG2E);
    return signbit(base) && whole && fabs(exponent) < 0x1p53 && fmod(exponent, 2) != 0 ? -power : power;
}

double cbrt(double x) {
    if (x == 0 || !isfinite(x)) return x;
    double root = copysign(exp2(log2(fabs(x)) / 3), x);
    return root - (root - x / (root * root)) / 3; // one step of Newton's method
}

double hypot(double x, double y) {
    if (isinf(x) || isinf(y)) return INFINITY;
    double larger = fmax(fabs(x), fabs(y));
    double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1; // keeps the squares in range
    x *= scale, y *= scale;
    return sqrt(x * x + y * y) / scale;
}

static double exp_less_one(double x) { return fabs(x) < 0.5 ? exp_series(x) : exp(x) - 1; }

double sinh(double x) { return fabs(x) < tiny ? x : (exp_less_one(x) - exp_less_one(-x)) / 2; }

double cosh(double x) { return (exp(x) + exp(-x)) / 2; }

double tanh(double x) { return fabs(x) > 20 ? copysign(1, x) : sinh(x) / cosh(x); }

// Subnormal results are zero here too.
static float to_float(double x) { return (float)(fabs(x) < 0x1p-126 ? copysign(0, x) : x); }

#define FLOAT_FORM(name)                                                                                               \
    float name##f(float x) { return to_float(name((double)x)); }
#define FLOAT_FORM_OF_TWO(name)                                                                                        \
    float name##f(float x, float y) { return to_float(name((double)x, (double)y)); }

// clang-format off
FLOAT_FORM(sin) FLOAT_FORM(cos) FLOAT_FORM(tan) FLOAT_FORM(asin) FLOAT_FORM(acos) FLOAT_FORM(atan)
FLOAT_FORM(sinh) FLOAT_FORM(cosh) FLOAT_FORM(tanh) FLOAT_FORM(cbrt)
FLOAT_FORM(exp) FLOAT_FORM(exp2) FLOAT_FORM(log) FLOAT_FORM(log2) FLOAT_FORM(log10)
FLOAT_FORM_OF_TWO(atan2) FLOAT_FORM_OF_TWO(pow) FLOAT_FORM_OF_TWO(hypot)

void sincosf(float x, float *sine, float *cosine) {
    // clang-format on
    glow64_direction direction = glow64_direction_of(x);
    *sine = (float)direction.sine, *cosine = (float)direction.cosine;
}
