// The RDP: the console's rasteriser, driven by its own 64-bit commands.
//
//   commands ─► edges ─► texture coordinates ─► TMEM ─► sampler ─► combiner ─► depth ─► blender ─► RDRAM
//
//   glow64_rdp *rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = rdram});
//   if (!glow64_rdp_run(rdp, words, count, &error)) puts(error.message);
//
// An emulator that sends a few commands at a time should use the queue in rdp_queue.h instead of glow64_rdp_run.
//
// Not modelled: the console's own noise sequence, and most of what a missing sync lets leak between primitives.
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

// One cycle of the combiner: (a - b) * c / 256 + d for R, G, B and A. A sum from -128 to 383 is clamped to a byte, and
// any other wraps. As `c`, a value from 256 on is taken as 512 less.
typedef struct {
    int16_t a[4], b[4], c[4], d[4]; // `c` as the multiplier takes it
    int16_t sum[4];                 // before the wrap
    int16_t result[4];              // after the wrap, before the clamp
} glow64_rdp_combine;

// Depths have 18 bits, and smaller is nearer.
typedef struct {
    bool tested, passes, written;
    uint32_t address;       // in the depth image
    uint32_t pixel, memory; // `memory` only if tested
    uint32_t tolerance;     // how far apart the two may be and still count as one surface
    uint16_t stored;        // the word that a written pixel leaves in the depth image
} glow64_rdp_depth;

typedef struct {
    bool tested, passes;
    bool of_next_pixel; // in 2-cycle mode, the test sees the first cycle of the pixel that is drawn next
    bool noisy;         // the threshold is noise, not the blend colour's alpha
    uint8_t alpha, threshold;
} glow64_rdp_alpha_test;

// What the pipeline computed for one pixel. Colours are R, G, B, A. Fill and copy mode set no blends.
typedef struct {
    uint16_t x, y;
    uint32_t address; // in the colour image
    glow64_pixel_fate fate;
    uint8_t texel[2][4], shade[4], combined[4], memory[4];
    uint8_t coverage; // 0 to 8 samples
    uint8_t blend_count;
    glow64_rdp_blend blend[2];
    bool wrapped;      // in the blender or the combiner, and written
    uint8_t result[3]; // after dither, before the colour image drops bits

    bool combiner_wrapped; // so that its clamped result is not the one that the equations mean
    uint8_t combine_count;
    glow64_rdp_combine combine[2];
    glow64_rdp_depth depth;
    glow64_rdp_alpha_test alpha_test;
    uint8_t memory_coverage, new_coverage; // 1 to 8 samples, before and after
} glow64_rdp_pixel;

// The work that one triangle or rectangle took.
typedef struct {
    uint32_t rows, pixels, written;
} glow64_rdp_work;

// A whole command, as the RDP has read it. It is valid during the call that gets it.
typedef struct {
    const uint64_t *words;
    size_t count;
    bool is_primitive, is_full_sync;
    bool changes_register;                // it sets one, to another value than it had
    uint32_t color_image;                 // its address
    const struct glow64_rdp_state *state; // the registers after the command; only glow64's own tools can look inside
} glow64_rdp_command;

// Any member may be NULL. They are called in command order on the caller's thread; `drawn` and `pixel` make the RDP
// draw one primitive at a time on that thread, and `pixel` is slow.
typedef struct {
    void *user;
    void (*command)(void *user, const uint64_t *words, size_t count); // before it runs
    bool (*watching)(void *user); // asked before each primitive; false leaves out its `pixel` and `drawn`
    void (*pixel)(void *user, const glow64_rdp_pixel *pixel);
    void (*drawn)(void *user, const glow64_rdp_work *work);        // after a primitive's last pixel
    void (*follow)(void *user, const glow64_rdp_command *command); // straight after `command`, with more facts
} glow64_rdp_observer;

// For rdp_queue.h. The callbacks may be NULL, are called from inside glow64_rdp_queue, and must not call the queue.
typedef struct {
    void *user;
    void (*queued)(void *user, const glow64_rdp_command *command);
    // Queued work will read these bytes, or also write them. Until glow64_rdp_uses says no, wait before touching them.
    void (*claims)(void *user, uint32_t address, uint32_t size, bool writes);
    // Nothing is loaded, drawn or observed except while the caller waits. See glow64_rdp_is_full.
    bool on_demand;
} glow64_rdp_queue_desc;

typedef struct {
    glow64_rdram *rdram;
    unsigned threads; // 0 is one per processor. The pixels never depend on it.
    bool track_wraps; // for glow64_rdp_take_wraps
    glow64_rdp_observer observer;
    glow64_rdp_queue_desc queue;
} glow64_rdp_desc;

// The distinct positions at which the blender or the combiner overflowed in a pixel that was written, and their
// inclusive bounds.
typedef struct {
    uint32_t pixels;
    uint16_t left, top, right, bottom;
    uint32_t in_combiner; // how many of `pixels`
} glow64_wraps;

// Returns NULL if `desc` has no `rdram`, or memory runs out.
glow64_rdp *glow64_rdp_create(const glow64_rdp_desc *desc);
void glow64_rdp_destroy(glow64_rdp *rdp);

// Runs commands, and returns when RDRAM holds their result. The words may end inside a command, which the next
// call continues. Long calls are the fast ones: threads share the work of a call.
// Fails at a command that would hang a console, and drops the rest of the words.
bool glow64_rdp_run(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error);

// How many Sync Full commands have been run or queued. On a console, each raises the DP interrupt.
uint64_t glow64_rdp_full_syncs(const glow64_rdp *rdp);

// Noise is a function of this number and the pixel's position.
void glow64_rdp_set_frame(glow64_rdp *rdp, uint32_t frame);

// Returns the wraps since the last call, or the last glow64_rdp_end_pass.
glow64_wraps glow64_rdp_take_wraps(glow64_rdp *rdp);

// The number of words (1 to 22) and the name of the command that starts with this word.
size_t glow64_rdp_command_length(uint64_t first_word);
const char *glow64_rdp_command_name(uint64_t first_word);

#ifdef __cplusplus
}
#endif
