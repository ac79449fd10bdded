#include "art.h"

#include "maths.h"

// Each shape gives the light at a point, with x from -1 to 1 and 0, 0 in the middle. It is dark along the edges that
// show.

static float orb(float x, float y) {
    float radius = length(x, y);
    return square(saturate(1 - radius * radius)) * (0.25f + 0.8f * falloff(radius, 0.34f));
}

static float spark(float x, float y) { return square(ramp(1.15f, 0, length(x, y))); }

static float disc(float x, float y) { return ramp(0.96f, 0.9f, length(x, y)); }

static float spike(float along, float across) {
    float taper = saturate(1 - fabsf(along));
    return taper * square(falloff(across, 0.02f + 0.05f * taper * taper));
}

static float star(float x, float y) {
    float radius = length(x, y);
    return spike(x, y) + spike(y, x) + 0.9f * falloff(radius, 0.13f) * ramp(0.9f, 0, radius);
}

static float ray(float x, float y) { return 1.2f * spike(x, 1.4f * y) + ramp(0.13f, 0.03f, length(x, y)); }

// A ball whose outline is pushed in and out by noise.
static float billow(float x, float y) {
    return ramp(1, 0.7f, length(x, y)) * saturate(0.25f + 1.3f * turbulence(2.6f * x + 5, 2.6f * y, 64) - length(x, y));
}

static float flame(float x, float y) {
    float folds = fabsf(2 * turbulence(3.1f * x + 23, 3.1f * y, 64) - 1);
    return ramp(0, 0.55f, billow(x, y)) * saturate(0.2f + 1.9f * folds);
}

static float smoke(float x, float y) { return ramp(0, 0.5f, billow(x, y)); }

static float smoke_shade(float x, float y) {
    return 0.6f + 0.25f * y + 1.1f * (billow(x, y - 0.06f) - billow(x, y + 0.06f));
}

static float line(float x, float y) {
    (void)y;
    return ramp(1, 0, fabsf(x)) * (0.2f + 0.85f * falloff(x, 0.3f));
}

static float plasma(float x, float y) {
    float strands = 1 - fabsf(2 * turbulence(3.5f * x + 9, 1.5f * (y + 1), 3) - 1);
    return ramp(1, 0.1f, fabsf(x)) * (0.2f + 0.8f * square(square(strands)));
}

typedef enum {
    SPRITE, // I8, whose one value is both colour and alpha: it holds the root, which the two multiply back
    RIBBON, // I8, whose alpha is not used
    PUFF,   // IA16
} texture_kind;

static const struct {
    float (*shape)(float x, float y);
    int width, height;
    texture_kind kind;
    int trim; // texels at each side that would be all but black, and are left out
} recipes[ART_COUNT] = {
    [ART_ORB] = {orb, 32, 32, SPRITE, 0},       [ART_DISC] = {disc, 64, 64, SPRITE, 0},
    [ART_STAR] = {star, 64, 64, SPRITE, 0},     [ART_RAY] = {ray, 64, 16, SPRITE, 0},
    [ART_FLAME] = {flame, 44, 44, SPRITE, 2},   [ART_SMOKE] = {smoke, 36, 36, PUFF, 2},
    [ART_SPARK] = {spark, 8, 8, SPRITE, 0},     [ART_LINE] = {line, 32, 2, RIBBON, 0},
    [ART_PLASMA] = {plasma, 32, 64, RIBBON, 0},
};

float glow64_art_reach(glow64_art art) {
    int width = recipes[art].width, trim = recipes[art].trim;
    return trim ? (float)width / (float)(width + 2 * trim) : 1;
}

surface_t glow64_art_make(glow64_art art) {
    int width = recipes[art].width, height = recipes[art].height;
    texture_kind kind = recipes[art].kind;
    float reach = glow64_art_reach(art);
    surface_t texture = surface_alloc(kind == PUFF ? FMT_IA16 : FMT_I8, width, height);
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            float x = 2.0f * column / width - 1, y = (2.0f * row - height) / (kind == RIBBON ? height : width);
            float light = recipes[art].shape(x * reach, y * reach);
            int texel = row * width + column;
            if (kind == PUFF)
                ((uint16_t *)texture.buffer)[texel] = to_byte(smoke_shade(x, y)) << 8 | to_byte(light);
            else
                ((uint8_t *)texture.buffer)[texel] = to_byte(kind == SPRITE ? sqrtf(light) : light);
        }
    }
    return texture;
}
