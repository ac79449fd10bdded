// A chart of the blender's arithmetic: the same sums twice, by the RDP alone on the left and in a layer on the right.
#include "../props.h"

enum { STEPS = 16, CELL = 8, SIDE = STEPS * CELL, TABLE_Y = 22, PAIR_Y = 172, STACK_Y = 208, BAR = 16 };

static color_t background_at(int step) { return dimmed(RGB(0x50A0FF), (float)step / (STEPS - 1)); }
static color_t glow_at(int step) { return dimmed(RGB(0xFF9050), (float)step / (STEPS - 1)); }

typedef struct {
    float x;
    bool wraps;
} chart;

static void paint(chart c, int x, int y, int width, int height, color_t color, float scale) {
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(color);
    rdpq_fill_rectangle((c.x + x) * scale, y * scale, (c.x + x + width) * scale, (y + height) * scale);
}

static void add(glow64_stage *stage, chart c, int x, int y, int width, int height, color_t color) {
    float scale = c.wraps ? 1 : glow64_stage_declare(stage, (glow64_box){c.x + x, y, c.x + x + width, y + height}, 255);
    paint(c, x, y, width, height, color, scale);
}

static void draw_chart(glow64_stage *stage, chart c) {
    rdpq_set_mode_standard();
    for (int i = 0; i < STEPS; i++) paint(c, i * CELL, TABLE_Y, CELL, SIDE, background_at(i), 1);
    paint(c, 0, PAIR_Y, 88, BAR, RGBA32(63, 141, 170, 255), 1);

    rdpq_mode_blender(RDPQ_BLENDER_ADDITIVE);
    for (int i = 0; i < STEPS; i++) add(stage, c, 0, TABLE_Y + SIDE - (i + 1) * CELL, SIDE, CELL, glow_at(i));
    add(stage, c, 40, PAIR_Y, 88, BAR, RGBA32(171, 42, 226, 255));
    for (int i = 0; i < STEPS; i++) add(stage, c, i * CELL, STACK_Y, SIDE - i * CELL, BAR, RGBA32(80, 40, 20, 255));

    int centre = (int)c.x + SIDE / 2;
    const color_t grey = RGB(0x98A0B0);
    glow64_label(stage, centre, 9, RGB(0xFFFFFF), c.wraps ? "the RDP wraps" : "addblend clamps");
    glow64_label(stage, centre, TABLE_Y + SIDE + 4, grey, "blue + orange");
    glow64_label(stage, centre, PAIR_Y + BAR + 4, grey, "teal + violet");
    glow64_label(stage, centre, STACK_Y + BAR + 4, grey, "1 to 16 embers");
}

static void draw(glow64_stage *stage, float phase) {
    (void)phase;
    draw_chart(stage, (chart){24, true});
    draw_chart(stage, (chart){168, false});
}

const glow64_effect glow64_blender = {
    .name = "blender", .draw = draw, .period = 1, .technique = GLOW64_FULL, .on_black = true, .needs_layer = true};
