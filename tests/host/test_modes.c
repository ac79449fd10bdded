// The command stream: how modes fit into cycles, and where syncs go.
#include "rig.h"

static uint64_t modes(void) { return latest_command(RDPQ_CMD_SET_OTHER_MODES); }
static uint64_t combiner(void) { return latest_command(RDPQ_CMD_SET_COMBINE_MODE_RAW); }

TEST(formulas_have_the_rdps_encoding) {
    assert_int_equal(RDPQ_COMBINER_TEX, 0x887F1088FCF279);
    assert_int_equal(RDPQ_COMBINER2((TEX0, TEX1, PRIM_ALPHA, TEX1), (0, 0, 0, 1), (0, 0, 0, COMBINED), (0, 0, 0, 1)),
                     0x80157F1028FD7C3E);
    assert_int_equal(RDPQ_BLENDER_ADDITIVE, 0x005A0040);
    assert_int_equal(RDPQ_FOG_STANDARD, 0x0AF00000);
    assert_int_equal(ZBUF_VAL(0), 0);
    assert_int_equal(ZBUF_VAL(0.75f), 0x3FFC);
    assert_int_equal(ZBUF_VAL(1), ZBUF_MAX);
}

PROGRAM(fog_and_a_blender_take_a_cycle_each) {
    attach_new(FMT_RGBA16);
    rdpq_mode_fog(RDPQ_FOG_STANDARD);
    CHECK((modes() & SOM_CYCLE_MASK) == SOM_CYCLE_1);
    rdpq_mode_blender(RDPQ_BLENDER_ADDITIVE);
    CHECK((modes() & SOM_CYCLE_MASK) == SOM_CYCLE_2);
    CHECK((modes() & 0xFFFF0000) == ((RDPQ_FOG_STANDARD & 0xCCCC0000) | (RDPQ_BLENDER_ADDITIVE & 0x33330000)));
    CHECK(combiner() == (RDPQ_COMBINER_TEX & RDPQ_COMB0_MASK));
    rdpq_mode_fog(0);
    CHECK((modes() & SOM_CYCLE_MASK) == SOM_CYCLE_1 && combiner() == RDPQ_COMBINER_TEX);
}

PROGRAM(fog_takes_the_shades_alpha) {
    attach_new(FMT_RGBA16);
    rdpq_mode_combiner(RDPQ_COMBINER_SHADE);
    rdpq_mode_fog(RDPQ_FOG_STANDARD);
    CHECK(combiner() == RDPQ_COMBINER1((0, 0, 0, SHADE), (0, 0, 0, 1)));
}

PROGRAM(antialiasing_turns_an_alpha_test_into_coverage) {
    attach_new(FMT_RGBA16);
    rdpq_mode_antialias(AA_STANDARD);
    CHECK((modes() & (SOM_BLALPHA_MASK | SOM_READ_ENABLE | SOM_BLENDING)) == (SOM_BLALPHA_CVG | SOM_READ_ENABLE));
    rdpq_mode_alphacompare(100);
    CHECK((modes() & (SOM_BLALPHA_MASK | SOM_ALPHACOMPARE_MASK)) == SOM_BLALPHA_CVG_TIMES_CC);
}

PROGRAM(mipmaps_are_mixed_in_a_first_cycle) {
    attach_new(FMT_RGBA16);
    rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
    rdpq_mode_mipmap(MIPMAP_INTERPOLATE, 3);
    CHECK((combiner() | RDPQ_COMBINER_2PASS) == RDPQ_COMBINER2((TEX1, TEX0, LOD_FRAC, TEX0),
                                                               (TEX1, TEX0, LOD_FRAC, TEX0), (COMBINED, 0, PRIM, 0),
                                                               (COMBINED, 0, PRIM, 0)));
    rdpq_triangle(&TRIFMT_TEX, (float[]){0, 0, 0, 0, 1}, (float[]){8, 0, 8, 0, 1}, (float[]){0, 8, 0, 8, 1});
    CHECK((latest_command(RDPQ_CMD_TRI_TEX) >> 51 & 7) == 2);
}

PROGRAM(a_batch_sends_one_mode) {
    attach_new(FMT_RGBA16);
    int before = count_commands(RDPQ_CMD_SET_OTHER_MODES);
    rdpq_mode_begin();
    rdpq_set_mode_standard();
    rdpq_mode_filter(FILTER_BILINEAR);
    rdpq_mode_zbuf(true, false);
    rdpq_mode_end();
    CHECK(count_commands(RDPQ_CMD_SET_OTHER_MODES) == before + 1);
    CHECK((modes() & (SOM_SAMPLE_MASK | SOM_Z_COMPARE)) == (SOM_SAMPLE_BILINEAR | SOM_Z_COMPARE));
}

PROGRAM(a_clear_leaves_the_mode_as_it_was) {
    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_set_prim_color(RED);
    rdpq_clear(BLUE);
    rdpq_fill_rectangle(2, 2, 4, 4);
    rspq_wait();
    CHECK(pixel16(target, 3, 3) == RED16 && pixel16(target, 4, 3) == BLUE16);
}

PROGRAM(the_fields_of_the_primitive_colour_keep_each_other) {
    rdpq_init();
    rdpq_set_prim_lod_frac(0x42);
    rdpq_set_detail_factor(0);
    rdpq_set_prim_color(RED);
    CHECK(latest_command(RDPQ_CMD_SET_PRIM_COLOR) == 0x1F42FF0000FF);
}

