#include "base/bits.h"
#include "bench/measure.h"
#include "cli/options/options.h"
#include "play/source.h"
#include "process/tool.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    glow64_bench bench;
    glow64_strings only, sources, roms;
    char *peer;
    bool smallest;
} request;

static volatile sig_atomic_t interruption;
static void note_interruption(int number) { interruption = number; }

static bool read_interface(const char *text, void *to, glow64_error *error) {
    for (const glow64_bench_interface *interface = glow64_bench_interfaces; interface->name; interface++)
        if (!strcmp(text, interface->name)) return cli_strings(text, to, error);
    glow64_fail(error, "expected one of");
    for (const glow64_bench_interface *interface = glow64_bench_interfaces; interface->name; interface++)
        glow64_fail(error, "%s %s", error->message, interface->name);
    return false;
}

// The cases run in another folder, so paths are made absolute.
static bool read_peer(const char *text, void *to, glow64_error *error) {
    char **path = to;
    free(*path);
    *path = realpath(text, NULL);
    return (*path && !access(*path, X_OK)) || glow64_fail(error, "expected the path of a program: %s", strerror(errno));
}

static bool add_source(request *wanted, char *word, glow64_error *error) {
    glow64_source source = {0};
    glow64_source_options options = {0};
    bool opened = glow64_source_open(&source, &word, 1, &options, error);
    glow64_strings *list = source.kind == GLOW64_SOURCE_ROM ? &wanted->roms : &wanted->sources;
    if (opened && source.kind != GLOW64_SOURCE_SCENE && *word != '/') {
        char *folder = glow64_allocated(get_current_dir_name());
        glow64_strings_take(list, glow64_format("%s/%s", folder, word));
        free(folder);
    } else if (opened) {
        glow64_strings_add(list, word);
    }
    glow64_source_close(&source);
    return opened;
}

static void print_figure(double figure, int decimals) {
    if (figure > 0) {
        printf(" %9.*f", decimals, figure);
    } else {
        printf(" %9s", "-");
    }
}

static void print_row(const request *wanted, const char *name, const glow64_bench_case *which,
                      const glow64_bench_result *result) {
    printf("%-10s %-33s", name, which->input);
    print_figure(result->ours.seconds * 1e3, 1);
    print_figure(result->ours.processor_seconds * 1e3, 1);
    print_figure(result->ours.peak_bytes / (1 << 20), 1);
    print_figure(which->tenfold_of ? result->ours.seconds / (result - which->tenfold_of)->ours.seconds : 0, 1);
    if (wanted->peer) {
        print_figure(result->peer_seconds * 1e3, 1);
        print_figure(result->peer_seconds / result->ours.seconds, 2);
    }
    putchar('\n');
    fflush(stdout);
}

static bool is_installed(const char *program) {
    glow64_tool_result result;
    const bool ran = glow64_tool_run((char *[]){(char *)program, NULL}, NULL, &result, NULL);
    glow64_tool_result_free(&result);
    return ran;
}

static bool time_interface(const request *wanted, const glow64_bench_interface *interface, glow64_error *error) {
    if (interface->needs && !is_installed(interface->needs)) {
        printf("%-10s skipped, as it needs %s\n", interface->name, interface->needs);
        return true;
    }
    if (interruption || !glow64_bench_prepare(&wanted->bench, interface, error)) return false;
    glow64_bench_result results[COUNT_OF(interface->cases)];
    for (size_t i = 0; interface->cases[i].input && (i == 0 || !wanted->smallest); i++) {
        const glow64_bench_case *which = &interface->cases[i];
        if (interruption || !glow64_bench_measure(&wanted->bench, interface, which, &results[i], error))
            return glow64_fail(error, "%s, %s: %s", interface->name, which->input, error->message);
        print_row(wanted, interface->name, which, &results[i]);
    }
    return true;
}

static bool time_sources(const request *wanted, const glow64_strings *words, bool are_roms, glow64_error *error) {
    for (size_t i = 0; i < words->count; i++) {
        const glow64_bench_interface own = glow64_bench_source(words->items[i], are_roms);
        if (!time_interface(wanted, &own, error)) return false;
    }
    return true;
}

static bool is_wanted(const request *wanted, const char *name) {
    for (size_t i = 0; i < wanted->only.count; i++)
        if (!strcmp(wanted->only.items[i], name)) return true;
    return !wanted->only.count && !wanted->sources.count && !wanted->roms.count;
}

static bool run(request *wanted, cli_operands words, glow64_error *error) {
    for (int i = 0; i < words.count; i++)
        if (!add_source(wanted, words.words[i], error)) return false;
    wanted->bench.peer = wanted->peer;
    if (!glow64_bench_open(&wanted->bench, error)) return false;

    printf("%-10s %-33s %9s %9s %9s %9s", "interface", "input", "ms", "CPU ms", "MiB", "growth");
    if (wanted->peer) printf(" %9s %9s", "peer ms", "ratio");
    putchar('\n');
    for (const glow64_bench_interface *interface = glow64_bench_interfaces; interface->name; interface++)
        if (is_wanted(wanted, interface->name) && !time_interface(wanted, interface, error)) return false;
    return time_sources(wanted, &wanted->sources, false, error) && time_sources(wanted, &wanted->roms, true, error);
}

exit_status command_bench(int argc, char **argv) {
    request wanted = {.bench.runs = 5};
    const cli_option options[] = {
        {"only", 0, "NAME", "time this interface, as the table names it; may be repeated", read_interface,
         &wanted.only},
        {"smallest", 0, NULL, "time only the first input of each", cli_flag, &wanted.smallest},
        {"runs", 0, "N", "take the median of this many runs (default: 5)", cli_count, &wanted.bench.runs},
        {"peer", 0, "PATH", "take turns with this program, which gets the same arguments", read_peer, &wanted.peer},
        CLI_THREADS_OPTION(&wanted.bench.threads),
        {0},
    };
    const char *about = "Times every interface on inputs of its own, or else renders the first frames of each "
                        "SOURCE.\nGrowth is how many times as long ten times the input takes.";
    cli_operands words = cli_parse(&(cli_syntax){"[SOURCE...] [options]", about, options, 0, INT_MAX}, argc, argv);

    // An interrupt waits until the scratch folder is gone.
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], note_interruption) == SIG_IGN) signal(endings[i], SIG_IGN);
    glow64_error error = {""};
    bool timed = run(&wanted, words, &error);
    glow64_bench_close(&wanted.bench);
    glow64_strings_free(&wanted.only);
    glow64_strings_free(&wanted.sources);
    glow64_strings_free(&wanted.roms);
    free(wanted.peer);
    if (interruption) {
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    return timed ? STATUS_OK : cli_fail("%s", error.message);
}
