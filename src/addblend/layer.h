// A layer, and the frame that is being drawn on one.
#pragma once

#include "brush.h"
#include "tiles.h"

struct addblend_layer {
    surface_t surface;
    surface_t depth;   // a smaller layer's copy of the scene's, made when first needed
    int width, height; // of the screen
    addblend_tiles tiles;

    // Of its last frame.
    addblend_blending blending;
    surface_t screen; // a copy, since a view from surface_make_sub may be a temporary
    bool awaits_composite;
};

// Between addblend_begin and addblend_end.
extern struct addblend_frame {
    addblend_layer_t *layer; // NULL at other times
    float zoom;              // the layer's pixels for each of the screen's
    bool has_glows;          // false only while the layer is black
    int waiting_particles;   // that could wrap until the next clamp
    addblend_brush brush;
    // Copies of what each sprite needs of the layer, which may itself share a line of the CPU's cache with the stack.
    addblend_tiles tiles;
    int width, height;
} addblend_frame ADDBLEND_CLEAR_OF_STACK;

static inline bool addblend_holds_whole_frame(addblend_mode_t mode) {
    return mode == ADDBLEND_REPLACE || mode == ADDBLEND_KEEP;
}

// Asserts that a layer is begun, and no block. `call` is the function to name.
void addblend_explain_misuse(const char *call);
static inline void addblend_check_drawing(const char *call) {
    if (!addblend_frame.layer || addblend_platform_in_block()) addblend_explain_misuse(call);
}

// A pass for a sprite takes every tile above this, so that the next is at least four sprites away.
enum { ADDBLEND_WORTH_CLAMPING = 127 };

// Makes room in the layer. A fine one becomes coarse; in a coarse one, the tiles above `threshold` are clamped.
void addblend_make_room(int threshold);

void addblend_clamp_to_white(addblend_box box);

// Before anything whose order with glows matters, or that changes how they would be drawn.
void addblend_draw_waiting_particles(void);
