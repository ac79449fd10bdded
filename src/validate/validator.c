#include "validate/rules.h"

static const rdp_opcode libdragon_debug_command = 0x31; // the RDP ignores it

void report_rule(const glow64_validator *self, glow64_hazard_kind kind, glow64_severity severity, const char *text) {
    glow64_hazard hazard = {.kind = kind, .severity = severity, .text = text};
    if (was_sent(self, RDP_SET_COLOR_IMAGE)) {
        hazard.address = self->state->color_image.address;
        hazard.size = scissored_bytes(self->state);
    }
    self->report(self->user, &hazard);
}

static void sample_tile(glow64_validator *self, unsigned tile, unsigned cycle) {
    if (!(self->checked_tiles >> tile & 1)) {
        check_sampled_tile(self, tile, cycle);
        self->tile_tmem[tile] = tmem_sampled(self->state, tile);
        self->checked_tiles |= 1U << tile;
    }
    note_sampling(self, tile);
}

static void validate_draw(glow64_validator *self, const uint64_t *words) {
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    if (!self->modes_checked) {
        self->usage = mode_usage_of(self->state);
        self->checked_opcodes = self->checked_tiles = 0;
        check_modes(self);
    }
    if (!self->modes_checked || !self->target_checked) check_target(self);
    self->modes_checked = self->target_checked = true;
    if (!(self->checked_opcodes >> opcode & 1)) check_primitive_kind(self, opcode);
    self->checked_opcodes |= UINT64_C(1) << opcode;
    check_primitive(self, words);

    note_draw(self);
    if (!has_texture(opcode)) return;
    unsigned tile = rdp_tile_of(words[0]);
    if (self->usage.texel0) sample_tile(self, tile, 0);
    if (self->usage.texel1 && !self->state->modes.convert_texel0) sample_tile(self, (tile + 1) % 8, 1);
}

static void validate_tile_command(glow64_validator *self, const glow64_rdp_command *command) {
    uint64_t word = command->words[0];
    rdp_opcode opcode = rdp_opcode_of(word);
    unsigned index = rdp_tile_of(word), bit = 1U << index;
    self->checked_tiles &= ~bit;
    if (opcode == RDP_SET_TILE) {
        self->set_tiles |= bit;
        self->freshly_sized_tiles &= ~bit;
        check_set_tile(self, &self->state->tiles[index]);
    } else {
        self->sized_tiles |= bit;
        if (opcode == RDP_SET_TILE_SIZE || opcode == RDP_LOAD_TILE) self->freshly_sized_tiles |= bit;
    }
    if (rdp_is_load(opcode)) {
        check_load(self, word);
        check_load_sync(self, word, command->changes_register);
    } else if (command->changes_register) {
        check_tile_sync(self, index);
    }
}

static void set_register(glow64_validator *self, const glow64_rdp_command *command) {
    uint64_t word = command->words[0];
    rdp_opcode opcode = rdp_opcode_of(word);
    // Naming an image again starts a new picture, in which an old mistake is made anew.
    if (self->last_word[opcode] == word && opcode != RDP_SET_COLOR_IMAGE) return;
    if (command->changes_register) check_pipe_sync(self, word);
    self->last_word[opcode] = word;
    if (opcode == RDP_SET_SCISSOR || opcode == RDP_SET_DEPTH_IMAGE) self->target_checked = false;
    if (opcode == RDP_SET_OTHER_MODES || opcode == RDP_SET_COMBINE || opcode == RDP_SET_COLOR_IMAGE)
        self->modes_checked = false;
}

void glow64_validate(glow64_validator *self, const glow64_rdp_command *command) {
    const uint64_t *words = command->words;
    self->state = command->state;
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    if (rdp_is_primitive(opcode)) {
        validate_draw(self, words);
    } else if (rdp_is_load(opcode) || opcode == RDP_SET_TILE || opcode == RDP_SET_TILE_SIZE) {
        validate_tile_command(self, command);
    } else if (opcode >= RDP_SYNC_LOAD && opcode <= RDP_SYNC_FULL) {
        note_sync(self, opcode);
    } else if (opcode > RDP_SYNC_FULL && opcode != libdragon_debug_command) {
        set_register(self, command);
    } else if (opcode != RDP_NO_OP && opcode != libdragon_debug_command) {
        NOTE(self, PRIMITIVE, "the RDP is sent a word that is no command, and skips it");
    }
    self->clock++;
}
