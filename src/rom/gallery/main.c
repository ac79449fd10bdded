// The gallery ROM. It checks itself at boot, and then the controller picks an effect and a technique.
#include "self_check.h"
#include "viewer.h"

// controller.h is the one interface that both of libdragon's branches have, and preview deprecates it.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// The buttons that went down since the last call.
static struct SI_condat read_presses(void) {
    controller_scan();
    return get_keys_down().c[0];
}

typedef struct {
    size_t effect;
    glow64_scene scene;
    uint32_t frame;
    bool paused, hides_text;
} menu;

// Goes `step` techniques on from `technique`, and further in that direction while the effect lacks the technique.
static void choose_technique(menu *m, int technique, int step) {
    do technique = (technique + step + GLOW64_TECHNIQUE_COUNT) % GLOW64_TECHNIQUE_COUNT;
    while (!glow64_scene_of(m->effect, technique, &m->scene));
}

static void choose_effect(menu *m, int step) {
    m->effect = (m->effect + GLOW64_EFFECT_COUNT + step) % GLOW64_EFFECT_COUNT;
    choose_technique(m, 0, 1);
    glow64_scene_of(m->effect, m->scene.effect->technique, &m->scene);
    m->frame = 0;
}

static void show_scene(menu *m) {
    static const char *const techniques[GLOW64_TECHNIQUE_COUNT] = {
        [GLOW64_WRAPPING] = "16 bits, wrapping",
        [GLOW64_EIGHTH] = "32 bits, before conversion",
        [GLOW64_CPU] = "32 bits, converted on the CPU",
        [GLOW64_RSP] = "32 bits, converted on the RSP",
        [GLOW64_FULL] = "glow layer, full resolution",
        [GLOW64_HALF] = "glow layer, half resolution",
        [GLOW64_QUARTER] = "glow layer, quarter resolution",
        [GLOW64_IDEAL] = "ideal clamping, added by the CPU",
    };
    viewer_frame frame = viewer_draw(&m->scene, m->frame);
    if (!m->hides_text) {
        const color_t white = RGBA32(255, 255, 255, 255), grey = RGBA32(168, 176, 200, 255);
        viewer_print(0, white, "%s: %s", m->scene.effect->name, techniques[m->scene.technique]);
        viewer_print(1, white, "draw %lu.%02lu ms  convert %lu.%02lu ms", frame.draw_us / 1000,
                     frame.draw_us % 1000 / 10, frame.convert_us / 1000, frame.convert_us % 1000 / 10);
        viewer_print(18, grey, "left/right: effect   up/down: technique");
        viewer_print(19, grey, "a: pause   b: hide text   start: self-check");
    }
    viewer_show();
    // A scene has 60 frames a second, and those that there was no time for are left out.
    if (!m->paused) m->frame += 1 + (frame.draw_us + frame.convert_us) * 60 / 1000000;
}

int main(void) {
    debug_init_isviewer();
    debug_init_usblog();
    controller_init();
    viewer_init();
    self_check_run(gallery_checks);

    menu m = {0};
    choose_effect(&m, 0);
    for (bool shows_results = true;;) {
        if (shows_results)
            self_check_show_results();
        else
            show_scene(&m);

        struct SI_condat pressed = read_presses();
        shows_results ^= pressed.start;
        if (shows_results) continue;
        if (pressed.left != pressed.right) choose_effect(&m, pressed.right ? 1 : -1);
        if (pressed.up != pressed.down) choose_technique(&m, m.scene.technique, pressed.down ? 1 : -1);
        m.paused ^= pressed.A;
        m.hides_text ^= pressed.B;
    }
}
