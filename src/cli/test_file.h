// Gives a test file's settings their meaning, which is that of the options with the same names.
#pragma once

#include "cli/options/compare_options.h"
#include "cli/options/source_options.h"
#include "golden/suite.h"

// What a test file may set, for a glow64_case and its glow64_source_options.
// clang-format off
#define CLI_TEST_SETTINGS(test, options)                                                                               \
    {"budget", 0, "MS", "fail a frame that takes a console longer: 16.7 for 60 a second", cli_real,                    \
     &(test)->budget_ms},                                                                                              \
    {"fail-on", 0, "TEXT", "fail if the source prints this", cli_text, &(test)->fail_on},                              \
    {"no-game-pictures", 0, NULL, "ignore a game's own requests for pictures", cli_flag, &(test)->no_game_pictures},   \
    CLI_COMPARE_OPTIONS(&(test)->rules),                                                                               \
    CLI_TV_OPTION(&(test)->tv),                                                                                        \
    {"fields", 0, NULL, "count a ROM's video fields, not its changes of buffer", cli_flag, &(options)->fields},        \
    CLI_SOURCE_OPTIONS(options)
// clang-format on

// The test file that the operands name, or that is in the working folder if there are none. Otherwise NULL.
const char *cli_test_file_of(cli_operands words);

// Whether --test chooses this one: it has one of the names, or else contains one. With no names, it chooses all.
bool cli_test_is_chosen(const glow64_test_file *file, const glow64_scripted_test *test, const glow64_strings *names);
// Fails, listing the tests, because `count` of them were chosen.
bool cli_fail_choice(const glow64_test_file *file, size_t count, glow64_error *error);

// Applies the file's settings and then the test's, and gives the options its script. Returns the ROM's path, or NULL.
// The strings last as long as the file.
char *cli_apply_test(glow64_test_file *file, const glow64_scripted_test *scripted, glow64_case *test,
                     glow64_source_options *options, glow64_error *error);

// As cli_parse, for a command that plays one source. A test file then stands for the ROM of the test that --test
// chooses, with its settings and its buttons.
cli_operands cli_parse_source(const cli_syntax *syntax, int argc, char **argv, glow64_source_options *options);
