// Follows marked bytes from a DMA to their use.
#include "rsp/state.h"

bool glow64_rsp_mark(glow64_rsp *rsp, uint32_t rdram_address, uint8_t marks) {
    rsp_marks *all = &rsp->marks;
    uint32_t offset = rdram_address - rsp->dma.active.rdram_address;
    if (offset >= all->row_to_dmem) return false;
    uint32_t address = (rsp->dma.active.memory_address & ADDRESS_MASK) + offset;
    all->bytes[address] |= marks;
    if (!all->any || address < all->start) all->start = address;
    if (!all->any || address >= all->end) all->end = address + 1;
    all->any = true;
    return true;
}

void glow64_rsp_unmark(glow64_rsp *rsp, uint8_t marks) {
    rsp_marks *all = &rsp->marks;
    for (uint32_t address = all->start; address < all->end; address++) all->bytes[address] &= ~marks;
}

void glow64_rsp_erase_marks(glow64_rsp *rsp, uint32_t address, uint32_t size) {
    rsp_marks *all = &rsp->marks;
    memset(all->bytes + address, 0, size);
    while (all->start < all->end && !all->bytes[all->start]) all->start++;
    all->any = all->start < all->end;
}

void glow64_rsp_report_marks(glow64_rsp *rsp) {
    if (rsp->marks.used && rsp->desc.used_marks) rsp->desc.used_marks(rsp->desc.user, rsp->marks.used);
    rsp->marks.used = 0;
}
