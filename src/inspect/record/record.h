// Everything that went into one frame: what was done (actions), to which images (surfaces), and what each action did
// to each pixel (steps). The recorder fills it in; the report and the page read it.
#pragma once

#include "hazards/findings.h"
#include "image/image.h"
#include "inspect/audit.h"
#include "inspect/history/store.h"
#include "io/text.h"

// A console draws about ten thousand commands in a frame.
enum { RECORD_MAX_ACTIONS = 200000, RECORD_MAX_SURFACES = STORE_MAX_SURFACES, RECORD_MAX_RUNS = 4 << 20 };

// What a record is for, which decides how much of it is kept.
typedef struct {
    enum { KEEP_TOTALS, KEEP_ONE_HISTORY, KEEP_FOR_PAGE } keep;
    pixel_choice focus;   // the pixel whose history matters most, should there be no room for all
    size_t history_bytes; // the room for steps, which are compressed for a page
} record_purpose;

typedef struct {
    glow64_framebuffer layout;
    pixel_format format;
    int depth_surface;        // that draws on it used last, or NO_SURFACE
    uint8_t *pixels, *hidden; // as they were when the frame was finished
} record_surface;

enum { WRAPPED_IN_BLENDER = 1, WRAPPED_IN_COMBINER = 2 };

// The sum of a pixel's steps, and of the steps of those it was made from.
typedef struct {
    uint16_t draws;
    uint8_t hidden_draws; // that failed the depth test
    uint8_t level;        // the highest channel of the latest colour, of 255
    uint8_t wrapped;      // in which stages
    bool written;
    uint8_t stored[3];
} pixel_tally;

// Pixels side by side that an action reached.
typedef struct {
    uint16_t x, y, length;
} pixel_run;

typedef struct {
    char *text; // as "game.c:12"
    double rsp_ms;
} source_line;

typedef struct {
    uint32_t index;
    record_purpose purpose;
    frame_audit audit;
    glow64_frame_times times;
    unsigned field_rate;
    glow64_image television; // for a page

    record_surface surfaces[RECORD_MAX_SURFACES];
    int surface_count;
    action *actions;
    uint32_t action_count;
    step_store *steps;
    pixel_tally *tallies; // by address
    pixel_run *runs;      // the actions' outlines, for a page
    uint32_t run_count;
    uint32_t outlined_actions; // those after them found no room for their runs
    source_line *lines;        // numbered from 1
    uint32_t line_count;

    glow64_findings findings;
    uint64_t frame_findings; // those that concern this frame, with the bit 1 << index for each
} frame_record;

void record_init(frame_record *record, record_purpose purpose);
void record_free(frame_record *record);

// Returns NO_SURFACE if there are too many. The first is the screen.
int record_add_surface(frame_record *record, glow64_framebuffer layout, bool is_depth);
// The surface that holds this address: the screen, else the latest.
int record_surface_at(const frame_record *record, uint32_t address);

// Returns the new action, which stays in place until the next is added.
action *record_add_action(frame_record *record, action added);

// These two give a step to the latest action.
void record_add_drawn(frame_record *record, const glow64_rdp_pixel *pixel);
void record_add_rewrite(frame_record *record, position at, const rewrite *change);

// An action's source line, or "".
static inline const char *line_text(const frame_record *record, uint32_t line) {
    return line ? record->lines[line - 1].text : "";
}

// ---- Pixels of a surface ----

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
    return (position){offset % layout->stride >> layout->bytes_per_pixel / 2, offset / layout->stride};
}

// A pixel's red, green and blue as they are stored. A pixel of one byte has that in all three.
void stored_color(const uint8_t *pixel, unsigned bytes_per_pixel, uint8_t color[3]);
void surface_color(const record_surface *surface, position at, uint8_t color[3]);
// The same, widened to 8 bits as in a PNG.
void shown_color(const record_surface *surface, position at, uint8_t color[3]);
uint32_t surface_depth(const record_surface *surface, position at);
unsigned surface_coverage(const record_surface *surface, position at); // 1 to 8

// Whether a 16-bit colour is the clamp of a 32-bit one.
bool is_clamp_of(const uint8_t narrow[3], const uint8_t wide[3]);

static inline const char *format_name(const record_surface *surface) {
    static const char *const names[] = {
        [PIXELS_8_BIT] = "8-bit", [PIXELS_RGBA16] = "RGBA16", [PIXELS_RGBA32] = "RGBA32", [PIXELS_DEPTH] = "depth"};
    return names[surface->format];
}
