#include "rdp/memory/window.h"

// Bytes out of reach read as zero, and are not written.
void copy_window(pipeline *p, rdp_extent reach, rdp_extent wanted, window_copy way) {
    glow64_rdram *rdram = p->unit.rdram;
    if (way == COPY_ASIDE) {
        memset(p->spare_bytes, 0, sizeof p->spare_bytes);
        memset(p->spare_hidden, 0, sizeof p->spare_hidden);
    }
    // The window may wrap round the end of the addresses, and then meets the reach in its second lap.
    for (int32_t lap = 0; lap <= RDP_ADDRESS_MASK + 1; lap += RDP_ADDRESS_MASK + 1) {
        const int32_t start = (int32_t)(wanted.address & RDP_ADDRESS_MASK) - lap;
        const int32_t begin = max32(start, reach.address), end = min32(start + wanted.size, reach.address + reach.size);
        if (begin >= end) continue;
        uint8_t *const real[] = {rdram->bytes + begin, rdram->hidden + begin / 2};
        uint8_t *const spare[] = {p->spare_bytes + (begin - start), p->spare_hidden + (begin - start) / 2};
        for (int plane = 0; plane < 2; plane++)
            memcpy(way == COPY_ASIDE ? spare[plane] : real[plane], way == COPY_ASIDE ? real[plane] : spare[plane],
                   (end - begin) >> plane);
    }
}
