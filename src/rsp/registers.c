// Coprocessor 0: the registers that the RSP and the CPU share.
#include "rsp/registers.h"

enum { CLEAR_BROKE = 1 << 2, SIGNAL_COUNT = 8 };

static void set_interrupt(const glow64_rsp *rsp, bool raised) {
    if (rsp->desc.interrupt) rsp->desc.interrupt(rsp->desc.user, raised);
}

void glow64_rsp_break(glow64_rsp *rsp) {
    if (rsp->alignment.transfers_left) glow64_rsp_end_trial(rsp);
    rsp->status |= STATUS_HALTED | STATUS_BROKE;
    rsp->deadline = 0;
    if (rsp->status & STATUS_INTERRUPT_ON_BREAK) set_interrupt(rsp, true);
}

static void write_status(glow64_rsp *rsp, uint32_t value) {
    apply_clear_set(&rsp->status, STATUS_HALTED, value);
    if (rsp->status & STATUS_HALTED) rsp->deadline = 0;
    if (value & CLEAR_BROKE) rsp->status &= ~STATUS_BROKE;
    // Single step, interrupt on break, and the signals.
    for (unsigned i = 0; i < 2 + SIGNAL_COUNT; i++)
        apply_clear_set(&rsp->status, STATUS_SINGLE_STEP << i, value >> (5 + 2 * i));
    unsigned interrupt = bit_field(value, 3, 2);
    if (interrupt == 1 || interrupt == 2) set_interrupt(rsp, interrupt == 2);
}

uint32_t glow64_rsp_read_cop0(glow64_rsp *rsp, glow64_rsp_register index, uint64_t when) {
    const rsp_dma *dma = &rsp->dma;
    if (dma->row_ends <= when) glow64_rsp_advance_dma(rsp, when);
    rsp->saw_dma_busy = dma->busy && index < GLOW64_SP_SEMAPHORE;
    switch (index) {
    case GLOW64_SP_MEM_ADDR: return dma->active.memory_address;
    case GLOW64_SP_DRAM_ADDR: return dma->active.rdram_address;
    case GLOW64_SP_RD_LEN:
    case GLOW64_SP_WR_LEN: return dma->active.length;
    case GLOW64_SP_STATUS:
    case GLOW64_SP_DMA_FULL:
    case GLOW64_SP_DMA_BUSY: return read_dma_state(rsp, index);
    case GLOW64_SP_SEMAPHORE: {
        bool was_taken = rsp->semaphore;
        rsp->semaphore = true;
        return was_taken;
    }
    default: rsp->activity.dp_status_reads += index == GLOW64_DP_STATUS; return glow64_rsp_read_dp(rsp, index, when);
    }
}

void glow64_rsp_write_cop0(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value, uint64_t when) {
    if (rsp->dma.row_ends <= when) glow64_rsp_advance_dma(rsp, when);
    switch (index) {
    case GLOW64_SP_MEM_ADDR:
    case GLOW64_SP_DRAM_ADDR: write_dma_address(rsp, index, value); break;
    case GLOW64_SP_RD_LEN:
    case GLOW64_SP_WR_LEN: glow64_rsp_queue_dma(rsp, value, index == GLOW64_SP_WR_LEN, when); break;
    case GLOW64_SP_STATUS: write_status(rsp, value); break;
    case GLOW64_SP_SEMAPHORE: rsp->semaphore = false; break;
    default: glow64_rsp_write_dp(rsp, index, value, when);
    }
}

uint32_t glow64_rsp_read_register(glow64_rsp *rsp, glow64_rsp_register index) {
    if (index >= GLOW64_DP_START) return glow64_rsp_read_dp(rsp, index, rsp->now);
    return glow64_rsp_read_cop0(rsp, index, rsp->now);
}

void glow64_rsp_write_register(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value) {
    rsp->is_waiting = false;
    glow64_rsp_write_cop0(rsp, index, value, rsp->now);
}
