// The options of every command that takes a SOURCE.
#pragma once

#include "cli/options/options.h"
#include "play/source.h"

cli_reader cli_presses; // adds to a glow64_presses
cli_reader cli_frames;  // adds to a glow64_frames
cli_reader cli_clock;   // sets a glow64_clock
cli_reader cli_hazards; // adds to a glow64_hazard_kinds
// These set part of a glow64_peripheral_options.
cli_reader cli_controllers, cli_pak, cli_save_type;

// clang-format off
#define CLI_BUILD_OPTIONS(build)                                                                                       \
    {"include", 'I', "DIR", "look for a program's headers here too", cli_strings, &(build)->include_folders},          \
    {"define", 'D', "NAME[=VALUE]", "define a macro in a program", cli_strings, &(build)->defines},                    \
    {"cflags", 0, "FLAGS", "more flags for the C and C++ compiler", cli_strings, &(build)->compiler_flags},            \
    {"library", 'l', "NAME", "link libNAME.a into a program's ROM", cli_strings, &(build)->libraries},                 \
    {"libraries", 'L', "DIR", "look for those here too", cli_strings, &(build)->library_folders},                      \
    {"assets", 0, "DIR", "where rom:/ is (default: filesystem/ and assets/ beside the program)", cli_strings,          \
     &(build)->asset_folders},                                                                                         \
    {"convert", 0, "PATTERN=FLAGS", "flags for libdragon's asset tools, as in '*.ttf=--size 16'", cli_strings,         \
     &(build)->conversions},                                                                                           \
    {"skip-text", 0, NULL, "let a program that draws text run without it", cli_flag, &(build)->skip_text}

#define CLI_SOURCE_OPTIONS(options)                                                                                    \
    {"rom", 0, NULL, "run a scene as a ROM (default for a program, if libdragon is installed)", cli_flag,              \
     &(options)->as_rom},                                                                                              \
    {"host", 0, NULL, "run a scene on the host's libdragon", cli_flag, &(options)->on_host},                           \
    CLI_BUILD_OPTIONS(&(options)->build),                                                                              \
    {"test", 0, "NAME", "choose a test of the test file, by its name or a part of it", cli_strings,                    \
     &(options)->test_names},                                                                                          \
    {"press", 0, "BUTTONS@FRAMES", "hold buttons, as in Start@10, A+Right@20-50 or stick=80:-40@60-", cli_presses,     \
     &(options)->presses},                                                                                             \
    {"clock", 0, "steady|console", "whether a ROM's work takes no time (the default) or a console's", cli_clock,       \
     &(options)->clock},                                                                                               \
    {"draw-all", 0, NULL, "draw a ROM's frames that nothing looks at too, to time them", cli_flag, &(options)->draw_all}, \
    {"controllers", 0, "N", "how many controllers a ROM finds (default: 4)", cli_controllers, &(options)->peripherals}, \
    {"pak", 0, "[PORT:]PAK", "a ROM's accessory: controller, rumble, none or a Controller Pak's file", cli_pak,        \
     &(options)->peripherals},                                                                                         \
    {"save", 0, "FILE", "what a ROM's save chip holds at the start; never written", cli_text,                          \
     &(options)->peripherals.save_path},                                                                               \
    {"save-type", 0, "TYPE", "that chip, as in eeprom4k (default: what the ROM's header asks for)", cli_save_type,     \
     &(options)->peripherals},                                                                                         \
    {"elf", 0, "FILE", "a ROM's ELF, for source lines (default: NAME.elf beside it or in build/)", cli_text,           \
     &(options)->elf},                                                                                                 \
    {"allow", 0, "KIND", "accept one kind of console hazard, as in noise", cli_hazards, &(options)->allowed},          \
    {"until", 0, "TEXT", "run until the source prints this", cli_text, &(options)->until},                             \
    {"timeout", 0, "SECONDS", "processor time allowed for one frame (default: 10 for a program)", cli_real,            \
     &(options)->timeout}
// clang-format on
