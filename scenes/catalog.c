#include "catalog.h"

#include "stage.h"

#include <stdio.h>
#include <string.h>

extern const glow64_effect glow64_flares, glow64_explosion, glow64_beams, glow64_spell, glow64_temple,
    glow64_hundred_layers, glow64_playstation, glow64_blender, glow64_sparks;

static const glow64_effect *const effects[GLOW64_EFFECT_COUNT] = {
    &glow64_flares,         &glow64_explosion,   &glow64_beams,   &glow64_spell,  &glow64_temple,
    &glow64_hundred_layers, &glow64_playstation, &glow64_blender, &glow64_sparks,
};

static const struct {
    const char *name, *summary;
    uint32_t later_golden; // a frame besides 0, or 0
} listed[] = {
    {"flares", "a field of moving flares, summed in 32 bits and clamped on the RSP", 300},
    {"flares-wrapping", "the same, added straight onto a 16-bit screen, where sums wrap", 0},
    {"flares-eighth", "the same, at 1/8 intensity before its conversion", 0},
    {"explosion", "fire and smoke over a landscape, with a glow layer at half resolution", 0},
    {"explosion-wrapping", "the same, wrapping", 0},
    {"explosion-cpu", "the same, with the whole frame in 32 bits and converted on the CPU", 0},
    {"explosion-quarter", "the same, with a glow layer at quarter resolution", 0},
    {"explosion-ideal", "the same, as a blender that clamped would draw it", 0},
    {"beams", "plasma beams that clash in orbit, with a glow layer at full resolution", 0},
    {"spell", "rotating particles over a magic circle", 0},
    {"temple", "wisps among pillars, hidden by the depth buffer", 0},
    {"sparks", "3,000 particles that the RSP sets up, in a glow layer at half resolution", 0},
    {"hundred-layers", "a hundred white layers over the centre of the screen", 0},
    {"playstation", "the PlayStation's four blend modes", 0},
    {"blender", "a chart of the blender's arithmetic, wrapping and clamped", 0},
};
enum { LISTED_COUNT = sizeof listed / sizeof *listed };

const char *glow64_technique_name(glow64_technique technique) {
    static const char *const names[GLOW64_TECHNIQUE_COUNT] = {"wrapping", "eighth", "cpu",     "rsp",
                                                              "full",     "half",   "quarter", "ideal"};
    return names[technique];
}

bool glow64_scene_of(size_t effect_index, glow64_technique technique, glow64_scene *scene) {
    if (effect_index >= GLOW64_EFFECT_COUNT) return false;
    const glow64_effect *effect = effects[effect_index];
    if (effect->needs_layer && (technique < GLOW64_FULL || technique > GLOW64_QUARTER)) return false;
    *scene = (glow64_scene){.summary = "", .effect = effect, .technique = technique, .golden_count = 1};
    snprintf(scene->name, sizeof scene->name, "%s-%s", effect->name, glow64_technique_name(technique));
    return true;
}

static bool parse_name(const char *name, glow64_scene *scene) {
    for (size_t i = 0; i < GLOW64_EFFECT_COUNT; i++) {
        if (strcmp(name, effects[i]->name) == 0) {
            glow64_scene_of(i, effects[i]->technique, scene);
            scene->name[strlen(name)] = '\0';
            return true;
        }
        for (int technique = 0; technique < GLOW64_TECHNIQUE_COUNT; technique++)
            if (glow64_scene_of(i, technique, scene) && strcmp(name, scene->name) == 0) return true;
    }
    return false;
}

bool glow64_scene_find(const char *name, glow64_scene *scene) {
    if (!parse_name(name, scene)) return false;
    for (size_t i = 0; i < LISTED_COUNT; i++) {
        if (strcmp(name, listed[i].name) != 0) continue;
        scene->summary = listed[i].summary;
        if (listed[i].later_golden) scene->golden_frames[scene->golden_count++] = listed[i].later_golden;
    }
    return true;
}

bool glow64_scene_listed(size_t index, glow64_scene *scene) {
    return index < LISTED_COUNT && glow64_scene_find(listed[index].name, scene);
}

static glow64_scene playing;
static uint32_t playing_from;

static int play(void) {
    bitdepth_t depth = glow64_stage_format(playing.technique) == FMT_RGBA32 ? DEPTH_32_BPP : DEPTH_16_BPP;
    display_init(RESOLUTION_320x240, depth, MESH_FRAMES, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    addblend_init();
    static glow64_stage stage;
    stage = (glow64_stage){0};
#ifdef N64
    stage.overlaps_frames = true; // on the host it would gain nothing, and mix two frames' draws in `inspect`
#endif
    for (uint32_t frame = playing_from;; frame++) {
        surface_t *screen = display_get();
        rdpq_attach(screen, NULL);
        if (glow64_stage_draw(&stage, &playing, frame, screen))
            rdpq_detach_show();
        else
            rdpq_detach();
    }
    return 0;
}

int (*glow64_scene_program(const glow64_scene *scene, uint32_t first_frame))(void) {
    playing = *scene;
    playing_from = first_frame;
    return play;
}
