// Tells the caller what the pipeline did: which pixels wrapped, and for an observer, every value of every pixel.
#include "rdp/commands/depth_format.h"
#include "rdp/window.h"

static void mark_wraps(pipeline *p, const slice *part, rdp_wrap_kind kind, const int16_t *wrapped) {
    const batch *b = &p->batch;
    rdp_wrap_map *map = p->unit.wraps;
    i16v in_batch = {0};
    FOR_VECTORS(lane, part) in_batch |= load(wrapped + lane);
    if (!any(in_batch)) return;
    FOR_RUNS(r, part) {
        uint64_t bits = lane_bits(lanes_to_write(b->written, r) & load(wrapped + r->lane));
        rdp_mark_wraps(map, kind, r->x, r->y, bits);
    }
}

static uint8_t byte_at(operand from, size_t lane) { return clamp32(fetch_one(from, lane), 0, 255); }

static glow64_rdp_blend describe_blend(const pipeline *p, int cycle, size_t lane) {
    const blend_plan *inputs = &p->plan.blend[cycle];
    const batch *b = &p->batch;
    glow64_rdp_blend blend = {
        .a = b->trace[cycle].a[lane], .b = b->trace[cycle].b[lane], .blended = b->trace[cycle].added[lane]};
    for (int channel = RED; channel <= BLUE; channel++) {
        blend.p[channel] = byte_at(inputs->p[channel], lane);
        blend.q[channel] = byte_at(inputs->q[channel], lane);
        blend.sum[channel] = blend.blended ? b->trace[cycle].sum[channel][lane] : b->blended[cycle][channel][lane];
    }
    return blend;
}

static void describe_combine(const pipeline *p, int cycle, size_t lane, glow64_rdp_combine *to) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        const equation_plan *equation = &p->plan.equations[cycle][channel];
        const rdp_combiner_cycle *inputs = &p->unit.state.combiner[cycle];
        to->sum[channel] = to->d[channel] = fetch_one(equation->d, lane);
        to->result[channel] = fetch_one(p->plan.combined[cycle][channel], lane);
        // Inputs that are multiplied by zero were never computed.
        if (rdp_equation_is_just_d(channel == ALPHA ? &inputs->alpha : &inputs->color)) continue;
        to->a[channel] = fetch_one(equation->a, lane);
        to->b[channel] = fetch_one(equation->b, lane);
        to->c[channel] = sign_extend(fetch_one(equation->c, lane), 9);
        to->sum[channel] += ((to->a[channel] - to->b[channel]) * to->c[channel] + 128) >> 8;
    }
}

static glow64_rdp_depth describe_depth(const pipeline *p, size_t lane, const glow64_rdp_pixel *pixel) {
    const batch *b = &p->batch;
    const rdp_state *state = &p->unit.state;
    const bool tested = state->modes.depth_test, writes = state->modes.depth_write;
    const int32_t number = pixel->y * state->color_image.width + pixel->x;
    return (glow64_rdp_depth){
        .tested = tested,
        .passes = fetch_one(p->plan.depth_passes, lane),
        .written = writes && b->written[lane],
        .address = rdp_pixel_address(p->plan.depth_layout, number) & RDP_ADDRESS_MASK,
        .pixel = b->depth_high[lane] << 16 | (uint16_t)b->depth_low[lane],
        .memory = tested ? rdp_depth_of(b->memory_depth[lane]) : 0,
        .tolerance = tested ? 8 << b->depth_tolerance[lane] : 0,
        .stored = writes ? b->depth_word[lane] | encode_slope(p->primitive.depth_slope) >> 2 : 0,
    };
}

static glow64_rdp_alpha_test describe_alpha_test(const pipeline *p, size_t lane) {
    return (glow64_rdp_alpha_test){.tested = true,
                                   .passes = p->batch.alpha_passes[lane],
                                   .of_next_pixel = p->plan.two_cycles,
                                   .noisy = p->unit.state.modes.alpha_test_noise,
                                   .alpha = p->batch.tested_alpha[lane],
                                   .threshold = alpha_threshold(p, lane)[0]};
}

static glow64_pixel_fate fate_of(const pipeline *p, size_t lane) {
    const batch *b = &p->batch;
    if (b->written[lane]) return GLOW64_PIXEL_WRITTEN;
    if (p->unit.state.modes.antialias ? !b->coverage[lane] : b->first_sample[lane]) return GLOW64_PIXEL_UNCOVERED;
    return fetch_one(p->plan.depth_passes, lane) ? GLOW64_PIXEL_CUT_OUT : GLOW64_PIXEL_BEHIND;
}

