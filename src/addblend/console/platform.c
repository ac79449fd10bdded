#include "../platform.h"

DEFINE_RSP_UCODE(rsp_addblend);

// The block being recorded. libdragon exports it, and has no function that asks.
extern rspq_block_t *rspq_block;

static uint32_t overlay;

void addblend_platform_open(void) { overlay = rspq_overlay_register(&rsp_addblend); }

void addblend_platform_close(void) { rspq_overlay_unregister(overlay); }

bool addblend_platform_in_block(void) { return rspq_block != NULL; }

void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]) {
    rspq_write(overlay, kernel, PhysicalAddr(source->buffer) + arguments[0],
               PhysicalAddr(target->buffer) + arguments[1], arguments[2], arguments[3]);
}
