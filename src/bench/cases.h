// What the benchmark times. A case is a command or a library call, which runs in a scratch folder.
#pragma once

#include <glow64/error.h>

enum { GLOW64_BENCH_MAX_WORDS = 10 };

typedef struct {
    const char *input;                         // as the table names it
    const char *words[GLOW64_BENCH_MAX_WORDS]; // what follows "glow64"
    // Instead of `words`: does the work, and says how long the part that counts took.
    bool (*call)(unsigned size, unsigned threads, double *seconds, glow64_error *error);
    unsigned size;
    unsigned tenfold_of; // if not 0, the case so many rows up is a tenth of this one
    bool cold;           // nothing is in the cache of compiled programs
} glow64_bench_case;

typedef struct {
    const char *name;
    bool takes_threads;
    const char *needs;                                        // a program without which it is skipped, or NULL
    bool (*prepare)(const char *glow64, glow64_error *error); // makes the inputs in the current folder; may be NULL
    glow64_bench_case cases[6];                               // smallest first; ends with {0}
} glow64_bench_interface;

extern const glow64_bench_interface glow64_bench_interfaces[]; // ends with {0}

// The cases for a user's own source, whose first frames are drawn. `word` must outlive them.
glow64_bench_interface glow64_bench_source(const char *word, bool is_rom);
