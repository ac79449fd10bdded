// A command describes its options in one table, which both parses them and prints its --help:
//
//   const cli_option options[] = {
//       {"output", 'o', "FILE", "where the picture goes", cli_text, &output},
//       CLI_THREADS_OPTION(&threads),
//       {0},
//   };
//   cli_operands files = cli_parse(&(cli_syntax){"FILE [options]", "Draws a file.", options, 1, 1}, argc, argv);
#pragma once

#include "cli/commands.h"

#include <glow64/error.h>

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

// Stores an option's value in `to`, or fails with what it expected, as in "expected a number from 1 to 64".
typedef bool cli_reader(const char *text, void *to, glow64_error *error);

typedef struct {
    const char *name;  // after "--"
    char letter;       // after "-", or 0
    const char *value; // what the help calls its value; NULL if it takes none
    const char *help;
    cli_reader *read;
    void *to;
} cli_option;

typedef struct {
    const char *usage;         // what follows "glow64 COMMAND"
    const char *about;         // whole sentences
    const cli_option *options; // ends with {0}
    int min_operands, max_operands;
} cli_syntax;

typedef struct {
    char **words;
    int count;
} cli_operands;

// Exits with status 0 after --help, and with a message and status 2 after a mistake.
cli_operands cli_parse(const cli_syntax *syntax, int argc, char **argv);

cli_reader cli_flag;    // sets a bool
cli_reader cli_text;    // const char *
cli_reader cli_u32;     // uint32_t
cli_reader cli_u64;     // uint64_t
cli_reader cli_count;   // uint32_t, at least 1
cli_reader cli_threads; // unsigned
cli_reader cli_real;    // double, above 0
cli_reader cli_strings; // adds to a glow64_strings

#define CLI_THREADS_OPTION(threads)                                                                                    \
    { "threads", 0, "N", "how many threads to use (default: one per processor)", cli_threads, threads }

#define CLI_TV_OPTION(tv)                                                                                              \
    { "tv", 0, NULL, "the picture that a television gets, instead of the framebuffer", cli_flag, tv }

// Reads decimal or 0x numbers with the given characters between them: "," reads "3,4". Nothing else may follow.
bool cli_numbers(const char *text, const char *separators, uint32_t *numbers);

// Fails if `path` has another suffix than that of what is to be written there, or has none and is a file with something
// in it. So a slip such as `-o a.c b.c` costs nothing.
bool cli_may_replace(const char *path, const char *suffix, glow64_error *error);

// Fails if a folder for PNGs does not exist yet, and has a name like a file's.
bool cli_may_be_folder(const char *path, glow64_error *error);

// Prints "glow64: " and the message on stderr, and returns STATUS_ERROR.
exit_status cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
