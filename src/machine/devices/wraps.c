// Gives wrapped pixels to the picture that they are in. A ROM draws ahead of the screen, so they wait here, in passes
// that each end with a Sync Full, until the image that was current at that sync is shown.
#include "base/bits.h"
#include "machine/machine.h"

#include <string.h>

static glow64_wraps joined(glow64_wraps a, glow64_wraps b) {
    if (!a.pixels || !b.pixels) return a.pixels ? a : b;
    return (glow64_wraps){.pixels = a.pixels + b.pixels,
                          .left = min32(a.left, b.left),
                          .top = min32(a.top, b.top),
                          .right = max32(a.right, b.right),
                          .bottom = max32(a.bottom, b.bottom),
                          .in_combiner = a.in_combiner + b.in_combiner};
}

// Takes the oldest passes off a list.
static pass_list take_passes(pass_list *list, size_t count) {
    pass_list taken = *list;
    taken.count = count;
    list->count -= count;
    list->older = (glow64_wraps){0};
    memmove(list->passes, list->passes + count, list->count * sizeof *list->passes);
    return taken;
}

// The RDP forgets old passes, so a list keeps only their sum once it has been asked for it.
static glow64_wraps sum_of(machine *m, pass_list *list) {
    for (size_t i = 0; i < list->count; i++)
        list->older = joined(list->older, glow64_rdp_wraps_of(m->rdp, list->passes[i].number));
    list->count = 0;
    return list->older;
}

static void end_pass(machine *m) {
    wrap_ledger *ledger = &m->wraps;
    if (!m->desc->playback.track_wraps) return;
    if (ledger->ended.count == WRAP_PASSES) {
        sum_of(m, &ledger->shown);
        pass_list oldest = take_passes(&ledger->ended, 1);
        ledger->ended.older = sum_of(m, &oldest);
    }
    ledger->ended.passes[ledger->ended.count++] =
        (wrap_pass){.number = glow64_rdp_end_pass(m->rdp), .image = ledger->synced_image};
    ledger->has_drawn = ledger->is_synced = false;
}

// A pass goes on while the image stays, so that a pixel which wraps on both sides of a sync counts once.
static void move_to(machine *m, uint32_t image) {
    if (m->wraps.is_synced && image != m->wraps.synced_image) end_pass(m);
}

void glow64_wraps_note_draw(machine *m, uint32_t image) {
    move_to(m, image);
    m->wraps.is_synced = false;
    m->wraps.has_drawn = true;
}

void glow64_wraps_note_sync(machine *m, uint32_t image) {
    move_to(m, image);
    m->wraps.is_synced = true;
    m->wraps.synced_image = image;
}

static bool is_in(glow64_framebuffer picture, uint32_t image) {
    return image - picture.address < picture.stride * picture.height;
}

void glow64_wraps_note_picture(machine *m, glow64_framebuffer picture, bool is_new_buffer) {
    wrap_ledger *ledger = &m->wraps;
    if (!is_new_buffer && !ledger->has_drawn && !ledger->ended.count) return;
    if (ledger->is_synced && is_in(picture, ledger->synced_image)) end_pass(m);
    size_t count = ledger->ended.count;
    while (count && !is_in(picture, ledger->ended.passes[count - 1].image)) count--;
    if (!count) { // nothing says when the picture was finished, so it gets all the drawing so far
        end_pass(m);
        count = ledger->ended.count;
    }
    ledger->shown = take_passes(&ledger->ended, count);
}

glow64_wraps glow64_wraps_shown(machine *m) { return sum_of(m, &m->wraps.shown); }
