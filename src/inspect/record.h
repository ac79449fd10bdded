// Everything that went into one frame: what was done (actions), to which images (surfaces), and what each action did
// to each pixel (steps). The recorder fills it in; the report and the page read it.
#pragma once

#include "hazards/findings.h"
#include "inspect/audit.h"
#include "io/text.h"
#include "validate/usage.h"

// A console draws about ten thousand commands in a frame. Past the limit on steps, fewer rows keep theirs.
enum { RECORD_MAX_ACTIONS = 200000, RECORD_MAX_SURFACES = 16, RECORD_MAX_STEPS = 2 << 20 };
enum { SCREEN = 0, NO_SURFACE = -1 };

typedef struct {
    glow64_framebuffer layout;
    uint32_t focus_row; // steps are kept for the rows around it
    bool is_depth;      // draws use it as their depth buffer, and the record has only its clearing
    uint8_t *pixels;    // as they were when the frame was finished
} record_surface;

typedef enum { ACTION_COMMAND, ACTION_DRAW, ACTION_RSP, ACTION_CPU } action_kind;

typedef struct {
    action_kind kind;
    const char *name;
    char *text;       // its operands, in words
    char *combiner;   // a draw's equations and the constants in them; NULL in fill and copy mode
    char *blender[2]; // a draw's formulas: the first of two cycles or NULL, and the last
    mode_usage usage; // a draw's
    bool normalizes;  // a draw's last blend divides by the sum of its factors, not by 32
    bool dithers;
    uint64_t word;     // a command's first
    uint32_t stack;    // 1 + its index among the call stacks, or 0
    const char *line;  // "file.c:12", or NULL
    uint64_t findings; // of the record, with the bit 1 << index for each
    int surface;       // the one it changes
    uint32_t pixels, wrapped;
    double cycles; // of the RDP, estimated
} action;

typedef enum { SOURCE_NONE, SOURCE_CLAMPED, SOURCE_OTHER } source_kind;

// What the RSP or the CPU did to a pixel. Channels are as stored: 5 bits in a 16-bit image.
typedef struct {
    uint32_t source;     // the address of the 32-bit pixel that it was made from
    uint8_t source_kind; // SOURCE_CLAMPED: the result is min(source, 31)
    uint8_t scale;       // how many pixels across that one is spread over
    bool was_read;       // `before` is known, and may have a part in the result
    uint8_t before[3], source_color[3], after[3];
} rewrite;

typedef struct {
    uint32_t action, address;
    union {
        glow64_rdp_pixel drawn; // by an ACTION_DRAW
        rewrite rewritten;
    };
} step;

// The sum of a pixel's steps, and of the steps of those it was made from.
typedef struct {
    uint16_t draws;
    uint8_t level; // the highest channel of the latest colour, of 255
    bool wrapped, written;
    uint8_t stored[3];
} pixel_tally;

typedef struct {
    uint32_t index;
    frame_audit audit;

    record_surface surfaces[RECORD_MAX_SURFACES];
    int surface_count;
    action *actions;
    uint32_t action_count;
    step *steps; // in order
    uint32_t step_count;
    uint32_t reach;       // of the rows that have steps, each way from a surface's focus_row
    pixel_tally *tallies; // by address
    glow64_strings lines; // one per call stack
    glow64_findings findings;
} frame_record;

// Zeroes the record and makes room in it.
void record_init(frame_record *record);
void record_free(frame_record *record);

// The surface that holds this address: the screen, else the latest.
int record_surface_at(const frame_record *record, uint32_t address);

// Returns the new action, which stays in place until the next is added.
action *record_add_action(frame_record *record, action added);

// These two give a step to the latest action.
void record_add_drawn(frame_record *record, const glow64_rdp_pixel *pixel);
void record_add_rewrite(frame_record *record, uint32_t address, const rewrite *change);

bool record_has_steps(const frame_record *record, int surface, uint32_t row);
// Halves `reach` and drops the steps outside it. Fails if none was left.
bool record_narrow(frame_record *record);

// ---- Pixels of a surface ----

typedef struct {
    uint32_t x, y;
} position;

typedef struct {
    int surface;
    position at;
} pixel_choice;

#define FOR_EACH_PIXEL(at, layout)                                                                                     \
    for (position at = {0, 0}; (at).y < (layout)->height; (at).y++)                                                    \
        for ((at).x = 0; (at).x < (layout)->width; (at).x++)

static inline bool holds(const glow64_framebuffer *layout, uint32_t address) {
    return address - layout->address < layout->stride * layout->height;
}

static inline uint32_t address_of(const glow64_framebuffer *layout, position at) {
    return layout->address + at.y * layout->stride + at.x * layout->bytes_per_pixel;
}

static inline position position_of(const glow64_framebuffer *layout, uint32_t address) {
    uint32_t offset = address - layout->address;
    return (position){offset % layout->stride / layout->bytes_per_pixel, offset / layout->stride};
}

// A pixel's red, green and blue as they are stored. A pixel of one byte has that in all three.
void stored_color(const uint8_t *pixel, unsigned bytes_per_pixel, uint8_t color[3]);
void surface_color(const record_surface *surface, position at, uint8_t color[3]);
// The same, widened to 8 bits as in a PNG.
void shown_color(const record_surface *surface, position at, uint8_t color[3]);

// Whether a 16-bit colour is the clamp of a 32-bit one.
bool is_clamp_of(const uint8_t narrow[3], const uint8_t wide[3]);

static inline const char *format_name(const record_surface *surface) {
    unsigned bytes = surface->layout.bytes_per_pixel;
    return surface->is_depth ? "depth" : bytes == 4 ? "RGBA32" : bytes == 2 ? "RGBA16" : "8-bit";
}
