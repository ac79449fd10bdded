#include "inspect/record/rsp_pass.h"

#include <stdlib.h>

// More than any conversion moves. A pass that goes on is cut here, to bound the memory.
enum { PASS_MAX_BYTES = 16 << 20, PASS_MAX_TRANSFERS = 1 << 18, LARGEST_SHIFT = 2 };

// The latest colour that the RSP read at an address.
typedef struct {
    bool known;
    uint8_t color[3];
} seen_pixel;

typedef struct {
    int32_t left, top, right, bottom; // the last two are outside
    uint32_t pixels;
} area;

// How the pixels written to 16-bit surfaces pair with those read from a 32-bit one.
typedef struct {
    int source; // the surface, or NO_SURFACE
    bool in_order;
    const transfer *next_read; // in order: the transfer and the byte in it that come next
    uint32_t next_byte;
    area read, written; // by position; the latter includes what was read and left as it was
    unsigned shift;
} pairing;

void rsp_pass_add(rsp_pass *pass, frame_record *record, const glow64_rdram *rdram, transfer moved) {
    moved.surface = record_surface_at(record, moved.address);
    if (moved.surface == NO_SURFACE) return;
    const glow64_framebuffer *layout = &record->surfaces[moved.surface].layout;
    moved.size = min32(moved.size, layout->address + layout->stride * layout->height - moved.address);
    moved.size -= moved.size % layout->bytes_per_pixel;
    if (moved.size == 0) return;

    moved.bytes = glow64_allocated(malloc(moved.size));
    glow64_rdram_read(rdram, moved.address, moved.bytes, moved.size);
    pass->transfers = glow64_grow(pass->transfers, pass->count, sizeof moved);
    pass->transfers[pass->count++] = moved;
    pass->bytes += moved.size;
    if (pass->bytes > PASS_MAX_BYTES || pass->count == PASS_MAX_TRANSFERS) rsp_pass_end(pass, record);
}

static const glow64_framebuffer *layout_of(const frame_record *record, const transfer *moved) {
    return &record->surfaces[moved->surface].layout;
}

static bool is_wide(const frame_record *record, const transfer *moved) {
    return layout_of(record, moved)->bytes_per_pixel == 4;
}

static void extend(area *bounds, const glow64_framebuffer *layout, const transfer *moved) {
    position first = position_of(layout, moved->address), last = position_of(layout, moved->address + moved->size - 1);
    bool one_row = first.y == last.y;
    area added = {one_row ? first.x : 0, first.y, one_row ? last.x + 1 : layout->width, last.y + 1, 0};
    if (bounds->pixels == 0) *bounds = added;
    *bounds = (area){min32(bounds->left, added.left), min32(bounds->top, added.top), max32(bounds->right, added.right),
                     max32(bounds->bottom, added.bottom), bounds->pixels + moved->size / layout->bytes_per_pixel};
}

static pairing pair_up(const frame_record *record, const transfer *first, const transfer *end) {
    pairing pairs = {.source = NO_SURFACE, .next_read = first};
    bool target_was_read = false, one_each = true;
    int target = NO_SURFACE;
    for (const transfer *moved = first; moved < end; moved++) {
        bool wide = is_wide(record, moved);
        target_was_read |= !wide && !moved->to_rdram;
        if (wide && moved->to_rdram) continue;
        int *surface = wide ? &pairs.source : &target;
        one_each &= *surface == NO_SURFACE || *surface == moved->surface;
        *surface = moved->surface;
        extend(wide ? &pairs.read : &pairs.written, layout_of(record, moved), moved);
    }
    pairs.in_order = !target_was_read && pairs.read.pixels == pairs.written.pixels;
    if (!one_each) pairs.source = NO_SURFACE;
    if (pairs.in_order) return pairs;

    // What was read may be a little larger than it need be, for the filter's sake.
    const area *read = &pairs.read, *written = &pairs.written;
    while ((written->right - written->left) >> pairs.shift > read->right - read->left ||
           (written->bottom - written->top) >> pairs.shift > read->bottom - read->top)
        pairs.shift++;
    if (pairs.shift > LARGEST_SHIFT) pairs.source = NO_SURFACE;
    return pairs;
}

