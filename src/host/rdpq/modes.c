// The mode API. A program states a combiner, a fog, a blender and antialiasing in any order; after each change, they
// are fitted into the RDP's one or two cycles.
#include "host/context.h"
#include "host/rdpq/steps.h"

#include "base/bits.h"
#include "runtime/faults.h"

#include <rdpq_mode.h>

enum { STACK_DEPTH = 3 };

typedef struct {
    uint64_t other; // with the SOMX bits, and what the last fitting derived
    rdpq_combiner_t combiner;
    rdpq_blender_t fog, blender;
} render_mode;

// The current mode, then those that were pushed. Too many pushes lose the oldest; too many pops repeat it.
static render_mode stack[1 + STACK_DEPTH];
static render_mode *const mode = stack;

// What libdragon's CPU side makes of the cycle type. It follows the calls that set a mode, and misses a pop.
static struct belief {
    enum { UNKNOWN, ONE_OR_TWO_CYCLES, FILL_OR_COPY } believed, actual[1 + STACK_DEPTH];
    bool warned;
} belief;

void glow64_modes_reset(void) {
    memset(stack, 0, sizeof stack);
    belief = (struct belief){0};
}

void glow64_forget_cycle_type(void) { belief.believed = belief.actual[0] = UNKNOWN; }

void glow64_check_cycle_type(void) {
    if (belief.believed == belief.actual[0] || !belief.believed || !belief.actual[0] || belief.warned) return;
    belief.warned = true;
    debugf(GLOW64_CYCLE_TYPE_WARNING);
}

uint64_t glow64_other_modes(void) { return mode->other; }

// Fitting

// Fog takes the shade's alpha, so the two stock combiners that read it get their alpha elsewhere.
static rdpq_combiner_t under_fog(rdpq_combiner_t combiner) {
    if (combiner == RDPQ_COMBINER_SHADE) return RDPQ_COMBINER1((0, 0, 0, SHADE), (0, 0, 0, 1));
    if (combiner == RDPQ_COMBINER_TEX_SHADE) return RDPQ_COMBINER1((TEX0, 0, SHADE, 0), (0, 0, 0, TEX0));
    return combiner;
}

// The bits to clear so that the second cycle reads COMBINED, selector 0, wherever it read TEX0, selector 1.
static uint64_t texel_selectors(rdpq_combiner_t combiner) {
    static const struct {
        uint8_t low, width;
    } selectors[] = {{37, 4}, {24, 4}, {32, 5}, {6, 3}, {21, 3}, {3, 3}, {18, 3}, {0, 3}};
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(selectors); i++)
        if (bit_field(combiner, selectors[i].low, selectors[i].width) == 1) bits |= UINT64_C(1) << selectors[i].low;
    return bits;
}

// Has RDPQ_COMBINER_2PASS if it needs two cycles.
static rdpq_combiner_t fitted_combiner(void) {
    rdpq_combiner_t combiner = mode->combiner;
    if (combiner & RDPQ_COMBINER_2PASS) {
        assertf(!(mode->other & SOMX_LOD_INTERPOLATE), "Interpolated mipmap cannot work with a custom 2-pass combiner");
        return combiner;
    }
    if (mode->other & SOMX_FOG) combiner = under_fog(combiner);
    if (!(mode->other & SOMX_LOD_INTERP_MASK)) return combiner;

    // A first cycle mixes two mipmap levels, and stands in for the texture.
    rdpq_combiner_t mix =
        mode->other & SOMX_LOD_INTERPOLATE
            ? RDPQ_COMBINER2((TEX1, TEX0, LOD_FRAC, TEX0), (TEX1, TEX0, LOD_FRAC, TEX0), (0, 0, 0, 0), (0, 0, 0, 0))
            : RDPQ_COMBINER2((TEX0, TEX1, K5, 0), (0, 0, 0, TEX1), (0, 0, 0, 0), (0, 0, 0, 0));
    return (mix & ~RDPQ_COMB1_MASK) | (combiner & RDPQ_COMB1_MASK & ~texel_selectors(mode->combiner));
}

typedef struct {
    rdpq_blender_t first, last;
} blender_passes;

