// mksprite's conversion of a PNG, for every format that needs no palette or second plane to be computed.
#include "assets/compression.h"
#include "assets/sprite_file.h"
#include "draw/pieces.h"

#include "base/bits.h"
#include "io/text.h"

#include <png.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    int width, height;
    int type;
    uint8_t (*pixels)[4]; // an index stands in place of the red
    uint8_t palette[256][4];
    int colors; // in the palette
} picture;

static uint16_t to_5551(const uint8_t rgba[4]) {
    return rgba[0] / 8 << 11 | rgba[1] / 8 << 6 | rgba[2] / 8 << 1 | (rgba[3] != 0);
}

// Decoding

static bool has_palette(tex_format_t format) { return format == FMT_CI4 || format == FMT_CI8; }

// mksprite keeps 8-bit indices. It finds narrower ones again by their colour, and gets the last entry that has it.
static void merge_equal_entries(picture *image) {
    uint8_t last_equal[256] = {0};
    for (int i = 0; i < image->colors; i++)
        for (int other = i; other < image->colors; other++)
            if (memcmp(image->palette[i], image->palette[other], 4) == 0) last_equal[i] = other;
    for (int i = 0; i < image->width * image->height; i++) image->pixels[i][0] = last_equal[image->pixels[i][0]];
}

static void on_error(png_structp png, const char *message) {
    glow64_fail(png_get_error_ptr(png), "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png __attribute__((unused)), const char *message __attribute__((unused))) {}

static void read_palette(png_structp png, png_infop info, picture *image) {
    png_colorp colors;
    png_bytep alphas;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colors, &image->colors);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < image->colors; i++)
        memcpy(image->palette[i],
               (uint8_t[]){colors[i].red, colors[i].green, colors[i].blue, i < alpha_count ? alphas[i] : 255}, 4);
}

static bool read_pixels(png_structp png, png_infop info, tex_format_t wanted, picture *image, glow64_error *error) {
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width > GLOW64_PNG_MOST_SIDE || height > GLOW64_PNG_MOST_SIDE)
        return glow64_fail(error, "it is %ux%u, and a sprite may be %d on a side", width, height, GLOW64_PNG_MOST_SIDE);
    *image = (picture){.width = (int)width, .height = (int)height, .type = png_get_color_type(png, info)};
    bool indices = image->type == PNG_COLOR_TYPE_PALETTE && (wanted == FMT_NONE || has_palette(wanted));
    bool narrow = png_get_bit_depth(png, info) < 8;
    if (indices) {
        read_palette(png, info, image);
        png_set_packing(png);
    } else {
        png_set_expand(png), png_set_strip_16(png), png_set_gray_to_rgb(png),
            png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    }
    uint8_t *bytes = glow64_allocated(calloc((size_t)width * height, 4));
    image->pixels = (void *)bytes;
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t y = 0; y < height; y++) png_read_row(png, bytes + y * width * (indices ? 1 : 4), NULL);
    png_read_end(png, NULL);
    for (size_t i = (size_t)width * height; indices && i-- > 0;) image->pixels[i][0] = bytes[i];
    if (indices && narrow) merge_equal_entries(image);
    return true;
}

static bool decode(glow64_bytes file, tex_format_t wanted, picture *image, glow64_error *error) {
    if (png_sig_cmp(file.data, 0, file.size)) return glow64_fail(error, "it is not a PNG");
    png_structp png = glow64_allocated(png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, ignore_warning));
    png_infop info = glow64_allocated(png_create_info_struct(png));
    FILE *stream = glow64_allocated(fmemopen(file.data, file.size, "rb"));
    png_init_io(png, stream);
    volatile bool decoded = false;
    if (!setjmp(png_jmpbuf(png)))
        decoded = read_pixels(png, info, wanted, image, error);
    else if (feof(stream))
        glow64_fail(error, "the PNG is cut short");
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    return decoded;
}

// Choosing the format

// mksprite takes any part of the name between dots.
static bool format_in_name(const char *name, tex_format_t *format, glow64_error *error) {
    static const char *const computed[] = {"IHQ", "SHQ", "ZBUF"};
    *format = FMT_NONE;
    for (const char *dot = strchr(glow64_file_name(name), '.'); dot; dot = strchr(dot + 1, '.')) {
        size_t length = strcspn(dot + 1, ".");
        for (size_t i = 0; i < COUNT_OF(computed); i++)
            if (strlen(computed[i]) == length && strncasecmp(dot + 1, computed[i], length) == 0)
                return glow64_fail(error, "the host cannot compute %s: convert it to a .sprite with mksprite",
                                   computed[i]);
        for (tex_format_t known = FMT_RGBA16; known <= FMT_I8; known++) {
            const char *known_name = tex_format_name(known) + strlen("FMT_");
            if (known == FMT_YUV16 || *known_name == '?' || strlen(known_name) != length ||
                strncasecmp(dot + 1, known_name, length) != 0)
                continue;
            *format = known;
            return true;
        }
    }
    return true;
}

typedef struct {
    int distinct, highest;
} level_count;

