#include "image/png.h"

#include "base/bits.h"

#include <libdeflate.h>
#include <stb/stb_image.h>
#include <stdlib.h>

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, HEADER_SIZE = 13 };

// stb_image checks no checksum, so damage would pass for other pixels. A chunk is its length, type, data and CRC.
static bool check_chunks(const uint8_t *data, size_t size, glow64_error *error) {
    for (size_t at = SIGNATURE_SIZE; size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *type = data + at + 4;
        size_t length = load_be32(data + at);
        if (length > size - at - CHUNK_OVERHEAD) break;
        if (libdeflate_crc32(0, type, 4 + length) != load_be32(type + 4 + length))
            return glow64_fail(error, "the PNG is damaged: the chunk at byte %zu fails its checksum", at);
        if (memcmp(type, "IEND", 4) == 0) return true;
        at += CHUNK_OVERHEAD + length;
    }
    return glow64_fail(error, "the PNG is cut short");
}

static bool check_file(const uint8_t *data, size_t size, glow64_error *error) {
    static const char lfs_pointer[] = "version https://git-lfs";
    if (size >= sizeof lfs_pointer && memcmp(data, lfs_pointer, sizeof lfs_pointer - 1) == 0)
        return glow64_fail(error, "a Git LFS pointer, not a PNG: run git lfs pull");
    if (size < SIGNATURE_SIZE || memcmp(data, "\x89PNG\r\n\x1A\n", SIGNATURE_SIZE) != 0)
        return glow64_fail(error, "not a PNG file");
    if (!check_chunks(data, size, error)) return false;
    if (load_be32(data + 8) != HEADER_SIZE || memcmp(data + 12, "IHDR", 4) != 0)
        return glow64_fail(error, "the PNG is damaged: it has no header");
    uint32_t width = load_be32(data + 16), height = load_be32(data + 20);
    if (width <= GLOW64_IMAGE_MAX_SIDE && height <= GLOW64_IMAGE_MAX_SIDE) return true;
    return glow64_fail(error, "the picture is %ux%u, and the limit is %d pixels each way", width, height,
                       GLOW64_IMAGE_MAX_SIDE);
}

// From grey, grey and alpha, RGB or RGBA.
static bool copy_opaque(glow64_image *image, const uint8_t *pixels, size_t channels, glow64_error *error) {
    size_t count = (size_t)image->width * image->height;
    if (channels == 3) return memcpy(image->rgb, pixels, 3 * count);
    for (size_t i = 0; i < count; i++, pixels += channels) {
        if (channels != 1 && pixels[channels - 1] != 255)
            return glow64_fail(error, "the pixel at %zu,%zu is transparent, and a frame's pixels never are",
                               i % image->width, i / image->width);
        for (size_t c = 0; c < 3; c++) image->rgb[3 * i + c] = pixels[channels == 4 ? c : 0];
    }
    return true;
}

bool glow64_png_decode(const uint8_t *data, size_t size, glow64_image *image, glow64_error *error) {
    if (!check_file(data, size, error)) return false;
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 0);
    if (!pixels) return glow64_fail(error, "the PNG cannot be decoded: %s", stbi_failure_reason());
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
