#include "rdp/memory/report.h"

#include "rdp/commands/depth_format.h"

// One pixel of a traced vector.
typedef struct {
    const vector_trace *trace;
    int index;   // in the vector
    size_t lane; // in the batch
} traced_pixel;

static uint8_t byte_at(operand from, size_t lane) { return clamp32(from[lane], 0, 255); }

static void describe_blend(traced_pixel at, int cycle, glow64_rdp_blend *to) {
    const blend_inputs *inputs = &at.trace->inputs[cycle];
    const blend_result *result = &at.trace->blends[cycle];
    to->a = inputs->a[at.index];
    to->b = inputs->b[at.index];
    to->blended = result->adds[at.index];
    for (int channel = RED; channel <= BLUE; channel++) {
        to->p[channel] = inputs->p[channel][at.index];
        to->q[channel] = inputs->q[channel][at.index];
        to->sum[channel] = to->blended ? result->sum[channel][at.index] >> 5 : result->color[channel][at.index];
    }
}

static void describe_combine(const pipeline *p, int cycle, size_t lane, glow64_rdp_combine *to) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        const equation_plan *equation = &p->plan.equations[cycle][channel];
        const rdp_combiner_cycle *inputs = &p->unit.state.combiner[cycle];
        to->sum[channel] = to->d[channel] = equation->d[lane];
        to->result[channel] = p->plan.combined[cycle][channel][lane];
        // Inputs that are multiplied by zero were never computed.
        if (rdp_equation_is_just_d(channel == ALPHA ? &inputs->alpha : &inputs->color)) continue;
        to->a[channel] = equation->a[lane];
        to->b[channel] = equation->b[lane];
        to->c[channel] = sign_extend(equation->c[lane], 9);
        to->sum[channel] += ((to->a[channel] - to->b[channel]) * to->c[channel] + 128) >> 8;
    }
}

static uint32_t address_in(const pipeline *p, rdp_layout layout, const glow64_rdp_pixel *pixel) {
    return rdp_pixel_address(layout, pixel->y * p->unit.state.color_image.width + pixel->x) & RDP_ADDRESS_MASK;
}

static glow64_rdp_depth describe_depth(const pipeline *p, traced_pixel at, const glow64_rdp_pixel *pixel) {
    const lane_list *b = &p->lanes;
    const bool tested = p->unit.state.modes.depth_test, writes = p->unit.state.modes.depth_write;
    return (glow64_rdp_depth){
        .tested = tested,
        .passes = at.trace->depth.passes[at.index],
        .written = writes && pixel->fate == GLOW64_PIXEL_WRITTEN,
        .address = address_in(p, p->plan.depth_layout, pixel),
        .pixel = (uint16_t)b->depth_high[at.lane] << 2 | b->depth_low[at.lane],
        .memory = tested ? rdp_depth_of(at.trace->memory.depth_word[at.index]) : 0,
        .tolerance = tested ? 8 << at.trace->depth.tolerance[at.index] : 0,
        .stored = writes ? b->depth_word[at.lane] | encode_slope(p->primitives.depth_slope[0]) >> 2 : 0,
    };
}

static glow64_rdp_alpha_test describe_alpha_test(const pipeline *p, size_t lane) {
    return (glow64_rdp_alpha_test){.tested = true,
                                   .passes = passes_alpha_test(p, splat(p->lanes.tested_alpha[lane]), lane)[0],
                                   .of_next_pixel = p->plan.two_cycles,
                                   .noisy = p->unit.state.modes.alpha_test_noise,
                                   .alpha = p->lanes.tested_alpha[lane],
                                   .threshold = alpha_threshold(p, lane)[0]};
}

static glow64_pixel_fate fate_of(const pipeline *p, traced_pixel at) {
    const lane_list *b = &p->lanes;
    if (at.trace->written[at.index]) return GLOW64_PIXEL_WRITTEN;
    if (p->unit.state.modes.antialias ? !b->coverage[at.lane] : b->first_sample[at.lane]) return GLOW64_PIXEL_UNCOVERED;
    return at.trace->depth.passes[at.index] ? GLOW64_PIXEL_CUT_OUT : GLOW64_PIXEL_BEHIND;
}

