// The end of the pipeline: reads the images, tests, blends and writes them, a vector at a time.
#include "rdp/memory/images.h"

static void mark_wraps(pipeline *p, int32_t lane, int32_t last_row, rdp_wrap_kind kind, uint32_t bits) {
    for (int32_t row = p->lanes.row[lane]; row <= last_row; row++) {
        const uint32_t in_row = bits & lane_bits(load(p->lanes.row + lane) == splat(row));
        if (in_row) rdp_mark_wraps(p->unit.wraps, kind, p->rows.lane_to_x[row] + lane, p->rows.y[row], in_row);
    }
}

INLINE void note_wraps(pipeline *p, vector_part part, vector_trace *drawn) {
    if (p->plan.finds_wraps) {
        drawn->wrapped = has_wrapped(&drawn->blends[1]);
        if (p->plan.first_blend) drawn->wrapped |= load(p->lanes.first_blend_wrapped + part.lane);
        const uint32_t bits = lane_bits(drawn->wrapped & drawn->written);
        if (bits && p->unit.wraps) mark_wraps(p, part.lane, part.last_row, WRAP_IN_BLENDER, bits);
    }
    if (p->plan.finds_overflows) {
        const uint32_t bits = lane_bits(load(p->lanes.combiner_wrapped + part.lane) & drawn->written);
        if (bits && p->unit.wraps) mark_wraps(p, part.lane, part.last_row, WRAP_IN_COMBINER, bits);
    }
}

// Leaves its result in the lanes, where the last cycle finds it.
INLINE void blend_first_cycle(pipeline *p, size_t lane, const memory_pixels *memory, i16v slope, vector_trace *drawn) {
    drawn->inputs[0] = select_inputs(&p->plan.blend[0], p->plan.blend[0].selectors, lane, memory, slope);
    drawn->blends[0] = add_colors(&drawn->inputs[0]);
    UNROLLED for (int channel = RED; channel <= BLUE; channel++)
        store(p->lanes.first_blend[channel] + lane, drawn->blends[0].color[channel]);
    if (p->plan.finds_wraps) store(p->lanes.first_blend_wrapped + lane, has_wrapped(&drawn->blends[0]));
}

// Goes from `drawn->memory` to the images, and fills in the rest of `drawn` on the way.
INLINE void draw_vector(pipeline *p, drawing how, vector_part part, slopes slope, vector_trace *drawn) {
    const rdp_modes *modes = &p->unit.state.modes;
    const lane_list *b = &p->lanes;
    const size_t lane = part.lane;
    const memory_pixels *memory = &drawn->memory;

    const i16v coverage = load(p->plan.coverage + lane), overflows = coverage_overflows(coverage, memory->coverage);
    drawn->depth = (depth_verdict){.passes = splat(-1), .not_in_front = splat(-1), .coverage = coverage};
    if (how.tests_depth) {
        const depth_candidate pixel = candidate_at(b, lane, slope, coverage, overflows);
        if (how.by_order || (how.usual && is_by_order_alone(modes->depth_mode) && !any(part.wanted & ~overflows)))
            drawn->depth.passes = passes_by_order(pixel.word, memory->depth_word);
        else
            drawn->depth = test_depth(modes->depth_mode, pixel, memory->depth_word, memory->slope);
    }
    drawn->written = part.wanted & drawn->depth.passes;
    if (!how.usual) drawn->written &= load(b->drawn + lane);
    if (how.tests_depth && !how.by_order && modes->depth_mode == DEPTH_INTERPENETRATING && modes->antialias)
        drawn->written &= drawn->depth.coverage != 0;
    if (how.usual && how.tests_depth && !any(drawn->written)) return;

    const i16v is_edge = modes->antialias ? ~overflows & drawn->depth.not_in_front : splat(0);
    drawn->new_coverage = coverage_to_store(modes->coverage_mode, drawn->depth.coverage, memory->coverage,
                                            how.forced ? splat(-1) : is_edge);
    rdp_blend_cycle selectors = p->plan.blend[1].selectors;
    if (how.over_memory) selectors.p = BLEND_INPUT, selectors.q = BLEND_MEMORY;
    drawn->inputs[1] = select_inputs(&p->plan.blend[1], selectors, lane, memory, slope.stored);
    const blend_conditions when = {.forced = how.forced,
                                   .on_overflow_only = how.on_overflow_only,
                                   .overflows = overflows,
                                   .is_edge = is_edge,
                                   .skips_opaque = p->plan.skips_opaque,
                                   .is_opaque = load(b->alpha + lane) == 255,
                                   .written = drawn->written};
    const i16v *passed = drawn->inputs[1].p;
    // Inside an antialiased triangle, nothing blends.
    const bool blends =
        how.blends && (how.forced || how.on_overflow_only || !how.usual || any(is_edge & drawn->written));
    drawn->blends[1] = blends ? last_cycle(&drawn->inputs[1], when)
                              : (blend_result){.color = {passed[RED], passed[GREEN], passed[BLUE]}};

    const bool dithers = modes->rgb_dither != RGB_DITHER_NONE;
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) {
        const i16v threshold = how.noisy ? load(b->noise + lane) >> 3 * channel & 7 : load(b->pattern + lane);
        const i16v color = drawn->blends[1].color[channel];
        drawn->output[channel] = !dithers                                   ? color
                                 : how.usual && how.format == PIXELS_RGBA16 ? dither_top_bits(color, threshold)
                                                                            : dither(color, threshold);
    }
    write_images(p, how, part, drawn, slope);
    note_wraps(p, part, drawn);
}