static void place_pixel(const pipeline *p, int32_t x, int32_t y, glow64_rdp_pixel *pixel) {
    pixel->x = x;
    pixel->y = y;
    pixel->address =
        rdp_pixel_address(p->plan.color_layout, y * p->unit.state.color_image.width + x) & RDP_ADDRESS_MASK;
}

static void describe_pixel(const pipeline *p, size_t lane, glow64_rdp_pixel *pixel) {
    const batch *b = &p->batch;
    const rdp_needs *needs = &p->plan.needs;
    pixel->combine_count = pixel->blend_count = 0;
    pixel->fate = fate_of(p, lane);
    pixel->coverage = fetch_one(p->plan.final_coverage, lane);
    pixel->combiner_wrapped = p->plan.finds_overflows && b->combiner_wrapped[lane] && b->written[lane];
    pixel->wrapped = pixel->combiner_wrapped || (p->plan.finds_wraps && b->wrapped[lane] && b->written[lane]);
    pixel->memory_coverage = b->memory[ALPHA][lane] + 1;
    pixel->new_coverage = b->written[lane] ? b->new_coverage[lane] + 1 : pixel->memory_coverage;
    if (needs->depth) pixel->depth = describe_depth(p, lane, pixel);
    if (p->unit.state.modes.alpha_test) pixel->alpha_test = describe_alpha_test(p, lane);
    for (int cycle = !p->plan.two_cycles; cycle < 2; cycle++)
        describe_combine(p, cycle, lane, &pixel->combine[pixel->combine_count++]);
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (needs->texel0) pixel->texel[0][channel] = byte_at(varying(b->texel[0][channel]), lane);
        if (needs->texel1) pixel->texel[1][channel] = byte_at(varying(b->texel[1][channel]), lane);
        if (needs->shade) pixel->shade[channel] = b->shade[channel][lane];
        pixel->combined[channel] =
            byte_at(channel == ALPHA ? p->plan.combined[1][ALPHA] : p->plan.color[channel], lane);
        pixel->memory[channel] = b->memory[channel][lane] << (channel == ALPHA ? 5 : 0);
        if (channel != ALPHA) pixel->result[channel] = byte_at(p->plan.output[channel], lane);
    }
    for (int cycle = 0; cycle < 2; cycle++)
        if (p->plan.blend[cycle].runs) pixel->blend[pixel->blend_count++] = describe_blend(p, cycle, lane);
}

static void report_pixels(pipeline *p, const slice *part) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    glow64_rdp_pixel pixel = {0}; // zeroed once, as every pixel of a plan sets the same fields
    FOR_SPANS(s, part) {
        p->work.rows += s->left == p->rows.left[s->y - p->rows.first];
        p->work.pixels += s->pixels;
        for (int32_t i = 0, lane = first_lane_drawn(p, s); i < s->pixels; i++, lane += p->plan.direction) {
            p->work.written += p->batch.written[lane] != 0;
            if (!observer->pixel) continue;
            place_pixel(p, s->left + lane - s->lane, s->y, &pixel);
            describe_pixel(p, lane, &pixel);
            observer->pixel(observer->user, &pixel);
        }
    }
}

void report(pipeline *p, const slice *part) {
    if (p->plan.finds_wraps && p->unit.wraps) mark_wraps(p, part, WRAP_IN_BLENDER, p->batch.wrapped);
    if (p->plan.finds_overflows) find_overflows(p, part);
    if (p->plan.finds_overflows && p->unit.wraps) mark_wraps(p, part, WRAP_IN_COMBINER, p->batch.combiner_wrapped);
    if (p->observed) report_pixels(p, part);
}

// Fill and copy mode have no colours of their own, only bits, so the result is read back from the image.
void report_raw_pixel(pipeline *p, int32_t x, int32_t y, bool written) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    p->work.pixels++;
    p->work.written += written;
    if (!observer->pixel) return;
    glow64_rdp_pixel pixel = {0};
    place_pixel(p, x, y, &pixel);
    pixel.fate = written ? GLOW64_PIXEL_WRITTEN : GLOW64_PIXEL_CUT_OUT;
    pixel.coverage = 8;
    uint8_t bytes[4];
    glow64_rdram_read(p->unit.rdram, pixel.address, bytes, sizeof bytes);
    const rdp_size size = p->unit.state.color_image.size;
    for (int channel = RED; channel <= BLUE; channel++) {
        pixel.result[channel] = size == SIZE_16 ? bit_field(load_be16(bytes), 11 - 5 * channel, 5) << 3
                                                : bytes[size == SIZE_32 ? channel : 0];
        if (written && p->unit.state.modes.cycle_type == CYCLE_COPY) pixel.texel[0][channel] = pixel.result[channel];
    }
    observer->pixel(observer->user, &pixel);
}
