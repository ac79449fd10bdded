#include "testing.h"

#include "base/bits.h"
#include "image/compare.h"
#include "image/page.h"
#include "image/png.h"

#include <libdeflate.h>
#include <stdlib.h>

static glow64_image gradient(uint32_t width, uint32_t height) {
    glow64_image image = {0};
    glow64_image_resize(&image, width, height);
    for (size_t i = 0; i < glow64_image_size(&image); i++) image.rgb[i] = (uint8_t)(i * i / 7 % 200);
    return image;
}

TEST(every_16_bit_pixel_widens_by_repeating_its_top_bits) {
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    enum { WIDTH = 331, HEIGHT = 198, STRIDE = 700 }; // odd, padded, and more than 65536 pixels
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        store_be16(rdram->bytes + 64 + i / WIDTH * STRIDE + i % WIDTH * 2, (uint16_t)i);
    glow64_image image = {0};
    glow64_image_from_rdram(&image, rdram, &(glow64_framebuffer){64, STRIDE, WIDTH, HEIGHT, 2});
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        for (unsigned channel = 0; channel < 3; channel++) {
            uint32_t value = bit_field(i, 11 - 5 * channel, 5);
            assert_int_equal(image.rgb[3 * i + channel], value << 3 | value >> 2);
        }
    }
    glow64_image_free(&image);
    glow64_rdram_destroy(rdram);
}

TEST(a_32_bit_picture_loses_its_alpha_and_is_black_past_the_end_of_memory) {
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    glow64_rdram_write(rdram, rdram->size - 8, (uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8}, 8);
    glow64_image image = {0};
    glow64_image_from_rdram(&image, rdram, &(glow64_framebuffer){rdram->size - 8, 8, 2, 2, 4});
    assert_memory_equal(image.rgb, ((uint8_t[12]){1, 2, 3, 5, 6, 7}), 12);
    glow64_image_free(&image);
    glow64_rdram_destroy(rdram);
}

TEST(a_png_gives_back_its_pixels) {
    static const uint32_t sizes[][2] = {{1, 1}, {3, 70}, {321, 240}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        glow64_image image = gradient(sizes[i][0], sizes[i][1]), back = {0};
        glow64_bytes png = glow64_png_encode(&image);
        assert_true(glow64_png_decode(png.data, png.size, &back, NULL));
        assert_int_equal(back.width, image.width);
        assert_int_equal(back.height, image.height);
        assert_memory_equal(back.rgb, image.rgb, glow64_image_size(&image));
        free(png.data);
        glow64_image_free(&image);
        glow64_image_free(&back);
    }
}

// A PNG one row high, as another program might save it.
typedef struct {
    uint32_t width;
    uint8_t depth, color_type, interlaced;
    const char *extra_type; // of a chunk before the pixels
    uint8_t extra[6];
    size_t row_size;
    uint8_t rows[16]; // each starts with its filter
} foreign_png;

static size_t put_chunk(uint8_t *to, const char *type, const void *data, size_t size) {
    store_be32(to, (uint32_t)size);
    memcpy(to + 4, type, 4);
    memcpy(to + 8, data, size);
    store_be32(to + 8 + size, libdeflate_crc32(0, to + 4, 4 + size));
    return 12 + size;
}

static bool decode_foreign(const foreign_png *png, glow64_image *image, glow64_error *error) {
    uint8_t file[256] = "\x89PNG\r\n\x1A\n",
            header[13] = {[7] = 1, png->depth, png->color_type, [12] = png->interlaced};
    store_be32(header, png->width);
    size_t size = 8 + put_chunk(file + 8, "IHDR", header, sizeof header);
    if (png->extra_type) size += put_chunk(file + size, png->extra_type, png->extra, sizeof png->extra);
    uint8_t packed[64];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(9);
    size_t packed_size = libdeflate_zlib_compress(compressor, png->rows, png->row_size, packed, sizeof packed);
    libdeflate_free_compressor(compressor);
    size += put_chunk(file + size, "IDAT", packed, 3);
    size += put_chunk(file + size, "IDAT", packed + 3, packed_size - 3);
    size += put_chunk(file + size, "IEND", "", 0);
    return glow64_png_decode(file, size, image, error);
}

TEST(every_kind_of_png_gives_the_same_pixels) {
    static const foreign_png kinds[] = {
        {2, 8, 0, 0, NULL, {0}, 3, {0, 17, 255}},                                              // grey
        {2, 4, 0, 0, NULL, {0}, 2, {0, 0x1F}},                                                 // in 4 bits
        {2, 16, 0, 0, NULL, {0}, 5, {0, 17, 17, 255, 255}},                                    // in 16
        {2, 8, 4, 0, NULL, {0}, 5, {0, 17, 255, 255, 255}},                                    // with alpha
        {2, 8, 0, 1, NULL, {0}, 4, {0, 17, 0, 255}},                                           // interlaced
        {2, 1, 3, 0, "PLTE", {255, 255, 255, 17, 17, 17}, 2, {0, 0x80}},                       // palette
        {2, 8, 2, 0, "tEXt", {'a', 0, 'n', 'o', 't', 'e'}, 7, {1, 17, 17, 17, 238, 238, 238}}, // filtered, with a
                                                                                               // comment
        {2, 8, 2, 0, "tRNS", {0, 1, 0, 2, 0, 3}, 7, {0, 17, 17, 17, 255, 255, 255}}, // an unused transparent colour
        {2, 8, 6, 0, NULL, {0}, 9, {0, 17, 17, 17, 255, 255, 255, 255, 255}},        // RGBA
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        glow64_image image = {0};
        assert_true(decode_foreign(&kinds[i], &image, NULL));
        assert_memory_equal(image.rgb, ((uint8_t[]){17, 17, 17, 255, 255, 255}), 6);
        glow64_image_free(&image);
    }
}

