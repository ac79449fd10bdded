#include "bench/cases.h"

#include "bench/inputs.h"
#include "bench/measure.h"
#include "image/png.h"
#include "io/text.h"
#include "process/child.h"

#include <stdlib.h>

static bool draw_sprites(unsigned sprites, unsigned threads, double *seconds, glow64_error *error) {
    glow64_rdram *rdram = glow64_allocated(glow64_rdram_create(GLOW64_RDRAM_4MIB));
    glow64_rdp *rdp = glow64_allocated(glow64_rdp_create(&(glow64_rdp_desc){.rdram = rdram, .threads = threads}));
    glow64_bench_texture(rdram);
    glow64_display_list list = glow64_bench_display_list(sprites, 0);
    bool drawn = glow64_rdp_run(rdp, list.words, list.count, error); // an emulator's RDP is warm
    double start = glow64_seconds();
    drawn = drawn && glow64_rdp_run(rdp, list.words, list.count, error);
    *seconds = glow64_seconds() - start;
    free(list.words);
    glow64_rdp_destroy(rdp);
    glow64_rdram_destroy(rdram);
    return drawn;
}

// Noise of mixed coverage, through every filter.
static bool draw_fields(unsigned fields, unsigned threads, double *seconds, glow64_error *error) {
    (void)threads, (void)error;
    glow64_rdram *rdram = glow64_allocated(glow64_rdram_create(GLOW64_RDRAM_4MIB));
    uint32_t registers[VI_REGISTER_COUNT];
    memcpy(registers, glow64_bench_video, sizeof registers);
    registers[VI_CONTROL] |= VI_GAMMA | VI_DIVOT | VI_DITHER_FILTER;
    for (uint32_t i = 0; i < 320 * 240; i++) {
        const uint16_t pixel = i * i * 0x9E3779B1 >> 16;
        glow64_rdram_write(rdram, registers[VI_ORIGIN] + 2 * i, &pixel, sizeof pixel);
    }
    glow64_image field = {0};
    glow64_image_resize(&field, GLOW64_TV_WIDTH, glow64_vi_height(registers) / 2);
    double start = glow64_seconds();
    while (fields--) glow64_vi_draw_field(&(glow64_vi_desc){.rdram = rdram, .registers = registers}, field.rgb);
    *seconds = glow64_seconds() - start;
    glow64_image_free(&field);
    glow64_rdram_destroy(rdram);
    return true;
}

static const char *picture_of(unsigned frames) { return frames == 1 ? "frames/temple-0000.png" : "tall-a.png"; }

static bool read_png(unsigned frames, unsigned threads, double *seconds, glow64_error *error) {
    (void)threads;
    glow64_image image = {0};
    double start = glow64_seconds();
    bool read = glow64_png_read(picture_of(frames), &image, error);
    *seconds = glow64_seconds() - start;
    glow64_image_free(&image);
    return read;
}

static bool write_png(unsigned frames, unsigned threads, double *seconds, glow64_error *error) {
    (void)threads;
    glow64_image image = {0};
    bool written = glow64_png_read(picture_of(frames), &image, error);
    double start = glow64_seconds();
    written = written && glow64_png_write("out.png", &image, error);
    *seconds = glow64_seconds() - start;
    glow64_image_free(&image);
    return written;
}

static bool write_program(const char *glow64, glow64_error *error) {
    (void)glow64;
    return glow64_write_file("sprites.c", glow64_program_sprites_c, strlen(glow64_program_sprites_c), error);
}

// Writes what `making` puts into the stream `to`, unless an earlier step has failed.
#define MAKE(path, making)                                                                                             \
    do {                                                                                                               \
        char *data = NULL;                                                                                             \
        size_t size = 0;                                                                                               \
        FILE *to = glow64_allocated(open_memstream(&data, &size));                                                     \
        making;                                                                                                        \
        fclose(to);                                                                                                    \
        made = made && glow64_write_file(path, glow64_allocated(data), size, error);                                   \
        free(data);                                                                                                    \
    } while (0)

static bool write_rom(const char *glow64, glow64_error *error) {
    (void)glow64;
    bool made = true;
    MAKE("sprites.z64", glow64_bench_rom(to, 100));
    return made;
}

// Each round is 300 frames of play, and one picture.
static void put_test_file(FILE *to, unsigned rounds) {
    fputs("rom: sprites.z64\ntests:\n  play:\n", to);
    for (unsigned i = 0; i < rounds; i++)
        fprintf(to, "    - press: A\n    - hold: Right\n      for: 292\n    - picture: round %u\n", i);
}

