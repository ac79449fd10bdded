// The screen. Each display_show is one frame. Gamma and filters act after the framebuffer, so they change no frame.
#pragma once

#include "surface.h"

typedef enum { INTERLACE_OFF, INTERLACE_HALF, INTERLACE_FULL } interlace_mode_t;

typedef struct {
    int32_t width, height;
    interlace_mode_t interlaced;
    float aspect_ratio, overscan_margin; // of the picture on a television
    bool pal60;
} resolution_t;

#define VI_CRT_MARGIN 0.05f

static const resolution_t RESOLUTION_256x240 = {.width = 256, .height = 240};
static const resolution_t RESOLUTION_320x240 = {.width = 320, .height = 240};
static const resolution_t RESOLUTION_512x240 = {.width = 512, .height = 240};
static const resolution_t RESOLUTION_640x240 = {.width = 640, .height = 240};
static const resolution_t RESOLUTION_512x480 = {.width = 512, .height = 480, .interlaced = INTERLACE_HALF};
static const resolution_t RESOLUTION_640x480 = {.width = 640, .height = 480, .interlaced = INTERLACE_HALF};

typedef enum { DEPTH_16_BPP, DEPTH_32_BPP } bitdepth_t;
typedef enum { GAMMA_NONE, GAMMA_CORRECT, GAMMA_CORRECT_DITHER } gamma_t;

typedef enum {
    FILTERS_DISABLED,
    FILTERS_RESAMPLE,
    FILTERS_DEDITHER,
    FILTERS_RESAMPLE_ANTIALIAS,
    FILTERS_RESAMPLE_ANTIALIAS_DEDITHER,
    ANTIALIAS_OFF = FILTERS_DISABLED,
    ANTIALIAS_RESAMPLE = FILTERS_RESAMPLE,
    ANTIALIAS_RESAMPLE_FETCH_NEEDED = FILTERS_RESAMPLE_ANTIALIAS,
    ANTIALIAS_RESAMPLE_FETCH_ALWAYS = FILTERS_RESAMPLE_ANTIALIAS_DEDITHER,
} filter_options_t,
    antialias_t;

typedef surface_t *display_context_t;

void display_init(resolution_t resolution, bitdepth_t depth, uint32_t buffers, gamma_t gamma, filter_options_t filters);
void display_close(void);

surface_t *display_get(void);
surface_t *display_try_get(void);
surface_t *display_lock(void);
surface_t *display_get_zbuf(void);
void display_show(surface_t *surface);

uint32_t display_get_width(void);
uint32_t display_get_height(void);
uint32_t display_get_bitdepth(void); // in bytes
uint32_t display_get_num_buffers(void);

// The host never drops a frame: it runs at the refresh rate, or at the limit.
float display_get_refresh_rate(void);
float display_get_fps(void);
float display_get_delta_time(void);
void display_set_fps_limit(float fps);
