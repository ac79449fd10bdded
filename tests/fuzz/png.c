// The PNG reader. Checksums are mended first, or hardly any input would reach the decoder.
#include "image/png.h"
#include "base/bits.h"
#include "io/text.h"

#include <libdeflate.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = memcpy(glow64_allocated(malloc(size + 1)), data, size);
    for (size_t at = 8; at + 12 <= size && load_be32(file + at) <= size - at - 12; at += 12 + load_be32(file + at)) {
        uint32_t length = load_be32(file + at);
        store_be32(file + at + 8 + length, libdeflate_crc32(0, file + at + 4, 4 + length));
    }
    glow64_image image = {0};
    glow64_png_decode(file, size, &image, NULL);
    glow64_image_free(&image);
    free(file);
    return 0;
}
