// What an effect draws on. The effect says what is in its picture, back to front: solids, smoke and glows. The stage
// turns that into the libdragon and addblend calls of one technique, so that every technique draws the same scene.
#pragma once

#include "art.h"
#include "catalog.h"
#include "mesh.h"

#include <addblend.h>

enum { STAGE_WIDTH = 320, STAGE_HEIGHT = 240, STAGE_KEPT = 6, STAGE_WAITING_GLOWS = 128 };

typedef enum { PAINT_NOTHING, PAINT_SOLID, PAINT_SMOKE, PAINT_GLOW, PAINT_RIBBON } glow64_paint;

typedef struct {
    float x0, y0, x1, y1;
} glow64_box;

// Triangles, and for a ribbon its bounds.
typedef struct {
    glow64_kept_mesh mesh;
    glow64_box area;
    int peak;
} glow64_shape;

// Starts as zero. Textures and buffers are made when first needed.
typedef struct {
    // NULL, or called before and after each conversion or composite, to time it.
    void (*converting)(bool starts);
    // Whether a frame's composite may wait for the next frame's background, which the RDP then draws beside it. The
    // stage itself shows such a frame.
    bool overlaps_frames;
    struct {
        surface_t *screen; // NULL if no frame is waiting
        addblend_layer_t *layer;
        const glow64_shape *foreground; // or NULL
    } unfinished;

    surface_t art[ART_COUNT], font;
    surface_t depth, scratch;
    addblend_layer_t *layers[ADDBLEND_QUARTER + 1];
    glow64_mesh mesh;
    glow64_shape kept[STAGE_KEPT]; // what is fixed in the scene drawn last, in the order of its drawing

    // Of the frame being drawn.
    const glow64_effect *effect;
    glow64_technique technique;
    surface_t *screen;
    int kept_drawn;
    bool tests_depth;          // the next solids do
    addblend_mode_t composite; // how the next glow layer meets the scene; an effect may change it
    addblend_layer_t *layer;   // that is being drawn, or NULL
    glow64_paint paint;        // that the RDP is set up for
    glow64_art ribbon_art;     // in TMEM, while it is set up for ribbons
    // A sum does not depend on its order, so square glows wait here, and go to the layer in one call for each texture.
    struct {
        int count;
        addblend_particle_t particles[STAGE_WAITING_GLOWS];
    } waiting[ART_LINE];
} glow64_stage;

struct glow64_effect {
    const char *name;
    void (*draw)(glow64_stage *stage, float phase); // which runs from 0 to 1, and starts again
    uint32_t period;                                // in frames
    uint32_t start;             // how far into that frame 0 is, so that the first picture is a good one
    glow64_technique technique; // that suits it best
    bool has_depth;
    bool on_black;    // its solids do not cover the screen
    bool needs_layer; // it shows what only a glow layer does
};

// RGBA16, or RGBA32 for a technique whose picture would lose by that.
tex_format_t glow64_stage_format(glow64_technique technique);

// Draws a frame on `screen`, which is attached and has that format. Returns false if the stage will finish and show it.
bool glow64_stage_draw(glow64_stage *stage, const glow64_scene *scene, uint32_t frame, surface_t *screen);

const surface_t *glow64_stage_art(glow64_stage *stage, glow64_art art);
const surface_t *glow64_stage_font(glow64_stage *stage);

// ---- For effects ----

typedef struct {
    float x, y;
    color_t color;
    float z;     // from 0, the nearest, to 1
    float light; // how much of the scenery's lamp falls on it
} glow64_corner;

void glow64_stage_triangle(glow64_stage *stage, glow64_corner a, glow64_corner b, glow64_corner c);
// The corners go round.
void glow64_stage_quad(glow64_stage *stage, const glow64_corner corners[4]);

// Draws triangles that are the same in every frame, but for the colour of a lamp. They ignore the depth buffer. A
// triangle costs the console's CPU far more than the RDP, so `draw` is called once, and its commands are kept.
void glow64_stage_scenery(glow64_stage *stage, void (*draw)(glow64_stage *stage), color_t lamp);
// Unlit scenery that is the last thing in the frame.
void glow64_stage_foreground(glow64_stage *stage, void (*draw)(glow64_stage *stage));

typedef struct {
    glow64_art art;
    float x, y, size; // its centre and width, in pixels
    color_t tint;
    float turn;   // its rotation
    float aspect; // scales its height alone; 0 is 1. Not with a turn, which rdpq_tex_blit would apply first
    float z;
} glow64_sprite;

void glow64_stage_smoke(glow64_stage *stage, glow64_sprite sprite);
void glow64_stage_glow(glow64_stage *stage, glow64_sprite sprite);
void glow64_stage_particles(glow64_stage *stage, glow64_art art, const addblend_particle_t *particles, int count);

typedef struct {
    float x, y, width;
    color_t color;
} glow64_knot;

// A glowing band through the knots, which may cross itself once. The texture slides along it by `scroll` lengths.
void glow64_stage_ribbon(glow64_stage *stage, glow64_art art, const glow64_knot *knots, int count, float scroll);

// A ribbon that is the same in every frame. `make` is called once, to fill in its knots and return how many there are.
enum { STAGE_MOST_KNOTS = 32 };
void glow64_stage_fixed_ribbon(glow64_stage *stage, glow64_art art, int (*make)(const void *shape, glow64_knot *knots),
                               const void *shape);

// Brings the glow layer onto the screen now, as the next solid would, so that the effect can call rdpq itself.
void glow64_stage_flatten(glow64_stage *stage);

// As addblend_declare, for an effect that needs a layer and draws glows with rdpq itself.
float glow64_stage_declare(glow64_stage *stage, glow64_box area, int peak);
