// Fill mode: the 32 bits of the fill colour repeat over memory, whatever the size of a pixel.
#include "rdp/window.h"

static void fill_bytes(pipeline *p, uint32_t address, uint32_t size) {
    glow64_rdram *rdram = p->unit.rdram;
    const uint32_t color = p->unit.state.fill_color;
    uint32_t done = 0;
    if (size >= VECTOR_BYTES && (address | size) % 2 == 0 && address + size <= rdram->size) {
        const i16v words = alternate(splat(color >> 16), splat(color)),
                   swapped = alternate(splat(color), splat(color >> 16));
        uint8_t *bytes = rdram->bytes, *hidden = rdram->hidden;
        for (; done < size; done += VECTOR_BYTES) {
            // The last vector overlaps the one before it.
            uint32_t at = address + min32(done, size - VECTOR_BYTES);
            i16v values = at & 2 ? swapped : words;
            store(bytes + at, swap_bytes(values));
            store_bytes(hidden + at / 2, (values & 1) * 3);
        }
    }
    for (; done < size; done++) write_byte(rdram, address + done, color >> (24 - (address + done) % 4 * 8));
}

void fill_rows(pipeline *p, rdp_row_range range) {
    const edge_rows *rows = &p->rows;
    const rdp_layout layout = p->plan.color_layout;
    for (int32_t y = range.first; y < range.end; y++) {
        int32_t index = y - rows->first, left = rows->left[index], pixels = rows->right[index] - left + 1;
        if (!rows->valid[index] || pixels <= 0) continue;
        fill_bytes(p, rdp_pixel_address(layout, y * p->unit.state.color_image.width + left),
                   pixels << layout.pixel_shift);
        if (!p->observed) continue;
        p->work.rows++;
        for (int32_t x = left; x < left + pixels; x++) report_raw_pixel(p, x, y, true);
    }
}
