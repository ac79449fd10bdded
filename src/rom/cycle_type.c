// libdragon's CPU side adjusts each rectangle for the cycle type that it believes in, and three calls can leave it
// believing in the wrong one. When it knows of none, it leaves the adjustment to the RSP, which is always right. No
// public call says so, so this clears the belief, where probe.sh has found it.
#include "runtime/faults.h"
#include "wrap.h"

enum { UNKNOWN, STACK_DEPTH = 3 };

#if defined CYCLE_TYPE_KNOWN_BIT && defined CYCLE_TYPE_FROZEN_BIT && defined RDPQ_TRACKING_SIZE
_Static_assert(CYCLE_TYPE_KNOWN_BIT / 8 < RDPQ_TRACKING_SIZE && CYCLE_TYPE_FROZEN_BIT / 8 < RDPQ_TRACKING_SIZE, "");
extern uint8_t rdpq_tracking[RDPQ_TRACKING_SIZE];

// Each field has two bits, counted from the top of the first byte.
static unsigned bit_at(unsigned bit) { return rdpq_tracking[bit / 8] >> (7 - bit % 8) & 1; }
static void clear_bit(unsigned bit) { rdpq_tracking[bit / 8] &= ~(0x80 >> bit % 8); }

static unsigned belief(void) { return bit_at(CYCLE_TYPE_KNOWN_BIT) << 1 | bit_at(CYCLE_TYPE_KNOWN_BIT + 1); }

static void forget_cycle_type(void) {
    for (unsigned i = 0; i < 2; i++) clear_bit(CYCLE_TYPE_KNOWN_BIT + i), clear_bit(CYCLE_TYPE_FROZEN_BIT + i);
}
#else
static unsigned belief(void) { return UNKNOWN; }
static void forget_cycle_type(void) {}
#endif

static uint8_t pushed[STACK_DEPTH];
// While libdragon knows of none, since a pop: the true type, and the one that it would have believed in.
static uint8_t restored, unpatched;

void WRAP(rdpq_mode_push)(void) {
    for (int i = STACK_DEPTH - 1; i > 0; i--) pushed[i] = pushed[i - 1];
    pushed[0] = belief() ? belief() : restored;
    REAL(rdpq_mode_push)();
}

void WRAP(rdpq_mode_pop)(void) {
    REAL(rdpq_mode_pop)();
    if (belief()) unpatched = belief();
    restored = pushed[0];
    for (int i = 0; i < STACK_DEPTH - 1; i++) pushed[i] = pushed[i + 1];
    forget_cycle_type();
}

void WRAP(__rdpq_change_other_modes)(uint32_t offset, uint32_t kept, uint32_t value) {
    REAL(__rdpq_change_other_modes)(offset, kept, value);
    forget_cycle_type();
    restored = UNKNOWN;
}

// A block may pop a mode that was pushed outside it.
void WRAP(rspq_block_run)(rspq_block_t *block) {
    forget_cycle_type();
    restored = UNKNOWN;
    REAL(rspq_block_run)(block);
}

static inline void before_rectangle(void) {
    static bool warned;
    if (restored == unpatched || !restored || !unpatched || warned || belief()) return;
    warned = true;
    debugf(GLOW64_CYCLE_TYPE_WARNING);
}

void WRAP(__rdpq_texture_rectangle)(uint32_t w0, uint32_t w1, uint32_t w2, uint32_t w3) {
    before_rectangle();
    REAL(__rdpq_texture_rectangle)(w0, w1, w2, w3);
}

void WRAP(__rdpq_texture_rectangle_offline)(rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t s,
                                            int32_t t) {
    before_rectangle();
    REAL(__rdpq_texture_rectangle_offline)(tile, x0, y0, x1, y1, s, t);
}

void WRAP(__rdpq_texture_rectangle_scaled_offline)(rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1,
                                                   int32_t s0, int32_t t0, int32_t s1, int32_t t1) {
    before_rectangle();
    REAL(__rdpq_texture_rectangle_scaled_offline)(tile, x0, y0, x1, y1, s0, t0, s1, t1);
}

// `preview` drops a filled rectangle that is less than a pixel wide or high, and `trunk` does not.
void WRAP(__rdpq_fill_rectangle)(uint32_t last_corner, uint32_t first_corner) {
    int width = (last_corner >> 12 & 0xFFF) - (first_corner >> 12 & 0xFFF);
    int height = (last_corner & 0xFFF) - (first_corner & 0xFFF);
    if (width < 4 || height < 4) return;
    before_rectangle();
    REAL(__rdpq_fill_rectangle)(last_corner, first_corner);
}

void WRAP(__rdpq_fill_rectangle_offline)(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    __rdpq_fill_rectangle_inline(x0, y0, x1, y1);
}

void WRAP(__rdpq_fill_rectangle_fx)(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    __rdpq_fill_rectangle_inline(x0, y0, x1, y1);
}
