// Render modes by their meaning. The number of cycles, the coverage and the fog's place follow from them.
#pragma once

#include "rdpq.h"

// Each of these starts afresh.
void rdpq_set_mode_standard(void);
void rdpq_set_mode_fill(color_t color);
void rdpq_set_mode_copy(bool transparency);
void rdpq_set_mode_yuv(bool bilinear);

void rdpq_mode_push(void);
void rdpq_mode_pop(void);
void rdpq_mode_begin(void);
void rdpq_mode_end(void);

void rdpq_mode_combiner(rdpq_combiner_t combiner);

#define RDPQ_BLENDER_MULTIPLY RDPQ_BLENDER((IN_RGB, IN_ALPHA, MEMORY_RGB, INV_MUX_ALPHA))
#define RDPQ_BLENDER_MULTIPLY_CONST RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, INV_MUX_ALPHA))
#define RDPQ_BLENDER_ADDITIVE RDPQ_BLENDER((IN_RGB, IN_ALPHA, MEMORY_RGB, ONE))
void rdpq_mode_blender(rdpq_blender_t blender);

#define RDPQ_FOG_STANDARD RDPQ_BLENDER((IN_RGB, SHADE_ALPHA, FOG_RGB, INV_MUX_ALPHA))
void rdpq_mode_fog(rdpq_blender_t fog);

typedef enum rdpq_antialias_s { AA_NONE, AA_STANDARD, AA_REDUCED } rdpq_antialias_t;
void rdpq_mode_antialias(rdpq_antialias_t kind);

// The colour's pattern, then the alpha's.
typedef enum rdpq_dither_s {
    DITHER_SQUARE_SQUARE,
    DITHER_SQUARE_INVSQUARE,
    DITHER_SQUARE_NOISE,
    DITHER_SQUARE_NONE,
    DITHER_BAYER_BAYER,
    DITHER_BAYER_INVBAYER,
    DITHER_BAYER_NOISE,
    DITHER_BAYER_NONE,
    DITHER_NOISE_SQUARE,
    DITHER_NOISE_INVSQUARE,
    DITHER_NOISE_NOISE,
    DITHER_NOISE_NONE,
    DITHER_NONE_BAYER,
    DITHER_NONE_INVBAYER,
    DITHER_NONE_NOISE,
    DITHER_NONE_NONE,
} rdpq_dither_t;
void rdpq_mode_dithering(rdpq_dither_t dither);

// 0 is off, and a negative threshold compares with noise. A positive one overwrites the blend colour.
void rdpq_mode_alphacompare(int threshold);
void rdpq_mode_zbuf(bool compare, bool update);
void rdpq_mode_zoverride(bool enable, float z, int16_t deltaz);

typedef enum rdpq_tlut_s { TLUT_NONE = 0, TLUT_RGBA16 = 2, TLUT_IA16 = 3 } rdpq_tlut_t;
rdpq_tlut_t rdpq_tlut_from_format(tex_format_t format);
void rdpq_mode_tlut(rdpq_tlut_t tlut);

typedef enum rdpq_filter_s { FILTER_POINT = 0, FILTER_BILINEAR = 2, FILTER_MEDIAN = 3 } rdpq_filter_t;
void rdpq_mode_filter(rdpq_filter_t filter);

typedef enum rdpq_mipmap_s {
    MIPMAP_NONE = 0,
    MIPMAP_NEAREST = SOM_TEXTURE_LOD >> 32,
    MIPMAP_INTERPOLATE = MIPMAP_NEAREST | SOMX_LOD_INTERPOLATE >> 32,
    MIPMAP_INTERPOLATE_SHARPEN = MIPMAP_INTERPOLATE | SOM_TEXTURE_SHARPEN >> 32,
    MIPMAP_INTERPOLATE_DETAIL = MIPMAP_INTERPOLATE | SOM_TEXTURE_DETAIL >> 32,
    MIPMAP_INTERPOLATE_SHQ = SOMX_LOD_INTERPOLATE_SHQ >> 32,
} rdpq_mipmap_t;
void rdpq_mode_mipmap(rdpq_mipmap_t kind, int num_levels);

void rdpq_mode_persp(bool perspective);
