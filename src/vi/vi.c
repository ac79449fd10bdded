// Decodes the registers, draws the borders and weaves the fields.
#include "vi/field.h"

#include "base/video.h"

enum { ROW_BYTES = 3 * GLOW64_TV_WIDTH };

// The video interface blanks this many pixels at each end of its line, unless that end is off the screen.
enum { BLANKED_LEFT = 8, BLANKED_RIGHT = 7 };

// Where the visible screen starts, in pixels from the start of a line and half-lines from the start of a field.
typedef struct {
    int32_t left, top, rows;
} screen;

static screen screen_of(const uint32_t *registers) {
    return glow64_video_is_pal(registers) ? (screen){.left = 128, .top = 44, .rows = GLOW64_TV_HEIGHT_PAL / 2}
                                          : (screen){.left = 108, .top = 34, .rows = GLOW64_TV_HEIGHT_NTSC / 2};
}

uint32_t glow64_vi_height(const uint32_t registers[GLOW64_VIDEO_REGISTERS]) { return 2 * screen_of(registers).rows; }

// A scale register holds the first position above the step.
static vi_axis axis_of(uint32_t scale, int32_t first, int32_t length) {
    return (vi_axis){
        .first = first, .end = first + length, .start = bit_field(scale, 16, 12), .step = bit_field(scale, 0, 12)};
}

static void start_at(vi_axis *axis, int32_t first) {
    axis->start += (first - axis->first) * axis->step;
    axis->first = first;
}

static vi_axis columns_of(const uint32_t *registers) {
    const vi_range range = vi_range_of(registers[VI_HORIZONTAL_RANGE]);
    vi_axis x = axis_of(registers[VI_X_SCALE], range.start - screen_of(registers).left, range.end - range.start);
    start_at(&x, x.first < 0 ? 0 : x.first + BLANKED_LEFT);
    x.end = x.end > GLOW64_TV_WIDTH ? GLOW64_TV_WIDTH : x.end - BLANKED_RIGHT;
    return x;
}

static vi_axis rows_of(const uint32_t *registers) {
    const screen visible = screen_of(registers);
    const vi_range range = vi_range_of(registers[VI_VERTICAL_RANGE]);
    const int32_t length = (range.end - range.start) / 2;
    vi_axis y = axis_of(registers[VI_Y_SCALE], (range.start - visible.top) / 2, length);
    start_at(&y, max32(y.first, 0));
    y.end = min32(y.first + length, visible.rows); // a picture that starts above the screen keeps its length
    return y;
}

static vi_field field_of(const glow64_vi_desc *desc) {
    const uint32_t *registers = desc->registers, control = registers[VI_CONTROL];
    const uint32_t origin = bit_field(registers[VI_ORIGIN], 0, 24), sampling = control & VI_SAMPLING;
    const uint64_t end = (uint64_t)desc->address + desc->size;
    vi_field field = {
        .rdram = desc->rdram,
        .memory_start = desc->size ? desc->address : 0,
        .memory_end = desc->size && end < desc->rdram->size ? end : desc->rdram->size,
        .origin = origin / (control & VI_32_BITS ? 4 : 2),
        .width = bit_field(registers[VI_WIDTH], 0, 12),
        .is_32_bits = control & VI_32_BITS,
        .antialias = sampling < VI_RESAMPLE_ONLY,
        .dither_filter = control & VI_DITHER_FILTER,
        .divot = control & VI_DIVOT,
        .resample = sampling != VI_REPLICATE,
        .gamma = control & VI_GAMMA,
        .gamma_dither = control & VI_GAMMA_DITHER,
        .x = columns_of(registers),
        .y = rows_of(registers),
        .seed = desc->seed,
    };
    const bool has_lines = (int32_t)bit_field(registers[VI_HALF_LINES], 0, 10) >= screen_of(registers).top;
    if (!(control & VI_ON) || !origin || !has_lines || field.x.first >= field.x.end) field.y.end = field.y.first;
    return field;
}

static void draw(vi_scanner *scan, const vi_field *field, int32_t rows, uint8_t *rgb, size_t stride) {
    for (int32_t y = 0; y < rows; y++) {
        uint8_t *row = rgb + y * stride;
        if (y < field->y.first || y >= field->y.end) {
            memset(row, 0, ROW_BYTES);
        } else {
            memset(row, 0, 3 * (size_t)field->x.first);
            memset(row + 3 * field->x.end, 0, 3 * (size_t)(GLOW64_TV_WIDTH - field->x.end));
        }
    }
    if (field->y.first < field->y.end) scan(field, rgb + field->y.first * stride + 3 * field->x.first, stride);
}

void glow64_vi_scanners(vi_scanner *scanners[VI_MOST_SCANNERS + 1]) {
#ifdef GLOW64_HAS_AVX512
    if (__builtin_cpu_supports("avx512vbmi")) *scanners++ = glow64_vi_scan_avx512;
#endif
#ifdef GLOW64_HAS_AVX2
    if (__builtin_cpu_supports("avx2")) *scanners++ = glow64_vi_scan_avx2;
#endif
    *scanners++ = glow64_vi_scan_baseline;
    *scanners = NULL;
}

static vi_scanner *best_scanner(void) {
    vi_scanner *scanners[VI_MOST_SCANNERS + 1];
    glow64_vi_scanners(scanners);
    return scanners[0];
}

void glow64_vi_draw_field_with(vi_scanner *scan, const glow64_vi_desc *desc, uint8_t *rgb) {
    const vi_field field = field_of(desc);
    draw(scan, &field, screen_of(desc->registers).rows, rgb, ROW_BYTES);
}

void glow64_vi_draw_field(const glow64_vi_desc *desc, uint8_t *rgb) {
    glow64_vi_draw_field_with(best_scanner(), desc, rgb);
}

void glow64_vi_draw_picture(const glow64_vi_desc *desc, uint8_t *rgb) {
    const int32_t rows = screen_of(desc->registers).rows;
    vi_field field = field_of(desc);
    draw(best_scanner(), &field, rows, rgb, 2 * ROW_BYTES);
    if (desc->registers[VI_CONTROL] & VI_INTERLACED) {
        field.y.start += field.y.step / 2;
        field.seed = ~field.seed;
        draw(best_scanner(), &field, rows, rgb + ROW_BYTES, 2 * ROW_BYTES);
    } else {
        for (int32_t y = 0; y < 2 * rows; y += 2) memcpy(rgb + (y + 1) * ROW_BYTES, rgb + y * ROW_BYTES, ROW_BYTES);
    }
}
