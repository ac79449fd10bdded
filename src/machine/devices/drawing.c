// Joins the RDP's queue to the machine. Other threads draw while the CPU and the RSP run ahead, and whatever touches
// memory that queued commands use waits for them first. The ROM cannot tell this from an RDP that draws at once.
#include "base/bits.h"
#include "machine/cpu/memory/pages.h"
#include "machine/races/uses.h"
#include "rdp/commands/areas.h"

#include <glow64/rdp_queue.h>

// Off the steady clock's lockstep, a ROM draws this far ahead of the screen.
enum { PICTURES_AHEAD = 3 };

static void claim(void *user, uint32_t address, uint32_t size, bool writes) {
    machine *m = user;
    for (uint32_t page = address >> PAGE_BITS; page << PAGE_BITS < address + size; page++) {
        m->page_marks[page] = (m->page_marks[page] & ~PAGE_UNTOUCHED) | (writes ? PAGE_RDP_WRITES : PAGE_RDP_READS);
        m->drawing.free_blocks[page] = 0;
    }
}

static void bypass_rows(machine *m, glow64_rdp_area area, bool written) {
    if (area.row_size == area.stride) area = (glow64_rdp_area){area.address, area.rows * area.row_size, 0, 1};
    for (uint32_t row = 0, start = area.address; row < area.rows; row++, start += area.stride)
        glow64_caches_bypass(m, (memory_range){.start = start, .end = start + area.row_size, .written = written});
}

INLINE void bypass_caches(machine *m, glow64_rdp_area area, bool written) {
    if (area.rows && marks_in(m, area.address, rdp_end_of_area(area)) & marks_of_caches(written))
        bypass_rows(m, area, written);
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

// A load may run past its data, into its neighbour in memory: a palette is often loaded whole though its image has
// fewer colours, and libdragon rounds some textures up by a row.
typedef struct {
    glow64_rdp_area sure, spare;
} loaded_texels;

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
    loaded_texels texels = split(rdp_texels_of(command->state, command->words[0]), is_palette);
    if (m->races) {
        glow64_races_follow_queue(m);
        races_note_area(m, texels.spare, USE_SPARE_TEXELS);
        races_note_area(m, texels.sure, USE_TEXELS);
    }
    bypass_caches(m, texels.sure, false);
    if (texels.spare.rows) glow64_caches_bypass_in_doubt(m, texels.spare.address, texels.spare.row_size);
}

static void note_primitive(machine *m, const glow64_rdp_command *command) {
    const rdp_state *state = command->state;
    if (m->wraps.is_synced || !m->wraps.has_drawn) glow64_wraps_note_draw(m, command->color_image);
    if (m->races) glow64_races_follow_queue(m);
    const rdp_pixel_box box = rdp_box_of(state, command->words[0]);
    if (!box.rows) return;
    const glow64_rdp_area color = rdp_area_in(rdp_color_layout(state), box),
                          depth = rdp_area_in(rdp_depth_layout(state), box);
    const bool writes_depth = rdp_writes_depth(&state->modes),
               has_depth = writes_depth || rdp_reads_depth(&state->modes);
    if (m->races) {
        races_note_area(m, color, USE_IMAGE);
        if (has_depth) races_note_area(m, depth, writes_depth ? USE_IMAGE : USE_TEXELS);
    }
    bypass_caches(m, color, true);
    if (has_depth) bypass_caches(m, depth, writes_depth);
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
    bool watched = m->desc->draws_all;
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

void glow64_drawing_wait(machine *m, memory_range range) {
    glow64_rdp_wait(m->rdp, range.start, range.end - range.start, range.written ? GLOW64_WRITES : GLOW64_READS);
}

void glow64_drawing_wait_for_cpu(machine *m, memory_range range) {
    uint32_t page = range.start >> PAGE_BITS;
    if (glow64_rdp_uses(m->rdp, range.start >> BLOCK_BITS << BLOCK_BITS, 1 << BLOCK_BITS, GLOW64_WRITES)) {
        // The CPU moves whole doublewords, whatever the size of its access.
        glow64_drawing_wait(
            m, (memory_range){.start = range.start & ~7U, .end = (range.end + 7) & ~7U, .written = range.written});
    } else if (glow64_rdp_uses(m->rdp, page << PAGE_BITS, PAGE_SIZE, GLOW64_WRITES)) {
        // Code is slow to run while its page is marked, so that page is asked about until it is free.
        if (!(m->page_marks[page] & PAGE_HAS_CODE)) m->drawing.free_blocks[page] |= block_of(range.start);
    } else {
        m->page_marks[page] &= ~(PAGE_RDP_READS | PAGE_RDP_WRITES);
    }
}
