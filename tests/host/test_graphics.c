// Drawing with the CPU.
#include "rig.h"

// Whether the surface's rows, joined by spaces, look like this, with a dot for each pixel that is 0.
static bool looks_like(const surface_t *surface, const char *rows) {
    for (int y = 0; y < surface->height; y++, rows++)
        for (int x = 0; x < surface->width; x++)
            if (*rows++ != (pixel16(surface, x, y) ? '0' + pixel16(surface, x, y) : '.')) return false;
    return true;
}

PROGRAM(a_line_has_both_ends_and_rounds_away_from_its_start) {
    surface_t canvas = surface_alloc(FMT_RGBA16, 5, 3);
    graphics_draw_line(&canvas, 0, 0, 4, 2, 1);
    CHECK(looks_like(&canvas, "1.... .11.. ...11"));
    graphics_draw_line(&canvas, 4, 2, 0, 0, 3);
    graphics_draw_line(&canvas, 4, 0, 4, 0, 5);
    CHECK(looks_like(&canvas, "33..5 .133. ...13"));
}

PROGRAM(alpha_is_a_mask_in_16_bits_and_a_weight_in_32) {
    surface_t narrow = surface_alloc(FMT_RGBA16, 2, 1), wide = surface_alloc(FMT_RGBA32, 2, 1);
    graphics_draw_box_trans(&narrow, 0, 0, 2, 1, 2);
    graphics_draw_pixel_trans(&narrow, 1, 0, 3);
    CHECK(looks_like(&narrow, ".3"));
    graphics_fill_screen(&wide, 0x00FF4000);
    graphics_draw_line_trans(&wide, 0, 0, 0, 0, 0xFF004080);
    CHECK(pixel32(&wide, 0, 0) == 0x7F7E3FFF && pixel32(&wide, 1, 0) == 0x00FF4000);
}

PROGRAM(a_fill_repeats_all_32_bits) {
    surface_t canvas = surface_alloc(FMT_RGBA16, 3, 2);
    graphics_fill_screen(&canvas, 0x00010002);
    CHECK(looks_like(&canvas, "121 2.."));
}

PROGRAM(a_box_past_the_edge_goes_on_in_the_next_row) {
    surface_t canvas = surface_alloc(FMT_RGBA16, 3, 2);
    graphics_draw_box(&canvas, 2, 0, 2, 1, 1);
    CHECK(looks_like(&canvas, "..1 1.."));
}

FAILING_PROGRAM(a_box_past_the_last_row_is_refused, "the pixel (3,1) is outside the surface") {
    surface_t canvas = surface_alloc(FMT_RGBA16, 3, 2);
    graphics_draw_box(&canvas, 2, 0, 2, 2, 1);
}

PROGRAM(a_sprite_made_by_hand_is_clipped_tiled_and_masked) {
    static const uint16_t pixels[] = {1, 2, 3, 4, 5, 6, 7, 9};
    sprite_t *sprite = malloc(sizeof *sprite + sizeof pixels);
    *sprite = (sprite_t){.width = 4, .height = 2, .bitdepth = 2, .hslices = 2, .vslices = 1};
    memcpy(sprite->data, pixels, sizeof pixels);
    surface_t canvas = surface_alloc(FMT_RGBA16, 4, 3), wide = surface_alloc(FMT_RGBA32, 1, 1);
    graphics_draw_sprite(&canvas, -1, -1, sprite);
    graphics_draw_sprite_trans_stride(&canvas, 0, 1, sprite, 1);
    graphics_draw_sprite_stride(&canvas, 3, 2, sprite, 0);
    graphics_draw_sprite(&wide, 0, 0, sprite);
    CHECK(looks_like(&canvas, "679. 3... 79.1") && pixel32(&wide, 0, 0) == 0);
}

int test_graphics(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_has_both_ends_and_rounds_away_from_its_start),
        cmocka_unit_test(alpha_is_a_mask_in_16_bits_and_a_weight_in_32),
        cmocka_unit_test(a_fill_repeats_all_32_bits),
        cmocka_unit_test(a_box_past_the_edge_goes_on_in_the_next_row),
        cmocka_unit_test(a_box_past_the_last_row_is_refused),
        cmocka_unit_test(a_sprite_made_by_hand_is_clipped_tiled_and_masked),
    };
    return cmocka_run_group_tests_name("graphics", tests, NULL, NULL);
}
