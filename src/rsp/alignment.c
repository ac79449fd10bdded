// DMA drops the low three bits of both addresses. That is harmless if they are the same, and microcode may also allow
// for it, as libdragon's queue and mixer do:
//
// - It reads, and steps over the bytes that it did not ask for. So those are marked, and only their use is a mistake,
//   or a load that runs over the end of what arrived.
// - It reads those bytes in order to put them back. So a write is sound if the same address has just been read.
#include "rsp/state.h"

// Marks slow every load down. Code that has stepped over them a few times always will, and code that has not used them
// within a few more transfers is not going to.
enum { TRIALS = 4, TRANSFERS_TO_WAIT = 8, RA = 31 };

static uint32_t asked_address(const rsp_transfer *transfer) { return transfer->rdram_address + transfer->rdram_skew; }

static void report(const glow64_rsp *rsp, const rsp_transfer *transfer) {
    rsp->desc.misaligned(rsp->desc.user, asked_address(transfer), transfer->to_rdram);
}

void glow64_rsp_end_trial(glow64_rsp *rsp) {
    rsp_alignment *self = &rsp->alignment;
    glow64_rsp_unmark(rsp, MARK_UNASKED);
    if (self->has_used_unasked) report(rsp, &self->on_trial);
    self->has_used_unasked = false;
    self->transfers_left = rsp->marks.cut_off = 0;
}

// Transfers are started by a shared routine, so its caller tells them apart.
static rsp_read_site *site_of(glow64_rsp *rsp) {
    rsp_alignment *self = &rsp->alignment;
    uint32_t key = rsp->activity.code_address << 8 ^ rsp->scalars[RA];
    for (size_t i = 0; i < COUNT_OF(self->sites); i++)
        if (self->sites[i].key == key) return &self->sites[i];
    rsp_read_site *oldest = &self->sites[self->site_count++ % COUNT_OF(self->sites)];
    *oldest = (rsp_read_site){.key = key};
    return oldest;
}

static void check_read(glow64_rsp *rsp, const rsp_transfer *transfer) {
    rsp_alignment *self = &rsp->alignment;
    rsp_read_site *site = site_of(rsp);
    site->address = asked_address(transfer);
    bool is_only_to_put_back = bit_field(transfer->length, 0, 20) == 0; // one doubleword
    if (is_only_to_put_back || self->transfers_left || site->trials == TRIALS) return;
    site->trials++;
    rsp->dma.queued.is_on_trial = true;
    self->on_trial = *transfer;
    self->transfers_left = TRANSFERS_TO_WAIT;
}

static void check_write(glow64_rsp *rsp, const rsp_transfer *transfer) {
    rsp_alignment *self = &rsp->alignment;
    if (asked_address(&self->on_trial) == asked_address(transfer) &&
        self->on_trial.memory_address != transfer->memory_address) {
        glow64_rsp_unmark(rsp, MARK_UNASKED);
        self->has_used_unasked = false;
    }
    for (size_t i = 0; i < COUNT_OF(self->sites); i++)
        if (self->sites[i].address == asked_address(transfer)) return;
    report(rsp, transfer);
}

void glow64_rsp_check_alignment(glow64_rsp *rsp) {
    rsp_request *request = &rsp->dma.queued;
    uint32_t length = request->length;
    if (rsp->alignment.transfers_left && !--rsp->alignment.transfers_left) glow64_rsp_end_trial(rsp);
    bool has_odd_pitch = bit_field(length, 12, 8) && (bit_field(length, 20, 12) + bit_field(length, 0, 12) + 1) % 8;
    request->is_on_trial = false;
    if (request->rdram_address % 8 == request->memory_address % 8 && !has_odd_pitch) return;

    const rsp_transfer transfer = transfer_of(request);
    bool in_imem = transfer.memory_address & GLOW64_RSP_IMEM;
    // IMEM is written out only as a source of zeros, by loaders that clear memory.
    if (in_imem && transfer.to_rdram) return;
    if (has_odd_pitch || in_imem || transfer.rdram_skew < transfer.memory_skew || glow64_rsp_halted(rsp))
        report(rsp, &transfer);
    else if (transfer.to_rdram)
        check_write(rsp, &transfer);
    else
        check_read(rsp, &transfer);
}

void glow64_rsp_mark_unasked(glow64_rsp *rsp) {
    rsp_transfer *transfer = &rsp->dma.active;
    for (unsigned i = transfer->memory_skew; i < transfer->rdram_skew; i++)
        glow64_rsp_mark(rsp, transfer->rdram_address + i, MARK_UNASKED);
    transfer->is_on_trial = false;
    rsp->marks.cut_off = (transfer->memory_address & ADDRESS_MASK) + rsp->marks.row_to_dmem;
    glow64_rsp_map_care(&rsp->marks);
}
