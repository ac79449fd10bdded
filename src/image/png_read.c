// stb_image knows every kind of pixel, but checks no checksum, and inflates slowly and without bound. So the chunks are
// checked here, libdeflate inflates no more than the header calls for, and stb_image gets the same PNG uncompressed.
#include "image/png.h"

#include "base/bits.h"
#include "io/text.h"

#include <libdeflate.h>
#include <stb/stb_image.h>
#include <stdlib.h>

// A chunk is its length, type, data and CRC. The first is the header.
enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, HEADER_SIZE = 13, WIDTH_AT = 16, HEIGHT_AT = 20, DEPTH_AT = 24 };
enum { STORED_BLOCK_SIZE = 0xFFFF, DEFLATE_BEST_RATIO = 1032 };

static void append(glow64_bytes *to, const void *data, size_t size) {
    memcpy(to->data + to->size, data, size);
    to->size += size;
}

static bool check_header(const uint8_t *data, size_t size, glow64_error *error) {
    static const char lfs_pointer[] = "version https://git-lfs";
    if (size >= sizeof lfs_pointer && memcmp(data, lfs_pointer, sizeof lfs_pointer - 1) == 0)
        return glow64_fail(error, "a Git LFS pointer, not a PNG: run git lfs pull");
    if (size < SIGNATURE_SIZE || memcmp(data, "\x89PNG\r\n\x1A\n", SIGNATURE_SIZE) != 0)
        return glow64_fail(error, "not a PNG file");
    if (size < SIGNATURE_SIZE + CHUNK_OVERHEAD + HEADER_SIZE) return glow64_fail(error, "the PNG is cut short");
    if (load_be32(data + 8) != HEADER_SIZE || memcmp(data + 12, "IHDR", 4) != 0 || data[DEPTH_AT] > 16)
        return glow64_fail(error, "the PNG is damaged: it has no valid header");
    uint32_t width = load_be32(data + WIDTH_AT), height = load_be32(data + HEIGHT_AT);
    if (width <= GLOW64_IMAGE_MAX_SIDE && height <= GLOW64_IMAGE_MAX_SIDE) return true;
    return glow64_fail(error, "the picture is %ux%u, and the limit is %d pixels each way", width, height,
                       GLOW64_IMAGE_MAX_SIDE);
}

// Parts the compressed pixels from the rest of the file, up to its end marker. Each must have room for all of it.
static bool split_chunks(const uint8_t *data, size_t size, glow64_bytes *rest, glow64_bytes *packed,
                         glow64_error *error) {
    append(rest, data, SIGNATURE_SIZE);
    for (size_t at = SIGNATURE_SIZE; size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *type = data + at + 4;
        size_t length = load_be32(data + at);
        if (length > size - at - CHUNK_OVERHEAD) break;
        if (libdeflate_crc32(0, type, 4 + length) != load_be32(type + 4 + length))
            return glow64_fail(error, "the PNG is damaged: the chunk at byte %zu fails its checksum", at);
        if (memcmp(type, "IEND", 4) == 0) return true;
        if (memcmp(type, "IDAT", 4) == 0) {
            append(packed, type + 4, length);
        } else {
            append(rest, data + at, CHUNK_OVERHEAD + length);
        }
        at += CHUNK_OVERHEAD + length;
    }
    return glow64_fail(error, "the PNG is cut short");
}

static bool inflate_rows(const uint8_t *header, const glow64_bytes *packed, glow64_bytes *rows, glow64_error *error) {
    // At most four channels, and a few bytes a row for the filters and the padding of interlaced passes.
    size_t channel_bits = (size_t)load_be32(header + WIDTH_AT) * header[DEPTH_AT],
           height = load_be32(header + HEIGHT_AT);
    size_t least = channel_bits / 8 * height, most = (channel_bits / 2 + 16) * height;
    if (most / DEFLATE_BEST_RATIO > packed->size) most = packed->size * DEFLATE_BEST_RATIO; // a header may lie
    rows->data = glow64_allocated(malloc(most + 1));
    struct libdeflate_decompressor *inflater = glow64_allocated(libdeflate_alloc_decompressor());
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, packed->data, packed->size, rows->data, most, &rows->size);
    libdeflate_free_decompressor(inflater);
    return (result == LIBDEFLATE_SUCCESS && rows->size >= least) ||
           glow64_fail(error, "the PNG is damaged: its pixels do not decompress to its size");
}

