#include "canvas.h"

#include <math.h>

// The blit that the next drawing makes.
static struct {
    tex_format_t format;
    int width, height;
    float x, y;
    rdpq_blitparms_t parms;
} blit;

// Sixteen greys, which each format below holds exactly.
static uint8_t grey_at(int s, int t) { return (s * 7 + t * 3 + s / 16 + t / 16) % 16 * 17; }

static surface_t make_picture(void) {
    surface_t picture = surface_alloc(blit.format, blit.width, blit.height);
    for (int t = 0; t < blit.height; t++) {
        void *row = (char *)picture.buffer + t * picture.stride;
        for (int s = 0; s < blit.width; s++) {
            uint8_t grey = grey_at(s, t);
            switch (blit.format) {
            case FMT_I4: ((uint8_t *)row)[s / 2] = (grey_at(s & ~1, t) & 0xF0) | (grey & 15); break;
            case FMT_I8: ((uint8_t *)row)[s] = grey; break;
            case FMT_IA16: ((uint16_t *)row)[s] = grey << 8 | 255; break;
            default: ((uint32_t *)row)[s] = (uint32_t)grey << 24 | 255; break;
            }
        }
    }
    return picture;
}

static void draw_picture(void) {
    surface_t picture = make_picture();
    rdpq_mode_filter(blit.parms.filtering ? FILTER_BILINEAR : FILTER_POINT);
    glow64_draw_blit(&picture, blit.x, blit.y, &blit.parms);
}

static int any(int low, int high) { return low + (int)random_between(0, (float)(high - low) + 0.99F); }

static void choose_crop(int largest_width) {
    static const tex_format_t formats[] = {FMT_I4, FMT_I8, FMT_IA16, FMT_RGBA32};
    blit.format = formats[any(0, 3)], blit.width = 16 * any(1, largest_width / 16), blit.height = any(8, 100);
    rdpq_blitparms_t *parms = &blit.parms;
    *parms = (rdpq_blitparms_t){.tile = any(0, 7), .s0 = any(0, 7), .t0 = any(0, 3)};
    parms->width = blit.width - parms->s0 - any(0, 3), parms->height = blit.height - parms->t0 - any(0, 3);
    parms->flip_x = any(0, 1), parms->flip_y = any(0, 1), parms->filtering = any(0, 1);
    parms->cx = any(0, parms->width), parms->cy = any(0, parms->height);
}

TEST(an_unscaled_blit_copies_its_texels_whatever_the_cuts) {
    for (int round = 0; round < 200; round++) {
        choose_crop(round % 2 ? 128 : 1000);
        blit.x = (float)any(0, CANVAS_WIDTH), blit.y = (float)any(0, CANVAS_HEIGHT);
        draw_on_canvas(draw_picture);
        const rdpq_blitparms_t *parms = &blit.parms;
        for (int y = 0; y < CANVAS_HEIGHT; y++) {
            for (int x = 0; x < CANVAS_WIDTH; x++) {
                int s = x - (int)blit.x + parms->cx, t = y - (int)blit.y + parms->cy;
                bool inside = s >= 0 && s < parms->width && t >= 0 && t < parms->height;
                s = parms->s0 + (parms->flip_x ? parms->width - 1 - s : s);
                t = parms->t0 + (parms->flip_y ? parms->height - 1 - t : t);
                assert_int_equal(canvas[y][x].r, inside ? grey_at(s, t) : 0);
            }
        }
    }
}

TEST(the_filter_leaves_no_seam_at_a_cut) {
    blit.format = FMT_RGBA32, blit.width = 640, blit.height = 60, blit.x = -400, blit.y = 0;
    blit.parms = (rdpq_blitparms_t){.scale_x = 2, .scale_y = 2, .filtering = true};
    draw_on_canvas(draw_picture);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            int s = 200 + x / 2, t = y / 2;
            if (x % 2 && y % 2) continue; // there the RDP's filter is not the mean of two texels
            assert_int_equal(canvas[y][x].r, (grey_at(s, t) + grey_at(s + x % 2, t + y % 2) + 1) / 2);
        }
    }
}

TEST(a_quarter_turn_goes_anticlockwise_about_the_hotspot) {
    blit.format = FMT_IA16, blit.width = 48, blit.height = 60, blit.x = 30, blit.y = 80;
    blit.parms = (rdpq_blitparms_t){.cx = 10, .cy = 12, .scale_x = 2, .scale_y = 2, .theta = (float)M_PI_2};
    draw_on_canvas(draw_picture);
    for (int t = 0; t < 60; t++)
        for (int s = 3; s < 48; s++) assert_int_equal(canvas[79 - 2 * (s - 10)][31 + 2 * (t - 12)].r, grey_at(s, t));
}

static void draw_counted(void) {
    surface_t picture = make_picture();
    count_draws();
    glow64_draw_blit(&picture, blit.x, blit.y, &blit.parms);
}

TEST(a_blit_covers_no_pixel_twice) {
    for (int round = 0; round < 400; round++) {
        choose_crop(96);
        blit.x = random_between(30, 100), blit.y = random_between(30, 70);
        if (round % 4) blit.parms.scale_x = random_between(0.5F, 1) * (any(0, 3) ? 1.0F : -1.0F);
        if (round % 4) blit.parms.scale_y = random_between(0.5F, 1);
        if (round % 2) blit.parms.theta = random_between(-7, 7);
        draw_on_canvas(draw_counted);
        for (int y = 0; y < CANVAS_HEIGHT; y++)
            for (int x = 0; x < CANVAS_WIDTH; x++) assert_in_range(canvas[y][x].r, 0, 1);
    }
}

int run_blit_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unscaled_blit_copies_its_texels_whatever_the_cuts),
        cmocka_unit_test(the_filter_leaves_no_seam_at_a_cut),
        cmocka_unit_test(a_quarter_turn_goes_anticlockwise_about_the_hotspot),
        cmocka_unit_test(a_blit_covers_no_pixel_twice),
    };
    return cmocka_run_group_tests_name("blits", tests, NULL, NULL);
}