PROGRAM(a_block_draws_in_the_mode_that_it_is_run_in) {
    surface_t *target = attach_new(FMT_RGBA16);
    rspq_block_begin();
    rdpq_fill_rectangle(0, 0, 2, 2);
    rspq_block_t *block = rspq_block_end();
    CHECK(count_commands(RDPQ_CMD_FILL_RECTANGLE) == 0);
    rdpq_set_mode_fill(RED);
    rspq_block_run(block);
    rspq_wait();
    rspq_block_free(block);
    CHECK(pixel16(target, 1, 1) == RED16 && pixel16(target, 2, 1) == 0);
}

// Syncs

PROGRAM(a_change_after_a_draw_gets_one_sync) {
    surface_t texture = numbered_texture(8, 8);
    attach_new(FMT_RGBA16);
    rdpq_tex_upload(TILE0, &texture, NULL);
    rdpq_texture_rectangle(TILE0, 0, 0, 8, 8, 0, 0);
    rdpq_set_prim_color(RED); // needs none
    rdpq_set_tile(TILE3, FMT_I8, 0, 8, NULL);
    CHECK(count_commands(RDPQ_CMD_SYNC_PIPE) + count_commands(RDPQ_CMD_SYNC_TILE) +
              count_commands(RDPQ_CMD_SYNC_LOAD) ==
          0);

    rdpq_texture_rectangle(TILE0, 0, 0, 8, 8, 0, 0);
    rdpq_set_env_color(RED);
    rdpq_tex_upload(TILE0, &texture, NULL);
    CHECK(count_commands(RDPQ_CMD_SYNC_PIPE) == 1 && count_commands(RDPQ_CMD_SYNC_TILE) == 1 &&
          count_commands(RDPQ_CMD_SYNC_LOAD) == 1);
}

PROGRAM(a_raw_triangle_gets_a_sync_only_if_it_is_declared) {
    attach_new(FMT_RGBA16);
    rspq_write(RDPQ_OVL_ID, RDPQ_CMD_TRI, 0, 0, 0, 0, 0, 0, 0, 0);
    rdpq_set_env_color(RED);
    CHECK(count_commands(RDPQ_CMD_TRI) == 1 && count_commands(RDPQ_CMD_SYNC_PIPE) == 0);

    rdpq_triangle(&TRIFMT_FILL, (float[]){0, 0}, (float[]){8, 0}, (float[]){0, 8});
    rdpq_set_env_color(RED);
    CHECK(count_commands(RDPQ_CMD_SYNC_PIPE) == 1);
}

PROGRAM(a_block_assumes_the_worst_and_passes_on_what_it_uses) {
    attach_new(FMT_RGBA16);
    rspq_block_begin();
    rdpq_set_env_color(RED);
    rdpq_fill_rectangle(0, 0, 2, 2);
    rspq_block_run(rspq_block_end());
    rdpq_set_env_color(BLUE);
    CHECK(count_commands(RDPQ_CMD_SYNC_PIPE) == 2);
}

PROGRAM(syncs_can_be_turned_off) {
    attach_new(FMT_RGBA16);
    rdpq_config_disable(RDPQ_CFG_AUTOSYNCPIPE);
    rdpq_fill_rectangle(0, 0, 2, 2);
    rdpq_set_env_color(RED);
    CHECK(count_commands(RDPQ_CMD_SYNC_PIPE) == 0);
}

FAILING_PROGRAM(mixed_mipmaps_need_a_free_cycle, "Interpolated mipmap cannot work with a custom 2-pass combiner") {
    attach_new(FMT_RGBA16);
    rdpq_mode_mipmap(MIPMAP_INTERPOLATE, 2);
    rdpq_mode_combiner(RDPQ_COMBINER2((0, 0, 0, TEX0), (0, 0, 0, 1), (0, 0, 0, COMBINED), (0, 0, 0, 1)));
}

FAILING_PROGRAM(a_block_cannot_wait, "cannot create syncpoint in a block") {
    rspq_block_begin();
    rspq_wait();
}

int test_modes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_have_the_rdps_encoding),
        cmocka_unit_test(fog_and_a_blender_take_a_cycle_each),
        cmocka_unit_test(fog_takes_the_shades_alpha),
        cmocka_unit_test(antialiasing_turns_an_alpha_test_into_coverage),
        cmocka_unit_test(mipmaps_are_mixed_in_a_first_cycle),
        cmocka_unit_test(a_batch_sends_one_mode),
        cmocka_unit_test(a_clear_leaves_the_mode_as_it_was),
        cmocka_unit_test(the_fields_of_the_primitive_colour_keep_each_other),
        cmocka_unit_test(a_block_draws_in_the_mode_that_it_is_run_in),
        cmocka_unit_test(a_change_after_a_draw_gets_one_sync),
        cmocka_unit_test(a_raw_triangle_gets_a_sync_only_if_it_is_declared),
        cmocka_unit_test(a_block_assumes_the_worst_and_passes_on_what_it_uses),
        cmocka_unit_test(syncs_can_be_turned_off),
        cmocka_unit_test(mixed_mipmaps_need_a_free_cycle),
        cmocka_unit_test(a_block_cannot_wait),
    };
    return cmocka_run_group_tests_name("modes", tests, NULL, NULL);
}
