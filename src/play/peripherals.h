// What the user plugs into the console that runs a ROM.
#pragma once

#include "io/file.h"

#include <glow64/peripherals.h>

// Zero is the default. The paths are borrowed.
typedef struct {
    uint32_t controllers;
    glow64_pak_type paks[GLOW64_PORTS];
    const char *pak_paths[GLOW64_PORTS];
    glow64_save_type save_type;
    const char *save_path;
} glow64_peripheral_options;

// Each reads the value of the option that it is named for, or fails with what it expected.
bool glow64_parse_controllers(glow64_peripheral_options *options, const char *text, glow64_error *error);
bool glow64_parse_pak(glow64_peripheral_options *options, const char *text, glow64_error *error);
bool glow64_parse_save_type(glow64_peripheral_options *options, const char *text, glow64_error *error);

// Whether they ask for more than the one controller that the host has.
bool glow64_plugs_anything_in(const glow64_peripheral_options *options);

// Reads the files, which are never written. `peripherals` is to be freed even after a failure.
bool glow64_peripherals_load(glow64_peripherals *peripherals, const glow64_peripheral_options *options,
                             glow64_error *error);
void glow64_peripherals_free(glow64_peripherals *peripherals);
