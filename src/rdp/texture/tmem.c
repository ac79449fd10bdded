// Loads from RDRAM into TMEM, 64 bits at a time.
//
// Odd rows have the halves of each 64 bits swapped, so that the four texels of a filter's square lie in four
// different banks. 32-bit and YUV texels are split over both halves of TMEM, and a palette entry fills all four banks.
#include "rdp/pipeline.h"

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

// What store_64_bits comes to for a row of plain texels that meets the end of neither memory. Returns whether it is
// one.
INLINE bool copy_row(const transfer *to, uint32_t source, uint32_t bytes, int32_t t) {
    uint32_t address = row_address(to->tile, t) % TMEM_WORDS, done = 0;
    if (address + bytes / 2 > TMEM_WORDS || source + bytes > to->rdram->size) return false;
    const uint8_t *from = to->rdram->bytes + source;
    uint16_t *words = to->tmem->words + address;
    typedef uint64_t u64v __attribute__((vector_size(VECTOR_BYTES)));
    for (; done + VECTOR_BYTES <= bytes; done += VECTOR_BYTES) {
        u64v bits = (u64v)swap_bytes(load(from + done));
        store(words + done / 2, (i16v)(t & 1 ? bits << 32 | bits >> 32 : bits));
    }
    for (; done < bytes; done += 8)
        store_64_bits(to, (int32_t)(done / 2 << to->texel_shift), t, load_be64(from + done));
    return true;
}

void load_tmem(rdp_unit *unit, uint64_t word) {
    const rdp_image *image = &unit->state.texture_image;
    const rdp_tile *tile = &unit->state.tiles[rdp_tile_of(word)];
    const bool yuv = tile->format == FORMAT_YUV, wide = tile->format == FORMAT_RGBA && tile->size == SIZE_32;
    const transfer to = {&unit->tmem, unit->rdram, tile,
                         yuv    ? STORE_SPLIT_YUV
                         : wide ? STORE_SPLIT_RGBA
                                : STORE_WHOLE,
                         rdp_texel_shift(tile)};
    const rdp_load_area area = glow64_rdp_load_area_of(word);
    const bool block = rdp_opcode_of(word) == RDP_LOAD_BLOCK, palette = rdp_opcode_of(word) == RDP_LOAD_TLUT;
    const uint32_t stride = palette && image->size == SIZE_16 ? 2 : 8;
    const uint32_t reads = (rdp_bytes_of(area.columns, image->size) + stride - 1) / stride;

    // Positions in the tile are counted in the 16 bits of a texture coordinate, whose wrap shows in long loads.
    const int fraction_bits = block || palette ? 3 : 5;
    const int32_t s_low = tile->s.low << 3, t_low = tile->t.low << 3, s_step = (block ? 0x80 : 0x200) >> image->size;
    const int32_t t_step = block ? tile->t.high : 0; // u1.11 rows
    const bool plain_rows = to.storage == STORE_WHOLE && !palette && !t_step && tile->size == image->size &&
                            tile->size != SIZE_32 && s_low + (reads - 1) * s_step <= INT16_MAX;

    for (int32_t row = 0; row < (int32_t)area.rows; row++) {
        uint32_t source = glow64_rdp_texel_address(image, area.x, area.y + row);
        if (plain_rows && copy_row(&to, source, 8 * reads, row)) continue;
        for (int32_t read = 0; read < (int32_t)reads; read++, source += stride) {
            int32_t s = ((int16_t)(s_low + read * s_step) - s_low) >> fraction_bits;
            int32_t t = ((int16_t)(t_low + 32 * row + (read * t_step >> 8)) - t_low) >> fraction_bits;
            uint64_t bits = read_64_bits(unit->rdram, source);
            if (palette && source % 2 == 0) bits = (bits >> 48) * 0x0001000100010001U;
            store_64_bits(&to, s, t, bits);
        }
    }
    unit->tmem.palette_banks = PALETTE_UNKNOWN;
}

// Load TLUT leaves the banks equal, so that an unfiltered texel needs one look-up, not three.
bool palette_banks_agree(rdp_tmem *tmem) {
    if (tmem->palette_banks == PALETTE_UNKNOWN) {
        i16v differences = {0}, same_entry = (lane_numbers() & 3) != 3;
        for (const uint16_t *at = tmem->words + TMEM_HALF; at < tmem->words + TMEM_WORDS; at += LANES)
            differences |= load(at) ^ load(at + 1);
        tmem->palette_banks = any((differences != 0) & same_entry) ? PALETTE_DIFFERS : PALETTE_SAME_IN_ALL_BANKS;
    }
    return tmem->palette_banks == PALETTE_SAME_IN_ALL_BANKS;
}
