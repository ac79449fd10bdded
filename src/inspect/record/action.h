// One thing that was done in a frame: an RDP command, or a rewriting of pixels by the RSP or the CPU.
#pragma once

#include "rdp/commands/depth_format.h"
#include "validate/usage.h"

enum { SCREEN = 0, NO_SURFACE = -1 };

typedef enum { PIXELS_8_BIT, PIXELS_RGBA16, PIXELS_RGBA32, PIXELS_DEPTH } pixel_format;

typedef struct {
    uint32_t x, y;
} position;

typedef struct {
    int surface;
    position at;
} pixel_choice;

typedef enum { ACTION_COMMAND, ACTION_DRAW, ACTION_RSP, ACTION_CPU } action_kind;

typedef enum { FORMULA_FIRST_COMBINER, FORMULA_COMBINER, FORMULA_FIRST_BLENDER, FORMULA_BLENDER, FORMULAS } formula;

typedef struct {
    action_kind kind;
    const char *name;
    char *text;        // its operands, in words
    uint64_t word;     // a command's first
    uint32_t stack;    // its number among the call stacks, or 0
    uint32_t line;     // its number among the record's lines, or 0
    uint64_t findings; // of the record, with the bit 1 << index for each
    int surface;       // the one it changes
    uint32_t pixels, wrapped;
    double ms;                     // on a console: the RDP's estimate, or the RSP's time
    uint32_t first_run, run_count; // in the record's outlines

    // The rest is a draw's.
    char *formulas[FORMULAS]; // NULL for a cycle that has no effect, and in fill and copy mode
    rdp_needs needs;
    int depth_surface;
    bool normalizes; // the last blend divides by the sum of its factors, not by 32
    bool dithers;
} action;

// The depth of a word that was taken as a colour of 5 bits each, which leaves out only bits of the slope.
static inline uint32_t depth_of_color(const uint8_t color[3]) {
    return rdp_depth_of(color[RED] << 11 | color[GREEN] << 6 | color[BLUE] << 1);
}
