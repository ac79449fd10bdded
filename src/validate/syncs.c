// The RDP starts a command while the pixels of the last one are still in its pipeline. A sync is only a pause, long
// enough for them to pass the stages concerned. So a longer sync does the job of a shorter one, and so do enough other
// commands.
#include "validate/rules.h"

enum { SYNC_LOAD_CYCLES = 25, SYNC_TILE_CYCLES = 33, SYNC_PIPE_CYCLES = 50, TMEM_BYTES_PER_CYCLE = 8 };

// The bits of Set Other Modes that the RDP reads. libdragon keeps flags of its own in the others.
static const uint64_t real_mode_bits = 0x00BFFFF0FFFF7FFF;

void note_draw(glow64_validator *self) {
    self->busy.drawn = true;
    self->busy.pipe_free_at = self->clock + SYNC_PIPE_CYCLES;
}

void note_sampling(glow64_validator *self, unsigned tile) {
    busy_units *busy = &self->busy;
    if (self->clock > busy->tmem_free_at) busy->tmem = 0;
    busy->loading_tiles &= ~(1U << tile);
    busy->tmem |= self->tile_tmem[tile];
    busy->tmem_free_at = self->clock + SYNC_LOAD_CYCLES;
    busy->tile_free_at[tile] = self->clock + SYNC_TILE_CYCLES;
}

void note_sync(glow64_validator *self, rdp_opcode opcode) {
    unsigned cycles = opcode == RDP_SYNC_LOAD   ? SYNC_LOAD_CYCLES
                      : opcode == RDP_SYNC_TILE ? SYNC_TILE_CYCLES
                                                : SYNC_PIPE_CYCLES;
    self->clock += cycles - 1; // every command counts as one
    if (cycles == SYNC_PIPE_CYCLES) self->busy.drawn = false;
}

static bool blender_takes(const rdp_modes *modes, rdp_blend_color color) {
    for (unsigned cycle = 0; cycle <= (modes->cycle_type == CYCLE_TWO); cycle++) {
        const rdp_blend_cycle *blend = &modes->blend[cycle];
        if (blend->p == color || blend->q == color || (color == BLEND_FOG_COLOR && blend->a == BLEND_A_FOG))
            return true;
    }
    return false;
}

// Whether the latest draw reads the register that this command changes.
static bool draw_depends_on(const glow64_validator *self, uint64_t word) {
    const rdp_modes *modes = &self->state->modes;
    const mode_usage *usage = &self->usage;
    bool combines = uses_combiner(modes);
    switch (rdp_opcode_of(word)) {
    case RDP_SET_OTHER_MODES: return (word ^ self->last_word[RDP_SET_OTHER_MODES]) & real_mode_bits;
    case RDP_SET_COLOR_IMAGE: return true;
    case RDP_SET_COMBINE: return combines;
    case RDP_SET_DEPTH_IMAGE: return uses_depth(modes);
    case RDP_SET_FILL_COLOR: return modes->cycle_type == CYCLE_FILL;
    case RDP_SET_FOG_COLOR: return combines && blender_takes(modes, BLEND_FOG_COLOR);
    case RDP_SET_BLEND_COLOR: return combines && (modes->alpha_test || blender_takes(modes, BLEND_BLEND_COLOR));
    case RDP_SET_ENV_COLOR: return uses_input(usage, INPUT_ENV) || uses_input(usage, INPUT_ENV_ALPHA);
    case RDP_SET_KEY_R:
    case RDP_SET_KEY_GB:
        return (combines && modes->chroma_key) || uses_input(usage, INPUT_KEY_CENTER) ||
               uses_input(usage, INPUT_KEY_SCALE);
    case RDP_SET_CONVERT:
        return (combines && !(modes->filter[0] && modes->filter[1])) || uses_input(usage, INPUT_K4) ||
               uses_input(usage, INPUT_K5);
    default: return false;
    }
}

// Each of the three reports a missing sync once, and carries on as if it had been there.

void check_pipe_sync(glow64_validator *self, uint64_t word) {
    rdp_opcode opcode = rdp_opcode_of(word);
    bool travels_with_draw = opcode == RDP_SET_PRIM_COLOR || opcode == RDP_SET_PRIM_DEPTH || opcode == RDP_SET_SCISSOR;
    if (!self->busy.drawn || travels_with_draw) return;
    if (self->clock > self->busy.pipe_free_at || !draw_depends_on(self, word)) {
        NOTE(self, MISSING_SYNC, "a setting changes without Sync Pipe, though the draw before it cannot be affected");
        return;
    }
    self->busy.drawn = false;
    FAIL(self, MISSING_SYNC, "Sync Pipe is missing: the new setting leaks into the last pixels of the draw before it");
}

void check_tile_sync(glow64_validator *self, unsigned tile) {
    uint64_t *free_at = &self->busy.tile_free_at[tile];
    if (!*free_at || self->clock > *free_at) return;
    *free_at = 0;
    FAIL(self, MISSING_SYNC, "Sync Tile is missing: a tile changes while a draw or a load still uses it");
}

void check_load_sync(glow64_validator *self, uint64_t word, bool resizes_tile) {
    busy_units *busy = &self->busy;
    unsigned tile = rdp_tile_of(word);
    if (resizes_tile && !(busy->loading_tiles >> tile & 1)) check_tile_sync(self, tile); // loads wait for each other
    busy->loading_tiles |= 1U << tile;
    if (self->clock <= busy->tmem_free_at && (busy->tmem & tmem_loaded(self->state, word))) {
        busy->tmem = 0;
        FAIL(self, MISSING_SYNC, "Sync Load is missing: a load overwrites texels that are still being drawn");
    }
    rdp_load_area area = glow64_rdp_load_area_of(word);
    self->clock += area.rows * rdp_bytes_of(area.columns, self->state->texture_image.size) / TMEM_BYTES_PER_CYCLE;
    busy->tile_free_at[tile] = self->clock + SYNC_TILE_CYCLES;
}
