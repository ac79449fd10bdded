#include "rdp/window.h"

// Bytes out of reach read as zero, and are not written.
void copy_window(pipeline *p, rdp_extent reach, uint32_t address, uint32_t size, bool back) {
    glow64_rdram *rdram = p->unit.rdram;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t at = (address + i) & RDP_ADDRESS_MASK;
        bool inside = at - reach.address < reach.size;
        if (!back) {
            p->spare_bytes[i] = inside ? rdram->bytes[at] : 0;
            if (at & 1) p->spare_hidden[i / 2] = inside ? rdram->hidden[at / 2] : 0;
        } else if (inside) {
            rdram->bytes[at] = p->spare_bytes[i];
            if (at & 1) rdram->hidden[at / 2] = p->spare_hidden[i / 2];
        }
    }
}
