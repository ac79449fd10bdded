// The options of every command that takes a SOURCE.
#pragma once

#include "cli/options.h"
#include "play/source.h"

cli_reader cli_presses; // adds to a glow64_presses
cli_reader cli_frames;  // adds to a glow64_frames
cli_reader cli_clock;   // sets a glow64_clock
cli_reader cli_hazards; // adds to a glow64_hazard_kinds

// clang-format off
#define CLI_SOURCE_OPTIONS(options)                                                                                    \
    {"include", 'I', "DIR", "look for a program's headers here too", cli_strings, &(options)->include_folders},        \
    {"define", 'D', "NAME[=VALUE]", "define a macro in a program", cli_strings, &(options)->defines},                  \
    {"assets", 0, "DIR", "where rom:/ is (default: filesystem/ and assets/ beside the program)", cli_strings,          \
     &(options)->asset_folders},                                                                                       \
    {"skip-text", 0, NULL, "let a program that draws text run without it", cli_flag, &(options)->skip_text},           \
    {"press", 0, "BUTTONS@FRAMES", "hold buttons, as in Start@10, A+Right@20-50 or stick=80:-40@60-", cli_presses,     \
     &(options)->presses},                                                                                             \
    {"clock", 0, "steady|console", "whether a ROM's work takes no time (the default) or a console's", cli_clock,       \
     &(options)->clock},                                                                                               \
    {"allow", 0, "KIND", "accept one kind of console hazard, as in noise", cli_hazards, &(options)->allowed},          \
    {"until", 0, "TEXT", "run until the source prints this", cli_text, &(options)->until},                             \
    {"timeout", 0, "SECONDS", "processor time allowed for one frame (default: 10 for a program)", cli_real,            \
     &(options)->timeout}
// clang-format on
