// Gives wrapped pixels to the picture that they are in. A ROM draws ahead of the screen, so they wait here, in passes
// that each end with a Sync Full, until the image that was current at that sync is shown.
#include "base/bits.h"
#include "machine/machine.h"

static glow64_wraps joined(glow64_wraps a, glow64_wraps b) {
    if (!a.pixels || !b.pixels) return a.pixels ? a : b;
    return (glow64_wraps){a.pixels + b.pixels,     min32(a.left, b.left),     min32(a.top, b.top),
                          max32(a.right, b.right), max32(a.bottom, b.bottom), a.in_combiner + b.in_combiner};
}

static glow64_wraps take_passes(wrap_ledger *ledger, size_t count) {
    glow64_wraps all = {0};
    for (size_t i = 0; i < count; i++) all = joined(all, ledger->passes[i].wraps);
    ledger->count -= count;
    memmove(ledger->passes, ledger->passes + count, ledger->count * sizeof *ledger->passes);
    return all;
}

static void end_pass(machine *m) {
    wrap_ledger *ledger = &m->wraps;
    if (ledger->count == WRAP_PASSES) {
        glow64_wraps oldest = take_passes(ledger, 1);
        ledger->passes[0].wraps = joined(oldest, ledger->passes[0].wraps);
    }
    ledger->passes[ledger->count++] = (wrap_pass){ledger->synced_image, glow64_rdp_take_wraps(m->rdp)};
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

glow64_wraps glow64_wraps_of_picture(machine *m, glow64_framebuffer picture, bool is_new_buffer) {
    wrap_ledger *ledger = &m->wraps;
    if (!is_new_buffer && !ledger->has_drawn && !ledger->count) return ledger->shown;
    if (ledger->is_synced && is_in(picture, ledger->synced_image)) end_pass(m);
    size_t count = ledger->count;
    while (count && !is_in(picture, ledger->passes[count - 1].image)) count--;
    if (!count) { // nothing says when the picture was finished, so it gets all the drawing so far
        end_pass(m);
        count = ledger->count;
    }
    return ledger->shown = take_passes(ledger, count);
}
