// Colour and depth images that share memory, so that one pixel's colour is another's depth.
#include "rdp/window.h"

static rdp_extent extent_of(rdp_layout layout, const run *pixels) {
    return (rdp_extent){rdp_pixel_address(layout, pixels->pixel), pixels->count << layout.pixel_shift};
}

static bool meets_itself(const pipeline *p, const run *pixels) {
    return rdp_extents_overlap(extent_of(p->plan.color_layout, pixels), extent_of(p->plan.depth_layout, pixels));
}

typedef struct {
    i16v words, hidden;
} contents;

static contents contents_of(pipeline *p, rdp_extent reach, uint32_t address, int32_t count) {
    window view = open_window(p, reach, address, 2 * count, VECTOR_BYTES);
    i16v wanted = lane_numbers() < splat(count);
    return (contents){swap_bytes(load(view.bytes)) & wanted, load_bytes(view.hidden) & wanted};
}

// With 16-bit pixels, one image leads: what a pixel writes there, a later pixel reads from the other. So the leader
// is written on trial, and the other read again, until nothing changes. Each pass settles at least one more pixel.
static void settle(pipeline *p, const slice *part) {
    const int32_t count = part->runs->count;
    const uint32_t color = extent_of(p->plan.color_layout, part->runs).address;
    const uint32_t depth = extent_of(p->plan.depth_layout, part->runs).address;
    const bool depth_leads = sign_extend(depth - color, 24) * p->plan.direction > 0;
    const uint32_t leader = depth_leads ? depth : color;
    const rdp_extent reach = depth_leads ? p->plan.depth_reach : p->plan.color_reach;
    const contents original = contents_of(p, reach, leader, count);
    const rdp_carry carry = p->unit.carry;

    (depth_leads ? read_depth : read_colors)(p, part);
    for (contents last = original;;) {
        (depth_leads ? read_colors : read_depth)(p, part);
        p->unit.carry = carry;
        test_pixels(p, part);
        blend_pixels(p, part);
        write_words(p, reach, leader, count, lane_numbers() < splat(count), original.words, original.hidden);
        (depth_leads ? write_depth : write_colors)(p, part);
        const contents now = contents_of(p, reach, leader, count);
        if (!any((now.words != last.words) | (now.hidden != last.hidden))) break;
        last = now;
    }
    (depth_leads ? write_colors : write_depth)(p, part);
}

// The `count` pixels of a span that are drawn after its first `done`.
static run next_pixels(const pipeline *p, const span *whole, int32_t done, int32_t count) {
    const int32_t offset = p->plan.direction > 0 ? done : whole->pixels - done - count, x = whole->left + offset;
    const int32_t pixel = whole->y * p->unit.state.color_image.width + x;
    return (run){.lane = whole->lane + offset, .count = count, .x = x, .y = whole->y, .pixel = pixel};
}

void draw_overlapping(pipeline *p, const span *whole) {
    const bool same_size = p->plan.color_layout.pixel_shift == p->plan.depth_layout.pixel_shift;
    for (int32_t done = 0; done < whole->pixels;) {
        run pixels = next_pixels(p, whole, done, min32(whole->pixels - done, LANES));
        // Images with pixels of different sizes only cross, and there go one pixel at a time.
        if (!same_size && meets_itself(p, &pixels)) pixels = next_pixels(p, whole, done, 1);
        const span piece = {.y = pixels.y, .left = pixels.x, .pixels = pixels.count, .lane = pixels.lane};
        const slice part = {&piece, &pixels, 1, 1, piece.lane, piece.lane + piece.pixels};
        if (same_size && meets_itself(p, &pixels)) {
            settle(p, &part);
        } else {
            read_memory(p, &part);
            write_memory(p, &part);
        }
        report(p, &part);
        done += pixels.count;
    }
}