// Without a blender, antialiasing needs one of its own, which acts only at the edges.
static blender_passes fitted_blender(void) {
    if (mode->blender || !(mode->other & SOM_AA_ENABLE)) return (blender_passes){mode->fog, mode->blender};
    rdpq_blender_t edges = RDPQ_BLENDER((IN_RGB, IN_ALPHA, MEMORY_RGB, MEMORY_CVG));
    return (blender_passes){mode->fog & ~SOM_BLENDING,
                            mode->other & SOMX_AA_REDUCED ? edges & ~SOM_READ_ENABLE : edges};
}

static uint64_t fitted_coverage(void) {
    if (!(mode->other & SOM_AA_ENABLE)) return SOM_COVERAGE_DEST_ZAP;
    return mode->blender ? SOM_COVERAGE_DEST_WRAP | SOM_COLOR_ON_CVG_OVERFLOW
                         : SOM_COVERAGE_DEST_CLAMP | SOM_BLALPHA_CVG;
}

static void send_other_modes(void) { glow64_stream_word(glow64_command(RDP_SET_OTHER_MODES, mode->other)); }

static void fit_and_send(void) {
    if (mode->other & SOMX_UPDATE_FREEZE) return;
    if (glow64_is_fill_or_copy(mode->other)) {
        send_other_modes();
        return;
    }
    rdpq_combiner_t combiner = fitted_combiner();
    blender_passes passes = fitted_blender();
    bool both_passes = passes.first && passes.last;
    uint64_t only_pass = passes.first | passes.last;
    bool two_cycles =
        combiner & RDPQ_COMBINER_2PASS || mode->other & SOM_TEXTURE_LOD || both_passes || only_pass & SOMX_BLEND_2PASS;

    // A lone pass of the combiner goes first and one of the blender last: all-zero selectors pass a colour through.
    if (two_cycles && !(combiner & RDPQ_COMBINER_2PASS)) combiner &= RDPQ_COMB0_MASK;
    uint64_t blender = both_passes
                           ? (passes.first & SOM_BLEND0_MASK) | (passes.last & SOM_BLEND1_MASK) | SOMX_BLEND_2PASS
                           : only_pass & (two_cycles ? SOM_BLEND1_MASK : SOM_BLEND0_MASK);

    mode->other &=
        ~(SOM_CYCLE_MASK | SOM_BLEND_MASK | SOM_COVERAGE_DEST_MASK | SOM_BLALPHA_MASK | SOM_COLOR_ON_CVG_OVERFLOW);
    mode->other |= (two_cycles ? SOM_CYCLE_2 : SOM_CYCLE_1) | blender | fitted_coverage();

    // When coverage replaces alpha, an alpha test could only see coverage. Alpha scales the coverage instead.
    if (mode->other & SOM_ALPHACOMPARE_THRESHOLD && mode->other & SOM_BLALPHA_CVG)
        mode->other = (mode->other & ~SOM_ALPHACOMPARE_MASK) | SOM_BLALPHA_CVG_TIMES_CC;

    glow64_stream_word(glow64_command(RDP_SET_COMBINE, combiner));
    send_other_modes();
}

// Steps

#define CHANGE_MODE(step, ...) (glow64_will_change(AUTOSYNC_PIPE), SUBMIT(step, __VA_ARGS__))

typedef struct {
    uint64_t mask, value;
} bit_change;

static uint64_t changed_modes(const bit_change *change) { return (mode->other & ~change->mask) | change->value; }

static void run_bits(const void *payload) {
    mode->other = changed_modes(payload);
    fit_and_send();
}

static void change_bits(uint64_t mask, uint64_t value) { CHANGE_MODE(run_bits, bit_change, mask, value); }

static void run_fresh_mode(const void *payload) {
    uint64_t before = mode->other;
    *mode = *(const render_mode *)payload;
    mode->other |= before & SOMX_UPDATE_FREEZE;
    if (glow64_is_fill_or_copy(before) != glow64_is_fill_or_copy(mode->other)) glow64_send_scissor();
    fit_and_send();
}

static void set_mode(render_mode fresh) {
    glow64_will_change(AUTOSYNC_PIPE);
    glow64_submit(run_fresh_mode, &fresh, sizeof fresh);
    belief.believed = belief.actual[0] = glow64_is_fill_or_copy(fresh.other) ? FILL_OR_COPY : ONE_OR_TWO_CYCLES;
}

