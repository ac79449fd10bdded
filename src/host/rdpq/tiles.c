// Tile descriptors, the three loads, and the automatic placing of textures in TMEM.
#include "host/context.h"
#include "host/rdpq/steps.h"
#include "host/rdpq/tmem.h"

#include "base/bits.h"

// In TMEM's 8-byte words.
static struct placing {
    int depth; // of begin and end
    int next, latest, limit;
} placing;

void glow64_tiles_reset(void) { placing = (struct placing){0}; }

static void run_placing(const void *payload) {
    int words = *(const int *)payload;
    if (words < 0) {
        assertf(placing.depth > 0, "incorrect usage of auto-TMEM: unpaired begin/end");
        placing.depth--;
    } else if (words > 0) {
        placing.latest = placing.next;
        placing.next += words;
        assertf(placing.next <= placing.limit, "TMEM is full, cannot load more data");
    } else if (placing.depth++ == 0) {
        placing = (struct placing){.depth = 1, .limit = GLOW64_TMEM_SIZE / 8};
    }
}

// 0 begins, a size moves on, and -1 ends.
void rdpq_set_tile_autotmem(int16_t tmem_bytes) {
    assertf(tmem_bytes < 0 || tmem_bytes % 8 == 0, "tmem_bytes must be a multiple of 8");
    SUBMIT(run_placing, int, tmem_bytes < 0 ? -1 : tmem_bytes / 8);
}

typedef struct {
    uint64_t word;
    bool reuse;
} placed_tile;

static void run_placed_tile(const void *payload) {
    const placed_tile *tile = payload;
    placing.limit = min32(placing.limit, glow64_tmem_capacity(bit_field(tile->word, 51, 5)) / 8);
    glow64_stream_word(tile->word + glow64_field(tile->reuse ? placing.latest : placing.next, 32, 10));
}

// Without a mask, a coordinate can only clamp.
static uint64_t axis_fields(const struct glow64_tile_axis *axis, char name) {
    assertf(axis->shift >= -5 && axis->shift <= 10, "invalid %c shift %d: must be in [-5..10]", name, axis->shift);
    return glow64_field(axis->clamp || !axis->mask, 9, 1) | glow64_field(axis->mirror, 8, 1) |
           glow64_field(axis->mask, 4, 4) | glow64_field(axis->shift, 0, 4);
}

void rdpq_set_tile(rdpq_tile_t tile, tex_format_t format, int32_t tmem_addr, uint16_t tmem_pitch,
                   const rdpq_tileparms_t *parms) {
    rdpq_tileparms_t given = parms ? *parms : (rdpq_tileparms_t){0};
    bool automatic = tmem_addr & (RDPQ_AUTOTMEM | RDPQ_AUTOTMEM_REUSE(0));
    assertf(automatic || tmem_addr % 8 == 0, "invalid tmem_addr %d: must be multiple of 8", tmem_addr);
    assertf(tmem_pitch % 8 == 0, "invalid tmem_pitch %d: must be multiple of 8", tmem_pitch);
    uint64_t fields = glow64_field(format, 51, 5) | glow64_field(tmem_pitch / 8, 41, 9) |
                      glow64_field(automatic ? tmem_addr : tmem_addr / 8, 32, 9) | glow64_field(tile, 24, 3) |
                      glow64_field(given.palette, 20, 4) | axis_fields(&given.s, 's');
    uint64_t word = glow64_command(RDP_SET_TILE, fields | axis_fields(&given.t, 't') << 10);
    glow64_will_change(AUTOSYNC_TILE(tile & 7));
    if (automatic)
        SUBMIT(run_placed_tile, placed_tile, word, (tmem_addr & RDPQ_AUTOTMEM_REUSE(0)) != 0);
    else
        glow64_submit_command(&word, 1);
}

// libdragon's far edges are exclusive, and the RDP's a whole texel less.
void rdpq_set_tile_size_fx(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t s1, uint16_t t1) {
    assertf(max32(max32(s0, t0), max32(s1, t1)) <= 1024 * 4, "texture coordinates must be smaller than 1024");
    glow64_submit_word(RDP_SET_TILE_SIZE, glow64_corners(s0, t0, s1 - 4, t1 - 4) | glow64_field(tile, 24, 3),
                       AUTOSYNC_TILE(tile & 7));
}

static void submit_load(unsigned opcode, rdpq_tile_t tile, uint64_t corners, uint32_t changes) {
    glow64_submit_word(opcode, corners | glow64_field(tile, 24, 3), AUTOSYNC_TMEM(0) | changes);
    glow64_busy |= AUTOSYNC_TILE(tile & 7);
}

void rdpq_load_tile_fx(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t s1, uint16_t t1) {
    submit_load(RDP_LOAD_TILE, tile, glow64_corners(s0, t0, s1 - 4, t1 - 4), AUTOSYNC_TILE(tile & 7));
}

void glow64_load_tile(rdpq_tile_t tile, int32_t s0, int32_t t0, int32_t s1, int32_t t1) {
    assertf(min32(min32(s0, t0), min32(s1, t1)) >= 0, "texture coordinates must be positive");
    assertf(max32(max32(s0, t0), max32(s1, t1)) < 1024 * 4, "texture coordinates must be smaller than 1024");
    rdpq_load_tile_fx(tile, s0, t0, s1, t1);
}

void rdpq_load_block_fx(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t num_texels, uint16_t dxt) {
    submit_load(RDP_LOAD_BLOCK, tile, glow64_corners(s0, t0, num_texels - 1, dxt), 0);
}

void rdpq_load_block(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t num_texels, uint16_t tmem_pitch) {
    assertf(num_texels <= 2048, "invalid num_texels %d: must be smaller than 2048", num_texels);
    assertf(tmem_pitch && tmem_pitch % 8 == 0, "invalid tmem_pitch %d: must be multiple of 8", tmem_pitch);
    rdpq_load_block_fx(tile, s0, t0, num_texels, glow64_rows_per_word(tmem_pitch / 8));
}

void rdpq_load_tlut_raw(rdpq_tile_t tile, int color_idx, int num_colors) {
    int first = color_idx & 255, last = (color_idx + num_colors - 1) & 255;
    submit_load(RDP_LOAD_TLUT, tile, glow64_corners(4 * first, 0, 4 * last, 0), 0);
}
