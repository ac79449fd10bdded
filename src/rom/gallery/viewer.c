#include "viewer.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>

static glow64_stage stage;
static surface_t true_color; // for the techniques whose pictures have 32 bits
static uint32_t convert_start, convert_ticks;

// A game would not wait here. Waiting keeps the drawing out of the conversion's time.
static void time_conversion(bool starts) {
    rspq_wait();
    if (starts)
        convert_start = TICKS_READ();
    else
        convert_ticks += TICKS_READ() - convert_start;
}

static unsigned long microseconds(uint32_t ticks) { return (uint64_t)ticks * 1000000 / TICKS_PER_SECOND; }

// libdragon wakes the RSP with two writes a few cycles apart, in case it is just falling asleep. An emulator that runs
// the CPU in longer turns can lose both, and libdragon would give up waiting after 200 ms.
enum { WAKE_PERIOD_US = 50000 };
static void wake_the_rsp(int overflow) {
    (void)overflow;
    rspq_flush();
}

void viewer_init(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    addblend_init();
    timer_init();
    new_timer(TIMER_TICKS(WAKE_PERIOD_US), TF_CONTINUOUS, wake_the_rsp);
    true_color = surface_alloc(FMT_RGBA32, STAGE_WIDTH, STAGE_HEIGHT);
    stage = (glow64_stage){.converting = time_conversion};
    for (int art = 0; art < ART_COUNT; art++) glow64_stage_art(&stage, art); // now, and not in a timed frame
}

viewer_frame viewer_draw(const glow64_scene *scene, uint32_t frame) {
    surface_t *screen = display_get();
    surface_t *picture = glow64_stage_format(scene->technique) == FMT_RGBA32 ? &true_color : screen;
    rspq_wait();
    convert_ticks = 0;
    uint32_t start = TICKS_READ();
    rdpq_attach(picture, NULL);
    glow64_stage_draw(&stage, scene, frame, picture);
    rdpq_detach_wait();
    uint32_t ticks = TICKS_READ() - start;

    rdpq_attach(screen, NULL);
    if (picture != screen) {
        rdpq_set_mode_standard();
        rdpq_mode_dithering(DITHER_BAYER_NONE);
        rdpq_tex_blit(picture, 0, 0, NULL);
    }
    rspq_wait();
    return (viewer_frame){picture, microseconds(ticks - convert_ticks), microseconds(convert_ticks)};
}

void viewer_clear(void) {
    rdpq_attach(display_get(), NULL);
    rdpq_clear(RGBA32(8, 8, 24, 255));
}

void viewer_print(int line, color_t color, const char *format, ...) {
    char text[STAGE_WIDTH / TEXT_ADVANCE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    int y = VIEWER_MARGIN + line * VIEWER_LINE;
    glow64_text(glow64_stage_font(&stage), VIEWER_MARGIN + 1, y + 1, RGBA32(0, 0, 0, 255), text);
    glow64_text(glow64_stage_font(&stage), VIEWER_MARGIN, y, color, text);
}

void viewer_show(void) { rdpq_detach_show(); }