void rdpq_set_mode_standard(void) {
    uint64_t other = SOM_TF0_RGB | SOM_TF1_RGB | SOM_RGBDITHER_NONE | SOM_ALPHADITHER_NONE;
    set_mode((render_mode){.other = other, .combiner = RDPQ_COMBINER_TEX});
}

void rdpq_set_mode_fill(color_t color) {
    set_mode((render_mode){.other = SOM_CYCLE_FILL});
    rdpq_set_fill_color(color);
}

void rdpq_set_mode_copy(bool transparency) {
    set_mode((render_mode){.other = SOM_CYCLE_COPY | (transparency ? SOM_ALPHACOMPARE_THRESHOLD : 0)});
}

void rdpq_set_mode_yuv(bool bilinear) {
    render_mode yuv = {.other = SOM_TF0_YUV, .combiner = RDPQ_COMBINER1((TEX0, K4, K5, TEX0), (0, 0, 0, 1))};
    if (bilinear) {
        // libdragon loses this combiner's second pass, and so must the host.
        yuv.other = SOM_SAMPLE_BILINEAR | SOM_TF0_RGB | SOM_TF1_YUVTEX0;
        yuv.combiner = RDPQ_COMBINER2((TEX1, K4, K5, TEX1), (0, 0, 0, 1), (0, 0, 0, COMBINED), (0, 0, 0, COMBINED)) &
                       ~RDPQ_COMBINER_2PASS;
    }
    yuv.other |= SOM_RGBDITHER_NONE | SOM_ALPHADITHER_NONE;
    set_mode(yuv);
    rdpq_set_yuv_parms(179, (uint16_t)-44, (uint16_t)-91, 227, 111, 43); // BT.601, with studio range
}

static void run_push(const void *payload) {
    (void)payload;
    memmove(stack + 1, stack, STACK_DEPTH * sizeof *stack);
}

// As in libdragon, the scissor keeps the right edge that the popped mode gave it.
static void run_pop(const void *payload) {
    (void)payload;
    memmove(stack, stack + 1, STACK_DEPTH * sizeof *stack);
    fit_and_send();
}

void rdpq_mode_push(void) {
    glow64_will_change(0);
    glow64_submit(run_push, NULL, 0);
    memmove(belief.actual + 1, belief.actual, STACK_DEPTH * sizeof *belief.actual);
}

void rdpq_mode_pop(void) {
    glow64_will_change(AUTOSYNC_PIPE);
    glow64_submit(run_pop, NULL, 0);
    memmove(belief.actual, belief.actual + 1, STACK_DEPTH * sizeof *belief.actual);
}

void rdpq_mode_begin(void) { change_bits(SOMX_UPDATE_FREEZE, SOMX_UPDATE_FREEZE); }
void rdpq_mode_end(void) { change_bits(SOMX_UPDATE_FREEZE, 0); }

static void run_combiner(const void *payload) {
    mode->combiner = *(const rdpq_combiner_t *)payload;
    fit_and_send();
}

void rdpq_mode_combiner(rdpq_combiner_t combiner) {
    CHANGE_MODE(run_combiner, rdpq_combiner_t, combiner & (RDPQ_COMB0_MASK | RDPQ_COMB1_MASK | RDPQ_COMBINER_2PASS));
}

// A blender of two passes takes the fog's place too, until blending is turned off.
static void run_blender(const void *payload) {
    mode->blender = *(const rdpq_blender_t *)payload;
    if ((mode->blender ? mode->blender : mode->fog) & SOMX_BLEND_2PASS) mode->fog = mode->blender;
    fit_and_send();
}

void rdpq_mode_blender(rdpq_blender_t blender) {
    CHANGE_MODE(run_blender, rdpq_blender_t, blender ? blender | SOM_BLENDING : 0);
}

static void run_fog(const void *payload) {
    mode->fog = *(const rdpq_blender_t *)payload;
    fit_and_send();
}

void rdpq_mode_fog(rdpq_blender_t fog) {
    assertf(!(fog & SOMX_BLEND_2PASS), "Fogging cannot be used with two-pass blending formulas");
    change_bits(SOMX_FOG, fog ? SOMX_FOG : 0);
    CHANGE_MODE(run_fog, rdpq_blender_t, fog ? fog | SOM_BLENDING : 0);
}

