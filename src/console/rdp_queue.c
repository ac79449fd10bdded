// Microcode feeds the RDP a command or two at a time, and the RDP model is fastest on long runs. So commands wait
// here, with a note of the memory that they may touch, until something else is about to touch it too. The ROM cannot
// tell this from an RDP that draws each command at once.
#include "base/bits.h"
#include "console/machine.h"

enum { ADDRESS_SPACE = 1 << 24 };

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

// Notes the pixels of an image from `first` up to `last`, both counted from its start.
static void note(machine *m, rdp_image image, uint32_t first, uint32_t last, bool written) {
    rdp_queue *queue = &m->queue;
    uint32_t spill = written ? 0 : 8; // loads fetch whole doublewords
    memory_range range = {(image.address + rdp_bytes_of(first, image.size)) & ~7U,
                          image.address + rdp_bytes_of(last + 1, image.size) + spill, written};
    if (range.end > ADDRESS_SPACE || last < first) range = (memory_range){0, RDRAM_SIZE, written}; // it wraps round

    memory_range *used = queue->ranges, *end = used + queue->range_count;
    while (used < end && !(used->written == written && range.start <= used->end && used->start <= range.end)) used++;
    if (used == end) {
        queue->ranges[queue->range_count++] = range;
    } else {
        if (used->start <= range.start && range.end <= used->end) return;
        *used = (memory_range){min32(used->start, range.start), max32(used->end, range.end), written};
    }
    glow64_memory_mark(m, range.start, range.end, written ? PAGE_RDP_WRITES : PAGE_RDP_READS, 0);
}

static void note_drawing(machine *m) {
    const rdp_state *state = &m->queue.state;
    rdp_image color = state->color_image, depth = {.address = state->depth_address, .size = SIZE_16};
    rdp_corner end = state->scissor.bottom_right;
    uint32_t last = max32(end.y - 1, 0) / 4 * color.width + end.x / 4;
    color.size = max32(color.size, SIZE_8); // a pixel of a 4-bit image takes a byte
    note(m, color, 0, last, true);
    if (state->modes.depth_test || state->modes.depth_write) note(m, depth, 0, last, true);
}

static void note_load(machine *m, uint64_t word) {
    rdp_image image = m->queue.state.texture_image;
    rdp_corner from = rdp_first_corner(word), to = rdp_second_corner(word);
    bool is_block = rdp_opcode_of(word) == RDP_LOAD_BLOCK;
    if (to.x < from.x || (is_block && (from.y > 0x3FF || from.x > 0x7FF)))
        note(m, image, 1, 0, false); // anywhere
    else if (is_block)
        note(m, image, from.y * image.width + from.x, from.y * image.width + to.x, false);
    else
        note(m, image, from.y / 4 * image.width + from.x / 4, to.y / 4 * image.width + to.x / 4, false);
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
        if (rdp_is_primitive(opcode))
            note_drawing(m);
        else if (rdp_is_load(opcode))
            note_load(m, first);
        else
            rdp_state_apply(&queue->state, first);
        synced |= opcode == RDP_SYNC_FULL;
        bool is_full =
            queue->count + RDP_LONGEST_COMMAND > RDP_QUEUE_WORDS || queue->range_count + 2 > RDP_QUEUE_RANGES;
        if (is_full || opcode == RDP_SYNC_FULL) glow64_rdp_queue_flush(m);
    }
    return synced;
}