// Of the first channel: greys, or palette indices.
static level_count count_levels(const picture *image) {
    bool seen[256] = {0};
    for (int i = 0; i < image->width * image->height; i++) seen[image->pixels[i][0]] = true;
    level_count levels = {0};
    for (int level = 0; level < 256; level++)
        if (seen[level]) levels = (level_count){levels.distinct + 1, level};
    return levels;
}

// `named` is FMT_NONE if the name has no format. mksprite narrows the formats of indices and greys even if it has.
static bool choose_format(const picture *image, tex_format_t named, tex_format_t *format, glow64_error *error) {
    static const tex_format_t by_type[] = {[PNG_COLOR_TYPE_GRAY] = FMT_I8,
                                           [PNG_COLOR_TYPE_RGB] = FMT_RGBA16,
                                           [PNG_COLOR_TYPE_PALETTE] = FMT_CI8,
                                           [PNG_COLOR_TYPE_GRAY_ALPHA] = FMT_IA16,
                                           [PNG_COLOR_TYPE_RGB_ALPHA] = FMT_RGBA16};
    *format = named ? named : by_type[image->type];
    level_count levels = count_levels(image);
    if (has_palette(*format) && (image->type != PNG_COLOR_TYPE_PALETTE || (*format == FMT_CI4 && levels.highest >= 16)))
        return glow64_fail(error, "%s needs a palette computed for this picture: convert it to a .sprite with mksprite",
                           tex_format_name(*format));
    if (has_palette(*format) && levels.highest < 16) *format = FMT_CI4;
    if (*format == FMT_I8 && levels.distinct <= 16) *format = FMT_I4;
    return true;
}

// Writing the sprite

// Of a coloured pixel, mksprite takes the red as its grey.
static uint32_t texel(tex_format_t format, const uint8_t rgba[4]) {
    switch (format) {
    case FMT_RGBA32: return load_be32(rgba);
    case FMT_RGBA16: return to_5551(rgba);
    case FMT_IA16: return rgba[0] << 8 | rgba[3];
    case FMT_IA8: return (rgba[0] & 0xF0) | rgba[3] >> 4;
    case FMT_IA4: return rgba[0] >> 5 << 1 | (rgba[3] != 0);
    case FMT_I4: return rgba[0] >> 4;
    default: return rgba[0];
    }
}

static void write_pixels(uint8_t *to, const picture *image, tex_format_t format) {
    for (int y = 0; image->pixels && y < image->height; y++, to += TEX_FORMAT_PIX2BYTES(format, image->width)) {
        for (int x = 0; x < image->width; x++) {
            uint32_t value = texel(format, image->pixels[y * image->width + x]);
            switch (TEX_FORMAT_BITDEPTH(format)) {
            case 4: to[x / 2] |= x % 2 ? value : value << 4; break;
            case 8: to[x] = value; break;
            case 16: store_be16(to + 2 * x, value); break;
            default: store_be32(to + 4 * x, value);
            }
        }
    }
}

// mksprite rounds RGBA32's rows less than a load does.
static bool fits_tmem(const picture *image, tex_format_t format) {
    int pitch = format == FMT_RGBA32 ? 2 * image->width : glow64_tmem_pitch(format, image->width);
    return pitch * image->height <= glow64_tmem_capacity(format);
}

static bool write_sprite(const picture *image, tex_format_t format, glow64_bytes *sprite, glow64_error *error) {
    int colors = has_palette(format) ? image->colors : 0;
    size_t extension = glow64_sprite_extension_offset(format, image->width, image->height);
    size_t palette = (extension + sizeof(glow64_sprite_extension) + 7) / 8 * 8, size = palette + (colors + 3) / 4 * 8;
    if (size > GLOW64_ASSET_LIMIT)
        return glow64_fail(error, "as a sprite it takes %zu bytes, more than the console's 8 MiB", size);
    uint8_t *file = glow64_allocated(calloc(1, size + 1));
    *sprite = (glow64_bytes){file, size};

    // Tiles are 16 pixels unless mksprite is told otherwise.
    *(sprite_t *)file = (sprite_t){.width = __builtin_bswap16(image->width),
                                   .height = __builtin_bswap16(image->height),
                                   .flags = format | SPRITE_FLAGS_EXT,
                                   .hslices = max32(image->width / 16, 1),
                                   .vslices = max32(image->height / 16, 1)};
    write_pixels(file + sizeof(sprite_t), image, format);
    *(glow64_sprite_extension *)(file + extension) =
        (glow64_sprite_extension){.size = __builtin_bswap16(sizeof(glow64_sprite_extension)),
                                  .version = __builtin_bswap16(GLOW64_SPRITE_VERSION),
                                  .palette_offset = __builtin_bswap32(colors ? palette : 0),
                                  .flags = __builtin_bswap16(fits_tmem(image, format) ? GLOW64_SPRITE_FITS_TMEM : 0)};
    for (int i = 0; i < colors; i++) store_be16(file + palette + 2 * i, to_5551(image->palette[i]));
    return true;
}

bool glow64_sprite_from_png(const char *name, glow64_bytes png, glow64_bytes *sprite, glow64_error *error) {
    picture image = {0};
    tex_format_t named, format;
    bool converted = format_in_name(name, &named, error) && decode(png, named, &image, error) &&
                     choose_format(&image, named, &format, error) && write_sprite(&image, format, sprite, error);
    free(image.pixels);
    return converted;
}
