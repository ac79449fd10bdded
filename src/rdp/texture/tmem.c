// Loads from RDRAM into TMEM, 64 bits at a time.
//
// Odd rows have the halves of each 64 bits swapped, so that the four texels of a filter's square lie in four
// different banks. 32-bit and YUV texels are split over both halves of TMEM, and a palette entry fills all four banks.
#include "rdp/pipeline.h"
#include "rdp/vector/masked.h"

typedef enum { STORE_WHOLE, STORE_SPLIT_RGBA, STORE_SPLIT_YUV } storage;

typedef struct {
    rdp_tmem *tmem;
    const glow64_rdram *rdram;
    const rdp_tile *tile;
    storage storage;
    int texel_shift; // log2 of the tile's texels in a word
} transfer;

static uint64_t read_64_bits(const glow64_rdram *rdram, uint32_t address) {
    if (address <= rdram->size - 8) return load_be64(rdram->bytes + address);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t at = (address + i) & RDP_ADDRESS_MASK;
        bits = bits << 8 | (at < rdram->size ? rdram->bytes[at] : 0);
    }
    return bits;
}

INLINE uint32_t row_address(const rdp_tile *tile, int32_t t) { return 4 * (tile->line * t + tile->address); }

// Of a split texel, the part that goes to the lower half (0) or the upper (1).
INLINE uint16_t split_word(storage kind, uint64_t bits, int texel, int half) {
    uint32_t pair = bits >> (32 - 32 * texel);
    if (kind == STORE_SPLIT_RGBA) return pair >> (16 - 16 * half);
    pair >>= 8 - 8 * half; // U Y V Y becomes U V below and Y Y above
    return (pair >> 8 & 0xFF00) | (pair & 0xFF);
}

INLINE void store_64_bits(const transfer *to, int32_t s, int32_t t, uint64_t bits) {
    uint32_t column = s >> to->texel_shift, address = row_address(to->tile, t) + column, swap = t & 1 ? 2 : 0;
    // From an odd word, the first bank's share lands in the next 64 bits.
    uint32_t group = address & ~3U, spill = address & 1 ? 4 : 0;
    uint16_t *words = to->tmem->words;
    if (to->storage == STORE_WHOLE) {
        words += group & TMEM_HALF;
        for (uint32_t i = 0; i < 4; i++)
            words[(group + (i ? 0 : spill) + (i ^ swap)) % TMEM_HALF] = bits >> (48 - 16 * i);
        return;
    }
    for (uint32_t texel = 0; texel < 2; texel++) {
        uint32_t i = (column & 2) + texel, at = (group + (i ? 0 : spill) + (i ^ swap)) % TMEM_HALF;
        for (int half = 0; half < 2; half++) words[at + half * TMEM_HALF] = split_word(to->storage, bits, texel, half);
    }
}

// The rows of RDRAM that a load reads.
typedef struct {
    uint32_t address, stride, rows, reads; // `reads` in each row
} source_rows;

// What store_64_bits comes to for plain texels, a vector at a time. A block's row number goes up by `t_step` 2048ths
// with each read. Returns how many of each row's reads it has done, and leaves loads that meet the end of either
// memory.
INLINE uint32_t copy_texel_rows(const transfer *to, source_rows source, int32_t t_step, bool split) {
    const uint32_t words_per_read = split ? 2 : 4, line = 4 * to->tile->line, address = row_address(to->tile, 0);
    // Odd rows are swapped in fours, so split texels go in pairs of reads.
    const uint32_t count = words_per_read * source.reads & ~(TOUCHES_WHOLE_VECTORS ? LANES - 1U : 3U);
    if (address + (source.rows - 1) * line + count > (split ? TMEM_HALF : TMEM_WORDS)) return 0;
    if (source.address + (source.rows - 1) * source.stride + 8 * source.reads > to->rdram->size) return 0;
    if (source.rows > 1 && line < words_per_read * source.reads) return 0; // each row overwrites the one before

    const uint8_t *const bytes = to->rdram->bytes + source.address;
    uint16_t *const tmem = to->tmem->words + address;
    uint32_t done = 0;
    for (; done < count; done += LANES) {
        const lane_set set = lanes_of(first_lanes(TOUCHES_WHOLE_VECTORS ? LANES : count - done));
        const i16v reads = (lane_numbers() + splat(done)) >> (split ? 1 : 2), none = {0};
        i16v is_odd = reads * splat(t_step) << 4 >> 15;
        if (split && any(is_odd ^ swap_halves(is_odd))) break;
        const uint8_t *from = bytes + done * 8 / words_per_read;
        uint16_t *words = tmem + done;
        for (uint32_t row = 0; row < source.rows; row++, from += source.stride, words += line, is_odd = ~is_odd) {
            const i16v first = split ? load_pairs_where(set, 0, from, none) : load_where(set, from, none);
            const i16v second = split ? load_pairs_where(set, 1, from, none) : none;
            UNROLLED for (int half = 0; half <= split; half++) {
                const i16v texels = swap_bytes(split ? unzip(first, second, half) : first);
                store_where(set, words + half * TMEM_HALF, choose(is_odd, swap_halves(texels), texels));
            }
        }
    }
    return min32(done, count) / words_per_read;
}