// Keeps what a pixel read. The first blend of the next pixel sees it, and so does any blend with image read off.
INLINE void carry_memory(pipeline *p, const memory_pixels *memory, int index) {
    rdp_carry *carry = &p->unit.carry;
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) carry->memory[channel] = memory->color[channel][index];
    carry->memory[ALPHA] = memory->coverage[index];
    carry->depth_slope = memory->slope[index];
    if (p->plan.two_cycles) memcpy(carry->read_ahead, carry->memory, sizeof carry->read_ahead);
}

// The batch's very last pixel may be uncovered, and then lies outside the scissor.
static void carry_last_pixel(pipeline *p) {
    const span last = span_at(p, p->rows.last);
    const vector_part part = {
        .lane = last.last_lane, .first_row = last.row, .last_row = last.row, .wanted = first_lanes(1)};
    const memory_pixels memory = read_images(p, drawing_of(p, p->plan.format, false), part);
    carry_memory(p, &memory, 0);
}

// The pixels of one primitive never share memory here, so they may be drawn in any order.
INLINE void draw_rows(pipeline *p, drawing how, int32_t row, int32_t end_row) {
    const lane_list *b = &p->lanes;
    const slopes slope = slopes_of(p, p->rows.primitive[row]);
    for (ptrdiff_t lane = p->rows.first_lane[row], end = p->rows.first_lane[end_row]; lane < end; lane += LANES) {
        const vector_part part = part_at(b, lane, end);
        vector_trace drawn;
        drawn.memory = read_images(p, how, part);
        draw_vector(p, how, part, slope, &drawn);
    }
}

static __attribute__((noinline)) void draw_unusual_rows(pipeline *p, int32_t row, int32_t end_row) {
    draw_rows(p, drawing_of(p, p->plan.format, false), row, end_row);
}

INLINE void draw_by_primitives(pipeline *p, drawing how) {
    how.color.is_safe = how.depth.is_safe = true; // in the rows that are usual
    for (int32_t row = p->lanes.first_row; row < p->lanes.end_row;) {
        const row_run run = run_from(p, row);
        if (run.end_row > p->rows.last) carry_last_pixel(p);
        if (how.usual && run.is_usual)
            draw_rows(p, how, row, run.end_row);
        else
            draw_unusual_rows(p, row, run.end_row);
        row = run.end_row;
    }
}

// Each lane gets the value of the pixel that is drawn before it, and the first of the `count` gets `carried`.
static i16v of_previous_pixels(i16v values, int16_t carried, int32_t count, int direction) {
    int16_t padded[LANES + 2] = {0};
    store(padded + 1, values);
    padded[direction > 0 ? 0 : count + 1] = carried;
    return load(padded + 1 - direction);
}

// How many pixels, from this one on, can be drawn together although the colour image lies over the depth image.
static int32_t independent_pixels(const pipeline *p, int32_t pixel) {
    const rdp_layout color = p->plan.color_layout, depth = p->plan.depth_layout;
    const int32_t distance = sign_extend(rdp_pixel_address(color, pixel) - rdp_pixel_address(depth, pixel), 24);
    // A step takes at most twice the size of the larger pixel from the distance.
    return clamp32((distance < 0 ? -distance : distance) / (2 << max32(color.pixel_shift, 1)), 1, LANES);
}

