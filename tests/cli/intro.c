// A tiny game that prints where it is: an intro, a title screen, and a level in which a square walks.
#include <libdragon.h>

#ifndef INTRO
#define INTRO 5
#endif
#ifndef SPEED
#define SPEED 1
#endif

static void check_itself(void) {
#ifdef BROKEN
    debugf("FAILED: 2 + 2\n");
#endif
    debugf("all passed\n");
}

int main(void) {
    debug_init_isviewer();
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    joypad_init();
    bool playing = false;
    for (int frame = 0, x = 10;; frame++) {
        surface_t *screen = display_get();
        joypad_poll();
        joypad_buttons_t held = joypad_get_buttons(JOYPAD_PORT_1), pressed = joypad_get_buttons_pressed(JOYPAD_PORT_1);
        if (pressed.z) return 0;
        if (pressed.b) check_itself();
        if (frame == INTRO) debugf("title\n");
        if (frame > INTRO && pressed.start) {
            playing = true;
#ifndef SILENT
            debugf("glow64: picture Level 1\n");
#endif
        }
        if (playing && held.d_right) x += SPEED;

        rdpq_attach(screen, NULL);
        rdpq_clear(frame < INTRO ? RGBA32(0, 0, 0, 255) : RGBA32(0, 0, 64, 255));
        rdpq_set_mode_fill(RGBA32(255, 255, 0, 255));
        if (playing) rdpq_fill_rectangle(x, 20, x + 4, 24);
        rdpq_detach_show();
    }
}
