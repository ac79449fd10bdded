// 1-cycle and 2-cycle mode: the order of the stages.
#include "rdp/pipeline.h"

// Keeps what each span's last pixel read. In 2-cycle mode the next pixel's first blend still sees it.
static void carry_memory(pipeline *p, const slice *part) {
    batch *b = &p->batch;
    rdp_carry *carry = &p->unit.carry;
    const bool lags = p->plan.needs.memory_lag;
    const span *end = part->spans + part->span_count;
    for (const span *s = lags ? part->spans : end - 1; s < end; s++) {
        int32_t before = first_lane_drawn(p, s) - p->plan.direction, last = last_lane_drawn(p, s);
        for (int channel = 0; channel < CHANNELS; channel++) {
            if (lags) b->memory[channel][before] = carry->memory[channel];
            carry->memory[channel] = b->memory[channel][last];
        }
        if (lags) b->memory_slope[before] = carry->depth_slope;
        carry->depth_slope = fetch_one(p->plan.memory_slope, last);
    }
    if (p->plan.two_cycles) memcpy(carry->read_ahead, carry->memory, sizeof carry->read_ahead);
}

void test_pixels(pipeline *p, const slice *part) {
    if (p->plan.needs.depth) test_depth(p, part);
    carry_memory(p, part);
}

void blend_pixels(pipeline *p, const slice *part) {
    merge_coverage(p, part);
    blend(p, part);
    if (p->unit.state.modes.rgb_dither != RGB_DITHER_NONE) dither_colors(p, part);
}

void read_memory(pipeline *p, const slice *part) {
    read_colors(p, part);
    read_depth(p, part);
    test_pixels(p, part);
}

void write_memory(pipeline *p, const slice *part) {
    blend_pixels(p, part);
    write_colors(p, part);
    write_depth(p, part);
}

static bool is_visible(const batch *b, const span *s) {
    for (int32_t done = 0; done < s->pixels; done += LANES) {
        i16v shown = load(b->depth_passes + s->lane + done) & (load(b->coverage + s->lane + done) != 0);
        if (any(shown & (lane_numbers() < splat(s->pixels - done)))) return true;
    }
    return false;
}

// Narrows the batch to the spans between its first and last visible one. The primitive's last span always stays, for
// what it leaves in the combiner's register.
static void drop_hidden_spans(pipeline *p, bool ends_primitive) {
    slice *whole = &p->batch.whole;
    const span *first = whole->spans, *last = first + whole->span_count - 1;
    while (!ends_primitive && last >= first && !is_visible(&p->batch, last)) last--;
    while (first < last && !is_visible(&p->batch, first)) first++;
    whole->spans = first;
    whole->span_count = last + 1 - first;
    if (!whole->span_count) return;
    for (; whole->runs->y < first->y || whole->runs->y > last->y; whole->run_count--) whole->runs++;
    const run *final = whole->runs + whole->run_count - 1;
    for (; final->y < first->y || final->y > last->y; whole->run_count--) final--;
    whole->begin = whole->runs->lane;
    whole->end = final->lane + final->count;
}

void draw_batch(pipeline *p, bool ends_primitive) {
    const rdp_needs *needs = &p->plan.needs;
    const rdp_modes *modes = &p->unit.state.modes;
    slice *whole = &p->batch.whole;
    find_coverage(p);
    if (needs->depth) interpolate_depth(p);
    // The depth test comes first where it can, to spare hidden pixels the other stages.
    const bool reads_early = !needs->images_overlap && !modes->coverage_times_alpha;
    if (reads_early) read_memory(p, whole);
    if (reads_early && modes->depth_test && !needs->feedback && !p->observed && whole->end - whole->begin > 2 * LANES)
        drop_hidden_spans(p, ends_primitive);
    if (!whole->span_count) return;

    if (needs->dither_pattern || needs->noise) find_dither(p);
    if (needs->texel0 || needs->texel1 || needs->lod) find_coordinates(p);
    if (needs->shade) find_shade(p);
    if (needs->texel0 || needs->texel1) sample_textures(p);
    if (p->plan.has_late_colors) find_late_colors(p);
    combine(p);
    find_alpha(p);
    if (needs->images_overlap) {
        draw_overlapping(p, whole->spans);
        return;
    }
    if (!reads_early) read_memory(p, whole);
    write_memory(p, whole);
    report(p, whole);
}