static bool write_test_files(const char *glow64, glow64_error *error) {
    static const char *const updates[][GLOW64_BENCH_MAX_WORDS] = {{"test", "short.yml", "--update"},
                                                                  {"test", "long.yml", "--update"}};
    bool made = write_rom(glow64, error);
    MAKE("short.yml", put_test_file(to, 1));
    MAKE("long.yml", put_test_file(to, 10));
    return made && glow64_bench_command(glow64, updates[0], NULL, error) &&
           glow64_bench_command(glow64, updates[1], NULL, error);
}

static bool write_captures(const char *glow64, glow64_error *error) {
    (void)glow64;
    bool made = true;
    MAKE("100x30.rdp", glow64_bench_capture(to, 100, 30));
    MAKE("100x300.rdp", glow64_bench_capture(to, 100, 300));
    MAKE("1000x30.rdp", glow64_bench_capture(to, 1000, 30));
    return made;
}

static bool write_microcode(const char *glow64, glow64_error *error) {
    (void)glow64;
    bool made = true;
    MAKE("short.bin", glow64_bench_microcode(to, 100000));
    MAKE("long.bin", glow64_bench_microcode(to, 1000000));
    return made;
}

static bool write_goldens(const char *glow64, glow64_error *error) {
    static const char *const updates[][GLOW64_BENCH_MAX_WORDS] = {
        {"test", "spell", "--update", "--frames=0-9", "--goldens=few"},
        {"test", "spell", "--update", "--frames=0-99", "--goldens=many"},
    };
    return glow64_bench_command(glow64, updates[0], NULL, error) &&
           glow64_bench_command(glow64, updates[1], NULL, error);
}

// Ten frames, one above the other.
static bool stack_frames(unsigned first, const char *path, glow64_error *error) {
    glow64_image frame = {0}, tall = {0};
    bool read = true;
    for (unsigned i = 0; read && i < 10; i++) {
        char *name = glow64_format("frames/temple-%04u.png", first + i);
        read = glow64_png_read(name, &frame, error);
        free(name);
        if (read && i == 0) glow64_image_resize(&tall, frame.width, 10 * frame.height);
        if (read) memcpy(glow64_image_at(&tall, 0, i * frame.height), frame.rgb, glow64_image_size(&frame));
    }
    bool written = read && glow64_png_write(path, &tall, error);
    glow64_image_free(&frame);
    glow64_image_free(&tall);
    return written;
}

static bool write_pictures(const char *glow64, glow64_error *error) {
    static const char *const render[] = {"render", "temple", "--frames=0-10", "-o", "frames", NULL};
    return glow64_bench_command(glow64, render, NULL, error) && stack_frames(0, "tall-a.png", error) &&
           stack_frames(1, "tall-b.png", error);
}

#define ONE_FRAME(...) .words = {"render", __VA_ARGS__, "-o", "out.png"}
#define CLIP(range, file) .words = {"render", "flares", "--frames", range, "-o", file}
#define FRAMES(range, ...) .words = {"render", __VA_ARGS__, "--frames", range, "-o", "out"}