void rdpq_mode_antialias(rdpq_antialias_t kind) {
    change_bits(SOMX_AA_REDUCED, kind == AA_REDUCED ? SOMX_AA_REDUCED : 0);
    change_bits(SOM_AA_ENABLE, kind == AA_NONE ? 0 : SOM_AA_ENABLE);
}

void rdpq_mode_dithering(rdpq_dither_t dither) {
    change_bits(SOM_RGBDITHER_MASK | SOM_ALPHADITHER_MASK, GLOW64_SOM(dither, SOM_ALPHADITHER_SHIFT));
}

void rdpq_mode_alphacompare(int threshold) {
    change_bits(SOM_ALPHACOMPARE_MASK, threshold > 0   ? SOM_ALPHACOMPARE_THRESHOLD
                                       : threshold < 0 ? SOM_ALPHACOMPARE_NOISE
                                                       : SOM_ALPHACOMPARE_NONE);
    if (threshold > 0) rdpq_set_blend_color(RGBA32(0, 0, 0, threshold));
}

void rdpq_mode_zbuf(bool compare, bool update) {
    change_bits(SOM_Z_COMPARE | SOM_Z_WRITE,
                GLOW64_SOM(compare, SOM_Z_COMPARE_SHIFT) | GLOW64_SOM(update, SOM_Z_WRITE_SHIFT));
}

void rdpq_mode_zoverride(bool enable, float z, int16_t deltaz) {
    if (enable) rdpq_set_prim_depth_raw((int32_t)(z * 0x7FFF), deltaz);
    change_bits(SOM_ZSOURCE_MASK, GLOW64_SOM(enable, SOM_ZSOURCE_SHIFT));
}

rdpq_tlut_t rdpq_tlut_from_format(tex_format_t format) {
    return format == FMT_CI4 || format == FMT_CI8 ? TLUT_RGBA16 : TLUT_NONE;
}

void rdpq_mode_tlut(rdpq_tlut_t tlut) {
    assertf(tlut == TLUT_NONE || tlut == TLUT_RGBA16 || tlut == TLUT_IA16, "invalid TLUT type");
    change_bits(SOM_TLUT_MASK, GLOW64_SOM(tlut, SOM_TLUT_SHIFT));
}

void rdpq_mode_filter(rdpq_filter_t filter) { change_bits(SOM_SAMPLE_MASK, GLOW64_SOM(filter, SOM_SAMPLE_SHIFT)); }

void rdpq_mode_mipmap(rdpq_mipmap_t kind, int num_levels) {
    int last_level = kind != MIPMAP_NONE && num_levels ? num_levels - 1 : 0;
    change_bits(SOM_TEXTURE_LOD | SOM_TEXTURE_SHARPEN | SOM_TEXTURE_DETAIL | SOMX_LOD_INTERP_MASK | SOMX_NUMLODS_MASK,
                GLOW64_SOM(kind, 32) | GLOW64_SOM(last_level, SOMX_NUMLODS_SHIFT));
}

void rdpq_mode_persp(bool perspective) { change_bits(SOM_TEXTURE_PERSP, perspective ? SOM_TEXTURE_PERSP : 0); }

// The registers as they are

void glow64_run_other_modes(uint64_t modes) {
    mode->other = modes;
    send_other_modes();
    glow64_send_scissor();
}

static void run_raw_bits(const void *payload) { glow64_run_other_modes(changed_modes(payload)); }

void rdpq_change_other_modes_raw(uint64_t mask, uint64_t value) {
    CHANGE_MODE(run_raw_bits, bit_change, mask, value);
    glow64_forget_cycle_type();
}

void rdpq_set_other_modes_raw(uint64_t modes) {
    glow64_submit_word(RDP_SET_OTHER_MODES, modes, AUTOSYNC_PIPE);
    glow64_forget_cycle_type();
}

void rdpq_set_combiner_raw(uint64_t combiner) { glow64_submit_word(RDP_SET_COMBINE, combiner, AUTOSYNC_PIPE); }

uint64_t rdpq_get_other_modes_raw(void) {
    rspq_wait();
    return mode->other;
}
