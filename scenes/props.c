#include "props.h"

#include "text.h"

#include <string.h>

void glow64_quad(glow64_stage *stage, glow64_corner a, glow64_corner b, glow64_corner c, glow64_corner d) {
    glow64_stage_quad(stage, (const glow64_corner[]){a, b, c, d});
}

void glow64_panel(glow64_stage *stage, float x, float y, float width, float height, color_t top, color_t bottom) {
    const float far = 0.999f;
    glow64_quad(stage, (glow64_corner){x, y, top, far, 0}, (glow64_corner){x + width, y, top, far, 0},
                (glow64_corner){x + width, y + height, bottom, far, 0}, (glow64_corner){x, y + height, bottom, far, 0});
}

void glow64_sky(glow64_stage *stage, const uint32_t *stops, int count, float horizon, int stars) {
    for (int i = 0; i + 1 < count; i++) {
        float top = floorf(horizon * i / (count - 1)), bottom = floorf(horizon * (i + 1) / (count - 1));
        glow64_panel(stage, 0, top, STAGE_WIDTH, bottom - top, RGB(stops[i]), RGB(stops[i + 1]));
    }
    for (int i = 0; i < stars; i++) {
        float place = chance(i, 901), brightness = (0.15f + square(square(chance(i, 902)))) * (1 - 0.7f * place);
        color_t color = lit(gradient(stops, count, place), RGB(0xD8E4FF), brightness);
        glow64_corner corner = {floorf(chance(i, 903) * STAGE_WIDTH), floorf(place * horizon), color, 0.99f, 0};
        glow64_corner right = corner, below = corner;
        right.x += 1;
        below.y += 1;
        glow64_stage_triangle(stage, corner, right, below);
    }
}

void glow64_hills(glow64_stage *stage, glow64_ridge ridge) {
    enum { STEP = 8 };
    glow64_corner top = {0}, foot = {0};
    for (int x = 0; x <= STAGE_WIDTH; x += STEP) {
        float rise = turbulence(ridge.seed * 31 + ridge.ruggedness * x / STAGE_WIDTH, 0, 1);
        glow64_corner next_top = lit_corner(x, ridge.foot - ridge.height * rise, ridge.top, &ridge.lamp);
        glow64_corner next_foot = lit_corner(x, ridge.foot, ridge.bottom, &ridge.lamp);
        if (x) glow64_quad(stage, top, next_top, next_foot, foot);
        top = next_top;
        foot = next_foot;
    }
}

void glow64_fir(glow64_stage *stage, float x, float y, float height, color_t color) {
    int tiers = 3 + (int)(height / 16);
    for (int i = 0; i < tiers; i++) {
        float top = y - height + height * 0.85f * i / tiers, bottom = y - height + height * (i + 1.3f) / (tiers + 0.3f);
        float spread = height * (0.03f + 0.19f * (i + 1) / tiers), tilt = (chance(i, (int)x) - 0.5f) * height * 0.06f;
        glow64_stage_triangle(stage, (glow64_corner){.x = x, .y = top, .color = color},
                              (glow64_corner){.x = x + spread, .y = bottom + tilt, .color = color},
                              (glow64_corner){.x = x - spread, .y = bottom - tilt, .color = color});
    }
}

static int make_ring(const void *shape, glow64_knot *knots) {
    enum { SIDES = 28 };
    const glow64_hoop *hoop = shape;
    for (int i = 0; i <= SIDES; i++) {
        float turn = (float)i * (1.0f / SIDES) - 0.25f; // the ends meet at the far side
        knots[i] = (glow64_knot){hoop->x + hoop->radius * cosine(turn),
                                 hoop->y + hoop->radius * hoop->aspect * sine(turn), hoop->width, hoop->color};
    }
    return SIDES + 1;
}

void glow64_ring(glow64_stage *stage, glow64_art art, glow64_hoop hoop) {
    glow64_knot knots[STAGE_MOST_KNOTS];
    glow64_stage_ribbon(stage, art, knots, make_ring(&hoop, knots), 0);
}

void glow64_fixed_ring(glow64_stage *stage, glow64_art art, glow64_hoop hoop) {
    glow64_stage_fixed_ribbon(stage, art, make_ring, &hoop);
}

void glow64_label(glow64_stage *stage, int x, int y, color_t color, const char *text) {
    glow64_stage_flatten(stage);
    glow64_text(glow64_stage_font(stage), x - (int)strlen(text) * TEXT_ADVANCE / 2, y, color, text);
}
