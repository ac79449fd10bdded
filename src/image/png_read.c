#include "image/png.h"

#include "io/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *rest;
    size_t left;
    glow64_error *error;
    uint8_t *rgba; // for a PNG that may have transparent pixels
} reader;

static void on_error(png_structp png, const char *message) {
    glow64_fail(((reader *)png_get_error_ptr(png))->error, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message) { (void)png, (void)message; }

static void supply(png_structp png, uint8_t *to, size_t size) {
    reader *self = png_get_io_ptr(png);
    if (size > self->left) {
        glow64_fail(self->error, "the PNG is cut short");
        png_longjmp(png, 1);
    }
    memcpy(to, self->rest, size);
    self->rest += size;
    self->left -= size;
}

static bool copy_opaque(glow64_image *image, const uint8_t *rgba, glow64_error *error) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++, rgba += 4) {
        if (rgba[3] != 255)
            return glow64_fail(error, "the pixel at %zu,%zu is transparent, and a frame's pixels never are",
                               i % image->width, i / image->width);
        memcpy(image->rgb + 3 * i, rgba, 3);
    }
    return true;
}

static bool read_pixels(reader *self, png_structp png, png_infop info, glow64_image *image) {
    png_set_read_fn(png, self, supply);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // gamma, profiles and text change no pixel
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!glow64_image_size_allowed(width, height, self->error)) return false;

    png_set_benign_errors(png, 0); // more pixels than the header says are damage too
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    glow64_image_resize(image, width, height);
    const size_t stride = png_get_rowbytes(png, info);
    if (png_get_channels(png, info) == 4) self->rgba = glow64_allocated(malloc(stride * height));
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < height; y++)
            png_read_row(png, (self->rgba ? self->rgba : image->rgb) + y * stride, NULL);
    png_read_end(png, NULL);
    return !self->rgba || copy_opaque(image, self->rgba, self->error);
}

static bool read_or_fail(reader *self, png_structp png, png_infop info, glow64_image *image) {
    if (setjmp(png_jmpbuf(png))) return false;
    return read_pixels(self, png, info, image);
}

bool glow64_is_png(const uint8_t *data, size_t size) { return size >= 8 && png_sig_cmp(data, 0, 8) == 0; }

bool glow64_png_decode(const uint8_t *data, size_t size, glow64_image *image, glow64_error *error) {
    static const char lfs_pointer[] = "version https://git-lfs";
    if (size >= sizeof lfs_pointer && memcmp(data, lfs_pointer, sizeof lfs_pointer - 1) == 0)
        return glow64_fail(error, "a Git LFS pointer, not a PNG: run git lfs pull");
    if (glow64_is_jpeg(data, size)) return glow64_fail(error, "a JPEG, not a PNG: only `diff --screenshot` takes one");
    if (!glow64_is_png(data, size)) return glow64_fail(error, "not a PNG file");

    reader self = {.rest = data, .left = size, .error = error};
    png_structp png = glow64_allocated(png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, ignore_warning));
    png_infop info = glow64_allocated(png_create_info_struct(png));
    const bool decoded = read_or_fail(&self, png, info, image);
    png_destroy_read_struct(&png, &info, NULL);
    free(self.rgba);
    return decoded;
}

bool glow64_png_read(const char *path, glow64_image *image, glow64_error *error) {
    glow64_bytes png;
    if (!glow64_read_file(path, GLOW64_PNG_MAX_SIZE, "a PNG", &png, error)) return false;
    glow64_error cause;
    bool decoded = glow64_png_decode(png.data, png.size, image, &cause);
    free(png.data);
    return decoded || glow64_fail(error, "%s: %s", path, cause.message);
}
