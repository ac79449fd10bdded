#include "bench/cases.h"

#include "base/bits.h"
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
#define FRAMES(range, ...) .words = {"render", __VA_ARGS__, "--frames", range, "-o", "out"}

// clang-format off
const glow64_bench_interface glow64_bench_interfaces[] = {
    {"library", true, NULL, {
        {"glow64_rdp_run, 1,000 sprites", .call = draw_sprites, .size = 1000},
        {"glow64_rdp_run, 10,000 sprites", .call = draw_sprites, .size = 10000, .tenfold_of = 1}}},
    {"scene", true, NULL, {
        {"flares, 1 frame", ONE_FRAME("flares")},
        {"flares, 60 frames", FRAMES("0-59", "flares")},
        {"flares, 600 frames", FRAMES("0-599", "flares"), .tenfold_of = 1},
        {"temple, 1 frame", ONE_FRAME("temple")},
        {"temple, 60 frames", FRAMES("0-59", "temple")}}},
    {"program", true, write_program, {
        {"100 sprites, 1 frame, compiling", ONE_FRAME("sprites.c"), .cold = true},
        {"100 sprites, 1 frame", ONE_FRAME("sprites.c")},
        {"100 sprites, 30 frames", FRAMES("0-29", "sprites.c")},
        {"100 sprites, 300 frames", FRAMES("0-299", "sprites.c"), .tenfold_of = 1},
        {"1,000 sprites, 30 frames", FRAMES("0-29", "sprites.c", "-DSPRITES=1000"), .tenfold_of = 2}}},
    {"rom", true, write_rom, {
        {"100 sprites, 1 frame", ONE_FRAME("sprites.z64")},
        {"100 sprites, 30 frames", FRAMES("0-29", "sprites.z64")},
        {"100 sprites, 300 frames", FRAMES("0-299", "sprites.z64"), .tenfold_of = 1}}},
    {"capture", true, write_captures, {
        {"100 sprites, 30 frames, no PNG", .words = {"replay", "100x30.rdp"}},
        {"100 sprites, 300 frames, no PNG", .words = {"replay", "100x300.rdp"}, .tenfold_of = 1},
        {"1,000 sprites, 30 frames, no PNG", .words = {"replay", "1000x30.rdp"}, .tenfold_of = 2}}},
    {"microcode", false, write_microcode, {
        {"3.2 million instructions", .words = {"rsp", "short.bin"}},
        {"32 million instructions", .words = {"rsp", "long.bin"}, .tenfold_of = 1}}},
    {"test", true, write_goldens, {
        {"spell, 10 goldens", .words = {"test", "spell", "--goldens=few"}},
        {"spell, 100 goldens", .words = {"test", "spell", "--goldens=many"}, .tenfold_of = 1}}},
    {"diff", false, write_pictures, {
        {"320x240", .words = {"diff", "frames/temple-0000.png", "frames/temple-0001.png", "-o", "out.png"}},
        {"320x2400", .words = {"diff", "tall-a.png", "tall-b.png", "-o", "out.png"}, .tenfold_of = 1}}},
    {"inspect", false, write_program, {
        {"100 sprites, with a page", .words = {"inspect", "sprites.c", "-o", "out.html"}},
        {"1,000 sprites, with a page", .words = {"inspect", "sprites.c", "-DSPRITES=1000", "-o", "out.html"},
         .tenfold_of = 1},
        {"temple, with a page", .words = {"inspect", "temple", "-o", "out.html"}}}},
    {"png", false, write_pictures, {
        {"reading 320x240", .call = read_png, .size = 1},
        {"reading 320x2400", .call = read_png, .size = 10, .tenfold_of = 1},
        {"writing 320x240", .call = write_png, .size = 1},
        {"writing 320x2400", .call = write_png, .size = 10, .tenfold_of = 1}}},
    {0},
};

glow64_bench_interface glow64_bench_source(const char *word) {
    return (glow64_bench_interface){glow64_file_name(word), true, NULL, {
        {"1 frame", ONE_FRAME(word)},
        {"30 frames", FRAMES("0-29", word)},
        {"300 frames", FRAMES("0-299", word), .tenfold_of = 1}}};
}
// clang-format on
