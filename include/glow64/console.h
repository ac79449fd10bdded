// Boots a homebrew ROM: a VR4300 and just enough of the buses around the RDP and RSP models.
//
//   ROM ─► PI ─► RDRAM ◄─► CPU ─► RSP ─► RDP ─► RDRAM ─► VI ─► playback.show
//          └─► ISViewer ─► playback.print        playback.controller ─► PIF ─► SI
//
//   glow64_console_desc desc = {.playback = {.show = save_picture}};
//   if (!glow64_console_run(&desc, rom, size, &error)) puts(error.message);
//
// The console has 8 MiB and what peripherals.h plugs in, and the same ROM always runs the same way. It makes no sound,
// and needs none of Nintendo's boot code.
#pragma once

#include <glow64/peripherals.h>
#include <glow64/playback.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GLOW64_ROM_SIZE_LIMIT = 252 << 20 }; // all of the cartridge's address space

// A ROM has ended when its CPU jumps to itself and nothing more is shown or printed, or when it exits by `emux`.
typedef struct {
    bool ended;    // false if the playback stopped it first
    bool video_on; // it left a picture on screen, which `show_fields` would give
    uint32_t pc;
    bool exited;             // by `emux`, which has no status: a ROM prints its verdict first
    glow64_call_stack stack; // after a failure, where the ROM was; symbols.h gives its source lines
} glow64_console_ending;

typedef enum {
    // Time passes only while the ROM waits, and a picture takes one field. So the pictures depend on the program's
    // logic
    // and its input, and not on how it was compiled.
    GLOW64_CLOCK_STEADY,
    // The CPU, the RSP, the RDP and the buses take their modelled time, side by side.
    GLOW64_CLOCK_CONSOLE,
} glow64_clock;

typedef struct {
    glow64_playback playback;
    bool show_fields; // `show` is called for every video field, instead of for every change of buffer
    // The seconds of console time after which a ROM that shows and prints nothing has hung; 0 is 30. One that prints
    // but shows nothing is given 20 times as long.
    unsigned patience;
    glow64_console_ending *ending; // if not NULL, receives how the run ended
    glow64_peripherals peripherals;
    glow64_clock clock;
    bool interprets; // makes no native code for the CPU or the RSP, which changes only the speed
    bool draws_all;  // skips no frame for not being looked at, which also changes only the speed
} glow64_console_desc;

// Whether a file that starts with these bytes is a ROM, in any of the three byte orders.
bool glow64_is_rom(const void *start, size_t size);

// Runs until the playback has seen enough or the ROM ends. Fails if the ROM crashes, asserts, hangs or needs what is
// not modelled, saying which and where.
bool glow64_console_run(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error);

#ifdef __cplusplus
}
#endif
