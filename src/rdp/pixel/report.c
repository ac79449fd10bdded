// Tells the caller what the pipeline did: which blends wrapped, and for an observer, every value of every pixel.
#include "rdp/window.h"

static void mark_wraps(pipeline *p, const slice *part) {
    const batch *b = &p->batch;
    rdp_wrap_map *map = p->unit.wraps;
    i16v in_batch = {0};
    FOR_VECTORS(lane, part) in_batch |= load(b->wrapped + lane);
    if (!any(in_batch)) return;
    FOR_RUNS(r, part) {
        uint64_t bits = lane_bits(lanes_to_write(b->written, r) & load(b->wrapped + r->lane));
        rdp_mark_wraps(map, WRAP_IN_BLENDER, r->x, r->y, bits);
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

static glow64_pixel_fate fate_of(const pipeline *p, size_t lane) {
    const batch *b = &p->batch;
    if (b->written[lane]) return GLOW64_PIXEL_WRITTEN;
    if (p->unit.state.modes.antialias ? !b->coverage[lane] : b->first_sample[lane]) return GLOW64_PIXEL_UNCOVERED;
    return fetch_one(p->plan.depth_passes, lane) ? GLOW64_PIXEL_CUT_OUT : GLOW64_PIXEL_BEHIND;
}

static glow64_rdp_pixel pixel_at(const pipeline *p, int32_t x, int32_t y) {
    uint32_t address = rdp_pixel_address(p->plan.color_layout, y * p->unit.state.color_image.width + x);
    return (glow64_rdp_pixel){.x = x, .y = y, .address = address & RDP_ADDRESS_MASK};
}

static void describe_pixel(const pipeline *p, size_t lane, glow64_rdp_pixel *pixel) {
    const batch *b = &p->batch;
    const rdp_needs *needs = &p->plan.needs;
    pixel->fate = fate_of(p, lane);
    pixel->coverage = fetch_one(p->plan.final_coverage, lane);
    pixel->wrapped = p->plan.finds_wraps && b->wrapped[lane] && b->written[lane];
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
    FOR_SPANS(s, part) {
        p->work.rows += s->left == p->rows.left[s->y - p->rows.first];
        p->work.pixels += s->pixels;
        for (int32_t i = 0, lane = first_lane_drawn(p, s); i < s->pixels; i++, lane += p->plan.direction) {
            p->work.written += p->batch.written[lane] != 0;
            if (!observer->pixel) continue;
            glow64_rdp_pixel pixel = pixel_at(p, s->left + lane - s->lane, s->y);
            describe_pixel(p, lane, &pixel);
            observer->pixel(observer->user, &pixel);
        }
    }
}

void report(pipeline *p, const slice *part) {
    if (p->plan.finds_wraps && p->unit.wraps) mark_wraps(p, part);
    if (p->observed) report_pixels(p, part);
}

// Fill and copy mode have no colours of their own, only bits, so the result is read back from the image.
void report_raw_pixel(pipeline *p, int32_t x, int32_t y, bool written) {
    const glow64_rdp_observer *observer = &p->unit.observer;
    p->work.pixels++;
    p->work.written += written;
    if (!observer->pixel) return;
    glow64_rdp_pixel pixel = pixel_at(p, x, y);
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
