// The PlayStation's four blend modes: the same three discs, combined with the same picture.
#include "../props.h"

enum { WIDTH = 148, HEIGHT = 98 };

static void draw_picture(glow64_stage *stage, float x, float y) {
    glow64_panel(stage, x, y, WIDTH, 34, RGB(0x3868C0), RGB(0xA898C0));
    glow64_panel(stage, x, y + 34, WIDTH, 28, RGB(0xA898C0), RGB(0xF0B888));
    for (int i = 0; i < 4; i++) {
        float left = x + 28 * i, peak = y + 22 + 22 * chance(i, 4);
        glow64_corner top = {left + 32, peak, RGB(0x686098), 0, 0}, foot = {left + 38, y + 62, RGB(0x484078), 0, 0};
        glow64_stage_triangle(stage, top, foot, (glow64_corner){left, y + 62, RGB(0x806890), 0, 0});
        top.color = RGB(0x383868);
        glow64_stage_triangle(stage, top, foot, (glow64_corner){left + 64, y + 62, RGB(0x383060), 0, 0});
    }
    glow64_panel(stage, x, y + 62, WIDTH, HEIGHT - 62, RGB(0x9888A0), RGB(0x183860));
}

static void draw(glow64_stage *stage, float phase) {
    static const struct {
        addblend_mode_t mode;
        const char *name;
    } modes[4] = {{ADDBLEND_AVERAGE, "average: (b + f) / 2"},
                  {ADDBLEND_ADD, "add: b + f"},
                  {ADDBLEND_SUBTRACT, "subtract: b - f"},
                  {ADDBLEND_ADD_QUARTER, "quarter: b + f / 4"}};
    static const uint32_t primaries[3] = {0xFF0000, 0x00FF00, 0x0000FF};

    for (int i = 0; i < 4; i++) {
        int x = 8 + i % 2 * (WIDTH + 8), y = 6 + i / 2 * (HEIGHT + 19);
        draw_picture(stage, x, y);
        stage->composite = modes[i].mode;
        for (int k = 0; k < 3; k++) {
            float turn = k / 3.0f + phase;
            glow64_stage_glow(stage, (glow64_sprite){.art = ART_DISC,
                                                     .x = x + WIDTH / 2.0f + 17 * sine(turn),
                                                     .y = y + HEIGHT / 2.0f - 17 * cosine(turn),
                                                     .size = 56,
                                                     .tint = RGB(primaries[k])});
        }
        glow64_label(stage, x + WIDTH / 2, y + HEIGHT + 5, RGB(0xD0D8E8), modes[i].name);
    }
}

const glow64_effect glow64_playstation = {.name = "playstation",
                                          .draw = draw,
                                          .period = 480,
                                          .technique = GLOW64_FULL,
                                          .on_black = true,
                                          .needs_layer = true};
