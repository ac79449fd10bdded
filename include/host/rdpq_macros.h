// Formulas for the combiner and the blender, and the bits of Set Other Modes. An input that its slot lacks fails to
// compile, as an undeclared name that ends in the slot and the input.
#pragma once

#include <stdint.h>

// The combiner computes (A - B) * C + D, once for colour and once for alpha, in one pass or two.

typedef uint64_t rdpq_combiner_t;

#define GLOW64_CC_COLOR(pass, input, code)                                                                             \
    pass##_RGB_A_##input = (code), pass##_RGB_B_##input = (code), pass##_RGB_C_##input = (code),                       \
    pass##_RGB_D_##input = (code), pass##_RGB_C_##input##_ALPHA = 7 + (code), pass##_ALPHA_##input = (code)
#define GLOW64_CC_FACTOR(pass, input, code) GLOW64_CC_COLOR(pass, input, code), pass##_ALPHA_C_##input = (code)
#define GLOW64_CC_ZERO(pass, zero)                                                                                     \
    pass##_RGB_A_##zero = 8, pass##_RGB_B_##zero = 8, pass##_RGB_C_##zero = 16, pass##_RGB_D_##zero = 7,               \
    pass##_ALPHA_##zero = 7, pass##_ALPHA_C_##zero = 7
#define GLOW64_CC_ONE(pass, one) pass##_RGB_A_##one = 6, pass##_RGB_D_##one = 6, pass##_ALPHA_##one = 6
#define GLOW64_CC_EVERY_PASS(pass)                                                                                     \
    GLOW64_CC_FACTOR(pass, PRIM, 3), GLOW64_CC_FACTOR(pass, SHADE, 4), GLOW64_CC_FACTOR(pass, ENV, 5),                 \
        GLOW64_CC_ZERO(pass, ZERO), GLOW64_CC_ZERO(pass, 0), GLOW64_CC_ONE(pass, ONE), GLOW64_CC_ONE(pass, 1),         \
        pass##_RGB_A_NOISE = 7, pass##_RGB_B_KEYCENTER = 6, pass##_RGB_B_K4 = 7, pass##_RGB_C_KEYSCALE = 6,            \
        pass##_RGB_C_LOD_FRAC = 13, pass##_RGB_C_PRIM_LOD_FRAC = 14, pass##_RGB_C_K5 = 15,                             \
        pass##_ALPHA_C_LOD_FRAC = 0, pass##_ALPHA_C_PRIM_LOD_FRAC = 6

enum {
    GLOW64_CC_EVERY_PASS(GLOW64_ONE_PASS),
    GLOW64_CC_FACTOR(GLOW64_ONE_PASS, TEX0, 1),

    GLOW64_CC_EVERY_PASS(GLOW64_FIRST_PASS),
    GLOW64_CC_FACTOR(GLOW64_FIRST_PASS, TEX0, 1),
    GLOW64_CC_FACTOR(GLOW64_FIRST_PASS, TEX1, 2),

    // By the second pass the texels have moved up: the first slot holds TEX1, and the second the next pixel's TEX0.
    GLOW64_CC_EVERY_PASS(GLOW64_SECOND_PASS),
    GLOW64_CC_COLOR(GLOW64_SECOND_PASS, COMBINED, 0),
    GLOW64_CC_FACTOR(GLOW64_SECOND_PASS, TEX1, 1),
    GLOW64_CC_COLOR(GLOW64_SECOND_PASS, TEX0_BUG, 2),
    GLOW64_SECOND_PASS_RGB_C_TEX0_ALPHA = 9,
};

// Where Set Combine Mode keeps each cycle's selectors.
#define GLOW64_CC_RGB0(a, b, c, d)                                                                                     \
    ((uint64_t)(a) << 52 | (uint64_t)(b) << 28 | (uint64_t)(c) << 47 | (uint64_t)(d) << 15)
#define GLOW64_CC_RGB1(a, b, c, d)                                                                                     \
    ((uint64_t)(a) << 37 | (uint64_t)(b) << 24 | (uint64_t)(c) << 32 | (uint64_t)(d) << 6)
#define GLOW64_CC_ALPHA0(a, b, c, d)                                                                                   \
    ((uint64_t)(a) << 44 | (uint64_t)(b) << 12 | (uint64_t)(c) << 41 | (uint64_t)(d) << 9)
