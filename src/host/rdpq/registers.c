// The scissor, the colours and the other constants.
#include "host/context.h"
#include "host/rdpq/kernel.h"
#include "host/rdpq/steps.h"

#include "base/bits.h"

static struct registers {
    uint64_t scissor; // with exclusive far edges
    color_t fill;
    bool wide_target;
    uint64_t prim;
} registers;

void glow64_registers_reset(void) { registers = (struct registers){0}; }

// Fill and copy mode draw the pixel that the right edge is in, so it moves in by a quarter.
void glow64_send_scissor(void) {
    uint32_t far_corner = (uint32_t)registers.scissor - (glow64_is_fill_or_copy(glow64_other_modes()) ? 1U << 12 : 0);
    glow64_stream_word(glow64_command(RDP_SET_SCISSOR, registers.scissor >> 32 << 32 | far_corner));
}

static void run_scissor(const void *payload) {
    registers.scissor = *(const uint64_t *)payload;
    glow64_send_scissor();
}

void glow64_set_scissor(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    assertf(x0 <= x1, "x1 must be greater or equal to x0");
    assertf(y0 <= y1, "y1 must be greater or equal to y0");
    assertf(x0 >= 0, "x0 must be positive");
    assertf(y0 >= 0, "y0 must be positive");
    glow64_will_change(0);
    SUBMIT(run_scissor, uint64_t, glow64_corners(x0, y0, x1, y1));
}

static uint32_t two_pixels(color_t even, color_t odd) {
    return (uint32_t)color_to_packed16(even) << 16 | color_to_packed16(odd);
}

static void send_fill_color(void) {
    uint32_t value =
        registers.wide_target ? color_to_packed32(registers.fill) : two_pixels(registers.fill, registers.fill);
    glow64_stream_word(glow64_command(RDP_SET_FILL_COLOR, value));
}

void glow64_send_fill_color(tex_format_t target) {
    registers.wide_target = target == FMT_RGBA32;
    send_fill_color();
}

static void run_fill_color(const void *payload) {
    registers.fill = *(const color_t *)payload;
    send_fill_color();
}

void rdpq_set_fill_color(color_t color) {
    glow64_will_change(AUTOSYNC_PIPE);
    glow64_submit(run_fill_color, &color, sizeof color);
}

void rdpq_set_fill_color_stripes(color_t even, color_t odd) {
    glow64_submit_word(RDP_SET_FILL_COLOR, two_pixels(even, odd), AUTOSYNC_PIPE);
}

void rdpq_set_fog_color(color_t color) {
    glow64_submit_word(RDP_SET_FOG_COLOR, color_to_packed32(color), AUTOSYNC_PIPE);
}

void rdpq_set_blend_color(color_t color) {
    glow64_submit_word(RDP_SET_BLEND_COLOR, color_to_packed32(color), AUTOSYNC_PIPE);
}

void rdpq_set_env_color(color_t color) {
    glow64_submit_word(RDP_SET_ENV_COLOR, color_to_packed32(color), AUTOSYNC_PIPE);
}

// The primitive colour shares its command with two values for mipmaps. The RDP buffers it, so it needs no sync.

enum { PRIM_LOD_FRAC_BIT = 32, MIN_LOD_BIT = 40 };

typedef struct {
    uint32_t value;
    uint8_t low, width;
} prim_field;

void glow64_run_prim_color(uint64_t word) {
    registers.prim = word;
    glow64_stream_word(glow64_command(RDP_SET_PRIM_COLOR, word));
}

static void run_prim_field(const void *payload) {
    const prim_field *field = payload;
    glow64_run_prim_color((registers.prim & ~glow64_field(UINT32_MAX, field->low, field->width)) |
                          glow64_field(field->value, field->low, field->width));
}

static void set_prim_field(uint32_t value, uint8_t low, uint8_t width) {
    glow64_will_change(0);
    SUBMIT(run_prim_field, prim_field, value, low, width);
}

void rdpq_set_prim_color(color_t color) { set_prim_field(color_to_packed32(color), 0, 32); }
void rdpq_set_prim_lod_frac(uint8_t value) { set_prim_field(value, PRIM_LOD_FRAC_BIT, 8); }
void rdpq_set_detail_factor(float value) { set_prim_field((int32_t)((1.0 - value) * 31), MIN_LOD_BIT, 5); }

static void run_unnoticed(const void *payload) { glow64_stream_command(payload, 1); }

// In a block, libdragon sends this straight to the RDP, and the next change of one field undoes it.
void rdpq_set_prim_register_raw(color_t color, uint8_t minlod, uint8_t primlod) {
    uint64_t levels = glow64_field(minlod, MIN_LOD_BIT, 5) | glow64_field(primlod, PRIM_LOD_FRAC_BIT, 8);
    uint64_t word = glow64_command(RDP_SET_PRIM_COLOR, levels | color_to_packed32(color));
    if (glow64_host_in_block())
        glow64_submit(run_unnoticed, &word, sizeof word);
    else
        glow64_submit_command(&word, 1);
}

void rdpq_set_prim_depth_raw(uint16_t prim_z, int16_t prim_dz) {
    assertf(prim_z <= 0x7FFF, "prim_z must be in [0..0x7FFF]");
    assertf(__builtin_popcount(__builtin_abs(prim_dz)) <= 1, "prim_dz must be a power of 2");
    glow64_submit_word(RDP_SET_PRIM_DEPTH, glow64_field(prim_z, 16, 16) | glow64_field(prim_dz, 0, 16), 0);
}

// The depth buffer holds 18 bits as a count of leading ones, at most 7, and the 11 bits after the zero that ends them.
uint16_t ZBUF_VAL(float depth) {
    uint32_t fixed = (int32_t)(depth * 0x3FFFF);
    int ones = min32(__builtin_clz(~(fixed << 14)), 7);
    return (ones << 11 | bit_field(fixed, max32(6 - ones, 0), 11)) << 2;
}

void rdpq_set_yuv_parms(uint16_t k0, uint16_t k1, uint16_t k2, uint16_t k3, uint16_t k4, uint16_t k5) {
    const uint16_t factors[] = {k0, k1, k2, k3, k4, k5};
    uint64_t fields = 0;
    for (size_t i = 0; i < COUNT_OF(factors); i++) fields = fields << 9 | glow64_field(factors[i], 0, 9);
    glow64_submit_word(RDP_SET_CONVERT, fields, AUTOSYNC_PIPE);
}

// A channel's centre and scale lie together, and its width apart from them.
static uint64_t key_channel(uint8_t center, int edge, int width, unsigned center_bit, unsigned width_bit) {
    assertf(edge, "a chroma key's edge cannot be 0");
    float scale = 1.0f / (float)edge;
    return glow64_field(center, center_bit, 8) | glow64_field((int32_t)(scale * 255), center_bit - 8, 8) |
           glow64_field((int32_t)((float)width * scale * 255), width_bit, 12);
}

void rdpq_set_chromakey_parms(color_t color, int edge_r, int edge_g, int edge_b, int width_r, int width_g,
                              int width_b) {
    glow64_submit_word(RDP_SET_KEY_R, key_channel(color.r, edge_r, width_r, 8, 16), AUTOSYNC_PIPE);
    glow64_submit_word(RDP_SET_KEY_GB,
                       key_channel(color.g, edge_g, width_g, 24, 44) | key_channel(color.b, edge_b, width_b, 8, 32),
                       AUTOSYNC_PIPE);
}