// Likewise for the usual palette: 16-bit colours, loaded through a 4-bit tile.
static uint32_t copy_palette(const transfer *to, uint32_t source, uint32_t reads) {
    if (source % 2 || source + 2 * reads > to->rdram->size) return 0;
    for (uint32_t read = 0; read < reads; read++) {
        const uint64_t entry = load_be16(to->rdram->bytes + source + 2 * read) * UINT64_C(0x0001000100010001);
        memcpy(to->tmem->words + (row_address(to->tile, 0) + 4 * read) % TMEM_WORDS, &entry, sizeof entry);
    }
    return reads;
}

void load_tmem(rdp_unit *unit, uint64_t word) {
    const rdp_image *image = &unit->state.texture_image;
    const rdp_tile *tile = &unit->state.tiles[rdp_tile_of(word)];
    const bool yuv = tile->format == FORMAT_YUV, wide = tile->format == FORMAT_RGBA && tile->size == SIZE_32;
    const transfer to = {.tmem = &unit->tmem,
                         .rdram = unit->rdram,
                         .tile = tile,
                         .storage = yuv    ? STORE_SPLIT_YUV
                                    : wide ? STORE_SPLIT_RGBA
                                           : STORE_WHOLE,
                         .texel_shift = rdp_texel_shift(tile)};
    const rdp_load_area area = glow64_rdp_load_area_of(word);
    const bool block = rdp_opcode_of(word) == RDP_LOAD_BLOCK, palette = rdp_opcode_of(word) == RDP_LOAD_TLUT;
    const uint32_t stride = palette && image->size == SIZE_16 ? 2 : 8;
    const uint32_t reads = (rdp_bytes_of(area.columns, image->size) + stride - 1) >> __builtin_ctz(stride);

    // Positions in the tile are counted in the 16 bits of a texture coordinate, whose wrap shows in long loads.
    const int fraction_bits = block || palette ? 3 : 5;
    const int32_t s_low = tile->s.low << 3, t_low = tile->t.low << 3, s_step = (block ? 0x80 : 0x200) >> image->size;
    const int32_t t_step = block ? tile->t.high : 0; // u1.11 rows
    const bool plain = !palette && !yuv && tile->size == image->size && (wide || tile->size != SIZE_32) &&
                       (!t_step || !tile->line) && s_low + (reads - 1) * s_step <= INT16_MAX;
    const bool plain_palette = palette && !yuv && tile->size == SIZE_4 && image->size == SIZE_16;

    const source_rows rows = {.address = rdp_texel_address(image, area.x, area.y),
                              .stride = rdp_bytes_of(image->width, image->size),
                              .rows = area.rows,
                              .reads = reads};
    if (!area.rows) return;
    const uint32_t copied = plain_palette ? copy_palette(&to, rows.address, reads)
                            : !plain      ? 0
                            : wide        ? copy_texel_rows(&to, rows, t_step, true)
                                          : copy_texel_rows(&to, rows, t_step, false);
    for (int32_t row = 0; copied < reads && row < (int32_t)area.rows; row++) {
        uint32_t source = rows.address + row * rows.stride + copied * stride;
        for (int32_t read = copied; read < (int32_t)reads; read++, source += stride) {
            int32_t s = ((int16_t)(s_low + read * s_step) - s_low) >> fraction_bits;
            int32_t t = ((int16_t)(t_low + 32 * row + (read * t_step >> 8)) - t_low) >> fraction_bits;
            uint64_t bits = read_64_bits(unit->rdram, source);
            if (palette && source % 2 == 0) bits = (bits >> 48) * 0x0001000100010001U;
            store_64_bits(&to, s, t, bits);
        }
    }
    store(unit->tmem.words + TMEM_WORDS, load(unit->tmem.words));
    unit->tmem.palettes_are_checked = false;
}

// A bit for each 16 entries whose banks differ. Load TLUT leaves them equal, so that an unfiltered texel needs one
// look-up, not three.
unsigned uneven_palettes(rdp_tmem *tmem) {
    enum { PALETTES = 16, PALETTE_WORDS = TMEM_HALF / PALETTES };
    if (tmem->palettes_are_checked) return tmem->uneven_palettes;
    tmem->palettes_are_checked = true;
    tmem->uneven_palettes = 0;
    for (int palette = 0; palette < PALETTES; palette++) {
        i16v differences = {0};
        UNROLLED for (int word = 0; word < PALETTE_WORDS; word += LANES) {
            const u64v banks = (u64v)load(tmem->words + TMEM_HALF + palette * PALETTE_WORDS + word);
            differences |= (i16v)((banks ^ banks >> 16) << 16);
        }
        tmem->uneven_palettes |= any(differences != 0) << palette;
    }
    return tmem->uneven_palettes;
}