static void draw_span_in_order(pipeline *p, const span *s) {
    const drawing how = drawing_of(p, p->plan.format, false);
    const slopes slope = slopes_of(p, p->rows.primitive[s->row]);
    const rdp_carry *carry = &p->unit.carry;
    for (int32_t done = 0, count; done < s->pixels; done += count) {
        const int32_t next = s->first_lane + done * s->direction;
        count = p->plan.needs.images_overlap ? independent_pixels(p, p->rows.lane_to_pixel[s->row] + next) : LANES;
        count = min32(count, s->pixels - done);
        const vector_part part = {.lane = s->direction > 0 ? next : next + 1 - count,
                                  .first_row = s->row,
                                  .last_row = s->row,
                                  .wanted = first_lanes(count)};
        vector_trace drawn;
        drawn.memory = read_images(p, how, part);
        if (p->plan.first_blend == FIRST_BLEND_WITH_MEMORY) {
            memory_pixels lagging = {
                .coverage = of_previous_pixels(drawn.memory.coverage, carry->memory[ALPHA], count, s->direction),
                .slope = of_previous_pixels(drawn.memory.slope, how.tests_depth ? carry->depth_slope : STEEPEST, count,
                                            s->direction)};
            for (int channel = RED; channel <= BLUE; channel++)
                lagging.color[channel] =
                    of_previous_pixels(drawn.memory.color[channel], carry->memory[channel], count, s->direction);
            blend_first_cycle(p, part.lane, &lagging, slope.stored, &drawn);
        }
        carry_memory(p, &drawn.memory, s->direction > 0 ? count - 1 : 0);
        draw_vector(p, how, part, slope, &drawn);
        if (p->observed) report_pixels(p, s, part.lane, count, &drawn);
    }
}

typedef enum { BLENDS_NOTHING, BLENDS_EDGES, BLENDS_ALL, BLENDS_OTHERWISE } blend_way;

// Tells the compiler what `draw_usual` has found.
INLINE drawing usual_drawing(const pipeline *p, pixel_format format, bool has_depth, blend_way way) {
    drawing how = drawing_of(p, format, true);
    how.tests_depth &= has_depth;
    how.writes_depth &= has_depth;
    if (way == BLENDS_OTHERWISE) return how;
    how.blends = way != BLENDS_NOTHING;
    how.noisy = how.on_overflow_only = false;
    how.forced = way == BLENDS_ALL;
    how.over_memory = how.reads_color = how.blends;
    how.by_order = !how.blends;
    return how;
}

#define DRAW_USUAL(name, format, has_depth, way)                                                                       \
    static __attribute__((noinline)) void name(pipeline *p) {                                                          \
        draw_by_primitives(p, usual_drawing(p, format, has_depth, way));                                               \
    }
DRAW_USUAL(draw_opaque, PIXELS_RGBA16, true, BLENDS_NOTHING)
DRAW_USUAL(draw_antialiased, PIXELS_RGBA16, true, BLENDS_EDGES)
DRAW_USUAL(draw_blended, PIXELS_RGBA16, true, BLENDS_ALL)
DRAW_USUAL(draw_blended_flat, PIXELS_RGBA16, false, BLENDS_ALL)
DRAW_USUAL(draw_any, PIXELS_RGBA16, true, BLENDS_OTHERWISE)
DRAW_USUAL(draw_blended_flat_32, PIXELS_32, false, BLENDS_ALL)
DRAW_USUAL(draw_any_32, PIXELS_32, true, BLENDS_OTHERWISE)

static void draw_usual(pipeline *p) {
    const plan *how = &p->plan;
    const rdp_modes *modes = &p->unit.state.modes;
    const rdp_blend_cycle *last = &how->blend[1].selectors;
    const bool is_plain = !modes->color_on_overflow && modes->rgb_dither != RGB_DITHER_NOISE;
    const bool over_memory =
        is_plain && how->needs.blend && modes->image_read && last->p != BLEND_MEMORY && last->q == BLEND_MEMORY;
    const bool flat = over_memory && modes->force_blend && !how->needs.depth;
    const bool by_order = !modes->depth_test || (is_by_order_alone(modes->depth_mode) && !modes->coverage_times_alpha);
    if (how->format == PIXELS_32)
        (flat ? draw_blended_flat_32 : draw_any_32)(p);
    else if (over_memory)
        (flat ? draw_blended_flat : modes->force_blend ? draw_blended : draw_antialiased)(p);
    else
        (is_plain && by_order && !modes->force_blend && !modes->image_read ? draw_opaque : draw_any)(p);
}

void blend_into_images(pipeline *p) {
    const plan *how = &p->plan;
    if (how->first_blend == FIRST_BLEND_BEFORE_MEMORY) {
        vector_trace unwanted;
        FOR_VECTORS(lane, &p->lanes) blend_first_cycle(p, lane, &(memory_pixels){0}, splat(0), &unwanted);
    }
    if (how->in_order) {
        FOR_SPANS(s, p) draw_span_in_order(p, &s);
    } else if (how->usual) {
        draw_usual(p);
    } else {
        draw_by_primitives(p, drawing_of(p, how->format, false));
    }
}
