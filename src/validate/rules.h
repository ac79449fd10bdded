// The validator's rules, a file for each subject.
#pragma once

#include "validate/validator.h"

void report_rule(const glow64_validator *self, glow64_hazard_kind kind, glow64_severity severity, const char *text);

// What libdragon calls an error is a failure here, and its warnings are notes.
#define FAIL(self, kind, text) report_rule(self, GLOW64_HAZARD_##kind, GLOW64_SEVERITY_FAILURE, text)
#define NOTE(self, kind, text) report_rule(self, GLOW64_HAZARD_##kind, GLOW64_SEVERITY_NOTE, text)
#define HANG(self, text) report_rule(self, GLOW64_HAZARD_RDP_HANG, GLOW64_SEVERITY_ERROR, text)
// For a mistake that is only a note where it cannot reach a pixel.
#define FAIL_IF_SEEN(self, seen, kind, text) ((seen) ? FAIL(self, kind, text) : NOTE(self, kind, text))

static inline bool was_sent(const glow64_validator *self, rdp_opcode opcode) { return self->last_word[opcode] != 0; }

// targets.c: the images and the scissor, at the first draw after they or the modes change.
void check_target(const glow64_validator *self);

// modes.c: the modes, the combiner and the blender, likewise.
void check_modes(const glow64_validator *self);

// primitives.c: whether a kind of primitive has what the modes need, and then each one's own numbers.
void check_primitive_kind(const glow64_validator *self, rdp_opcode opcode);
void check_primitive(const glow64_validator *self, const uint64_t *words);

// textures.c
void check_set_tile(const glow64_validator *self, const rdp_tile *tile);
void check_load(const glow64_validator *self, uint64_t word);
void check_sampled_tile(const glow64_validator *self, unsigned index, unsigned cycle);

// syncs.c
void note_draw(glow64_validator *self);
void note_sampling(glow64_validator *self, unsigned tile);
void note_sync(glow64_validator *self, rdp_opcode opcode);
void check_pipe_sync(glow64_validator *self, uint64_t word);
void check_tile_sync(glow64_validator *self, unsigned tile);
void check_load_sync(glow64_validator *self, uint64_t word, bool resizes_tile);
