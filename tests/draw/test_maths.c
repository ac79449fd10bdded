// The long double functions are the C library's own, and serve as the truth.
#include "canvas.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 20000 };

static const struct {
    const char *name;
    double (*of_double)(double);
    float (*of_float)(float);
    long double (*truth)(long double);
    float low, high;
} functions[] = {
#define FUNCTION(name, low, high)                                                                                      \
    { #name, name, name##f, name##l, low, high }
    FUNCTION(sin, -1e6F, 1e6F), FUNCTION(cos, -1e6F, 1e6F),  FUNCTION(tan, -1e6F, 1e6F),  FUNCTION(asin, -1, 1),
    FUNCTION(acos, -1, 1),      FUNCTION(atan, -1e4F, 1e4F), FUNCTION(sinh, -80, 80),     FUNCTION(cosh, -80, 80),
    FUNCTION(tanh, -30, 30),    FUNCTION(exp, -80, 80),      FUNCTION(exp2, -120, 120),   FUNCTION(log, 0, 1e4F),
    FUNCTION(log2, 0, 1e4F),    FUNCTION(log10, 0, 1e4F),    FUNCTION(cbrt, -1e4F, 1e4F),
};
enum { FUNCTIONS = sizeof functions / sizeof *functions };

// Of every magnitude down to a hundred-millionth of the range.
static float argument(float low, float high) { return ldexpf(random_between(low, high), -(int)random_between(0, 27)); }

static void check(const char *name, float x, double as_double, float as_float, long double truth, double units) {
    if (as_float != (float)truth) fail_msg("%sf(%a) is %a, not %a", name, x, as_float, (float)truth);
    if (fabsl(as_double - truth) > fabsl(truth) * DBL_EPSILON * units)
        fail_msg("%s(%a) is %a, not %La", name, x, as_double, truth);
}

TEST(floats_are_the_nearest_and_doubles_are_close) {
    for (int i = 0; i < FUNCTIONS; i++) {
        for (int sample = 0; sample < SAMPLES; sample++) {
            float x = argument(functions[i].low, functions[i].high);
            check(functions[i].name, x, functions[i].of_double(x), functions[i].of_float(x), functions[i].truth(x), 4);
        }
    }
    for (int sample = 0; sample < SAMPLES; sample++) {
        float x = argument(-100, 100), y = argument(-100, 100), sine, cosine;
        check("atan2", x, atan2((double)x, y), atan2f(x, y), atan2l(x, y), 4);
        check("hypot", x, hypot((double)x, y), hypotf(x, y), hypotl(x, y), 4);
        sincosf(x, &sine, &cosine);
        assert_true(sine == (float)sinl(x) && cosine == (float)cosl(x));
        x = random_between(0.01F, 100), y = sample % 2 ? random_between(-16, 16) : (float)(sample % 32 - 16);
        check("pow", x, pow((double)x, y), powf(x, y), powl(x, y), 16);
    }
}

static void check_special(const char *name, double x, double y, double result, double truth) {
    bool same = isnan(truth) ? isnan(result) : (float)result == (float)truth && !signbit(result) == !signbit(truth);
    if (!same) fail_msg("%s(%g, %g) is %g, not %g", name, x, y, result, truth);
}

TEST(zeros_infinities_and_nans_are_as_in_the_standard) {
    static const double specials[] = {0, -0.0, 1, -1, 0.5, -0.5, 3, -3, 2, 2000, -2001, INFINITY, -INFINITY, NAN};
    for (size_t a = 0; a < sizeof specials / sizeof *specials; a++) {
        double x = specials[a];
        for (int i = 0; i < FUNCTIONS; i++)
            check_special(functions[i].name, x, 0, functions[i].of_double(x), (double)functions[i].truth(x));
        for (size_t b = 0; b < sizeof specials / sizeof *specials; b++) {
            double y = specials[b];
            check_special("pow", x, y, pow(x, y), (double)powl(x, y));
            check_special("atan2", x, y, atan2(x, y), (double)atan2l(x, y));
            check_special("hypot", x, y, hypot(x, y), (double)hypotl(x, y));
        }
    }
}

// Programs cast these to int, so just short will not do.
TEST(whole_results_are_exact) {
    double power_of_ten = 1;
    for (volatile int n = 0; n <= 22; n++, power_of_ten *= 10) {
        assert_true(pow(10, n) == power_of_ten && log10(power_of_ten) == n);
        assert_true(exp2(n) == 1 << n && log2(1 << n) == n);
        assert_true(pow(n * n, 0.5) == n && cbrt(n * n * n) == n && hypot(3 * n, 4 * n) == 5 * n);
    }
}

int run_maths_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_the_nearest_and_doubles_are_close),
        cmocka_unit_test(zeros_infinities_and_nans_are_as_in_the_standard),
        cmocka_unit_test(whole_results_are_exact),
    };
    return cmocka_run_group_tests_name("maths", tests, NULL, NULL);
}
