// Fits the constants of src/rdp/commands/timing.c to times measured on a console, and checks the ones that are built
// in.
//
//   fit_timing RESULTS
//
// RESULTS is sample_results.txt of github.com/Thar0/RDP-Timing-Tests. Half of its configurations are fitted and the
// others judge the fit. Fails if the built-in constants are not the fit's, or if their median error is 5% or more.
#include "base/bits.h"
#include "rdp/commands/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CONFIGURATIONS = 100, HALF = CONFIGURATIONS / 2, WIDTH = 320, HEIGHT = 240, SKIPPED = 77 };

typedef struct {
    draw_setup setup;
    bool written;
    double cycles;
} measurement;

// The results come in groups of four that differ in image read and cycle type. Each group is spelled here by what it
// has: r and w for depth read and write, f for a failing test, b for a shared bank, v for video.
static measurement configuration(unsigned index) {
    static const char *const groups[] = {"",     "v",     "v",     "rfb", "rf",  "rb",   "r",
                                         "wb",   "w",     "rwfb",  "rwf", "rwb", "rw",   "rwfv",
                                         "rwfv", "rwfbv", "rwfbv", "rwv", "rwv", "rwbv", "rwbv"};
    measurement result = {.setup = {.cycles = 1 + index % 2, .pixel_bytes = 2}};
    if (index / 4 >= COUNT_OF(groups)) { // the last 16 fail the alpha test, and count in binary
        unsigned bits = index - 4 * COUNT_OF(groups);
        result.setup.reads_depth = bits & 2;
        result.setup.reads_color = bits & 4;
        result.setup.shares_bank = !(bits & 8);
        return result;
    }
    const char *group = groups[index / 4];
    result.setup.reads_color = index & 2;
    result.setup.reads_depth = strchr(group, 'r');
    result.setup.writes_depth = strchr(group, 'w');
    result.setup.shares_bank = strchr(group, 'b');
    result.setup.video_on = strchr(group, 'v');
    result.written = !strchr(group, 'f');
    return result;
}

// Splits by the parity of the index's bits, which gives each half every setting equally often.
static bool read_halves(FILE *file, measurement halves[2][HALF]) {
    unsigned count = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *before_average = strstr(line, "Buf:") ? strchr(line, ',') : NULL;
        if (!before_average) continue;
        if (count == CONFIGURATIONS) return false;
        measurement *next = &halves[__builtin_parity(count)][count / 2];
        *next = configuration(count++);
        next->cycles = strtod(before_average + 1, NULL) * RCP_CYCLES_PER_MS;
        if (!(next->cycles > 0)) return false;
    }
    return count == CONFIGURATIONS;
}

static double relative_error(const timing_model *model, const measurement *measured) {
    glow64_rdp_work work = {.rows = HEIGHT, .pixels = WIDTH * HEIGHT, .written = measured->written * WIDTH * HEIGHT};
    return fabs(glow64_rdp_draw_cycles(model, &measured->setup, &work) / measured->cycles - 1);
}

static double squared_error(const timing_model *model, const measurement half[HALF]) {
    double sum = 0;
    for (unsigned i = 0; i < HALF; i++) sum += pow(relative_error(model, &half[i]), 2);
    return sum;
}

// Least squares, by nudging one constant at a time in ever smaller steps.
static timing_model fit(const measurement half[HALF]) {
    timing_model best = {{[TIMING_READ] = 1, [TIMING_WRITE] = 1}};
    for (int halvings = 2; halvings < 20;) {
        bool improved = false;
        for (unsigned nudge = 0; nudge < 2 * TIMING_CONSTANTS; nudge++) {
            timing_model tried = best;
            tried.of[nudge / 2] += ldexp(nudge % 2 ? -1 : 1, -halvings);
            if (tried.of[nudge / 2] < 0 || squared_error(&tried, half) >= squared_error(&best, half)) continue;
            best = tried;
            improved = true;
        }
        if (!improved) halvings++;
    }
    return best;
}

static int ascending(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

// Returns the median.
static double print_errors(const char *name, const measurement half[HALF]) {
    double errors[HALF];
    for (unsigned i = 0; i < HALF; i++) errors[i] = 100 * relative_error(&glow64_rdp_fitted_timing, &half[i]);
    qsort(errors, HALF, sizeof *errors, ascending);
    double median = (errors[HALF / 2 - 1] + errors[HALF / 2]) / 2;
    printf("built-in constants on the %s half: median error %.1f%%, worst %.1f%%\n", name, median, errors[HALF - 1]);
    return median;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : getenv("GLOW64_RDP_TIMINGS");
    if (!path) {
        puts("skipped: name the results file, as the argument or in GLOW64_RDP_TIMINGS");
        return SKIPPED;
    }
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return 2;
    }
    measurement halves[2][HALF];
    bool complete = read_halves(file, halves);
    fclose(file);
    if (!complete) {
        fprintf(stderr, "%s does not hold the times of %d configurations\n", path, CONFIGURATIONS);
        return 2;
    }

    timing_model model = fit(halves[0]);
    bool built_in = true;
    printf("fit:");
    for (unsigned i = 0; i < TIMING_CONSTANTS; i++) {
        printf(" %.3f", model.of[i]);
        built_in &= fabs(model.of[i] - glow64_rdp_fitted_timing.of[i]) < 0.005;
    }
    puts(built_in ? ", as built in" : ", which is not what is built in");
    print_errors("fitted", halves[0]);
    return print_errors("held-out", halves[1]) < 5 && built_in ? 0 : 1;
}
