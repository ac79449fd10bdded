#include "assets/sprite_file.h"

#include "order/byte_order.h"

#include <string.h>

glow64_sprite_extension *glow64_sprite_extension_of(sprite_t *sprite) {
    if (!(sprite->flags & SPRITE_FLAGS_EXT)) return NULL;
    return (void *)((uint8_t *)sprite +
                    glow64_sprite_extension_offset(sprite_get_format(sprite), sprite->width, sprite->height));
}

static void swap(void *field, size_t size, unsigned word) { glow64_words_swap(field, field, size, word); }
#define SWAP(field) swap(&(field), sizeof(field), sizeof(field))

static void swap_axes(glow64_sprite_axis axes[2]) {
    for (int i = 0; i < 2; i++) SWAP(axes[i].translate), SWAP(axes[i].repeats), SWAP(axes[i].scale_log);
}

static void swap_extension(glow64_sprite_extension *extension) {
    SWAP(extension->size), SWAP(extension->version), SWAP(extension->palette_offset);
    for (int i = 0; i < GLOW64_SPRITE_LEVELS; i++)
        SWAP(extension->levels[i].width), SWAP(extension->levels[i].height),
            SWAP(extension->levels[i].format_and_offset);
    SWAP(extension->flags), SWAP(extension->detail_blend);
    swap_axes(extension->axes);
    swap_axes(extension->detail_axes);
}

typedef struct {
    uint8_t *bytes;
    size_t size;
    size_t taken; // parts lie in order
    bool big_endian;
    glow64_sprite_parts *parts;
    glow64_error *error;
} reader;

static bool take(reader *file, size_t offset, size_t size) {
    if (offset < file->taken || offset % 8)
        return glow64_fail(file->error, "it is damaged: its parts overlap, or are not aligned");
    if (offset > file->size || size > file->size - offset) return glow64_fail(file->error, "it is cut short");
    file->taken = offset + size;
    return true;
}

static bool take_picture(reader *file, size_t offset, unsigned format, size_t width, size_t height) {
    if (format == FMT_NONE || strcmp(tex_format_name(format), tex_format_name(-1)) == 0)
        return glow64_fail(file->error, "it is not a sprite: no pixel format has the number %u", format);
    size_t row_bytes = TEX_FORMAT_PIX2BYTES(format, width);
    if (!width || !height || row_bytes > UINT16_MAX)
        return glow64_fail(file->error, "it is not a sprite: it holds a picture of %zux%zu", width, height);
    struct glow64_sprite_part part = {offset, row_bytes * height, TEX_FORMAT_PIX2BYTES(format, 1)};
    if (!take(file, offset, part.size)) return false;
    if (file->big_endian) swap(file->bytes + offset, part.size, part.word);
    file->parts->parts[file->parts->count++] = part;
    return true;
}

bool glow64_sprite_parse(sprite_t *sprite, size_t size, glow64_sprite_parts *parts, glow64_error *error) {
    reader file = {.bytes = (uint8_t *)sprite, .size = size, .parts = parts, .error = error};
    parts->count = 0;
    if (!take(&file, 0, sizeof *sprite)) return false;
    file.big_endian = !(sprite->flags & GLOW64_SPRITE_NATIVE);
    if (file.big_endian) SWAP(sprite->width), SWAP(sprite->height);
    sprite->flags = glow64_sprite_flags(sprite) & ~SPRITE_FLAGS_OWNEDBUFFER;
    sprite->flags |= GLOW64_SPRITE_NATIVE;
    tex_format_t format = sprite_get_format(sprite);
    if (!take_picture(&file, sizeof *sprite, format, sprite->width, sprite->height)) return false;
    if (!(sprite->flags & SPRITE_FLAGS_EXT)) return true;

    if (!take(&file, glow64_sprite_extension_offset(format, sprite->width, sprite->height),
              sizeof(glow64_sprite_extension)))
        return false;
    glow64_sprite_extension *extension = glow64_sprite_extension_of(sprite);
    if (file.big_endian) swap_extension(extension);
    if (extension->version != GLOW64_SPRITE_VERSION)
        return glow64_fail(error,
                           "it is a sprite of version %d, from %s libdragon than the host knows. " GLOW64_RUNS_AS_ROM,
                           extension->version, extension->version > GLOW64_SPRITE_VERSION ? "a newer" : "an older");
    for (int i = 0; i < GLOW64_SPRITE_LEVELS; i++) {
        uint32_t where = extension->levels[i].format_and_offset;
        if (extension->levels[i].width && !take_picture(&file, where & 0xFFFFFF, where >> 24,
                                                        extension->levels[i].width, extension->levels[i].height))
            return false;
    }
    if (!extension->palette_offset) return true;

    // The palette runs to the end, and may have fewer colours than the format.
    size_t colors = extension->palette_offset < size ? (size - extension->palette_offset) / 2 : 0;
    return take_picture(&file, extension->palette_offset, FMT_RGBA16, colors > 256 ? 256 : colors ? colors : 1, 1);
}
