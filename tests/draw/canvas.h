// Runs drawing code on the host, and keeps the pixels for a test to look at.
#pragma once

#include "testing.h"

#include "draw.h"

enum { CANVAS_WIDTH = 128, CANVAS_HEIGHT = 96 };

extern color_t canvas[CANVAS_HEIGHT][CANVAS_WIDTH];

// Calls `draw` in standard mode with a black 32-bit surface and a far depth buffer attached, then fills `canvas`.
void draw_on_canvas(void (*draw)(void));

// A mode in which each draw adds 1 to the red of every pixel that it covers.
void count_draws(void);

// Seeded, from `low` up to `high`.
float random_between(float low, float high);

int run_triangle_tests(void);
int run_blit_tests(void);
int run_maths_tests(void);
