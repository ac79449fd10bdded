// PNG files. Any thread may call these.
#pragma once

#include "image/image.h"
#include "io/file.h"

enum { GLOW64_PNG_MAX_SIZE = 64 << 20 };

// Returns 8-bit RGB without metadata, so that equal pixels give equal files. The image must not be empty.
glow64_bytes glow64_png_encode(const glow64_image *image);
bool glow64_png_write(const char *path, const glow64_image *image, glow64_error *error);

bool glow64_is_png(const uint8_t *data, size_t size);
static inline bool glow64_is_jpeg(const uint8_t *data, size_t size) {
    return size > 2 && data[0] == 0xFF && data[1] == 0xD8;
}

// These accept every kind of PNG (grey, palette, 16-bit, interlaced) whose pixels are all opaque. They replace `image`,
// which is zeroed or in use.
bool glow64_png_decode(const uint8_t *data, size_t size, glow64_image *image, glow64_error *error);
bool glow64_png_read(const char *path, glow64_image *image, glow64_error *error);