static uint32_t source_of(pairing *pairs, const frame_record *record, position at) {
    if (!pairs->in_order)
        return address_of(&record->surfaces[pairs->source].layout,
                          (position){pairs->read.left + ((at.x - pairs->written.left) >> pairs->shift),
                                     pairs->read.top + ((at.y - pairs->written.top) >> pairs->shift)});
    while (pairs->next_read->to_rdram || pairs->next_byte == pairs->next_read->size) {
        pairs->next_read++;
        pairs->next_byte = 0;
    }
    pairs->next_byte += 4;
    return pairs->next_read->address + pairs->next_byte - 4;
}

static void add_action(frame_record *record, const pairing *pairs, const transfer *moved) {
    const action *latest = record->action_count ? &record->actions[record->action_count - 1] : NULL;
    if (latest && latest->kind == ACTION_RSP && latest->surface == moved->surface && latest->stack == moved->stack)
        return;
    char *text = is_wide(record, moved) || pairs->source == NO_SURFACE
                     ? glow64_format("rewrites surface %d", moved->surface)
                     : glow64_format("%s surface %d into surface %d", pairs->in_order ? "converts" : "mixes",
                                     pairs->source, moved->surface);
    record_add_action(
        record,
        (action){.kind = ACTION_RSP, .name = "RSP", .text = text, .stack = moved->stack, .surface = moved->surface});
}

static void add_steps(frame_record *record, pairing *pairs, const seen_pixel *seen, const transfer *moved) {
    const glow64_framebuffer *layout = layout_of(record, moved);
    add_action(record, pairs, moved);
    for (uint32_t offset = 0; offset < moved->size; offset += layout->bytes_per_pixel) {
        uint32_t address = moved->address + offset;
        position at = position_of(layout, address);
        rewrite change = {.was_read = seen[address].known};
        memcpy(change.before, seen[address].color, sizeof change.before);
        stored_color(moved->bytes + offset, layout->bytes_per_pixel, change.after);
        if (!is_wide(record, moved) && pairs->source != NO_SURFACE) {
            uint32_t source = source_of(pairs, record, at);
            const glow64_framebuffer *wide = &record->surfaces[pairs->source].layout;
            if (holds(wide, source) && seen[source].known) {
                change.source = (pixel_choice){pairs->source, position_of(wide, source)};
                change.scale = 1 << pairs->shift;
                memcpy(change.source_color, seen[source].color, sizeof change.source_color);
                bool clamped = pairs->in_order && is_clamp_of(change.after, change.source_color);
                change.source_kind = clamped ? SOURCE_CLAMPED : SOURCE_OTHER;
            }
        }
        record_add_rewrite(record, at, &change);
    }
}

static void add_job(frame_record *record, seen_pixel *seen, const transfer *first, const transfer *end) {
    pairing pairs = pair_up(record, first, end);
    for (const transfer *moved = first; moved < end; moved++) {
        unsigned pixel_bytes = layout_of(record, moved)->bytes_per_pixel;
        if (moved->to_rdram) add_steps(record, &pairs, seen, moved);
        for (uint32_t offset = 0; offset < moved->size && !moved->to_rdram; offset += pixel_bytes) {
            seen[moved->address + offset].known = true;
            stored_color(moved->bytes + offset, pixel_bytes, seen[moved->address + offset].color);
        }
    }
}

// A layer may be clamped in place just before it is converted. That is a job of its own, which ends with the last
// 32-bit write before the first 16-bit one.
static const transfer *end_of_clamp(const frame_record *record, const transfer *first, const transfer *end) {
    const transfer *clamp_end = first;
    for (const transfer *moved = first; moved < end && (!moved->to_rdram || is_wide(record, moved)); moved++)
        if (moved->to_rdram) clamp_end = moved + 1;
    return clamp_end;
}

void rsp_pass_end(rsp_pass *pass, frame_record *record) {
    if (pass->count == 0) return;
    const transfer *first = pass->transfers, *end = first + pass->count, *middle = end_of_clamp(record, first, end);
    seen_pixel *seen = glow64_allocated(calloc(GLOW64_RDRAM_8MIB, sizeof *seen));
    add_job(record, seen, first, middle);
    add_job(record, seen, middle, end);
    free(seen);
    for (size_t i = 0; i < pass->count; i++) free(pass->transfers[i].bytes);
    free(pass->transfers);
    *pass = (rsp_pass){0};
}
