// The RDP: the console's rasteriser, driven by its own 64-bit commands.
//
//   commands ─► edges ─► texture coordinates ─► TMEM ─► sampler ─► combiner ─► depth ─► blender ─► RDRAM
//
//   glow64_rdp *rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = rdram});
//   if (!glow64_rdp_run(rdp, words, count, &error)) puts(error.message);
//
// Not modelled: time, what a missing sync lets leak between primitives, and the console's own noise sequence.
#pragma once

#include <glow64/error.h>
#include <glow64/rdram.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glow64_rdp glow64_rdp;

typedef enum {
    GLOW64_PIXEL_WRITTEN,
    GLOW64_PIXEL_UNCOVERED, // the primitive misses its samples
    GLOW64_PIXEL_BEHIND,    // failed the depth test
    GLOW64_PIXEL_CUT_OUT,   // failed the alpha test
} glow64_pixel_fate;

// One cycle of the blender: (p * a + q * b) / 32, whose factors a (0 to 31) and b (1 to 32) count 32nds.
typedef struct {
    uint8_t p[3], a, q[3], b;
    bool blended;    // false when the cycle passes one input through, as `sum`
    uint16_t sum[3]; // before the wrap to 8 bits
} glow64_rdp_blend;

// What the pipeline computed for one pixel. Colours are R, G, B, A. Fill and copy mode set no blends.
typedef struct {
    uint16_t x, y;
    uint32_t address; // in the colour image
    glow64_pixel_fate fate;
    uint8_t texel[2][4], shade[4], combined[4], memory[4];
    uint8_t coverage; // 0 to 8 samples
    uint8_t blend_count;
    glow64_rdp_blend blend[2];
    bool wrapped;
    uint8_t result[3]; // after dither, before the colour image drops bits
} glow64_rdp_pixel;

// The work that one triangle or rectangle took.
typedef struct {
    uint32_t rows, pixels, written;
} glow64_rdp_work;

// Any member may be NULL. They are called in command order on the caller's thread; `drawn` and `pixel` make the RDP
// draw one primitive at a time on that thread, and `pixel` is slow.
typedef struct {
    void *user;
    void (*command)(void *user, const uint64_t *words, size_t count); // before it runs
    bool (*watching)(void *user); // asked before each primitive; false leaves out its `pixel` and `drawn`
    void (*pixel)(void *user, const glow64_rdp_pixel *pixel);
    void (*drawn)(void *user, const glow64_rdp_work *work); // after a primitive's last pixel
} glow64_rdp_observer;

typedef struct {
    glow64_rdram *rdram;
    unsigned threads; // 0 is one per processor. The pixels never depend on it.
    bool track_wraps; // for glow64_rdp_take_wraps
    glow64_rdp_observer observer;
    // Fill 8-bit images as angrylion-rdp-plus does, which is not what a console does: see docs/accuracy.md.
    bool angrylion_byte_fill;
} glow64_rdp_desc;

// The distinct positions at which a blend overflowed and was written, and their inclusive bounds.
typedef struct {
    uint32_t pixels;
    uint16_t left, top, right, bottom;
} glow64_wraps;

glow64_rdp *glow64_rdp_create(const glow64_rdp_desc *desc);
void glow64_rdp_destroy(glow64_rdp *rdp);

// Runs commands, and returns when RDRAM holds their result. The words may end inside a command, which the next
// call continues. Long calls are the fast ones: threads share the work of a call.
// Fails at a command that would hang a console, and drops the rest of the words.
bool glow64_rdp_run(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error);

// How many Sync Full commands have run. On a console, each raises the DP interrupt.
uint64_t glow64_rdp_full_syncs(const glow64_rdp *rdp);

// Noise is a function of this number and the pixel's position.
void glow64_rdp_set_frame(glow64_rdp *rdp, uint32_t frame);

// Returns the wraps since the last call.
glow64_wraps glow64_rdp_take_wraps(glow64_rdp *rdp);

// The number of words (1 to 22) and the name of the command that starts with this word.
size_t glow64_rdp_command_length(uint64_t first_word);
const char *glow64_rdp_command_name(uint64_t first_word);

#ifdef __cplusplus
}
#endif
