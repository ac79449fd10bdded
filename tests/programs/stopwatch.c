// Bars that follow the clock, a timer and the controller, over buffers that are never cleared.
#include <libdragon.h>

// controller.h is the one interface that all of libdragon's branches have, and preview deprecates it.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static volatile int beats;
static void beat(int overflow) { beats += 1 + overflow; }

static void bar(int row, int length, color_t color) {
    rdpq_set_mode_fill(color);
    rdpq_fill_rectangle(length % 300, 20 * row, length % 300 + 3, 20 * row + 16);
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 3, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    controller_init();
    timer_init();
    new_timer(TIMER_TICKS(50000), TF_CONTINUOUS, beat);
    for (int frame = 0, presses = 0;; frame++) {
        controller_scan();
        presses += get_keys_down().c[0].A;
        rdpq_attach(display_get(), NULL);
        bar(1, (int)(get_ticks() % 1009), RGBA32(255, 200, 40, 255));
        bar(2, 8 * beats, RGBA32(40, 200, 255, 255));
        bar(3, 40 * presses + 4 * get_keys_pressed().c[0].right, RGBA32(255, 40, 120, 255));
        bar(4, 128 + get_keys_pressed().c[0].x, RGBA32(120, 255, 40, 255));
        if (frame == 10) wait_ms(125);
        rdpq_detach_show();
    }
}
