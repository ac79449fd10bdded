// Fill mode: the 32 bits of the fill colour repeat over memory, whatever the size of a pixel.
#include "rdp/memory/window.h"

static void fill_bytewise(pipeline *p, uint32_t address, uint32_t size) {
    for (uint32_t at = address; at < address + size; at++)
        write_byte(p->unit.rdram, at, p->unit.state.fill_color >> (24 - at % 4 * 8));
}

void fill_rows(pipeline *p) {
    const row_list *rows = &p->rows;
    const rdp_layout layout = p->plan.color_layout;
    const image_view memory = view_of(p, (rdp_layout){.pixel_shift = 1}, p->plan.color_reach, true);
    const uint32_t color = p->unit.state.fill_color, width = p->unit.state.color_image.width;
    const i16v even = alternate(splat(color >> 16), splat(color)), odd = alternate(splat(color), splat(color >> 16));
    const stored_words from_even = to_stored(even, (even & 1) * 3), from_odd = to_stored(odd, (odd & 1) * 3);

    for (int32_t row = 0; row <= rows->last; row++) {
        const int32_t y = rows->y[row], left = rows->left[row], pixels = rows->pixels[row];
        if (!pixels) continue;
        const uint32_t address = rdp_pixel_address(layout, y * width + left), size = pixels << layout.pixel_shift;
        if ((address | size) % 2 || address + size > p->unit.rdram->size) {
            fill_bytewise(p, address, size);
        } else {
            const stored_words values = address & 2 ? from_odd : from_even;
            int32_t word = address / 2, remaining = size / 2;
            for (; remaining >= LANES; word += LANES, remaining -= LANES) {
                store(memory.bytes + 2 * word, values.words);
                memcpy(memory.hidden + word, &values.hidden, LANES);
            }
            if (remaining) write_words(p, memory, word, lanes_of(first_lanes(remaining)), values);
        }
        if (!p->observed) continue;
        p->work.rows++;
        for (int32_t x = left; x < left + pixels; x++) report_raw_pixel(p, x, y, true);
    }
}
