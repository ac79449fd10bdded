// An RDP with a 32x8 colour image, and words to command it with. Each test starts with a fresh one.
#pragma once

#include "testing.h"

#include "rdp/commands/commands.h"

#include <glow64/rdp.h>

enum { WIDTH = 32, HEIGHT = 8, IMAGE = 0x1000, DEPTH = 0x4000, TEXTURE = 0x8000 };

#define BIT(n) (UINT64_C(1) << (n))
#define FIELD(value, low) ((uint64_t)(value) << (low))
#define COMMAND(opcode) FIELD(opcode, 56)

// Set Other Modes. `set_modes` turns dither off and filtering on, unless these flip them.
#define TWO_CYCLES BIT(52)
#define COPY BIT(53)
#define FILL (COPY | TWO_CYCLES)
#define PERSPECTIVE BIT(51)
#define MIPMAP BIT(48)
#define PALETTE BIT(47)
#define BILINEAR BIT(45)
#define MEDIAN BIT(44)
#define CONVERT_YUV (BIT(43) | BIT(42))
#define CHROMA_KEY BIT(40)
#define SQUARE_DITHER FIELD(3, 38)
#define NOISE_DITHER BIT(38)
#define FORCE_BLEND BIT(14)
#define COVERAGE_AS_ALPHA BIT(13)
#define COVERAGE_TIMES_ALPHA BIT(12)
#define DECAL FIELD(3, 10)
#define IMAGE_READ BIT(6)
#define DEPTH_WRITE BIT(5)
#define DEPTH_TEST BIT(4)
#define ANTIALIAS BIT(3)
#define PRIM_DEPTH BIT(2)
#define ALPHA_TEST BIT(0)

enum { INPUT, MEMORY, BLEND_COLOR, FOG_COLOR };         // P and Q
enum { INPUT_ALPHA, FOG_ALPHA, SHADE_ALPHA, NO_ALPHA }; // A
enum { ONE_MINUS_A, MEMORY_COVERAGE, WHOLE, NOTHING };  // B
#define BLEND(p, a, q, b) FIELD((p) << 12 | (a) << 8 | (q) << 4 | (b), 18)
#define SECOND_BLEND(p, a, q, b) (BLEND(p, a, q, b) >> 2)

// The combiner's selectors. ONE is for A and D, NOISE for A, KEY for B and C.
enum { COMBINED, TEXEL0, TEXEL1, PRIM, SHADE, ENV, ONE, KEY = 6, NOISE, LOD_FRACTION = 13, ZERO = 31 };

// Formats, as Set Tile and the image commands have them.
enum { RGBA16 = 2, RGBA32, YUV16 = 6, CI4 = 8, CI8, IA4 = 12, IA8, IA16, I4 = 16, I8 };

typedef struct {
    glow64_rdram *rdram;
    glow64_rdp *rdp;
    unsigned format;
} test_rig;

extern test_rig rig;

int open_rig(void **state);
int close_rig(void **state);
void replace_rdp(glow64_rdp_desc desc);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, open_rig, close_rig)

void run_words(const uint64_t *words, size_t count);
#define RUN(...) run_words((const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static inline uint64_t corners(double x0, double y0, double x1, double y1) {
    return FIELD(4 * x0, 44) | FIELD(4 * y0, 32) | FIELD(4 * x1, 12) | FIELD(4 * y1, 0);
}

void set_image(unsigned format, uint32_t address);
void set_modes(uint64_t modes);
void set_color(rdp_opcode which, uint32_t rgba);
// Both cycles compute (a - b) * c + d for colour, and pass `alpha` through.
void set_combiner(unsigned a, unsigned b, unsigned c, unsigned d, unsigned alpha);
void set_second_combiner(unsigned a, unsigned b, unsigned c, unsigned d);
// Loads big-endian texels into tile 0. `tile_bits` are the low word of Set Tile.
void load_texture(unsigned format, unsigned width, unsigned height, const void *texels, uint32_t tile_bits);

void clear_to(uint32_t pattern);
void draw_rectangle(double x0, double y0, double x1, double y1);
// The first `pixels` of row 0, from texel (s, t) in steps of `s_step`.
void draw_texels(unsigned pixels, double s, double t, double s_step);

// One row of a triangle, `pixels` long. Each attribute is a value and its change per pixel, in s15.16.
typedef struct {
    int32_t red[2], s[2], w[2], z[2];
    unsigned max_level;
} ramps;
void draw_ramps(unsigned pixels, ramps along);

uint32_t pixel(unsigned x, unsigned y);
static inline uint32_t rgb(unsigned x, unsigned y) { return pixel(x, y) >> 8; }
static inline uint32_t red(unsigned x, unsigned y) { return pixel(x, y) >> 24; }
static inline uint32_t samples(unsigned x, unsigned y) { return (pixel(x, y) >> 5 & 7) + 1; }
#define RGB(r, g, b) ((r) << 16 | (g) << 8 | (b))
#define RGBA(r, g, b, a) ((uint32_t)RGB(r, g, b) << 8 | (a))

// Compares the red of the first pixels of a row.
void check_reds(unsigned y, const uint8_t *expected, size_t count);
#define ASSERT_REDS(y, ...) check_reds(y, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

int run_blender_tests(void);
int run_combiner_tests(void);
int run_depth_tests(void);
int run_edge_tests(void);
int run_texture_tests(void);
int run_interface_tests(void);
int run_queue_tests(void);
int run_exactness_tests(void);
