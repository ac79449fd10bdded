// stb_image_write lays out the file, and libdeflate does the two slow parts: compression and the checksum.
#include "image/png.h"

#include "io/text.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Trying every filter on every row is most of stb_image_write's time. Subtracting the row above suits most frames.
enum { FILTER_UP = 2 };

// Level 1 is the fastest on a busy picture. On a mostly flat one, or one of few colours such as a page of text, level 3
// is both faster and smaller.
static int choose_level(const unsigned char *filtered, size_t size) {
    enum { RUN = 16, STEP = 251, FEW_VALUES = 8 };
    static const unsigned char unchanged[RUN];
    bool seen[256] = {false};
    size_t flat = 0, values = 0;
    for (size_t at = 0; at + RUN <= size; at += STEP) {
        flat += memcmp(filtered + at, unchanged, RUN) == 0;
        values += !seen[filtered[at]];
        seen[filtered[at]] = true;
    }
    return flat * STEP > size / 4 * 3 || values <= FEW_VALUES ? 3 : 1;
}

static unsigned char *compress(const unsigned char *data, int size, int *compressed_size) {
    struct libdeflate_compressor *compressor =
        glow64_allocated(libdeflate_alloc_compressor(choose_level(data, (size_t)size)));
    size_t bound = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *compressed = glow64_allocated(malloc(bound));
    *compressed_size = (int)libdeflate_zlib_compress(compressor, data, (size_t)size, compressed, bound);
    libdeflate_free_compressor(compressor);
    return compressed;
}

#define STBIW_ZLIB_COMPRESS(data, size, compressed_size, quality)                                                      \
    ((void)(quality), compress(data, size, compressed_size))
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

static void choose_filter(void) { stbi_write_force_png_filter = FILTER_UP; }

glow64_bytes glow64_png_encode(const glow64_image *image) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_filter);
    int size = 0;
    uint8_t *data = stbi_write_png_to_mem(image->rgb, 0, (int)image->width, (int)image->height, 3, &size);
    return (glow64_bytes){glow64_allocated(data), (size_t)size};
}

bool glow64_png_write(const char *path, const glow64_image *image, glow64_error *error) {
    glow64_bytes png = glow64_png_encode(image);
    bool written = glow64_write_file(path, png.data, png.size, error);
    free(png.data);
    return written;
}
