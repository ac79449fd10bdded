// Runs the benchmark's cases, each run in a process of its own, within a scratch folder.
#pragma once

#include "bench/cases.h"

typedef struct {
    char *glow64, *folder; // set by glow64_bench_open
    const char *peer;      // a program that takes glow64's arguments, or NULL
    unsigned runs, threads;
} glow64_bench;

// Medians. The last two are 0 for a library call.
typedef struct {
    double seconds, processor_seconds;
    double peak_bytes; // of the largest process
} glow64_bench_cost;

typedef struct {
    glow64_bench_cost ours;
    double peer_seconds; // 0 if there is no peer, or it failed
} glow64_bench_result;

bool glow64_bench_open(glow64_bench *bench, glow64_error *error);
void glow64_bench_close(glow64_bench *bench);

bool glow64_bench_prepare(const glow64_bench *bench, const glow64_bench_interface *interface, glow64_error *error);

// Runs a case once to warm the caches, then `runs` times, taking turns with the peer.
bool glow64_bench_measure(const glow64_bench *bench, const glow64_bench_interface *interface,
                          const glow64_bench_case *which, glow64_bench_result *result, glow64_error *error);

// Runs `program` with `words`, which end with NULL, and then `last_word`, unless that is NULL.
bool glow64_bench_command(const char *program, const char *const *words, const char *last_word, glow64_error *error);
