#include "assets/compression.h"

#include "base/bits.h"
#include "io/text.h"

#include <glow64_libc.h>

#include <lz4.h>
#include <stdlib.h>

// The header is "DCA3", a 16-bit level and flags, and three 32-bit sizes: compressed, original, and a
// margin that only the console needs.

enum { HEADER_SIZE = 20, LEVEL_LZ4 = 1 };

bool glow64_asset_is_compressed(glow64_bytes file) { return file.size >= 4 && memcmp(file.data, "DCA", 3) == 0; }

bool glow64_asset_expand(glow64_bytes *file, glow64_error *error) {
    const uint8_t *header = file->data;
    if (!glow64_asset_is_compressed(*file)) return true;
    if (header[3] != '3')
        return glow64_fail(
            error, "it is compressed by %s libdragon than the host knows, which reads only DCA3. " GLOW64_RUNS_AS_ROM,
            header[3] > '3' ? "a newer" : "an older");
    if (file->size < HEADER_SIZE || load_be32(header + 8) > file->size - HEADER_SIZE)
        return glow64_fail(error, "it is cut short");
    if (load_be16(header + 4) != LEVEL_LZ4)
        return glow64_fail(error,
                           "it is compressed at level %d, and the host reads levels 0 and 1: make it with --compress "
                           "1. " GLOW64_RUNS_AS_ROM,
                           load_be16(header + 4));
    uint32_t size = load_be32(header + 12);
    if (size > GLOW64_ASSET_LIMIT)
        return glow64_fail(error, "it expands to %u bytes, more than the console's 8 MiB", size);

    uint8_t *original = glow64_allocated(calloc(1, size + 1));
    if (LZ4_decompress_safe((const char *)header + HEADER_SIZE, (char *)original, (int)load_be32(header + 8),
                            (int)size) != (int)size) {
        free(original);
        return glow64_fail(error, "its compressed data is damaged");
    }
    free(file->data);
    *file = (glow64_bytes){original, size};
    return true;
}