// clang-format off
const glow64_bench_interface glow64_bench_interfaces[] = {
    {"library", .takes_threads = true, .cases = {
        {"glow64_rdp_run, 1,000 sprites", .call = draw_sprites, .size = 1000},
        {"glow64_rdp_run, 10,000 sprites", .call = draw_sprites, .size = 10000, .tenfold_of = 1},
        {"glow64_vi_draw_field, 60 times", .call = draw_fields, .size = 60},
        {"glow64_vi_draw_field, 600 times", .call = draw_fields, .size = 600, .tenfold_of = 1}}},
    {"scene", .takes_threads = true, .cases = {
        {"flares, 1 frame", ONE_FRAME("flares")},
        {"flares, 60 frames", FRAMES("0-59", "flares")},
        {"flares, 600 frames", FRAMES("0-599", "flares"), .tenfold_of = 1},
        {"temple, 1 frame", ONE_FRAME("temple")},
        {"temple, 60 frames", FRAMES("0-59", "temple")}}},
    {"program", .takes_threads = true, .prepare = write_program, .cases = {
        {"100 sprites, 1 frame, compiling", ONE_FRAME("sprites.c"), .cold = true},
        {"100 sprites, 1 frame", ONE_FRAME("sprites.c")},
        {"100 sprites, 30 frames", FRAMES("0-29", "sprites.c")},
        {"100 sprites, 300 frames", FRAMES("0-299", "sprites.c"), .tenfold_of = 1},
        {"1,000 sprites, 30 frames", FRAMES("0-29", "sprites.c", "-DSPRITES=1000"), .tenfold_of = 2}}},
    {"rom", .takes_threads = true, .prepare = write_rom, .cases = {
        {"100 sprites, 1 frame", ONE_FRAME("sprites.z64")},
        {"100 sprites, 30 frames", FRAMES("0-29", "sprites.z64")},
        {"100 sprites, 300 frames", FRAMES("0-299", "sprites.z64"), .tenfold_of = 1}}},
    {"script", .takes_threads = true, .prepare = write_test_files, .cases = {
        {"300 frames, 1 picture", .words = {"test", "short.yml"}},
        {"3,000 frames, 10 pictures", .words = {"test", "long.yml"}, .tenfold_of = 1}}},
    {"profile", .prepare = write_rom, .cases = {
        {"60 frames, with a page", .words = {"profile", "sprites.z64", "--frames=1-60", "-o", "out.html"}},
        {"600 frames, with a page", .words = {"profile", "sprites.z64", "--frames=1-600", "-o", "out.html"},
         .tenfold_of = 1}}},
    {"tv", .takes_threads = true, .cases = {
        {"temple, 60 frames", FRAMES("0-59", "temple", "--tv")},
        {"temple, 600 frames", FRAMES("0-599", "temple", "--tv"), .tenfold_of = 1}}},
    {"clip", .takes_threads = true, .needs = "ffmpeg", .cases = {
        {"flares, 60 frames, GIF", CLIP("0-59", "out.gif")},
        {"flares, 600 frames, GIF", CLIP("0-599", "out.gif"), .tenfold_of = 1},
        {"flares, 60 frames, APNG", CLIP("0-59", "out.apng")},
        {"flares, 60 frames, MP4", CLIP("0-59", "out.mp4")},
        {"flares, 60 frames, WebM", CLIP("0-59", "out.webm")}}},
    {"capture", .takes_threads = true, .prepare = write_captures, .cases = {
        {"100 sprites, 30 frames, no PNG", .words = {"replay", "100x30.rdp"}},
        {"100 sprites, 300 frames, no PNG", .words = {"replay", "100x300.rdp"}, .tenfold_of = 1},
        {"1,000 sprites, 30 frames, no PNG", .words = {"replay", "1000x30.rdp"}, .tenfold_of = 2}}},
    {"microcode", .prepare = write_microcode, .cases = {
        {"3.2 million instructions", .words = {"rsp", "short.bin"}},
        {"32 million instructions", .words = {"rsp", "long.bin"}, .tenfold_of = 1}}},
    {"test", .takes_threads = true, .prepare = write_goldens, .cases = {
        {"spell, 10 goldens", .words = {"test", "spell", "--goldens=few"}},
        {"spell, 100 goldens", .words = {"test", "spell", "--goldens=many"}, .tenfold_of = 1}}},
    {"diff", .prepare = write_pictures, .cases = {
        {"320x240", .words = {"diff", "frames/temple-0000.png", "frames/temple-0001.png", "-o", "out.png"}},
        {"320x2400", .words = {"diff", "tall-a.png", "tall-b.png", "-o", "out.png"}, .tenfold_of = 1}}},
    {"inspect", .prepare = write_program, .cases = {
        {"100 sprites, with a page", .words = {"inspect", "sprites.c", "-o", "out.html"}},
        {"1,000 sprites, with a page", .words = {"inspect", "sprites.c", "-DSPRITES=1000", "-o", "out.html"},
         .tenfold_of = 1},
        {"temple, with a page", .words = {"inspect", "temple", "-o", "out.html"}}}},
    {"png", .prepare = write_pictures, .cases = {
        {"reading 320x240", .call = read_png, .size = 1},
        {"reading 320x2400", .call = read_png, .size = 10, .tenfold_of = 1},
        {"writing 320x240", .call = write_png, .size = 1},
        {"writing 320x2400", .call = write_png, .size = 10, .tenfold_of = 1}}},
    {0},
};

glow64_bench_interface glow64_bench_source(const char *word, bool is_rom) {
    if (is_rom) return (glow64_bench_interface){glow64_file_name(word), .takes_threads = true, .cases = {
        {"to field 299", ONE_FRAME(word, "--field", "299")},
        {"the same, on the console clock", ONE_FRAME(word, "--field", "299", "--clock", "console")},
        {"30 frames", FRAMES("0-29", word)},
        {"300 frames", FRAMES("0-299", word), .tenfold_of = 1}}};
    return (glow64_bench_interface){glow64_file_name(word), .takes_threads = true, .cases = {
        {"1 frame", ONE_FRAME(word)},
        {"30 frames", FRAMES("0-29", word)},
        {"300 frames", FRAMES("0-299", word), .tenfold_of = 1}}};
}
// clang-format on
