// The queue that carries work to the RSP and the RDP. As on a console, its results are there only after a wait.
#pragma once

#include "n64sys.h"

#define RSPQ_MAX_COMMAND_SIZE 62
#define RSPQ_MAX_SHORT_COMMAND_SIZE 16

void rspq_init(void);
void rspq_close(void);
void rspq_flush(void);
void rspq_noop(void);
void rspq_wait(void);

// A syncpoint follows the RSP, not the RDP: only after rdpq_fence does it say that drawing has ended.
typedef int rspq_syncpoint_t;
rspq_syncpoint_t rspq_syncpoint_new(void);
rspq_syncpoint_t rspq_syncpoint_new_cb(void (*callback)(void *), void *argument);
bool rspq_syncpoint_check(rspq_syncpoint_t syncpoint);
void rspq_syncpoint_wait(rspq_syncpoint_t syncpoint);
void rspq_call_deferred(void (*callback)(void *), void *argument);

typedef struct rspq_block_s rspq_block_t;
void rspq_block_begin(void);
rspq_block_t *rspq_block_end(void);
void rspq_block_run(rspq_block_t *block);
void rspq_block_free(rspq_block_t *block);

// Raw commands, of `size` 32-bit words. The host takes the RDP's own commands, under RDPQ_OVL_ID.
typedef struct {
    uint32_t words[RSPQ_MAX_COMMAND_SIZE];
    int size, written;
} rspq_write_t;

rspq_write_t rspq_write_begin(uint32_t overlay, uint32_t command, int size);
static inline void rspq_write_arg(rspq_write_t *write, uint32_t value) {
    assertf(write->written < write->size, "more than the %d words given to rspq_write_begin", write->size);
    write->words[write->written++] |= value;
}
void rspq_write_end(rspq_write_t *write);

void glow64_rspq_write(uint32_t overlay, const uint32_t *command_and_words, size_t size);
#define rspq_write(overlay, ...)                                                                                       \
    glow64_rspq_write(overlay, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

// A game's own microcode needs the ROM.
typedef struct {
    const char *name;
} rsp_ucode_t;
#define DEFINE_RSP_UCODE(ucode, ...) rsp_ucode_t ucode = {#ucode}
GLOW64_LACKS uint32_t rspq_overlay_register(rsp_ucode_t *ucode);
GLOW64_LACKS void rspq_overlay_register_static(rsp_ucode_t *ucode, uint32_t overlay);
GLOW64_LACKS void rspq_overlay_unregister(uint32_t overlay);
GLOW64_LACKS void *rspq_overlay_get_state(rsp_ucode_t *ucode);
GLOW64_LACKS void rspq_highpri_begin(void);
GLOW64_LACKS void rspq_highpri_end(void);
GLOW64_LACKS void rspq_highpri_sync(void);
GLOW64_LACKS void rsp_init(void);
GLOW64_LACKS void rsp_load(rsp_ucode_t *ucode);
GLOW64_LACKS void rsp_run(void);
