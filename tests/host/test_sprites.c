// Sprites and other assets, from files that the tests write.
#include "rig.h"

#include "base/bits.h"
#include "io/file.h"
#include "io/text.h"

#include <libdeflate.h>
#include <lz4.h>

#define ASSETS GLOW64_BINARY_DIR "/tests/libdragon/assets"

typedef struct {
    _Alignas(8) uint8_t bytes[1024];
    size_t size;
} file;

static void append(file *to, const void *bytes, size_t size) {
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}
#define APPEND(to, ...) append(to, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static void append32(file *to, uint32_t value) {
    store_be32(to->bytes + to->size, value);
    to->size += 4;
}

static void save(const char *name, const file *contents) {
    char *path = glow64_format(ASSETS "/%s", name);
    CHECK(glow64_make_folder(ASSETS, NULL) && glow64_write_file(path, contents->bytes, contents->size, NULL));
    free(path);
}

static sprite_t *load(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "rom:/%s.sprite", name);
    dfs_init(DFS_DEFAULT_LOCATION);
    return sprite_load(path);
}

// .sprite files

enum { EXTENSION = 16, MIPMAP = 144, PALETTE = 152 };

// 8x2 in CI4, with a mipmap, a palette of two colours, and a request to repeat in s.
static file paletted_sprite(void) {
    file sprite = {0};
    APPEND(&sprite, 0, 8, 0, 2, 0, FMT_CI4 | SPRITE_FLAGS_EXT, 2, 1);
    APPEND(&sprite, 0x01, 0, 0, 0, 0, 0, 0, 0x10);
    APPEND(&sprite, 0, 124, 0, 4, 0, 0, 0, PALETTE, 0, 4, 0, 1, FMT_CI4, 0, 0, MIPMAP);
    sprite.size = EXTENSION + 64;
    APPEND(&sprite, 0, 0x29, 0, 0, 0, 0, 0, 0, 0x45, 0, 0, 0); // flags; translate by 0, and repeat 2048 times
    sprite.size = PALETTE;
    APPEND(&sprite, RED16 >> 8, RED16 & 255, BLUE16 >> 8, BLUE16 & 255);
    return sprite;
}

static file compressed(file original, uint8_t level) {
    file packed = {0};
    int size = LZ4_compress_default((char *)original.bytes, (char *)packed.bytes + 20, (int)original.size, 1000);
    APPEND(&packed, 'D', 'C', 'A', '3', 0, level, 0, 0);
    append32(&packed, size);
    append32(&packed, original.size);
    packed.size = 20 + size;
    return packed;
}

static sprite_t *save_and_load(file contents) {
    save("made.sprite", &contents);
    return load("made");
}

PROGRAM(a_compressed_sprite_has_all_its_parts) {
    sprite_t *sprite = save_and_load(compressed(paletted_sprite(), 1));
    rdpq_texparms_t parms;
    CHECK(sprite->width == 8 && sprite->height == 2 && sprite_get_format(sprite) == FMT_CI4);
    CHECK(sprite_get_palette(sprite)[1] == BLUE16 && sprite_get_tile(sprite, 1, 0).width == 4);
    CHECK(sprite_get_lod_count(sprite) == 2 && sprite_get_lod_pixels(sprite, 1).width == 4);
    CHECK(sprite_get_texparms(sprite, &parms) && parms.s.repeats == REPEAT_INFINITE && parms.t.repeats == 0);

    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_sprite_blit(sprite, 2, 0, NULL);
    rdpq_sprite_upload(TILE0, sprite, NULL);
    CHECK(latest_command(RDPQ_CMD_SET_OTHER_MODES) & SOM_TEXTURE_LOD);
    CHECK(pixel16(target, 2, 0) == RED16 && pixel16(target, 3, 0) == BLUE16 && pixel16(target, 8, 1) == BLUE16);
    sprite_free(sprite);
}

