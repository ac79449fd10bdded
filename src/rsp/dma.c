// DMA runs beside the processor, one transfer active and one queued. A row's bytes move when its time is up, so
// microcode that forgets to wait sees the old data, as it would on a console.
#include "rsp/state.h"

enum { ONE_ROW = 1 << 12, ROW_BYTES_MASK = 0xFF8 };

static uint32_t row_size(const rsp_transfer *transfer) { return (transfer->length & ROW_BYTES_MASK) + 8; }

static void start_row(glow64_rsp *rsp, uint64_t when) {
    rsp->dma.row_ends = when + (100 * row_size(&rsp->dma.active) - 1) / rsp->desc.dma_rate.bytes_per_100_cycles + 1;
    if (rsp->dma.row_ends < rsp->deadline) rsp->deadline = rsp->dma.row_ends;
}

static void start_queued(glow64_rsp *rsp, uint64_t when) {
    rsp_dma *dma = &rsp->dma;
    dma->busy = dma->full;
    dma->full = false;
    dma->row_ends = NEVER;
    if (!dma->busy) return;
    dma->active = transfer_of(&dma->queued);
    if (dma->active.memory_address & GLOW64_RSP_IMEM) rsp->activity.code_address = dma->active.rdram_address;
    start_row(rsp, when + rsp->desc.dma_rate.setup_cycles);
}

void glow64_rsp_queue_dma(glow64_rsp *rsp, uint32_t length, bool to_rdram, uint64_t when) {
    rsp->dma.queued.length = length;
    rsp->dma.queued.to_rdram = to_rdram;
    rsp->dma.full = true;
    if (rsp->desc.misaligned) glow64_rsp_check_alignment(rsp);
    if (!rsp->dma.busy) start_queued(rsp, when);
}

// Moves bytes that wrap round neither memory.
static void move(glow64_rsp *rsp, const rsp_transfer *transfer, uint32_t size) {
    glow64_rdram *rdram = rsp->desc.rdram;
    bool in_imem = transfer->memory_address & GLOW64_RSP_IMEM;
    uint8_t *memory = (in_imem ? rsp->imem : rsp->dmem) + (transfer->memory_address & ADDRESS_MASK);
    if (has_marks(rsp) && !in_imem) glow64_rsp_move_marks(rsp, transfer, size);
    rsp->marks.row_to_dmem = in_imem || transfer->to_rdram ? 0 : size;
    if (transfer->is_on_trial) glow64_rsp_mark_unasked(rsp);
    if (rsp->desc.before_dma) rsp->desc.before_dma(rsp->desc.user, transfer->rdram_address, size, transfer->to_rdram);
    rsp->marks.row_to_dmem = 0;
    if (transfer->to_rdram && rsp->desc.write_rdram) {
        rsp->desc.write_rdram(rsp->desc.user, transfer->rdram_address, memory, size);
    } else if (transfer->to_rdram) {
        glow64_rdram_write(rdram, transfer->rdram_address, memory, size);
    } else {
        glow64_rdram_read(rdram, transfer->rdram_address, memory, size);
        if (in_imem) rsp->blocks.contents = 0;
    }
    if (rsp->desc.dma) rsp->desc.dma(rsp->desc.user, transfer->rdram_address, size, transfer->to_rdram);
}

static void move_row(glow64_rsp *rsp, rsp_transfer *transfer) {
    for (uint32_t left = row_size(transfer), size = 0; left; left -= size) {
        uint32_t offset = transfer->memory_address & ADDRESS_MASK;
        size = min32(left, min32(GLOW64_RSP_MEMORY_SIZE - offset, RDRAM_ADDRESS_MASK + 8 - transfer->rdram_address));
        move(rsp, transfer, size);
        transfer->memory_address = (transfer->memory_address & GLOW64_RSP_IMEM) | ((offset + size) & ADDRESS_MASK);
        transfer->rdram_address = (transfer->rdram_address + size) & RDRAM_ADDRESS_MASK;
    }
}

void glow64_rsp_advance_dma(glow64_rsp *rsp, uint64_t until) {
    rsp_transfer *active = &rsp->dma.active;
    while (rsp->dma.row_ends <= until) {
        move_row(rsp, active);
        if (bit_field(active->length, 12, 8)) {
            active->length -= ONE_ROW;
            active->rdram_address = (active->rdram_address + (active->length >> 20)) & RDRAM_ADDRESS_MASK;
            start_row(rsp, rsp->dma.row_ends);
        } else {
            active->length |= ROW_BYTES_MASK; // the counter has run past zero
            start_queued(rsp, rsp->dma.row_ends);
        }
    }
}
