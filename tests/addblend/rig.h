// addblend as a game uses it. Each case is a libdragon program on the host, which checks its own pixels with assertf.
#pragma once

#include "definitions.h"
#include "seeded.h"
#include "testing.h"

#include <glow64/error.h>

// Neither a whole number of vectors nor of tiles.
enum { WIDTH = 108, HEIGHT = 75, SIZE = 16 };

static const color_t white = {255, 255, 255, 255}, black = {0, 0, 0, 255};

// Made anew for each run. `square` is white, in RGBA32, and SIZE texels wide.
extern surface_t screen, square;
extern addblend_layer_t *layer;
extern addblend_resolution_t resolution;

// Returns false if the program failed or a pixel wrapped.
bool run(void (*body)(void), addblend_resolution_t at, glow64_error *error);
void passes(void (*body)(void), addblend_resolution_t at);
void passes_at_each_resolution(void (*body)(void));

// A frame on `screen`, which is finished when `end` returns.
void begin_over(color_t background, addblend_mode_t mode, const surface_t *depth);
void begin(addblend_mode_t mode); // over black
void end(void);

uint16_t screen_at(int x, int y);
uint32_t layer_at(int x, int y);
void expect_grey(int x, int y, int level);
// Of 4x4 pixels of the screen, from 0 to 31.
double mean_red(int x, int y);

// A depth buffer in which the screen's columns before `x` are at depth 0.5, and the rest are clear.
surface_t wall_before(int x);

// An RGBA32 texture. In a coarse layer a texel adds its column to red, its row to green, both modulo 32, and 1 to blue.
surface_t make_map(int width, int height);

// Each returns how many of its tests failed.
int run_sprite_tests(void);
int run_particle_tests(void);
