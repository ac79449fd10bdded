#include "rig.h"

test_rig rig;
static uint64_t combiner;

void replace_rdp(glow64_rdp_desc desc) {
    glow64_rdp_destroy(rig.rdp);
    desc.rdram = rig.rdram;
    rig.rdp = glow64_rdp_create(&desc);
    set_image(RGBA32, IMAGE);
    RUN(COMMAND(RDP_SET_DEPTH_IMAGE) | DEPTH, COMMAND(RDP_SET_SCISSOR) | corners(0, 0, WIDTH, HEIGHT));
    set_modes(0);
    set_combiner(ZERO, ZERO, ZERO, PRIM, PRIM);
    set_color(RDP_SET_PRIM_COLOR, 0xFFFFFFFF);
}

int open_rig(void **state) {
    (void)state;
    rig = (test_rig){.rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB)};
    replace_rdp((glow64_rdp_desc){.threads = 1, .track_wraps = true});
    return 0;
}

int close_rig(void **state) {
    (void)state;
    glow64_rdp_destroy(rig.rdp);
    glow64_rdram_destroy(rig.rdram);
    return 0;
}

void run_words(const uint64_t *words, size_t count) {
    glow64_error error;
    if (!glow64_rdp_run(rig.rdp, words, count, &error)) fail_msg("%s", error.message);
}

void set_image(unsigned format, uint32_t address) {
    rig.format = format;
    RUN(COMMAND(RDP_SET_COLOR_IMAGE) | FIELD(format, 51) | FIELD(WIDTH - 1, 32) | address);
}

void set_modes(uint64_t modes) { RUN(COMMAND(RDP_SET_OTHER_MODES) | (modes ^ (CONVERT_YUV | FIELD(15, 36)))); }

void set_color(rdp_opcode which, uint32_t rgba) { RUN(COMMAND(which) | rgba); }

void set_second_combiner(unsigned a, unsigned b, unsigned c, unsigned d) {
    RUN(combiner | FIELD(a & 15, 37) | FIELD(b & 15, 24) | FIELD(c, 32) | FIELD(d & 7, 6));
}

void set_combiner(unsigned a, unsigned b, unsigned c, unsigned d, unsigned alpha) {
    combiner = COMMAND(RDP_SET_COMBINE) | FIELD(a & 15, 52) | FIELD(b & 15, 28) | FIELD(c, 47) | FIELD(d & 7, 15) |
               FIELD(7, 41) | FIELD(7, 18) | FIELD(alpha, 9) | alpha;
    set_second_combiner(a, b, c, d);
}

void load_texture(unsigned format, unsigned width, unsigned height, const void *texels, uint32_t tile_bits) {
    const unsigned bytes = width << (format & 3) >> 1;
    const bool split = format == RGBA32 || format == YUV16, nibbles = (format & 3) == 0;
    const unsigned loaded_format = format | nibbles, loaded_width = width >> nibbles;
    const uint64_t tile = COMMAND(RDP_SET_TILE) | FIELD(((bytes >> split) + 7) / 8, 41) | tile_bits;
    glow64_rdram_write(rig.rdram, TEXTURE, texels, bytes * height);
    RUN(COMMAND(RDP_SET_TEXTURE_IMAGE) | FIELD(loaded_format, 51) | FIELD(loaded_width - 1, 32) | TEXTURE,
        tile | FIELD(loaded_format, 51), COMMAND(RDP_LOAD_TILE) | corners(0, 0, loaded_width - 1, height - 1),
        tile | FIELD(format, 51), COMMAND(RDP_SET_TILE_SIZE) | corners(0, 0, width - 1, height - 1));
    set_combiner(ZERO, ZERO, ZERO, TEXEL0, TEXEL0);
}

void draw_rectangle(double x0, double y0, double x1, double y1) {
    RUN(COMMAND(RDP_FILL_RECTANGLE) | corners(x1, y1, x0, y0));
}

void clear_to(uint32_t pattern) {
    set_modes(FILL);
    set_color(RDP_SET_FILL_COLOR, pattern);
    draw_rectangle(0, 0, WIDTH - 1, HEIGHT - 1);
    set_modes(0);
}

static uint64_t fixed(double value, unsigned fraction_bits) {
    return (uint16_t)(int16_t)(value * (1 << fraction_bits));
}

void draw_texels(unsigned pixels, double s, double t, double s_step) {
    RUN(COMMAND(RDP_TEXTURE_RECTANGLE) | corners(pixels, 1, 0, 0),
        fixed(s, 5) << 48 | fixed(t, 5) << 32 | fixed(s_step, 10) << 16 | 1024);
}

static void put_attribute(uint64_t *block, unsigned field, const int32_t ramp[2]) {
    for (int i = 0; i < 2; i++) {
        block[i] |= FIELD((uint32_t)ramp[i] >> 16, 48 - 16 * field);
        block[i + 2] |= FIELD(ramp[i] & 0xFFFF, 48 - 16 * field);
    }
}

void draw_ramps(unsigned pixels, ramps along) {
    uint64_t words[RDP_LONGEST_COMMAND] = {COMMAND(RDP_TRIANGLE | 7) | BIT(55) | FIELD(along.max_level, 51) |
                                               FIELD(4, 32) | FIELD(4, 16),
                                           0, 0, FIELD(pixels, 48)};
    put_attribute(words + 4, 0, along.red);
    put_attribute(words + 12, 0, along.s);
    put_attribute(words + 12, 2, along.w);
    words[20] = FIELD((uint32_t)along.z[0], 32) | (uint32_t)along.z[1];
    run_words(words, RDP_LONGEST_COMMAND);
}

uint32_t pixel(unsigned x, unsigned y) {
    const uint8_t *image = rig.rdram->bytes + IMAGE;
    return rig.format == RGBA32 ? load_be32(image + 4 * (y * WIDTH + x)) : load_be16(image + 2 * (y * WIDTH + x));
}

void check_reds(unsigned y, const uint8_t *expected, size_t count) {
    for (unsigned x = 0; x < count; x++)
        if (red(x, y) != expected[x]) fail_msg("pixel %u,%u has red %u, not %u", x, y, red(x, y), expected[x]);
}

int main(void) {
    return run_edge_tests() + run_texture_tests() + run_combiner_tests() + run_depth_tests() + run_blender_tests() +
           run_interface_tests() + run_queue_tests() + run_exactness_tests();
}