TEST(transparency_and_huge_sizes_are_refused) {
    glow64_image image = {0};
    glow64_error error;
    assert_false(decode_foreign(&(foreign_png){2, 8, 4, 0, NULL, {0}, 5, {0, 17, 255, 17, 254}}, &image, &error));
    assert_non_null(strstr(error.message, "1,0 is transparent"));
    assert_false(decode_foreign(&(foreign_png){8193, 8, 0, 0, NULL, {0}, 1, {0}}, &image, &error));
    assert_non_null(strstr(error.message, "8193x1, and the limit is 8192"));
    glow64_image_free(&image);
}

TEST(pixels_must_inflate_to_about_the_stated_size) {
    glow64_image image = gradient(100, 100);
    glow64_bytes png = glow64_png_encode(&image);
    put_chunk(png.data + 8, "IHDR", (uint8_t[13]){[3] = 1, [7] = 1, 8, 2}, 13);
    glow64_error error;
    assert_false(glow64_png_decode(png.data, png.size, &image, &error));
    assert_non_null(strstr(error.message, "Too much image data"));
    put_chunk(png.data + 8, "IHDR", (uint8_t[13]){[2] = 32, [6] = 32, [8] = 16, 6}, 13);
    assert_false(glow64_png_decode(png.data, png.size, &image, &error));
    assert_non_null(strstr(error.message, "the PNG is damaged"));
    free(png.data);
    glow64_image_free(&image);
}

TEST(no_damaged_or_shortened_png_is_accepted) {
    glow64_image image = gradient(5, 4);
    glow64_bytes png = glow64_png_encode(&image);
    for (size_t at = 0; at < png.size; at++) {
        assert_false(glow64_png_decode(png.data, at, &image, NULL));
        png.data[at] ^= 4;
        assert_false(glow64_png_decode(png.data, png.size, &image, NULL));
        png.data[at] ^= 4;
    }
    free(png.data);
    glow64_image_free(&image);
}

static void assert_described(const glow64_difference *difference, const char *expected) {
    char *text = glow64_describe_difference(difference);
    assert_string_equal(text, expected);
    free(text);
}

TEST(a_comparison_counts_bounds_and_paints_the_difference) {
    glow64_image expected = gradient(10, 8), actual = gradient(10, 8), picture = {0};
    glow64_difference found = glow64_compare(&expected, &actual, NULL, NULL);
    assert_described(&found, "all 80 pixels match");
    glow64_image_at(&actual, 7, 2)[0] += 1;
    glow64_image_at(&actual, 3, 5)[2] += 40;
    found = glow64_compare(&expected, &actual, NULL, &picture);
    assert_described(&found, "2 of 80 pixels differ, by up to 40, within 3,2 to 7,5");
    assert_memory_equal(glow64_image_at(&picture, 3, 5), ((uint8_t[]){255, 40, 0}), 3);
    assert_in_range(*glow64_image_at(&picture, 4, 5), 0, 85);

    found = glow64_compare(&expected, &actual, &(glow64_compare_rules){.tolerance = 1}, NULL);
    assert_described(&found, "1 of 80 pixels differs, by up to 40, within 3,5 to 3,5");
    glow64_region overlapping[] = {{0, 5, 4, UINT32_MAX, ""}, {2, 4, 5, 2, ""}};
    found = glow64_compare(&expected, &actual, &(glow64_compare_rules){overlapping, 2, 0}, NULL);
    assert_described(&found, "1 of 60 pixels differs, by up to 1, within 7,2 to 7,2");

    glow64_image_resize(&actual, 8, 10);
    found = glow64_compare(&expected, &actual, NULL, NULL);
    assert_true(glow64_differs(&found));
    assert_described(&found, "the sizes differ: expected 10x8, got 8x10");
    glow64_image_free(&expected);
    glow64_image_free(&actual);
    glow64_image_free(&picture);
}

TEST(text_stays_text_in_markup) {
    glow64_page page;
    glow64_page_open(&page);
    glow64_markup(page.out, "<b>%s</b>%u ", "<a href='x'>&\"é\x01\xE9!\xED\xA0\x80", 7U);
    for (size_t size = 1; size <= 3; size++)
        glow64_markup_base64(page.out,
                             "\xFF"
                             "ab",
                             size);
    fclose(page.out);
    assert_string_equal(page.text,
                        "<b>&#60;a href=&#39;x&#39;&#62;&#38;&#34;é\uFFFD\uFFFD!\uFFFD\uFFFD\uFFFD</b>7 /w==/2E=/2Fi");
    free(page.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_16_bit_pixel_widens_by_repeating_its_top_bits),
        cmocka_unit_test(a_32_bit_picture_loses_its_alpha_and_is_black_past_the_end_of_memory),
        cmocka_unit_test(a_png_gives_back_its_pixels),
        cmocka_unit_test(every_kind_of_png_gives_the_same_pixels),
        cmocka_unit_test(transparency_and_huge_sizes_are_refused),
        cmocka_unit_test(pixels_must_inflate_to_about_the_stated_size),
        cmocka_unit_test(no_damaged_or_shortened_png_is_accepted),
        cmocka_unit_test(a_comparison_counts_bounds_and_paints_the_difference),
        cmocka_unit_test(text_stays_text_in_markup),
    };
    return cmocka_run_group_tests_name("image", tests, NULL, NULL);
}