PROGRAM(the_oldest_format_loads_from_a_buffer) {
    static _Alignas(8) uint8_t bytes[] = {0, 1, 0, 1, 4, 0, 1, 1, 0x12, 0x34, 0x56, 0x78};
    sprite_t *sprite = sprite_load_buf(bytes, sizeof bytes);
    CHECK(sprite_get_format(sprite) == FMT_RGBA32 && sprite->data[0] == 0x12345678 && !sprite_get_palette(sprite));
}

static file damaged;
static int load_damaged(void) { return !save_and_load(damaged); }

TEST(a_damaged_sprite_is_refused_with_its_fault) {
    static const struct {
        size_t at;
        uint8_t value;
        const char *fault;
    } changes[] = {{2, 200, "made.sprite: it is cut short"},
                   {1, 0, "a picture of 0x2"},
                   {5, 0x9F, "no pixel format has the number 31"},
                   {EXTENSION + 3, 3, "version 3, from an older"},
                   {EXTENSION + 3, 6, "from a newer libdragon than the host knows. With libdragon installed"},
                   {EXTENSION + 7, 8, "its parts overlap"},
                   {EXTENSION + 14, 9, "it is cut short"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        damaged = paletted_sprite();
        damaged.bytes[changes[i].at] = changes[i].value;
        run_fails(load_damaged, changes[i].fault);
    }
    damaged = compressed(paletted_sprite(), 2);
    run_fails(load_damaged, "compressed at level 2");
    damaged = compressed(paletted_sprite(), 1);
    damaged.bytes[12] = 1;
    run_fails(load_damaged, "more than the console's 8 MiB");
    damaged.bytes[12] = 0, damaged.bytes[15]++;
    run_fails(load_damaged, "compressed data is damaged");
    damaged.size--;
    run_fails(load_damaged, "cut short");
}

FAILING_PROGRAM(a_missing_sprite_says_where_it_was_looked_for, "rom:/absent.sprite, or its .png (looked in " ASSETS) {
    load("absent");
}
FAILING_PROGRAM(the_file_system_must_be_mounted, "dfs_init()") { sprite_load("rom:/made.sprite"); }

// PNGs

enum { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGBA = 6 };

static void append_chunk(file *png, const char *type, const void *data, size_t size) {
    append32(png, size);
    append(png, type, 4);
    append(png, data, size);
    append32(png, libdeflate_crc32(0, png->bytes + png->size - size - 4, size + 4));
}

typedef struct {
    uint8_t width, type, depth;
    bool interlaced;
    uint8_t rows[24], size; // one row, or its passes, each after a filter byte
} picture;

// An indexed one has 20 entries: a transparent red, a blue, and blacks.
static sprite_t *load_png(const char *name, picture image) {
    file png = {0};
    APPEND(&png, 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n');
    append_chunk(&png, "IHDR",
                 (uint8_t[]){0, 0, 0, image.width, 0, 0, 0, 1, image.depth, image.type, 0, 0, image.interlaced}, 13);
    if (image.type == INDEXED) {
        append_chunk(&png, "PLTE", (uint8_t[60]){255, 0, 0, 0, 0, 255}, 60);
        append_chunk(&png, "tRNS", (uint8_t[]){0}, 1);
    }
    uint8_t packed[128];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    append_chunk(&png, "IDAT", packed,
                 libdeflate_zlib_compress(compressor, image.rows, image.size, packed, sizeof packed));
    libdeflate_free_compressor(compressor);
    append_chunk(&png, "IEND", "", 0);
    char file_name[64];
    snprintf(file_name, sizeof file_name, "%s.png", name);
    save(file_name, &png);
    return load(name);
}

static bool holds(sprite_t *sprite, tex_format_t format, uint32_t first_word) {
    surface_t pixels = sprite_get_pixels(sprite);
    int bits = TEX_FORMAT_BITDEPTH(format);
    uint32_t word = bits == 32   ? pixel32(&pixels, 0, 0)
                    : bits == 16 ? pixel16(&pixels, 0, 0)
                                 : *(uint8_t *)pixels.buffer;
    return sprite_get_format(sprite) == format && word == first_word;
}

PROGRAM(a_pngs_kind_chooses_the_format) {
    CHECK(holds(load_png("rgb", (picture){1, RGB, 8, false, {0, 255, 7, 8}, 4}), FMT_RGBA16, 0xF803));
    CHECK(holds(load_png("faint", (picture){1, RGBA, 8, false, {0, 0, 0, 0, 1}, 5}), FMT_RGBA16, 0x0001));
    CHECK(holds(load_png("deep", (picture){1, RGBA, 16, false, {0, 0x10, 255, 0, 0, 0, 0, 0, 255}, 9}), FMT_RGBA16,
                0x1000));
    CHECK(holds(load_png("misty", (picture){1, GREY_ALPHA, 8, false, {0, 0x12, 0x34}, 3}), FMT_IA16, 0x1234));
    CHECK(holds(load_png("bits", (picture){2, GREY, 1, false, {0, 0x40}, 2}), FMT_I4, 0x0F));
    CHECK(holds(load_png("passes", (picture){2, GREY, 8, true, {0, 0xA0, 0, 0x50}, 4}), FMT_I4, 0xA5));
    picture greys = {17, GREY, 8, false, {0, 99, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}, 18};
    CHECK(holds(load_png("greys", greys), FMT_I8, 99));
}

PROGRAM(an_indexed_png_keeps_its_indices_and_palette) {
    sprite_t *few = load_png("few", (picture){2, INDEXED, 8, false, {0, 1, 7}, 3});
    CHECK(holds(few, FMT_CI4, 0x17) && sprite_fits_tmem(few));
    CHECK(sprite_get_palette(few)[0] == (RED16 & ~1) && sprite_get_palette(few)[1] == BLUE16);
    CHECK(holds(load_png("many", (picture){1, INDEXED, 8, false, {0, 16}, 2}), FMT_CI8, 16));
}

PROGRAM(a_pngs_name_can_choose_the_format) {
    picture color = {1, RGBA, 8, false, {0, 0x92, 0x34, 0x56, 0x78}, 5};
    CHECK(holds(load_png("color.rgba32", color), FMT_RGBA32, 0x92345678));
    CHECK(holds(load_png("color.IA8", color), FMT_IA8, 0x97));
    CHECK(holds(load_png("color.ia4", color), FMT_IA4, 0x90));
}

FAILING_PROGRAM(a_palette_is_never_computed, "color.ci8.png: FMT_CI8 needs a palette computed") {
    load_png("color.ci8", (picture){1, RGB, 8, false, {0}, 4});
}

FAILING_PROGRAM(another_kind_of_file_is_not_a_png, "text.png: it is not a PNG") {
    save("text.png", &(file){"words", 5});
    load("text");
}

// Other files

PROGRAM(files_of_the_rom_can_be_read_and_no_others) {
    file level = {"abcdef", 6}, packed = compressed(level, 1);
    save("level.bin", &level);
    save("level.packed", &packed);
    dfs_init(DFS_DEFAULT_LOCATION);
    CHECK(!fopen("rom:/level.bin", "w") && !fopen(ASSETS "/level.bin", "r") && !fopen("rom:/../assets/level.bin", "r"));

    FILE *plain = fopen("rom:/level.bin", "rb");
    int size;
    FILE *expanded = asset_fopen("rom:/level.packed", &size);
    CHECK(plain && size == 6);
    for (int i = 0; i <= size; i++) CHECK(fgetc(plain) == fgetc(expanded));
    fclose(plain), fclose(expanded);

    char text[4] = "";
    int handle = dfs_open("/level.bin");
    CHECK(dfs_size(handle) == 6 && dfs_seek(handle, -2, SEEK_END) == DFS_ESUCCESS && dfs_read(text, 1, 3, handle) == 2);
    CHECK(strcmp(text, "ef") == 0 && dfs_eof(handle) && dfs_close(handle) == DFS_ESUCCESS);
    CHECK(dfs_close(handle) == DFS_EBADHANDLE && dfs_open("absent") == DFS_ENOFILE);
}

PROGRAM(a_sprite_is_native_however_it_is_read) {
    file contents = paletted_sprite();
    save("plain.sprite", &contents);
    dfs_init(DFS_DEFAULT_LOCATION);
    int handle = dfs_open("plain.sprite"), size = dfs_size(handle);
    sprite_t *by_hand = malloc(size), *whole = asset_load("rom:/plain.sprite", NULL);
    CHECK(size == (int)contents.size && dfs_read(by_hand, 1, size, handle) == size);
    CHECK(by_hand->width == 8 && whole->width == 8 && sprite_load_buf(whole, size)->width == 8);

    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_sprite_blit(whole, 0, 0, NULL);
    rspq_wait();
    CHECK(pixel16(target, 1, 0) == BLUE16 && sprite_get_palette(by_hand)[1] == BLUE16);
}

FAILING_PROGRAM(a_sprites_raw_bytes_are_refused, "pass them through sprite_load_buf()") {
    file contents = paletted_sprite();
    sprite_get_pixels((sprite_t *)contents.bytes);
}

PROGRAM(a_read_converts_numbers_and_pixels) {
    save("pixels.bin", &(file){{RED16 >> 8, RED16 & 255, 0, BLUE16}, 64});
    dfs_init(DFS_DEFAULT_LOCATION);
    int handle = dfs_open("pixels.bin");
    uint16_t map[2][2];
    uint32_t number;
    dfs_read(map, 1, sizeof map, handle);
    dfs_seek(handle, 0, SEEK_SET);
    dfs_read(&number, 4, 1, handle);
    CHECK(map[0][0] == RED16 && number == ((uint32_t)RED16 << 16 | BLUE16));

    surface_t *target = attach_new(FMT_RGBA16);
    surface_t textures[] = {surface_alloc(FMT_RGBA16, 32, 1), surface_make_linear(malloc(64), FMT_RGBA16, 32, 1)};
    for (int i = 0; i < 2; i++) {
        FILE *pixels = asset_fopen("rom:/pixels.bin", NULL);
        CHECK(fread(textures[i].buffer, 1, 64, pixels) == 64);
        fclose(pixels);
        rdpq_tex_blit(&textures[i], 0, i, NULL);
        rspq_wait();
        CHECK(pixel16(target, 0, i) == RED16 && pixel16(target, 1, i) == BLUE16);
    }
}

int test_sprites(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compressed_sprite_has_all_its_parts),
        cmocka_unit_test(the_oldest_format_loads_from_a_buffer),
        cmocka_unit_test(a_damaged_sprite_is_refused_with_its_fault),
        cmocka_unit_test(a_missing_sprite_says_where_it_was_looked_for),
        cmocka_unit_test(the_file_system_must_be_mounted),
        cmocka_unit_test(a_pngs_kind_chooses_the_format),
        cmocka_unit_test(an_indexed_png_keeps_its_indices_and_palette),
        cmocka_unit_test(a_pngs_name_can_choose_the_format),
        cmocka_unit_test(a_palette_is_never_computed),
        cmocka_unit_test(another_kind_of_file_is_not_a_png),
        cmocka_unit_test(files_of_the_rom_can_be_read_and_no_others),
        cmocka_unit_test(a_sprite_is_native_however_it_is_read),
        cmocka_unit_test(a_sprites_raw_bytes_are_refused),
        cmocka_unit_test(a_read_converts_numbers_and_pixels),
    };
    return cmocka_run_group_tests_name("sprites", tests, NULL, NULL);
}
