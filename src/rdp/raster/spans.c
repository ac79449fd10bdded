// Lays a primitive's rows out in a batch.
#include "rdp/raster/attributes.h"

// Adds the runs for `count` lanes that start at pixel (x, y), `steps` steps to the right of the row's start.
INLINE run *add_runs(const pipeline *p, run *next, int32_t lane, int32_t count, int32_t x, int32_t y, int32_t steps,
                     int32_t steps_per_run) {
    attributes at;
    row_start(p, y, &at);
    at += p->primitive.step * steps;
    attributes advance = p->primitive.step * steps_per_run;
    int32_t pixel = y * p->unit.state.color_image.width + x, done = 0;
    do {
        *next++ = (run){at, lane + done, min32(count - done, LANES), x + done, y, pixel + done};
        at += advance;
        done += LANES;
    } while (done < count);
    return next;
}

// Copy mode moves 64 bits a step, which are four lanes. It does not skip the texels that the scissor cut.
INLINE int32_t copy_lanes(const pipeline *p, int32_t pixels) {
    return ((pixels << p->plan.color_layout.pixel_shift) + 7) / 8 * 4;
}

static void lay_out_copy(pipeline *p) {
    batch *b = &p->batch;
    run *next = b->runs;
    int32_t lane = FIRST_LANE;
    for (span *s = b->spans; s < b->spans + b->whole.span_count; s++) {
        int32_t count = copy_lanes(p, s->pixels);
        next = add_runs(p, next, lane, count, s->left, s->y, 0, p->plan.direction * LANES / 4);
        s->lane = lane;
        lane += count;
    }
    b->whole.run_count = next - b->runs;
    b->whole.end = lane;
}

static void lay_out_pixels(pipeline *p, bool ends_primitive) {
    batch *b = &p->batch;
    const edge_rows *rows = &p->rows;
    const int32_t count = b->whole.span_count;
    const bool rightwards = p->plan.direction > 0;
    // 2-cycle mode has begun the pixel after the last, and leaves that in the combiner's register.
    const int32_t past_last = max32(p->plan.lanes_past, ends_primitive && p->plan.two_cycles);
    run *next = b->runs;
    int32_t lane = FIRST_LANE;
    for (int32_t i = 0; i < count; i++) {
        int32_t order = rightwards ? i : count - 1 - i;
        span *s = &b->spans[order];
        int32_t past = order == count - 1 ? past_last : p->plan.lanes_past, before = rightwards ? 0 : past;
        int32_t x = s->left - before, cut = pixels_cut(p, s->y);
        int32_t steps = rightwards ? cut : x - rows->right[s->y - rows->first] - cut;
        next = add_runs(p, next, lane, s->pixels + past, x, s->y, steps, LANES);
        s->lane = lane + before;
        lane += s->pixels + past;
    }
    b->whole.run_count = next - b->runs;
    b->whole.end = lane;
}

// Takes rows from `y` on, and returns the first that it left. Row `end - 1` must have pixels.
int32_t fill_batch(pipeline *p, int32_t y, int32_t end) {
    batch *b = &p->batch;
    const edge_rows *rows = &p->rows;
    const bool copies = p->unit.state.modes.cycle_type == CYCLE_COPY;
    // An uncovered pixel at a span's end matters only to its neighbours, and to the next primitive if it is the last.
    const bool keeps_uncovered = copies || p->plan.uses_neighbours || p->observed;
    const int32_t most_spans = p->plan.needs.rows_overlap || p->plan.needs.images_overlap ? 1 : BATCH_SPANS;
    int32_t count = 0, lanes_taken = 0;
    for (; y < end && count < most_spans && lanes_taken < BATCH_LANES; y++) {
        int32_t index = y - rows->first, left = rows->left[index];
        int32_t right = (keeps_uncovered || y == end - 1 ? rows->right : rows->last_covered)[index];
        if (!rows->valid[index] || right < left) continue;
        b->spans[count++] = (span){.y = y, .left = left, .pixels = right - left + 1};
        lanes_taken += right - left + 1 + (copies ? 3 : p->plan.lanes_past);
    }
    b->whole = (slice){.spans = b->spans, .runs = b->runs, .span_count = count, .begin = FIRST_LANE};
    if (copies)
        lay_out_copy(p);
    else
        lay_out_pixels(p, y == end);
    return y;
}
