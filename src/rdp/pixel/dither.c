// Dither and noise. Both are three-bit thresholds that depend on the pixel's position.
#include "rdp/pipeline.h"

// Each row of a 4x4 matrix, repeated so that a vector can start at any column.
#define ROW(...)                                                                                                       \
    { __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__ }
static const int16_t magic_square[4][20] = {ROW(0, 6, 1, 7), ROW(4, 2, 5, 3), ROW(3, 5, 2, 4), ROW(7, 1, 6, 0)};
static const int16_t bayer_matrix[4][20] = {ROW(0, 4, 1, 5), ROW(4, 0, 5, 1), ROW(3, 7, 2, 6), ROW(7, 3, 6, 2)};

// Sixteen bits a pixel: 0 to 8 dither red, green and blue; 13 to 15 go to the combiner and dither alpha; the alpha
// test takes 5 to 12. A console's noise comes from free-running shift registers, which nothing here can follow.
INLINE i16v noise_at(uint32_t frame, int32_t x, int32_t y) {
    uint32_t row = (frame * RDP_MAX_ROWS + y + 1) * 0x9E3779B1U;
    row = (row ^ row >> 15) * 0x2C1B3C6DU;
    u16v bits = (u16v)(lane_numbers() + splat(x)) * 0x9E37 + (uint16_t)(row >> 16);
    bits = (bits ^ bits >> 7 ^ (uint16_t)row) * 0x2C95;
    bits = (bits ^ bits >> 8) * 0x68E3;
    return (i16v)(bits ^ bits >> 7);
}

void find_dither(pipeline *p) {
    batch *b = &p->batch;
    const rdp_state *state = &p->unit.state;
    if (p->plan.needs.dither_pattern) {
        // When only alpha takes a pattern, the low bit of the colour's selector still chooses it.
        const int16_t(*matrix)[20] = state->modes.rgb_dither & 1 ? bayer_matrix : magic_square;
        const int row_shift = state->scissor.interlaced;
        const bool inverts = state->modes.alpha_dither == ALPHA_DITHER_INVERSE;
        FOR_RUNS(r, &b->whole) {
            i16v pattern = load(matrix[r->y >> row_shift & 3] + (r->x & 3));
            store(b->pattern + r->lane, pattern);
            if (inverts) store(b->alpha_dither + r->lane, 7 - pattern);
        }
    }
    if (!p->plan.needs.noise) return;
    FOR_RUNS(r, &b->whole) {
        i16v noise = noise_at(p->unit.frame, r->x, r->y), top = shift_down(noise, 13);
        store(b->noise + r->lane, noise);
        store(b->combiner_noise + r->lane, nine_bits(top << 6 | 0x20));
        if (state->modes.alpha_dither == ALPHA_DITHER_NOISE) store(b->alpha_dither + r->lane, top);
    }
}

// Rounds each channel up to the next five-bit value if its low bits exceed the threshold. The colour image's depth
// makes no difference.
void dither_colors(pipeline *p, const slice *part) {
    batch *b = &p->batch;
    const bool noisy = p->unit.state.modes.rgb_dither == RGB_DITHER_NOISE;
    for (int channel = RED; channel <= BLUE; channel++) {
        const operand from = p->plan.result[channel];
        FOR_VECTORS(lane, part) {
            i16v threshold = noisy ? load(b->noise + lane) >> 3 * channel & 7 : load(b->pattern + lane);
            i16v color = fetch(from, lane);
            store(b->dithered[channel] + lane,
                  choose((color & 7) > threshold, min((color | 7) + 1, splat(255)), color));
        }
    }
}
