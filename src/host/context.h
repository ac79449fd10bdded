// What a program on the host runs against. Its calls reach the models in three stages:
//
//   API call ─► step ─► stream ─► queue ─► RDP and RSP
//
// A call does what libdragon does on the CPU, and submits steps (steps.h). A step, which a block can record, does what
// libdragon's microcode does. The stream (stream.h) sees which memory the resulting commands use, and keeps RDRAM equal
// to the program's own (mirror.h). The queue (queue.h) holds the commands until someone needs their result.
#pragma once

#include <glow64/host.h>
#include <glow64_libc.h>

typedef struct {
    const glow64_host_desc *desc;
    const glow64_playback *playback;
    glow64_rdram *rdram;
    glow64_rdp *rdp;
    uintptr_t stack_top; // the program's local variables lie below
} glow64_host_context;

extern glow64_host_context glow64_host;

// False outside glow64_host_run, on other threads, and while the playback's callbacks have the thread.
extern _Thread_local bool glow64_in_program;

// Sets that, and gives a checked program the console's floats: a fault stops it, and tiny results are zero.
void glow64_set_in_program(bool in_program);

// Runs a statement that calls the playback.
#define AS_PLAYBACK(statement)                                                                                         \
    do {                                                                                                               \
        bool was_in_program = glow64_in_program;                                                                       \
        glow64_set_in_program(false);                                                                                  \
        statement;                                                                                                     \
        glow64_set_in_program(was_in_program);                                                                         \
    } while (0)

// Ends the program, with this error or successfully.
_Noreturn void glow64_host_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, for what only the host cannot do.
#define glow64_host_refuse(format, ...) glow64_host_fail(format ". " GLOW64_RUNS_AS_ROM, ##__VA_ARGS__)
_Noreturn void glow64_host_end(int status);

void glow64_host_print(const char *text);
void glow64_host_hazard(glow64_hazard_kind kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Each returns its part to the state at power-on, and frees what it holds.
void glow64_assets_reset(void);
void glow64_attach_reset(void);
void glow64_cache_reset(void);
void glow64_sharing_reset(void);
void glow64_display_reset(void);
void glow64_files_reset(void);
void glow64_heap_reset(void);
void glow64_images_reset(void);
void glow64_joypad_reset(void);
void glow64_kernel_reset(void);
void glow64_libc_reset(void);
void glow64_mirror_reset(void);
void glow64_modes_reset(void);
void glow64_queue_reset(void);
void glow64_rdpq_reset(void);
void glow64_registers_reset(void);
void glow64_rspq_reset(void);
void glow64_stream_reset(void);
void glow64_textures_reset(void);
void glow64_tiles_reset(void);
