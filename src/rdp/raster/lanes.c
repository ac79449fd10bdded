// Lays rows end to end in the batch's lanes.
#include "rdp/pipeline.h"

void lay_out_lanes(pipeline *p, int32_t first_row) {
    row_list *rows = &p->rows;
    lane_list *b = &p->lanes;
    const int32_t width = p->unit.state.color_image.width, last = rows->last;
    int32_t row = first_row, lane = FIRST_LANE;
    for (i16v numbers = splat(row); row <= last && lane < FIRST_LANE + USUAL_LANES; row++, numbers += 1) {
        const int32_t end = lane + rows->lane_count[row];
        rows->first_lane[row] = lane;
        do {
            // Most rows take one turn, whatever the width of a vector.
            UNROLLED for (int done = 0; done < WIDEST_LANES; done += LANES, lane += LANES)
                store(b->row + lane, numbers);
        } while (lane < end);
        lane = end;
    }
    rows->first_lane[row] = lane;
    store(b->row + lane, splat(row - 1));
    b->first_row = first_row;
    b->end_row = row;
    b->begin = FIRST_LANE;
    b->end = lane;

    for (row = first_row; row < b->end_row; row += WIDE_LANES) {
        const i32v lane_to_x = load_widened(rows->first_x + row) - load_widened(rows->first_lane + row);
        store_narrowed(rows->lane_to_x + row, lane_to_x);
        store_narrowed(rows->lane_to_steps + row, lane_to_x - load_widened(rows->origin + row));
        store_wide(rows->lane_to_pixel + row, load_widened(rows->y + row) * width + lane_to_x);
    }
    i16v numbers = lane_numbers() + FIRST_LANE;
    FOR_VECTORS(at, b) {
        const spreader by_row = spreader_of(b->row + at);
        b->first_rows[at / LANES][0] = by_row.first;
        b->first_rows[at / LANES][1] = by_row.middle;
        store(b->row_selectors + at, by_row.selectors);
        store(b->primitive_selectors + at, selectors_of(spread(rows->primitive, by_row)));
        // Copy mode does not skip the texels that the scissor cut.
        store(b->steps + at, p->plan.copies ? (numbers - spread(rows->first_lane, by_row)) >> 2
                                            : numbers + spread(rows->lane_to_steps, by_row));
        numbers += LANES;
    }
}
