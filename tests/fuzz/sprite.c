// Sprites: the compressed container, the .sprite format, and the conversion of a PNG.
#include "assets/compression.h"
#include "assets/sprite_file.h"
#include "base/bits.h"
#include "io/text.h"

#include <libdeflate.h>
#include <libdragon.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Replaces a PNG with its sprite. Checksums are mended first, or hardly any input would get far.
static bool convert(glow64_bytes *file) {
    static const char *const names[] = {"a.png", "a.ci4.png", "a.ci8.png", "a.i8.png", "a.ia4.png", "a.rgba32.png"};
    glow64_bytes png = *file;
    for (size_t at = 8, length; at + 12 <= png.size && (length = load_be32(png.data + at)) <= png.size - at - 12;
         at += 12 + length)
        store_be32(png.data + at + 8 + length, libdeflate_crc32(0, png.data + at + 4, 4 + length));
    if (!glow64_sprite_from_png(names[png.size % COUNT_OF(names)], png, file, NULL)) return false;
    free(png.data);
    return true;
}

// Whatever the accessors return must lie inside the file.
static void read_all(sprite_t *sprite) {
    volatile uint8_t byte;
    for (int level = 0; level <= GLOW64_SPRITE_LEVELS; level++) {
        surface_t pixels = sprite_get_lod_pixels(sprite, level);
        if (pixels.buffer) byte = ((uint8_t *)pixels.buffer)[(size_t)pixels.stride * pixels.height - 1];
    }
    if (sprite_get_palette(sprite)) byte = *sprite_get_palette(sprite);
    (void)byte;
    rdpq_texparms_t parms;
    sprite_get_texparms(sprite, &parms);
    sprite_get_detail_pixels(sprite, &(sprite_detail_t){0}, &parms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    glow64_bytes file = {memcpy(glow64_allocated(malloc(size + 1)), data, size), size};
    bool is_png = size && data[0] == 0x89;
    if (is_png ? convert(&file) : glow64_asset_expand(&file, NULL)) {
        glow64_sprite_parts parts;
        if (glow64_sprite_parse((sprite_t *)file.data, file.size, &parts, NULL))
            read_all((sprite_t *)file.data);
        else if (is_png)
            abort(); // what the host makes, it must be able to read
    }
    free(file.data);
    return 0;
}
