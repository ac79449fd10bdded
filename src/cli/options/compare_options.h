// The options that `test` and `diff` share.
#pragma once

#include "cli/options/options.h"
#include "image/compare.h"

cli_reader cli_region; // adds to the `ignored` of glow64_compare_rules, which the caller frees

// clang-format off
#define CLI_COMPARE_OPTIONS(rules)                                                                                     \
    {"ignore", 0, "[NAME=]X,Y,W,H", "leave a region out, as in clock=8,8,64,12", cli_region, rules},                   \
    {"tolerance", 0, "N", "let each channel be off by this much (default: 0)", cli_tolerance, &(rules)->tolerance}
// clang-format on

cli_reader cli_tolerance; // uint32_t
