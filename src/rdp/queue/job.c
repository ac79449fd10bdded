#include "rdp/queue/job.h"

#include "rdp/unit.h"

static bool has_whole_words(rdp_layout layout) { return layout.pixel_shift && layout.address % 2 == 0; }

rdp_target glow64_rdp_target_of(const rdp_state *state, const rdp_needs *needs, const glow64_rdram *rdram) {
    const rdp_modes *modes = &state->modes;
    const rdp_layout color = rdp_color_layout(state);
    const bool takes_carry = needs->feedback || needs->memory_lag || needs->stale_memory;
    const bool inside = glow64_rdp_images_are_inside(state, needs->depth, rdram->size);
    return (rdp_target){
        .image = state->color_image,
        .depth_address = state->depth_address,
        .scissor = state->scissor,
        .cycle_type = modes->cycle_type,
        .reads_color = modes->image_read && modes->cycle_type <= CYCLE_TWO,
        .reads_depth = modes->depth_test && needs->depth,
        .writes_depth = modes->depth_write && needs->depth,
        .takes_carry = takes_carry,
        .divisible = !takes_carry && !needs->rows_overlap && !needs->images_overlap && has_whole_words(color) && inside,
    };
}

static bool same_corner(rdp_corner a, rdp_corner b) { return a.x == b.x && a.y == b.y; }

static bool same_scissor(const rdp_scissor *a, const rdp_scissor *b) {
    return same_corner(a->top_left, b->top_left) && same_corner(a->bottom_right, b->bottom_right) &&
           a->interlaced == b->interlaced && a->odd_rows == b->odd_rows;
}

bool glow64_rdp_same_target(const rdp_target *a, const rdp_target *b) {
    return rdp_same_pixels(&a->image, &b->image) && a->depth_address == b->depth_address &&
           same_scissor(&a->scissor, &b->scissor) && a->cycle_type == b->cycle_type &&
           a->reads_color == b->reads_color && a->reads_depth == b->reads_depth && a->writes_depth == b->writes_depth &&
           a->takes_carry == b->takes_carry && a->divisible == b->divisible;
}

static bool writes_every_pixel(const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    if (state->scissor.interlaced || !has_whole_words(rdp_color_layout(state))) return false;
    if (modes->cycle_type == CYCLE_FILL) return true;
    return !modes->alpha_test &&
           (modes->cycle_type == CYCLE_COPY || (!modes->depth_test && !modes->coverage_times_alpha));
}

void glow64_rdp_note_overwriting(rdp_job *job, rdp_strip *strip, const rdp_state *state, uint64_t word) {
    if (!writes_every_pixel(state)) return;
    const rdp_scissor *scissor = &state->scissor;
    const rdp_height height = rdp_height_of(scissor, state->modes.cycle_type, word);
    const int32_t left = max32(rdp_second_corner(word).x, scissor->top_left.x);
    const int32_t right = min32(rdp_first_corner(word).x, scissor->bottom_right.x);
    // A pixel is drawn if its top left corner is covered. Copy and fill mode draw the one that the right edge is in.
    const int32_t first = (height.top + 3) / 4, end = (height.bottom + 3) / 4;
    const int32_t end_column = right / 4 + (state->modes.cycle_type >= CYCLE_COPY);
    const bool continues = first == strip->rows.first && end == strip->rows.end && left <= 4 * strip->end_column;
    if (first >= end || left >= right || (left && !continues)) return;

    const int32_t width = state->color_image.width;
    *strip = (rdp_strip){.rows = {first, end}, .end_column = end_column};
    if (end_column < width) return;
    *strip = (rdp_strip){0};
    const rdp_layout layout = rdp_color_layout(state);
    const rdp_extent rows = {rdp_pixel_address(layout, first * width), (end - first) * width << layout.pixel_shift};
    const rdp_extent both = rdp_extent_hull(job->overwritten, rows);
    if (both.size <= job->overwritten.size + rows.size)
        job->overwritten = both;
    else if (rows.size > job->overwritten.size)
        job->overwritten = rows;
}

int32_t glow64_rdp_last_row(const rdp_job *job) {
    uint16_t primitives[JOB_MOST_WORDS];
    size_t count = 0;
    FOR_COMMANDS(command, job->words, job->count) {
        if (rdp_is_primitive(rdp_opcode_of(*command))) primitives[count++] = command - job->words;
    }
    const rdp_stages *stages = glow64_rdp_best_stages();
    while (count--) {
        rdp_shape_size size =
            stages->measure(&job->target.scissor, job->target.cycle_type, job->words + primitives[count]);
        if (size.rows) return size.last_row;
    }
    return -1;
}
