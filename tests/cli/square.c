// A square that moves right by a pixel a frame, and is white while A is held. Tests vary it with -D.
#include <libdragon.h>

#ifndef RED
#define RED 255
#endif
#ifndef WIDTH
#define WIDTH 320
#endif
#ifndef FRAMES
#define FRAMES 1000000
#endif
#ifndef AFTER_FRAME
#define AFTER_FRAME
#endif

int main(void) {
    display_init((resolution_t){.width = WIDTH, .height = 240}, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    joypad_init();
    for (int frame = 0; frame < FRAMES; frame++) {
        joypad_poll();
        rdpq_attach(display_get(), NULL);
        rdpq_clear(RGBA32(0, 0, 64, 255));
        rdpq_set_mode_fill(joypad_get_buttons(JOYPAD_PORT_1).a ? RGBA32(255, 255, 255, 255) : RGBA32(RED, 0, 0, 255));
        rdpq_fill_rectangle(10 + frame, 20, 14 + frame, 24);
        rdpq_detach_show();
        AFTER_FRAME;
    }
    rspq_wait();
    return 0;
}
