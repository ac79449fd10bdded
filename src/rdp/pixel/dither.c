// Dither and noise. Both are three-bit thresholds that depend on the pixel's position.
#include "rdp/pipeline.h"

// Each row of a 4x4 matrix, as four hexadecimal digits.
static const table magic_square = {0x0617, 0x4253, 0x3524, 0x7160}, bayer_matrix = {0x0415, 0x4051, 0x3726, 0x7362};

INLINE i16v pattern_at(const int16_t *matrix, i16v column, i16v y) {
    static const table to_top_digit = {1, 0x10, 0x100, 0x1000};
    return shift_down(pick(matrix, y & 3) * pick(to_top_digit, column & 3), 12);
}

// Sixteen bits a pixel: 0 to 8 dither red, green and blue; 13 to 15 go to the combiner and dither alpha; the alpha
// test takes 5 to 12. A console's noise comes from free-running shift registers, which nothing here can follow.
INLINE i16v noise_at(uint32_t frame, i16v x, i16v y) {
    i32v rows[2];
    for (int half = 0; half < 2; half++) {
        const u32v row = ((u32v)half_unsigned(y, half) + frame * RDP_MAX_ROWS + 1) * 0x9E3779B1U;
        rows[half] = (i32v)((row ^ row >> 15) * 0x2C1B3C6DU);
    }
    u16v bits = (u16v)x * 0x9E37 + (u16v)join_high(rows[0], rows[1]);
    bits = (bits ^ bits >> 7 ^ (u16v)join_low(rows[0], rows[1])) * 0x2C95;
    bits = (bits ^ bits >> 8) * 0x68E3;
    return (i16v)(bits ^ bits >> 7);
}

INLINE i16v x_at(const pipeline *p, size_t lane) {
    return lane_numbers() + splat(lane) + spread(p->rows.lane_to_x, rows_of(&p->lanes, lane));
}

void find_dither(pipeline *p) {
    lane_list *b = &p->lanes;
    const rdp_modes *modes = &p->unit.state.modes;
    if (p->plan.needs.dither_pattern) {
        // When only alpha takes a pattern, the low bit of the colour's selector still chooses it.
        const int16_t *matrix = modes->rgb_dither & 1 ? bayer_matrix : magic_square;
        const int row_shift = p->unit.state.scissor.interlaced;
        const bool inverts = modes->alpha_dither == ALPHA_DITHER_INVERSE;
        FOR_VECTORS(lane, b) {
            const i16v pattern = pattern_at(matrix, x_at(p, lane), spread(p->rows.y, rows_of(b, lane)) >> row_shift);
            store(b->pattern + lane, pattern);
            if (inverts) store(b->alpha_dither + lane, 7 - pattern);
        }
    }
    if (!p->plan.needs.noise) return;
    FOR_VECTORS(lane, b) {
        const i16v noise = noise_at(p->unit.frame, x_at(p, lane), spread(p->rows.y, rows_of(b, lane)));
        const i16v top = shift_down(noise, 13);
        store(b->noise + lane, noise);
        store(b->combiner_noise + lane, nine_bits(top << 6 | 0x20));
        if (modes->alpha_dither == ALPHA_DITHER_NOISE) store(b->alpha_dither + lane, top);
    }
}
