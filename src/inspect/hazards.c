#include "inspect/hazards.h"

const char *hazard_text(hazard kind) {
    static const char *const texts[HAZARD_KINDS] = {
        [HAZARD_NONE] = "no hazard",
        [HAZARD_NO_SYNC_PIPE] = "a missing Sync Pipe: on a console, the new setting leaks into the draw before it",
        [HAZARD_NO_SYNC_TILE] = "a missing Sync Tile: on a console, the tile changes while it is in use",
        [HAZARD_NO_SYNC_LOAD] = "a missing Sync Load: on a console, the load overwrites texels that are being drawn",
        [HAZARD_NOISE] = "the RDP's noise: a console's is different, and changes with every frame",
        [HAZARD_FILL_TRIANGLE] = "a triangle in fill mode: garbage on a console",
        [HAZARD_NO_SHADE] = "shade in a draw without shade coefficients: garbage on a console",
        [HAZARD_NO_IMAGE_READ] = "the memory colour with image read off: a console's is undefined",
    };
    return texts[kind];
}

static unsigned when(bool found, hazard kind) { return (unsigned)found << kind; }

static unsigned check_primitive(hazard_checker *checker, uint64_t word) {
    const rdp_state *state = &checker->state;
    if (!checker->usage_known) checker->usage = mode_usage_of(state);
    checker->usage_known = true;
    mode_usage usage = checker->usage;
    rdp_opcode opcode = rdp_opcode_of(word);
    bool triangle = rdp_is_triangle(opcode);

    checker->pipe_busy = true;
    if ((usage.texel0 || usage.texel1) && (triangle ? opcode & TRIANGLE_TEXTURE : rdp_is_texture_rectangle(opcode))) {
        checker->busy_tiles |= 1U << rdp_tile_of(word);
        checker->busy_tmem |= tmem_sampled(state, rdp_tile_of(word));
    }
    return when(usage.noise, HAZARD_NOISE) |
           when(triangle && state->modes.cycle_type == CYCLE_FILL, HAZARD_FILL_TRIANGLE) |
           when(usage.shade && !(triangle && (opcode & TRIANGLE_SHADE)), HAZARD_NO_SHADE) |
           when(usage.unread_memory, HAZARD_NO_IMAGE_READ);
}

static bool same_axis(const rdp_tile_axis *a, const rdp_tile_axis *b) {
    return a->low == b->low && a->high == b->high && a->mask == b->mask && a->shift == b->shift &&
           a->clamp == b->clamp && a->mirror == b->mirror;
}

static bool same_tile(const rdp_tile *a, const rdp_tile *b) {
    return a->format == b->format && a->size == b->size && a->line == b->line && a->address == b->address &&
           a->palette == b->palette && same_axis(&a->s, &b->s) && same_axis(&a->t, &b->t);
}

// Each of the three reports a missing sync once, and carries on as if it had been there.

static unsigned check_load(hazard_checker *checker, uint64_t word) {
    checker->busy_tiles |= 1U << rdp_tile_of(word);
    if (!checker->busy_tmem || !(checker->busy_tmem & tmem_loaded(&checker->state, word))) return 0;
    checker->busy_tmem = 0;
    return 1U << HAZARD_NO_SYNC_LOAD;
}

static unsigned check_tile_change(hazard_checker *checker, unsigned tile, const rdp_tile *before) {
    if (!(checker->busy_tiles >> tile & 1) || same_tile(before, &checker->state.tiles[tile])) return 0;
    checker->busy_tiles = 0;
    return 1U << HAZARD_NO_SYNC_TILE;
}

static unsigned check_pipe_change(hazard_checker *checker, uint64_t word) {
    uint64_t *last = &checker->last_word[rdp_opcode_of(word)], payload = word << 8;
    if (*last == payload) return 0;
    *last = payload;
    checker->usage_known = false;
    bool busy = checker->pipe_busy;
    checker->pipe_busy = false;
    return when(busy, HAZARD_NO_SYNC_PIPE);
}

unsigned hazard_check(hazard_checker *checker, uint64_t word) {
    rdp_opcode opcode = rdp_opcode_of(word);
    if (rdp_is_primitive(opcode)) return check_primitive(checker, word);
    rdp_tile tile_before = checker->state.tiles[rdp_tile_of(word)];
    glow64_rdp_state_apply(&checker->state, word);
    if (rdp_is_load(opcode)) return check_load(checker, word);

    switch (opcode) {
    // Syncs are pauses, so a longer one does the job of a shorter one.
    case RDP_SYNC_FULL:
    case RDP_SYNC_PIPE: checker->pipe_busy = false; __attribute__((fallthrough));
    case RDP_SYNC_TILE: checker->busy_tiles = 0; __attribute__((fallthrough));
    case RDP_SYNC_LOAD: checker->busy_tmem = 0; return 0;

    case RDP_SET_TILE:
    case RDP_SET_TILE_SIZE: return check_tile_change(checker, rdp_tile_of(word), &tile_before);

    case RDP_SET_OTHER_MODES:
    case RDP_SET_COMBINE:
    case RDP_SET_COLOR_IMAGE:
    case RDP_SET_DEPTH_IMAGE:
    case RDP_SET_FILL_COLOR:
    case RDP_SET_FOG_COLOR:
    case RDP_SET_BLEND_COLOR:
    case RDP_SET_ENV_COLOR:
    case RDP_SET_KEY_R:
    case RDP_SET_KEY_GB:
    case RDP_SET_CONVERT: return check_pipe_change(checker, word);

    default: return 0; // the primitive colour and depth, the scissor and the texture image need no sync
    }
}
