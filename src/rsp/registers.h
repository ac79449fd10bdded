// The registers that microcode uses around each DMA, which native code reaches without a call. DMA must have been
// brought up to date.
#pragma once

#include "rsp/state.h"

static inline bool is_dma_address(glow64_rsp_register index) { return index <= GLOW64_SP_DRAM_ADDR; }
static inline bool tells_of_dma(glow64_rsp_register index) {
    return index >= GLOW64_SP_STATUS && index <= GLOW64_SP_DMA_BUSY;
}

static inline void write_dma_address(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value) {
    if (index == GLOW64_SP_MEM_ADDR)
        rsp->dma.queued.memory_address = value;
    else
        rsp->dma.queued.rdram_address = value;
}

static inline uint32_t read_dma_state(const glow64_rsp *rsp, glow64_rsp_register index) {
    const rsp_dma *dma = &rsp->dma;
    if (index != GLOW64_SP_STATUS) return index == GLOW64_SP_DMA_FULL ? dma->full : dma->busy;
    return rsp->status | (dma->busy ? STATUS_DMA_BUSY : 0) | (dma->full ? STATUS_DMA_FULL : 0);
}
