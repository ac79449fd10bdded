// Microcode feeds the RDP a command or two at a time, and the RDP model is fastest on long runs. So commands wait
// here, with a note of the memory that they may touch, until something else is about to touch it too. The ROM cannot
// tell this from an RDP that draws each command at once.
#include "base/bits.h"
#include "machine/machine.h"
#include "rdp/commands/footprint.h"

bool glow64_rdp_queue_conflicts(const rdp_queue *queue, memory_range range) {
    for (const memory_range *used = queue->ranges; used < queue->ranges + queue->range_count; used++)
        if (range.start < used->end && used->start < range.end && (range.written || used->written)) return true;
    return false;
}

void glow64_rdp_queue_flush(machine *m) {
    rdp_queue *queue = &m->queue;
    if (!queue->whole) return;
    glow64_error error;
    if (!m->stopped && !glow64_rdp_run(m->rdp, queue->words, queue->whole, &error))
        glow64_machine_fail(m, "the ROM hung the RDP after %u pictures: %s", m->vi.pictures, error.message);
    queue->count -= queue->whole;
    memmove(queue->words, queue->words + queue->whole, queue->count * sizeof *queue->words);
    queue->whole = 0;
    for (const memory_range *used = queue->ranges; used < queue->ranges + queue->range_count; used++)
        glow64_memory_mark(m, used->start, used->end, 0, PAGE_RDP_READS | PAGE_RDP_WRITES);
    queue->range_count = 0;
}

static void note(machine *m, rdp_extent extent, bool written) {
    rdp_queue *queue = &m->queue;
    memory_range range = {extent.address, extent.address + extent.size, written};
    if (range.end > RDP_ADDRESS_MASK + 1) range.start = 0; // it wraps round
    if (!written) glow64_caches_bypass(m, range);

    memory_range *used = queue->ranges, *end = used + queue->range_count;
    while (used < end && !(used->written == written && range.start <= used->end && used->start <= range.end)) used++;
    if (used == end) {
        queue->ranges[queue->range_count++] = range;
    } else {
        if (used->start <= range.start && range.end <= used->end) return;
        *used = (memory_range){min32(used->start, range.start), max32(used->end, range.end), written};
    }
    if (written) glow64_caches_bypass(m, range);
    glow64_memory_mark(m, range.start, range.end, written ? PAGE_RDP_WRITES : PAGE_RDP_READS, 0);
}

static void note_command(machine *m, uint64_t word) {
    rdp_state *state = &m->queue.state;
    glow64_rdp_state_apply(state, word);
    if (rdp_is_load(rdp_opcode_of(word))) note(m, glow64_rdp_load_extent(state, word), false);
    if (rdp_opcode_of(word) == RDP_SYNC_FULL) glow64_wraps_note_sync(m, state->color_image.address);
    if (!rdp_is_primitive(rdp_opcode_of(word))) return;
    glow64_wraps_note_draw(m, state->color_image.address);
    note(m, glow64_rdp_color_extent(state), true);
    if (state->modes.depth_test || state->modes.depth_write) note(m, glow64_rdp_depth_extent(state), true);
}

bool glow64_rdp_queue_add(machine *m, const uint64_t *words, size_t count) {
    rdp_queue *queue = &m->queue;
    bool synced = false;
    for (size_t i = 0; i < count; i++) {
        queue->words[queue->count++] = words[i];
        uint64_t first = queue->words[queue->whole];
        rdp_opcode opcode = rdp_opcode_of(first);
        if (queue->count - queue->whole < rdp_command_length(opcode)) continue;
        queue->whole = queue->count;
        note_command(m, first);
        synced |= opcode == RDP_SYNC_FULL;
        bool is_full =
            queue->count + RDP_LONGEST_COMMAND > RDP_QUEUE_WORDS || queue->range_count + 2 > RDP_QUEUE_RANGES;
        if (is_full || opcode == RDP_SYNC_FULL) glow64_rdp_queue_flush(m);
    }
    return synced;
}
