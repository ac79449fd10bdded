// The built-in scenes. A scene is an effect drawn with one technique, and is named EFFECT-TECHNIQUE, or EFFECT alone
// for the technique that suits the effect best.
//
//   glow64_scene scene;
//   if (glow64_scene_find("explosion-quarter", &scene)) glow64_host_run(&desc, glow64_scene_program(&scene, 0),
//   &error);
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    GLOW64_WRAPPING, // straight onto the 16-bit screen, where sums wrap
    GLOW64_EIGHTH,   // the whole frame at 1/8 intensity in 32 bits, shown before its conversion
    GLOW64_CPU,      // the same, converted by the CPU
    GLOW64_RSP,      // the same, converted by the RSP
    GLOW64_FULL,     // a 16-bit scene, plus a glow layer of the same size
    GLOW64_HALF,     // a glow layer of half the width and height
    GLOW64_QUARTER,  // a glow layer of a quarter of them
    GLOW64_IDEAL,    // what a blender that clamped would draw
    GLOW64_TECHNIQUE_COUNT,
} glow64_technique;

typedef struct glow64_effect glow64_effect;

enum { GLOW64_EFFECT_COUNT = 9, GLOW64_SCENE_NAME_SIZE = 32, GLOW64_SCENE_MAX_GOLDENS = 2 };

typedef struct {
    char name[GLOW64_SCENE_NAME_SIZE];
    const char *summary; // one line; empty for a scene that is not listed
    const glow64_effect *effect;
    glow64_technique technique;
    size_t golden_count; // at least 1
    uint32_t golden_frames[GLOW64_SCENE_MAX_GOLDENS];
} glow64_scene;

// The scenes that `glow64 list` shows and that have goldens, from index 0. False past the last.
bool glow64_scene_listed(size_t index, glow64_scene *scene);

// Finds any effect with any of its techniques, listed or not.
bool glow64_scene_find(const char *name, glow64_scene *scene);

// The same, by the effect's number. False if the effect lacks that technique.
bool glow64_scene_of(size_t effect_index, glow64_technique technique, glow64_scene *scene);

// The TECHNIQUE in a scene's name.
const char *glow64_technique_name(glow64_technique technique);

// Returns a program for glow64_host_run that shows the scene's frames for ever, from `first_frame` on. A frame depends
// on its number alone, so those before need not be drawn. The program plays the scene of the latest call.
int (*glow64_scene_program(const glow64_scene *scene, uint32_t first_frame))(void);
