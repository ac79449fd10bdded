// Rules for tiles, loads and palettes.
#include "validate/rules.h"

#include "rdp/commands/needs.h"

enum {
    UPPER_TMEM = 256, // in words
    BLOCK_MAX_TEXELS = 2048,
    PALETTE_COLORS = 256,
    HANGING_ROW_BYTES = 58, // libdragon found this by experiment, to within a few bytes
};

static void check_split_tile(const glow64_validator *self, const rdp_tile *tile, bool is_sampled) {
    if (is_split(tile) && tile->address >= UPPER_TMEM)
        FAIL_IF_SEEN(self, is_sampled, TEXTURE,
                     "an RGBA32 or YUV tile takes both halves of TMEM, so it must start in the lower one");
}

void check_set_tile(const glow64_validator *self, const rdp_tile *tile) {
    check_split_tile(self, tile, false);
    if (tile->format == FORMAT_CI && tile->size == SIZE_8 && tile->palette)
        NOTE(self, TEXTURE, "a CI8 tile names a palette, which only CI4 uses");
}

static void check_palette_load(const glow64_validator *self, uint64_t word) {
    const rdp_image *image = &self->state->texture_image;
    unsigned first = rdp_first_corner(word).x, last = rdp_second_corner(word).x; // u10.2
    if (last / 4 < first / 4) HANG(self, "a palette load cannot end before it starts");
    if (image->size != SIZE_16 || image->format != FORMAT_RGBA)
        FAIL_IF_SEEN(self, image->size != SIZE_16, TEXTURE, "a palette is loaded from an image that is not RGBA16");
    if (self->state->tiles[rdp_tile_of(word)].address < UPPER_TMEM)
        FAIL(self, TEXTURE, "a palette is loaded into the lower half of TMEM, where no lookup reads it");
    if (max32(first, last) / 4 >= PALETTE_COLORS) FAIL(self, TEXTURE, "a palette load goes past colour 255");
    if (first % 4 || last % 4) NOTE(self, TEXTURE, "a palette load starts or ends at a fraction of a colour");
}

void check_load(const glow64_validator *self, uint64_t word) {
    const rdp_image *image = &self->state->texture_image;
    rdp_opcode opcode = rdp_opcode_of(word);
    const char *hang = glow64_rdp_load_hang(self->state, word);
    if (hang) {
        HANG(self, hang);
        return;
    }
    uint32_t columns = glow64_rdp_load_area_of(word).columns, offset = image->address % 16;
    if (opcode != RDP_LOAD_TLUT && offset > 0 && offset < 8 && rdp_bytes_of(columns, image->size) >= HANGING_ROW_BYTES)
        HANG(self, "long rows cannot be loaded from a texture image that is not aligned to 8 bytes");
    else if (offset % 8)
        FAIL(self, TEXTURE, "a texture image is not aligned to 8 bytes");
    if (opcode == RDP_LOAD_BLOCK && columns > BLOCK_MAX_TEXELS)
        FAIL(self, TEXTURE, "Load Block is asked for more than 2,048 texels");
    if (opcode == RDP_LOAD_TLUT) check_palette_load(self, word);
}

static void check_color_conversion(const glow64_validator *self, const rdp_tile *tile, unsigned cycle) {
    const rdp_modes *modes = &self->state->modes;
    bool converts_now = !modes->filter[cycle];
    bool converts_later = cycle == 0 && modes->cycle_type == CYCLE_TWO && modes->convert_texel0;
    if (tile->format != FORMAT_YUV) {
        if (converts_now) FAIL(self, TEXTURE, "a texture that is not YUV is drawn with the YUV conversion on");
    } else if (!converts_now && !converts_later) {
        FAIL(self, TEXTURE, "a YUV texture is drawn without the YUV conversion");
    } else if (modes->sample_quad && converts_now) {
        FAIL(self, TEXTURE, "a YUV texture can be filtered only in 2-cycle mode, with the conversion in the second");
    }
}

// Copy mode moves bits without decoding them, but for a palette.
static void check_copied_format(const glow64_validator *self, const rdp_tile *tile) {
    if (tile->format < FORMAT_IA && tile->size != SIZE_32) return;
    FAIL_IF_SEEN(self, !self->state->modes.palette && tile->size != self->state->color_image.size, TEXTURE,
                 "copy mode cannot decode I, IA or RGBA32 textures: use standard mode");
}

void check_sampled_tile(const glow64_validator *self, unsigned index, unsigned cycle) {
    const rdp_modes *modes = &self->state->modes;
    const rdp_tile *tile = &self->state->tiles[index];
    if (!(self->set_tiles >> index & 1)) {
        FAIL(self, TEXTURE, "a draw samples a tile that was never set: upload a texture to it");
        return;
    }
    if (!(self->freshly_sized_tiles >> index & 1))
        FAIL_IF_SEEN(self, !(self->sized_tiles >> index & 1), TEXTURE,
                     "a draw samples a tile that was given no size since it was set");
    check_split_tile(self, tile, true);
    if (modes->cycle_type == CYCLE_COPY)
        check_copied_format(self, tile);
    else
        check_color_conversion(self, tile, cycle);

    if (tile->format == FORMAT_CI && !modes->palette)
        FAIL_IF_SEEN(self, self->state->color_image.size != SIZE_8, TEXTURE,
                     "a CI texture is drawn with the palette off, so its indices show as grey");
    if (tile->format != FORMAT_CI && modes->palette)
        FAIL(self, TEXTURE, "a texture that is not CI is drawn with the palette on");
}