// Ends a PNG with its rows in deflate's stored blocks. The checksums are left zero.
static void append_rows(glow64_bytes *png, const glow64_bytes *rows) {
    size_t blocks = rows->size / STORED_BLOCK_SIZE + 1;
    uint8_t start[] = {0, 0, 0, 0, 'I', 'D', 'A', 'T', 0x78, 0x01};
    static const uint8_t end[20] = {[12] = 'I', 'E', 'N', 'D'};
    store_be32(start, (uint32_t)(2 + 5 * blocks + rows->size + 4));
    png->data = glow64_allocated(realloc(png->data, png->size + sizeof start + 5 * blocks + rows->size + sizeof end));
    append(png, start, sizeof start);
    for (size_t block = 0; block < blocks; block++) {
        uint8_t last = block == blocks - 1;
        uint16_t size = last ? rows->size % STORED_BLOCK_SIZE : STORED_BLOCK_SIZE;
        append(png, &last, 1);
        append(png, (uint16_t[]){size, (uint16_t)~size}, 4);
        append(png, rows->data + block * STORED_BLOCK_SIZE, size);
    }
    append(png, end, sizeof end);
}

static bool uncompress(const uint8_t *data, size_t size, glow64_bytes *plain, glow64_error *error) {
    glow64_bytes packed = {glow64_allocated(malloc(size)), 0}, rows = {0};
    *plain = (glow64_bytes){glow64_allocated(malloc(size)), 0};
    bool sound = split_chunks(data, size, plain, &packed, error) && inflate_rows(data, &packed, &rows, error);
    if (sound) append_rows(plain, &rows);
    free(rows.data);
    free(packed.data);
    return sound;
}

// From grey, grey and alpha, RGB or RGBA.
static bool copy_opaque(glow64_image *image, const uint8_t *pixels, size_t channels, glow64_error *error) {
    size_t count = (size_t)image->width * image->height;
    if (channels == 3) {
        memcpy(image->rgb, pixels, 3 * count);
        return true;
    }
    for (size_t i = 0; i < count; i++, pixels += channels) {
        if (channels != 1 && pixels[channels - 1] != 255)
            return glow64_fail(error, "the pixel at %zu,%zu is transparent, and a frame's pixels never are",
                               i % image->width, i / image->width);
        for (size_t c = 0; c < 3; c++) image->rgb[3 * i + c] = pixels[channels == 4 ? c : 0];
    }
    return true;
}

bool glow64_png_decode(const uint8_t *data, size_t size, glow64_image *image, glow64_error *error) {
    glow64_bytes plain = {0};
    bool sound = check_header(data, size, error) && uncompress(data, size, &plain, error);
    int width, height, channels;
    uint8_t *pixels = sound ? stbi_load_from_memory(plain.data, (int)plain.size, &width, &height, &channels, 0) : NULL;
    free(plain.data);
    if (!sound) return false;
    if (!pixels) {
        const char *reason = stbi_failure_reason(); // NULL if its largest allocation fails
        return glow64_fail(error, "the PNG cannot be decoded: %s", reason ? reason : "out of memory");
    }
    glow64_image_resize(image, (uint32_t)width, (uint32_t)height);
    bool opaque = copy_opaque(image, pixels, (size_t)channels, error);
    stbi_image_free(pixels);
    return opaque;
}

bool glow64_png_read(const char *path, glow64_image *image, glow64_error *error) {
    glow64_bytes png;
    if (!glow64_read_file(path, GLOW64_PNG_MAX_SIZE, "a PNG", &png, error)) return false;
    glow64_error cause;
    bool decoded = glow64_png_decode(png.data, png.size, image, &cause);
    free(png.data);
    return decoded || glow64_fail(error, "%s: %s", path, cause.message);
}
