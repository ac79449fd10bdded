// Boots a homebrew ROM: a VR4300 interpreter and just enough of the buses around the RDP and RSP models.
#pragma once

#include <glow64/playback.h>

typedef struct {
    glow64_playback playback;
    bool show_fields; // `show` is called for every video field, instead of for every change of buffer
} glow64_console_desc;

// Whether a file that starts with these bytes is a ROM, in any of the three byte orders.
bool glow64_is_rom(const void *start, size_t size);

// Runs until the playback has seen enough or the ROM ends. Fails if the ROM crashes, asserts, hangs or needs what is
// not modelled, saying which and where.
bool glow64_console_run(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error);
