// Follows marked bytes from a DMA to their use.
#include "rsp/state.h"

// A load or store touches at most this many bytes either side of its address.
enum { REACH = 15 };

static void take_care_near(rsp_marks *all, uint32_t start, uint32_t end) {
    int32_t first = max32((int32_t)start - REACH, 0);
    memset(all->needs_care + first, true, min32((int32_t)end + REACH, GLOW64_RSP_MEMORY_SIZE) - first);
}

void glow64_rsp_map_care(rsp_marks *all) {
    memset(all->needs_care, false, sizeof all->needs_care);
    take_care_near(all, GLOW64_RSP_MEMORY_SIZE, GLOW64_RSP_MEMORY_SIZE);
    if (all->any) take_care_near(all, all->start, all->end);
    if (all->cut_off) take_care_near(all, all->cut_off, all->cut_off);
}

bool glow64_rsp_mark(glow64_rsp *rsp, uint32_t rdram_address, uint8_t marks) {
    rsp_marks *all = &rsp->marks;
    uint32_t offset = rdram_address - rsp->dma.active.rdram_address;
    if (offset >= all->row_to_dmem) return false;
    uint32_t address = (rsp->dma.active.memory_address & ADDRESS_MASK) + offset;
    all->bytes[address] |= marks;
    // The CPU asks for no more than it wants, but for rounding up.
    if (glow64_rsp_halted(rsp) && offset + 7 < all->row_to_dmem) all->used |= marks;
    for (; marks; marks &= marks - 1) {
        all->origins[__builtin_ctz(marks)] = rsp->dma.active;
        all->origins[__builtin_ctz(marks)].length = all->row_to_dmem;
    }
    if (!all->any || address < all->start) all->start = address;
    if (!all->any || address >= all->end) all->end = address + 1;
    all->any = true;
    take_care_near(all, address, address + 1);
    return true;
}

static void trim(rsp_marks *all) {
    uint32_t start = all->start;
    while (all->start < all->end && !all->bytes[all->start]) all->start++;
    all->any = all->start < all->end;
    if (all->start != start) glow64_rsp_map_care(all);
}

void glow64_rsp_unmark(glow64_rsp *rsp, uint8_t marks) {
    rsp_marks *all = &rsp->marks;
    glow64_rsp_report_marks(rsp);
    for (uint32_t address = all->start; address < all->end; address++) all->bytes[address] &= ~marks;
    trim(all);
}

void glow64_rsp_move_marks(glow64_rsp *rsp, const rsp_transfer *transfer, uint32_t size) {
    rsp_marks *all = &rsp->marks;
    uint32_t address = transfer->memory_address & ADDRESS_MASK;
    if (!transfer->to_rdram) memset(all->bytes + address, 0, size);
    // Microcode also saves parts of DMEM with whatever lies in them, and puts eight bytes back to change one word.
    for (size_t i = 0; transfer->to_rdram && i < GLOW64_RSP_MARKS; i++) {
        const rsp_transfer *origin = &all->origins[i];
        bool is_copy = origin->memory_address == transfer->memory_address && origin->length == size &&
                       origin->rdram_address != transfer->rdram_address;
        for (uint32_t at = address; is_copy && at < address + size; at++) all->used |= all->bytes[at] & 1U << i;
    }
    trim(all);
}

void glow64_rsp_report_marks(glow64_rsp *rsp) {
    uint8_t used = rsp->marks.used;
    rsp->marks.used = 0;
    if (used & ~MARK_UNASKED && rsp->desc.used_marks) rsp->desc.used_marks(rsp->desc.user, used & ~MARK_UNASKED);
    if (used & MARK_UNASKED) rsp->alignment.has_used_unasked = true;
}
