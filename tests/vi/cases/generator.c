// The cases leave out what references do not agree on or cannot repeat: interlacing, gamma dither, video that is
// off, and the garbage of unresampled narrow pictures.
#include "generator.h"

#include "addblend/seeded.h"
#include "base/video.h"
#include "capture/writer.h"

enum { MEMORY_SIZE = 4 << 20, PICTURE_SIZE = 0x10000 };

// Pictures lie at the start of memory, in its middle and at its end, so that the filters look past both ends.
static const uint32_t pictures[] = {0, 0x100000, MEMORY_SIZE - PICTURE_SIZE};

static bool one_in(uint64_t *seed, int count) { return random_between(seed, 1, count) == 1; }

// Runs of noise, and runs of nearly one colour, which is where the dither filter's ties are. Most pixels are covered.
static void stage_picture(FILE *to, uint64_t *seed, uint32_t address) {
    CAPTURE_PUT(to, RECORD_STAGE_BYTES, address, PICTURE_SIZE);
    uint32_t color = 0, noise_bits = 0;
    for (uint32_t i = 0; i < PICTURE_SIZE / 4; i++) {
        if (i % 256 == 0) color = next_random(seed), noise_bits = one_in(seed, 2) ? ~0U : 0x08420842;
        const uint32_t pixels = color ^ (next_random(seed) & noise_bits);
        CAPTURE_PUT(to, one_in(seed, 3) ? pixels : pixels | 0x000100E1);
    }
    CAPTURE_PUT(to, RECORD_STAGE_HIDDEN, address / 2, PICTURE_SIZE / 2);
    for (uint32_t i = 0; i < PICTURE_SIZE / 2; i++) fputc(one_in(seed, 3) ? random_between(seed, 0, 3) : 3, to);
}

static uint32_t random_scale(uint64_t *seed) {
    const uint32_t step =
        one_in(seed, 2) ? 0x200U << random_between(seed, 0, 2) : (uint32_t)random_between(seed, 0, 0xFFF);
    return one_in(seed, 2) ? step : (uint32_t)random_between(seed, 0, 0xFFF) << 16 | step;
}

static uint32_t random_range(uint64_t *seed, int usual_start, int usual_length) {
    const int start = one_in(seed, 3) ? usual_start : random_between(seed, 0, 3 * usual_start);
    const int length = one_in(seed, 3) ? usual_length : random_between(seed, 0, usual_length + 100);
    return start << 16 | min32(start + length, 0x3FF);
}

static void write_case(FILE *to, uint64_t *seed) {
    uint32_t registers[VI_REGISTER_COUNT] = {0};
    const bool is_pal = one_in(seed, 4);
    registers[VI_CONTROL] = next_random(seed) & (VI_32_BITS | VI_GAMMA | VI_DIVOT | VI_SAMPLING | VI_DITHER_FILTER);
    registers[VI_CONTROL] |= VI_ON;
    registers[VI_ORIGIN] = pictures[random_between(seed, 0, COUNT_OF(pictures) - 1)];
    registers[VI_ORIGIN] += random_between(seed, 1, one_in(seed, 2) ? 64 : PICTURE_SIZE - 1);
    registers[VI_WIDTH] = random_between(seed, 0, one_in(seed, 2) ? 100 : 700);
    registers[VI_HALF_LINES] = is_pal ? 625 : 525;
    registers[VI_HORIZONTAL_RANGE] = random_range(seed, is_pal ? 128 : 108, 640);
    registers[VI_VERTICAL_RANGE] = random_range(seed, is_pal ? 45 : 35, is_pal ? 576 : 480);
    registers[VI_X_SCALE] = random_scale(seed);
    registers[VI_Y_SCALE] = random_scale(seed);
    if ((registers[VI_CONTROL] & VI_SAMPLING) == VI_REPLICATE) registers[VI_X_SCALE] |= 0x201;
    for (uint32_t i = 0; i < VI_REGISTER_COUNT; i++) CAPTURE_PUT(to, RECORD_VIDEO_REGISTER, i, registers[i]);
    CAPTURE_PUT(to, RECORD_END_OF_FRAME);
}

void write_vi_cases(FILE *to, uint64_t seed, uint32_t count) {
    capture_put_header(to, MEMORY_SIZE);
    for (size_t i = 0; i < COUNT_OF(pictures); i++) stage_picture(to, &seed, pictures[i]);
    CAPTURE_PUT(to, RECORD_FLUSH_BYTES, RECORD_FLUSH_HIDDEN);
    for (uint32_t i = 0; i < count; i++) write_case(to, &seed);
    CAPTURE_PUT(to, RECORD_END_OF_FILE);
}
