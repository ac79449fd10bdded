// Joins the RDP's queue to the machine. Other threads draw while the CPU and the RSP run ahead, and whatever touches
// memory that queued commands use waits for them first. The ROM cannot tell this from an RDP that draws at once.
#include "base/bits.h"
#include "machine/machine.h"
#include "rdp/commands/commands.h"

#include <glow64/rdp_queue.h>

// Off the steady clock's lockstep, a ROM draws this far ahead of the screen.
enum { PICTURES_AHEAD = 3 };

static void claim(void *user, uint32_t address, uint32_t size, bool writes) {
    glow64_memory_mark(user, address, address + size, writes ? PAGE_RDP_WRITES : PAGE_RDP_READS, PAGE_UNTOUCHED);
}

static void bypass_caches(machine *m, glow64_rdp_area area, bool written) {
    if (!area.rows ||
        !glow64_caches_may_hold(m, area.address, area.address + (area.rows - 1) * area.stride + area.row_size))
        return;
    if (area.row_size == area.stride)
        area = (glow64_rdp_area){area.address, area.rows * area.row_size, 0, area.rows > 0};
    for (uint32_t row = 0, start = area.address; row < area.rows; row++, start += area.stride)
        glow64_caches_bypass(m, (memory_range){.start = start, .end = start + area.row_size, .written = written});
}

bool glow64_drawing_knows_image(const machine *m, uint32_t address) {
    for (size_t i = 0; i < COUNT_OF(m->drawing.images); i++)
        if (address && m->drawing.images[i] == address) return true;
    return false;
}

static void note_sync(machine *m, const glow64_rdp_command *command) {
    drawing_link *drawing = &m->drawing;
    if (!glow64_drawing_knows_image(m, command->color_image))
        drawing->images[drawing->next_image++ % COUNT_OF(drawing->images)] = command->color_image;
    glow64_wraps_note_sync(m, command->color_image);
    if (m->races) glow64_races_note_sync(m, command);
}

static loaded_texels split(glow64_rdp_area texels, bool is_palette) {
    enum { FIRST_COLORS = 8 };
    loaded_texels parts = {.sure = texels, .spare = texels};
    if (texels.rows > 1) {
        parts.spare.address += --parts.sure.rows * texels.stride;
        parts.spare.rows = 1;
        return parts;
    }
    if (is_palette)
        parts.sure.row_size = min32(texels.row_size, FIRST_COLORS);
    else if (texels.row_size > texels.stride)
        parts.sure.row_size -= texels.stride;
    parts.spare.address += parts.sure.row_size;
    parts.spare.row_size -= parts.sure.row_size;
    return parts;
}

static void note_load(machine *m, const glow64_rdp_command *command) {
    bool is_palette = rdp_opcode_of(command->words[0]) == RDP_LOAD_TLUT;
    loaded_texels texels = split(glow64_rdp_footprint_of(command).texels, is_palette);
    if (m->races) glow64_races_note_load(m, texels);
    bypass_caches(m, texels.sure, false);
    if (texels.spare.rows) glow64_caches_bypass_in_doubt(m, texels.spare.address, texels.spare.row_size);
}

static void note_primitive(machine *m, const glow64_rdp_command *command) {
    glow64_wraps_note_draw(m, command->color_image);
    glow64_rdp_footprint footprint = glow64_rdp_footprint_of(command);
    if (m->races) glow64_races_note_primitive(m, &footprint);
    bypass_caches(m, footprint.color, true);
    bypass_caches(m, footprint.depth, footprint.writes_depth);
}

static void note_command(void *user, const glow64_rdp_command *command) {
    machine *m = user;
    if (!m->clock.is_steady) m->drawing.cycles += glow64_rdp_cycles_of(command);
    if (command->is_primitive)
        note_primitive(m, command);
    else if (command->is_full_sync)
        note_sync(m, command);
    else if (rdp_is_load(rdp_opcode_of(command->words[0])))
        note_load(m, command);
}

bool glow64_drawing_create(machine *m) {
    const glow64_playback *playback = &m->desc->playback;
    m->rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = m->rdram,
                                                  .threads = playback->threads,
                                                  .track_wraps = playback->track_wraps,
                                                  .observer = playback->rdp,
                                                  .queue = {.user = m, .queued = note_command, .claims = claim}});
    return m->rdp;
}

bool glow64_drawing_is_looked_at(const machine *m, uint32_t picture) {
    const glow64_playback *playback = &m->desc->playback;
    return !playback->looks_at || playback->looks_at(playback->user, picture);
}

static void ask_who_watches(machine *m) {
    bool watched = false;
    for (uint32_t i = 0; i < PICTURES_AHEAD && !watched; i++)
        watched = glow64_drawing_is_looked_at(m, m->vi.pictures + i);
    glow64_rdp_set_unwatched(m->rdp, !watched);
    m->drawing.asked_at = m->now;
}

bool glow64_drawing_feed(void *user, const uint64_t *words, size_t count) {
    machine *m = user;
    if (m->stopped) return false;
    if (m->now - m->drawing.asked_at > RSP_TURN * 16 || !m->drawing.asked_at) ask_who_watches(m);
    uint64_t syncs = glow64_rdp_full_syncs(m->rdp);
    glow64_error error;
    if (!glow64_rdp_queue(m->rdp, words, count, &error))
        glow64_machine_fail(m, "the ROM hung the RDP after %u pictures: %s", m->vi.pictures, error.message);
    return glow64_rdp_full_syncs(m->rdp) != syncs;
}

uint32_t glow64_drawing_take_cycles(void *user) {
    drawing_link *drawing = &((machine *)user)->drawing;
    uint32_t whole = (uint32_t)drawing->cycles;
    drawing->cycles -= whole;
    return whole;
}

bool glow64_drawing_may_use(const machine *m, memory_range range) {
    uint8_t marks = 0;
    for (uint32_t page = range.start >> PAGE_BITS; page < RDRAM_PAGES && page << PAGE_BITS < range.end; page++)
        marks |= m->page_marks[page];
    return marks & (range.written ? PAGE_RDP_READS | PAGE_RDP_WRITES : PAGE_RDP_WRITES);
}

void glow64_drawing_wait(machine *m, memory_range range) {
    if (!glow64_drawing_may_use(m, range)) return;
    glow64_rdp_wait(m->rdp, range.start, range.end - range.start, range.written ? GLOW64_WRITES : GLOW64_READS);
}

void glow64_drawing_wait_for_cpu(machine *m, memory_range range) {
    uint32_t page = range.start >> PAGE_BITS << PAGE_BITS, size = 1 << PAGE_BITS;
    if (!glow64_drawing_may_use(m, range)) return;
    // The CPU moves whole doublewords, whatever the size of its access.
    glow64_drawing_wait(
        m, (memory_range){.start = range.start & ~7U, .end = (range.end + 7) & ~7U, .written = range.written});
    if (!glow64_rdp_uses(m->rdp, page, size, GLOW64_WRITES))
        glow64_memory_mark(m, page, page + size, 0, PAGE_RDP_READS | PAGE_RDP_WRITES);
}
