// What an API call hands to the RSP on a console: a step, which runs at once, or each time its block does.
// A step therefore sees the state at the time it runs, and a call the state at the time it is made.
#pragma once

#include "host/memory/stream.h"

#include <rdpq.h>

typedef void glow64_step(const void *payload);

// Copies the payload if it records the step.
void glow64_submit(glow64_step *step, const void *payload, size_t size);

// Submits `step` with a payload of the given type and initialisers.
#define SUBMIT(step, type, ...) glow64_submit(step, &(type){__VA_ARGS__}, sizeof(type))

// Before a draw or a kernel: tells the playback, if it asks, which line of the program this is.
void glow64_submit_caller(void);

// The resources (AUTOSYNC_*) that a draw may still be using.
extern uint32_t glow64_busy;

// Submits the syncs that changing these resources needs. Fails before rdpq_init.
void glow64_will_change(uint32_t resources);
bool glow64_rdpq_ready(void);
bool glow64_rdpq_configured(uint32_t bit);

// Before a rectangle: warns if libdragon would adjust it for the wrong cycle type. After a block, it knows of none.
void glow64_check_cycle_type(void);
void glow64_forget_cycle_type(void);

// One of the RDP's own commands, after the syncs for what it changes.
void glow64_submit_word(unsigned opcode, uint64_t fields, uint32_t changes);
void glow64_submit_command(const uint64_t *words, size_t count);

// Within a step:

// Sends one of the RDP's own commands, noting what later steps need of it.
void glow64_run_command(const uint64_t *words, size_t count);
// Sends a command that sets an image by a PhysicalAddr.
void glow64_run_raw_image(uint64_t word);

uint64_t glow64_other_modes(void);
static inline bool glow64_is_fill_or_copy(uint64_t modes) { return modes & SOM_CYCLE_COPY; }
void glow64_run_other_modes(uint64_t modes);
void glow64_run_prim_color(uint64_t word);

// Sends what the RDP needs in another form after a change of mode, or of the colour image's depth.
void glow64_send_scissor(void);
void glow64_send_fill_color(tex_format_t target);

// The RSP has waited for the RDP: a later syncpoint vouches for all work so far.
void glow64_rsp_caught_up(void);
