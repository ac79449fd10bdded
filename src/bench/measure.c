#include "bench/measure.h"

#include "io/text.h"
#include "process/child.h"
#include "process/tool.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    const glow64_bench *bench;
    const glow64_bench_interface *interface;
    const glow64_bench_case *which;
    const char *program;
    glow64_bench_cost *cost; // shared with the child
} run;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

bool glow64_bench_open(glow64_bench *bench, glow64_error *error) {
    bench->glow64 = realpath("/proc/self/exe", NULL);
    if (!bench->glow64) return glow64_fail(error, "cannot find the glow64 program: %s", strerror(errno));
    const char *temporary = getenv("TMPDIR");
    char *folder = glow64_format("%s/glow64-bench-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    if (mkdtemp(folder)) return (bench->folder = folder);
    glow64_fail(error, "cannot make %s: %s", folder, strerror(errno));
    free(folder);
    return false;
}

void glow64_bench_close(glow64_bench *bench) {
    if (bench->folder) remove_folder(bench->folder);
    free(bench->folder);
    free(bench->glow64);
}

bool glow64_bench_command(const char *program, const char *const *words, const char *last_word, glow64_error *error) {
    const char *arguments[GLOW64_BENCH_MAX_WORDS + 2] = {program, words[0]}, **next = arguments + 2;
    for (const char *const *word = words + 1; *word; word++) *next++ = *word;
    *next = last_word;
    glow64_tool_result result;
    bool ran = glow64_tool_run((char *const *)arguments, NULL, &result, error);
    // The status of `diff` is 1 when it has done all its work.
    bool differs = ran && !strcmp(words[0], "diff") && result.output.size && !result.complaints.size;
    if (ran && !result.succeeded && !differs) {
        const glow64_bytes *said = result.complaints.size ? &result.complaints : &result.output;
        size_t shown = said->size < 800 ? said->size : 800; // the cause comes last
        ran = glow64_fail(error, "%s failed: %.*s", words[0], shown ? (int)shown - 1 : 0,
                          shown ? (const char *)said->data + said->size - shown : "");
    }
    glow64_tool_result_free(&result);
    return ran;
}

// Leaves the user's own cache alone.
static bool enter(const glow64_bench *bench, glow64_error *error) {
    return (!chdir(bench->folder) && !setenv("XDG_CACHE_HOME", bench->folder, 1)) ||
           glow64_fail(error, "cannot work in %s: %s", bench->folder, strerror(errno));
}

static bool prepare_in_child(void *user, glow64_error *error) {
    const run *self = user;
    return enter(self->bench, error) && self->interface->prepare(self->bench->glow64, error);
}

bool glow64_bench_prepare(const glow64_bench *bench, const glow64_bench_interface *interface, glow64_error *error) {
    return !interface->prepare ||
           glow64_run_in_child(prepare_in_child, &(run){.bench = bench, .interface = interface}, error);
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

// In a fresh process, the usage of all children is that of the one command.
static bool run_in_child(void *user, glow64_error *error) {
    const run *self = user;
    const glow64_bench_case *which = self->which;
    unsigned threads = self->bench->threads;
    if (!enter(self->bench, error)) return false;
    if (which->call) return which->call(which->size, threads, &self->cost->seconds, error);

    // Replacing a file costs some file systems a flush, so every run writes new ones.
    static const char *const outputs[] = {"out",      "out.png", "out.html", "out.gif",
                                          "out.apng", "out.mp4", "out.webm", NULL};
    for (const char *const *output = outputs; *output; output++) remove_folder(*output);
    if (which->cold) remove_folder("glow64");
    char option[32];
    snprintf(option, sizeof option, "--threads=%u", threads);
    double start = glow64_seconds();
    bool ran = glow64_bench_command(self->program, which->words,
                                    threads && self->interface->takes_threads ? option : NULL, error);
    self->cost->seconds = glow64_seconds() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    self->cost->processor_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    self->cost->peak_bytes = (double)usage.ru_maxrss * 1024;
    return ran;
}

static int compare_figures(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *figures, size_t count) {
    qsort(figures, count, sizeof *figures, compare_figures);
    return (figures[(count - 1) / 2] + figures[count / 2]) / 2;
}

bool glow64_bench_measure(const glow64_bench *bench, const glow64_bench_interface *interface,
                          const glow64_bench_case *which, glow64_bench_result *result, glow64_error *error) {
    size_t runs = bench->runs, slots = runs + 1; // slot 0 is the warm-up
    double *seconds = glow64_allocated(calloc(4 * slots, sizeof *seconds)), *processor = seconds + slots;
    double *bytes = processor + slots, *peer = bytes + slots;
    glow64_bench_cost *cost = glow64_shared_memory(sizeof *cost);
    run ours = {bench, interface, which, bench->glow64, cost}, theirs = {bench, interface, which, bench->peer, cost};
    bool ran = true, peer_ran = bench->peer && !which->call;
    for (size_t i = 0; ran && i < slots; i++) {
        ran = glow64_run_in_child(run_in_child, &ours, error);
        seconds[i] = cost->seconds;
        processor[i] = cost->processor_seconds;
        bytes[i] = cost->peak_bytes;
        glow64_error refusal;
        peer_ran = ran && peer_ran && glow64_run_in_child(run_in_child, &theirs, &refusal);
        peer[i] = cost->seconds;
    }
    result->ours = (glow64_bench_cost){median(seconds + 1, runs), median(processor + 1, runs), median(bytes + 1, runs)};
    result->peer_seconds = peer_ran ? median(peer + 1, runs) : 0;
    glow64_shared_free(cost, sizeof *cost);
    free(seconds);
    return ran;
}