static void describe_colors(const pipeline *p, traced_pixel at, glow64_rdp_pixel *pixel) {
    const lane_list *b = &p->lanes;
    const rdp_needs *needs = &p->plan.needs;
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (needs->texel0) pixel->texel[0][channel] = byte_at(b->texel[0][channel], at.lane);
        if (needs->texel1) pixel->texel[1][channel] = byte_at(b->texel[1][channel], at.lane);
        if (needs->shade) pixel->shade[channel] = b->shade[channel][at.lane];
    }
    for (int channel = RED; channel <= BLUE; channel++) {
        pixel->combined[channel] = byte_at(p->plan.color[channel], at.lane);
        pixel->memory[channel] = at.trace->memory.color[channel][at.index];
        pixel->result[channel] = at.trace->output[channel][at.index];
    }
    pixel->combined[ALPHA] = byte_at(p->plan.combined[1][ALPHA], at.lane);
    pixel->memory[ALPHA] = at.trace->memory.coverage[at.index] << 5;
}

static void describe_pixel(const pipeline *p, traced_pixel at, glow64_rdp_pixel *pixel) {
    const plan *how = &p->plan;
    const bool written = at.trace->written[at.index];
    pixel->address = address_in(p, how->color_layout, pixel);
    pixel->fate = fate_of(p, at);
    pixel->coverage = at.trace->depth.coverage[at.index];
    pixel->combiner_wrapped = written && how->finds_overflows && p->lanes.combiner_wrapped[at.lane];
    pixel->wrapped = pixel->combiner_wrapped || (written && how->finds_wraps && at.trace->wrapped[at.index]);
    pixel->memory_coverage = at.trace->memory.coverage[at.index] + 1;
    pixel->new_coverage = written ? at.trace->new_coverage[at.index] + 1 : pixel->memory_coverage;
    if (how->needs.depth) pixel->depth = describe_depth(p, at, pixel);
    if (p->unit.state.modes.alpha_test) pixel->alpha_test = describe_alpha_test(p, at.lane);
    describe_colors(p, at, pixel);
    pixel->combine_count = pixel->blend_count = 0;
    for (int cycle = !how->two_cycles; cycle < 2; cycle++)
        describe_combine(p, cycle, at.lane, &pixel->combine[pixel->combine_count++]);
    for (int cycle = !how->first_blend; cycle < 2; cycle++)
        describe_blend(at, cycle, &pixel->blend[pixel->blend_count++]);
}

void report_pixels(pipeline *p, const span *s, int32_t lane, int32_t count, const vector_trace *trace) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    p->work.rows += lane == s->left_lane;
    p->work.pixels += count;
    p->work.written += __builtin_popcount(lane_bits(trace->written));
    if (!observer->pixel) return;
    glow64_rdp_pixel pixel = {.y = s->y}; // zeroed once, as every pixel of a plan sets the same fields
    for (int32_t done = 0; done < count; done++) {
        const int index = s->direction > 0 ? done : count - 1 - done;
        pixel.x = s->left + lane + index - s->left_lane;
        describe_pixel(p, (traced_pixel){.trace = trace, .index = index, .lane = lane + index}, &pixel);
        observer->pixel(observer->user, &pixel);
    }
}

// Fill and copy mode have no colours of their own, only bits, so the result is read back from the image.
void report_raw_pixel(pipeline *p, int32_t x, int32_t y, bool written) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    p->work.pixels++;
    p->work.written += written;
    if (!observer->pixel) return;
    glow64_rdp_pixel pixel = {
        .x = x, .y = y, .fate = written ? GLOW64_PIXEL_WRITTEN : GLOW64_PIXEL_CUT_OUT, .coverage = 8};
    pixel.address = address_in(p, p->plan.color_layout, &pixel);
    uint8_t bytes[4];
    glow64_rdram_read(p->unit.rdram, pixel.address, bytes, sizeof bytes);
    const rdp_size size = p->unit.state.color_image.size;
    for (int channel = RED; channel <= BLUE; channel++) {
        pixel.result[channel] = size == SIZE_16 ? bit_field(load_be16(bytes), 11 - 5 * channel, 5) << 3
                                                : bytes[size == SIZE_32 ? channel : 0];
        if (written && p->plan.copies) pixel.texel[0][channel] = pixel.result[channel];
    }
    observer->pixel(observer->user, &pixel);
}