#define GLOW64_CC_ALPHA1(a, b, c, d) ((uint64_t)(a) << 21 | (uint64_t)(b) << 3 | (uint64_t)(c) << 18 | (uint64_t)(d))

// Names are pasted at once, so that a program's own macro called ONE or ZERO does not replace them.
#define GLOW64_CC_RGB(place, pass, a, b, c, d) place(pass##_RGB_A##a, pass##_RGB_B##b, pass##_RGB_C##c, pass##_RGB_D##d)
#define GLOW64_CC_ALPHA(place, pass, a, b, c, d)                                                                       \
    place(pass##_ALPHA##a, pass##_ALPHA##b, pass##_ALPHA_C##c, pass##_ALPHA##d)
#define GLOW64_CC_RGB_BOTH(...) (GLOW64_CC_RGB0(__VA_ARGS__) | GLOW64_CC_RGB1(__VA_ARGS__))
#define GLOW64_CC_ALPHA_BOTH(...) (GLOW64_CC_ALPHA0(__VA_ARGS__) | GLOW64_CC_ALPHA1(__VA_ARGS__))
#define GLOW64_CC_ONLY_RGB(a, b, c, d) GLOW64_CC_RGB(GLOW64_CC_RGB_BOTH, GLOW64_ONE_PASS, _##a, _##b, _##c, _##d)
#define GLOW64_CC_ONLY_ALPHA(a, b, c, d) GLOW64_CC_ALPHA(GLOW64_CC_ALPHA_BOTH, GLOW64_ONE_PASS, _##a, _##b, _##c, _##d)
#define GLOW64_CC_FIRST_RGB(a, b, c, d) GLOW64_CC_RGB(GLOW64_CC_RGB0, GLOW64_FIRST_PASS, _##a, _##b, _##c, _##d)
#define GLOW64_CC_FIRST_ALPHA(a, b, c, d) GLOW64_CC_ALPHA(GLOW64_CC_ALPHA0, GLOW64_FIRST_PASS, _##a, _##b, _##c, _##d)
#define GLOW64_CC_SECOND_RGB(a, b, c, d) GLOW64_CC_RGB(GLOW64_CC_RGB1, GLOW64_SECOND_PASS, _##a, _##b, _##c, _##d)
#define GLOW64_CC_SECOND_ALPHA(a, b, c, d) GLOW64_CC_ALPHA(GLOW64_CC_ALPHA1, GLOW64_SECOND_PASS, _##a, _##b, _##c, _##d)

#define RDPQ_COMB0_MASK (GLOW64_CC_RGB0(15, 15, 31, 7) | GLOW64_CC_ALPHA0(7, 7, 7, 7))
#define RDPQ_COMB1_MASK (GLOW64_CC_RGB1(15, 15, 31, 7) | GLOW64_CC_ALPHA1(7, 7, 7, 7))
#define RDPQ_COMBINER_2PASS (UINT64_C(1) << 63)

// NOLINTBEGIN(bugprone-macro-parentheses): each argument is a list in parentheses
#define RDPQ_COMBINER1(rgb, alpha) (GLOW64_CC_ONLY_RGB rgb | GLOW64_CC_ONLY_ALPHA alpha)
#define RDPQ_COMBINER2(rgb0, alpha0, rgb1, alpha1)                                                                     \
    (RDPQ_COMBINER_2PASS | GLOW64_CC_FIRST_RGB rgb0 | GLOW64_CC_FIRST_ALPHA alpha0 | GLOW64_CC_SECOND_RGB rgb1 |       \
     GLOW64_CC_SECOND_ALPHA alpha1)
// NOLINTEND(bugprone-macro-parentheses)

#define RDPQ_COMBINER_FLAT RDPQ_COMBINER1((0, 0, 0, PRIM), (0, 0, 0, PRIM))
#define RDPQ_COMBINER_SHADE RDPQ_COMBINER1((0, 0, 0, SHADE), (0, 0, 0, SHADE))
#define RDPQ_COMBINER_TEX RDPQ_COMBINER1((0, 0, 0, TEX0), (0, 0, 0, TEX0))
#define RDPQ_COMBINER_TEX_FLAT RDPQ_COMBINER1((TEX0, 0, PRIM, 0), (TEX0, 0, PRIM, 0))
#define RDPQ_COMBINER_TEX_SHADE RDPQ_COMBINER1((TEX0, 0, SHADE, 0), (TEX0, 0, SHADE, 0))

// The blender computes P * A + Q * B. A first pass cannot read memory, and its B is always 1 - A.

typedef uint32_t rdpq_blender_t;

#define GLOW64_BL_EVERY_PASS(pass)                                                                                     \
    pass##_COLOR_BLEND_RGB = 2, pass##_COLOR_FOG_RGB = 3, pass##_A_IN_ALPHA = 0, pass##_A_FOG_ALPHA = 1,               \
    pass##_A_SHADE_ALPHA = 2, pass##_A_ZERO = 3, pass##_A_0 = 3, pass##_B_INV_MUX_ALPHA = 0
#define GLOW64_BL_LAST_PASS(pass)                                                                                      \
    pass##_COLOR_MEMORY_RGB = 1, pass##_B_MEMORY_CVG = 1, pass##_B_ONE = 2, pass##_B_1 = 2, pass##_B_ZERO = 3,         \
    pass##_B_0 = 3

enum {
    GLOW64_BL_EVERY_PASS(GLOW64_ONE_BLEND),
    GLOW64_BL_LAST_PASS(GLOW64_ONE_BLEND),
    GLOW64_ONE_BLEND_COLOR_IN_RGB = 0,

    GLOW64_BL_EVERY_PASS(GLOW64_FIRST_BLEND),
    GLOW64_FIRST_BLEND_COLOR_IN_RGB = 0,

    GLOW64_BL_EVERY_PASS(GLOW64_SECOND_BLEND),
    GLOW64_BL_LAST_PASS(GLOW64_SECOND_BLEND),
    GLOW64_SECOND_BLEND_COLOR_CYCLE1_RGB = 0,
};

// `cycles` is 4 for the first cycle's selectors, 1 for the second's and 5 for both. Selector 1 is memory.
#define GLOW64_BL_PLACE(cycles, p, a, q, b)                                                                            \
    ((cycles) * ((uint32_t)(p) << 28 | (uint32_t)(a) << 24 | (uint32_t)(q) << 20 | (uint32_t)(b) << 16) |              \
     (((p) == 1) + ((q) == 1) + ((b) == 1) > 0 ? (uint32_t)SOM_READ_ENABLE : 0))
#define GLOW64_BL(cycles, pass, p, a, q, b)                                                                            \
    GLOW64_BL_PLACE(cycles, pass##_COLOR##p, pass##_A##a, pass##_COLOR##q, pass##_B##b)
#define GLOW64_BL_ONLY(p, a, q, b) GLOW64_BL(5, GLOW64_ONE_BLEND, _##p, _##a, _##q, _##b)
#define GLOW64_BL_FIRST(p, a, q, b) GLOW64_BL(4, GLOW64_FIRST_BLEND, _##p, _##a, _##q, _##b)
#define GLOW64_BL_SECOND(p, a, q, b) GLOW64_BL(1, GLOW64_SECOND_BLEND, _##p, _##a, _##q, _##b)

// NOLINTBEGIN(bugprone-macro-parentheses): each argument is a list in parentheses
#define RDPQ_BLENDER(formula) ((rdpq_blender_t)GLOW64_BL_ONLY formula)
#define RDPQ_BLENDER2(first, second)                                                                                   \
    ((rdpq_blender_t)(SOMX_BLEND_2PASS | GLOW64_BL_FIRST first | GLOW64_BL_SECOND second))
// NOLINTEND(bugprone-macro-parentheses)

// Set Other Modes, from its lowest bit up. The SOMX bits mean nothing to the RDP: libdragon keeps notes there.

#define GLOW64_SOM(value, shift) ((uint64_t)(value) << (shift))

#define SOM_ALPHACOMPARE_SHIFT 0
#define SOM_ALPHACOMPARE_MASK GLOW64_SOM(3, SOM_ALPHACOMPARE_SHIFT)
#define SOM_ALPHACOMPARE_NONE GLOW64_SOM(0, SOM_ALPHACOMPARE_SHIFT)
#define SOM_ALPHACOMPARE_THRESHOLD GLOW64_SOM(1, SOM_ALPHACOMPARE_SHIFT)
#define SOM_ALPHACOMPARE_NOISE GLOW64_SOM(3, SOM_ALPHACOMPARE_SHIFT)

#define SOM_ZSOURCE_SHIFT 2
#define SOM_ZSOURCE_MASK GLOW64_SOM(1, SOM_ZSOURCE_SHIFT)
#define SOM_ZSOURCE_PIXEL GLOW64_SOM(0, SOM_ZSOURCE_SHIFT)
#define SOM_ZSOURCE_PRIM GLOW64_SOM(1, SOM_ZSOURCE_SHIFT)

#define SOM_AA_ENABLE GLOW64_SOM(1, 3)
#define SOM_Z_COMPARE_SHIFT 4
#define SOM_Z_COMPARE GLOW64_SOM(1, SOM_Z_COMPARE_SHIFT)
#define SOM_Z_WRITE_SHIFT 5
#define SOM_Z_WRITE GLOW64_SOM(1, SOM_Z_WRITE_SHIFT)
#define SOM_READ_ENABLE GLOW64_SOM(1, 6)
#define SOM_COLOR_ON_CVG_OVERFLOW GLOW64_SOM(1, 7)

#define SOM_COVERAGE_DEST_SHIFT 8
#define SOM_COVERAGE_DEST_MASK GLOW64_SOM(3, SOM_COVERAGE_DEST_SHIFT)
#define SOM_COVERAGE_DEST_CLAMP GLOW64_SOM(0, SOM_COVERAGE_DEST_SHIFT)
#define SOM_COVERAGE_DEST_WRAP GLOW64_SOM(1, SOM_COVERAGE_DEST_SHIFT)
#define SOM_COVERAGE_DEST_ZAP GLOW64_SOM(2, SOM_COVERAGE_DEST_SHIFT)
#define SOM_COVERAGE_DEST_SAVE GLOW64_SOM(3, SOM_COVERAGE_DEST_SHIFT)

#define SOM_ZMODE_SHIFT 10
#define SOM_ZMODE_MASK GLOW64_SOM(3, SOM_ZMODE_SHIFT)
#define SOM_ZMODE_OPAQUE GLOW64_SOM(0, SOM_ZMODE_SHIFT)
#define SOM_ZMODE_INTERPENETRATING GLOW64_SOM(1, SOM_ZMODE_SHIFT)
#define SOM_ZMODE_TRANSPARENT GLOW64_SOM(2, SOM_ZMODE_SHIFT)
#define SOM_ZMODE_DECAL GLOW64_SOM(3, SOM_ZMODE_SHIFT)

#define SOM_BLALPHA_SHIFT 12
#define SOM_BLALPHA_MASK GLOW64_SOM(3, SOM_BLALPHA_SHIFT)
#define SOM_BLALPHA_CC GLOW64_SOM(0, SOM_BLALPHA_SHIFT)
#define SOM_BLALPHA_CVG GLOW64_SOM(2, SOM_BLALPHA_SHIFT)
#define SOM_BLALPHA_CVG_TIMES_CC GLOW64_SOM(3, SOM_BLALPHA_SHIFT)

#define SOM_BLENDING GLOW64_SOM(1, 14)
#define SOMX_BLEND_2PASS GLOW64_SOM(1, 15)
#define GLOW64_SOM_BLEND_FLAGS (SOM_READ_ENABLE | SOM_BLENDING | SOMX_BLEND_2PASS)
#define SOM_BLEND0_MASK (GLOW64_SOM(0xCCCC, 16) | GLOW64_SOM_BLEND_FLAGS)
#define SOM_BLEND1_MASK (GLOW64_SOM(0x3333, 16) | GLOW64_SOM_BLEND_FLAGS)
#define SOM_BLEND_MASK (GLOW64_SOM(0xFFFF, 16) | GLOW64_SOM_BLEND_FLAGS)

#define SOMX_LOD_INTERP_SHIFT 32
#define SOMX_LOD_INTERP_MASK GLOW64_SOM(3, SOMX_LOD_INTERP_SHIFT)
#define SOMX_LOD_INTERPOLATE GLOW64_SOM(1, SOMX_LOD_INTERP_SHIFT)
#define SOMX_LOD_INTERPOLATE_SHQ GLOW64_SOM(2, SOMX_LOD_INTERP_SHIFT)

#define SOMX_AA_REDUCED GLOW64_SOM(1, 34)
#define SOMX_UPDATE_FREEZE GLOW64_SOM(1, 35)

#define SOM_ALPHADITHER_SHIFT 36
#define SOM_ALPHADITHER_MASK GLOW64_SOM(3, SOM_ALPHADITHER_SHIFT)
#define SOM_ALPHADITHER_SAME GLOW64_SOM(0, SOM_ALPHADITHER_SHIFT)
#define SOM_ALPHADITHER_INVERT GLOW64_SOM(1, SOM_ALPHADITHER_SHIFT)
#define SOM_ALPHADITHER_NOISE GLOW64_SOM(2, SOM_ALPHADITHER_SHIFT)
#define SOM_ALPHADITHER_NONE GLOW64_SOM(3, SOM_ALPHADITHER_SHIFT)

#define SOM_RGBDITHER_SHIFT 38
#define SOM_RGBDITHER_MASK GLOW64_SOM(3, SOM_RGBDITHER_SHIFT)
#define SOM_RGBDITHER_SQUARE GLOW64_SOM(0, SOM_RGBDITHER_SHIFT)
#define SOM_RGBDITHER_BAYER GLOW64_SOM(1, SOM_RGBDITHER_SHIFT)
#define SOM_RGBDITHER_NOISE GLOW64_SOM(2, SOM_RGBDITHER_SHIFT)
#define SOM_RGBDITHER_NONE GLOW64_SOM(3, SOM_RGBDITHER_SHIFT)

#define SOM_TF_SHIFT 41
#define SOM_TF_MASK GLOW64_SOM(7, SOM_TF_SHIFT)
#define SOM_TF0_YUV GLOW64_SOM(0, SOM_TF_SHIFT)
#define SOM_TF0_RGB GLOW64_SOM(4, SOM_TF_SHIFT)
#define SOM_TF1_YUV GLOW64_SOM(0, SOM_TF_SHIFT)
#define SOM_TF1_YUVTEX0 GLOW64_SOM(1, SOM_TF_SHIFT)
#define SOM_TF1_RGB GLOW64_SOM(2, SOM_TF_SHIFT)

#define SOM_SAMPLE_SHIFT 44
#define SOM_SAMPLE_MASK GLOW64_SOM(3, SOM_SAMPLE_SHIFT)
#define SOM_SAMPLE_POINT GLOW64_SOM(0, SOM_SAMPLE_SHIFT)
#define SOM_SAMPLE_BILINEAR GLOW64_SOM(2, SOM_SAMPLE_SHIFT)
#define SOM_SAMPLE_MEDIAN GLOW64_SOM(3, SOM_SAMPLE_SHIFT)

#define SOM_TLUT_SHIFT 46
#define SOM_TLUT_MASK GLOW64_SOM(3, SOM_TLUT_SHIFT)
#define SOM_TLUT_NONE GLOW64_SOM(0, SOM_TLUT_SHIFT)
#define SOM_TLUT_RGBA16 GLOW64_SOM(2, SOM_TLUT_SHIFT)
#define SOM_TLUT_IA16 GLOW64_SOM(3, SOM_TLUT_SHIFT)

#define SOM_TEXTURE_LOD_SHIFT 48
#define SOM_TEXTURE_LOD GLOW64_SOM(1, SOM_TEXTURE_LOD_SHIFT)
#define SOM_TEXTURE_SHARPEN GLOW64_SOM(1, 49)
#define SOM_TEXTURE_DETAIL GLOW64_SOM(1, 50)
#define SOM_TEXTURE_PERSP GLOW64_SOM(1, 51)

#define SOM_CYCLE_SHIFT 52
#define SOM_CYCLE_MASK GLOW64_SOM(3, SOM_CYCLE_SHIFT)
#define SOM_CYCLE_1 GLOW64_SOM(0, SOM_CYCLE_SHIFT)
#define SOM_CYCLE_2 GLOW64_SOM(1, SOM_CYCLE_SHIFT)
#define SOM_CYCLE_COPY GLOW64_SOM(2, SOM_CYCLE_SHIFT)
#define SOM_CYCLE_FILL GLOW64_SOM(3, SOM_CYCLE_SHIFT)

#define SOM_ATOMIC_PRIM GLOW64_SOM(1, 55)
#define SOMX_FOG GLOW64_SOM(1, 58)

#define SOMX_NUMLODS_SHIFT 59
#define SOMX_NUMLODS_MASK GLOW64_SOM(7, SOMX_NUMLODS_SHIFT)

// Values for the depth buffer: the farthest, and that of a depth from 0 to 1.
#define ZBUF_MAX 0xFFFC
uint16_t ZBUF_VAL(float depth);
