// Races with a command that has been queued, and has not reached the RDP yet.
//
// The CPU's accesses are numbered, and each doubleword keeps the number of its last. A command in libdragon's queue is
// memory too, so its number says when it was queued. If what it draws with has a later one, that was touched too soon.
#include "base/bits.h"
#include "base/video.h"
#include "machine/races/cpu_touches.h"
#include "rdp/commands/areas.h"

#include <string.h>

enum { QUEUE_FETCH_SIZE = 256 };

void glow64_races_begin_run(machine *m, uint64_t run) {
    touch_log *log = &m->races->touches;
    if (log->latest == UINT32_MAX) {
        memset(&log->reads, 0, sizeof log->reads);
        memset(&log->writes, 0, sizeof log->writes);
        log->latest = log->queued_at = 0;
    }
    const code_place *evicted = m->core.data_cache.evicted;
    number_run(log, run, evicted ? *evicted : (code_place){.pc = m->cpu.pc, .ra = m->cpu.gpr[GPR_RA]}, evicted);
}

void glow64_races_note_transfer(machine *m, memory_range range) {
    for (uint32_t address = (range.start + 7) & ~7U; address + 8 <= range.end && address < RDRAM_SIZE; address += 8)
        note_cpu_touch(m, address, range.written ? CPU_WRITES : CPU_READS);
}

void glow64_races_note_handover(machine *m, uint32_t origin) {
    if (!origin) {
        m->races->waits.show_callback = m->races->waits.interrupted_for;
        return;
    }
    glow64_framebuffer picture = glow64_framebuffer_of(m->vi.registers);
    uint32_t middle = (origin & PHYSICAL_MASK) + picture.height / 2 * picture.stride + picture.width;
    if (middle + 8 > RDRAM_SIZE) return;
    m->races->touches.run = 0;
    note_cpu_touch(m, middle & ~7U, CPU_SHOWS);
}

void glow64_races_note_microcode(machine *m) {
    touch_log *log = &m->races->touches;
    uint8_t code[QUEUE_LOOP_END];
    glow64_rsp_read_memory(m->rsp.model, GLOW64_RSP_IMEM, code, sizeof code);
    log->queue_in_dmem = log->queue_in_rdram = 0;
    log->dp_status_reads = glow64_rsp_activity_of(m->rsp.model).dp_status_reads;
    for (uint32_t pc = 0; pc < sizeof code && !log->queue_in_dmem; pc += 4)
        if (reads_queued_command(load_be32(code + pc), pc)) log->queue_in_dmem = load_be16(code + pc + 2);
    glow64_races_note_rcp_write(m, true);
}

// Other microcode has been given all its commands when the CPU last wrote to it.
void glow64_races_note_rcp_write(machine *m, bool gives_commands) {
    touch_log *log = &m->races->touches;
    if (log->queue_in_dmem && !gives_commands) return;
    glow64_races_begin_run(m, 0);
    log->queued_at = log->latest;
}

// The numbers never go back, so a command in a block has that of the command which ran the block.
static void take_up_command(touch_log *log, uint32_t address) {
    touch queued_at = address < RDRAM_SIZE ? log->writes.of_doubleword[address / 8] : log->latest;
    if (queued_at > log->queued_at) log->queued_at = queued_at;
}

// The queue's `gp` is the offset of the command after the one in hand.
void glow64_races_follow_queue(machine *m) {
    touch_log *log = &m->races->touches;
    uint32_t offset = glow64_rsp_scalar(m->rsp.model, QUEUE_OFFSET_REGISTER);
    if (log->queue_in_rdram && offset)
        take_up_command(log, offset <= QUEUE_FETCH_SIZE ? log->queue_in_rdram + offset - 4 : RDRAM_SIZE);
}

bool glow64_races_was_queued_after(machine *m, touch when) {
    glow64_races_follow_queue(m);
    return m->races->touches.queued_at > when;
}

// By the time that the queue fetches a block, it has let go of the command that calls it.
static void follow_fetch(machine *m, uint32_t from) {
    enum { CALL = 3 << 24 };
    touch_log *log = &m->races->touches;
    uint8_t commands[QUEUE_FETCH_SIZE];
    glow64_rsp_read_memory(m->rsp.model, log->queue_in_dmem, commands, sizeof commands);
    for (uint32_t offset = 0; offset < sizeof commands && log->queue_in_rdram; offset += 4) {
        if ((load_be32(commands + offset) & ~7U) != (CALL | from)) continue;
        take_up_command(log, log->queue_in_rdram + offset);
        break;
    }
    log->queue_in_rdram = from;
}

// Other microcode that looks at the RDP's status at all has its own way of waiting, and is trusted.
void glow64_races_note_dma(machine *m, memory_range range) {
    uint32_t queue = m->races->touches.queue_in_dmem;
    if (range.end - range.start == QUEUE_FETCH_SIZE && !range.written && queue &&
        glow64_rsp_activity_of(m->rsp.model).dma_address == queue)
        follow_fetch(m, range.start);
    else if (queue || glow64_rsp_activity_of(m->rsp.model).dp_status_reads == m->races->touches.dp_status_reads)
        glow64_races_check(m, range.start, range.end, range.written ? RSP_WRITES : RSP_READS);
}

static bool is_any_page_later(const touch_map *map, uint32_t start, uint32_t end, touch queued_at) {
    for (uint32_t page = start >> PAGE_BITS; page < RDRAM_PAGES && page << PAGE_BITS < end; page++)
        if (map->of_page[page] > queued_at) return true;
    return false;
}

// The first doubleword from `first` up to `end` that was touched after `queued_at`, or `end`.
static uint32_t first_later(const touch_map *map, uint32_t first, uint32_t end, touch queued_at) {
    enum { PER_PAGE = PAGE_SIZE / 8 };
    while (first < end) {
        if (map->of_page[first / PER_PAGE] <= queued_at)
            first = (first / PER_PAGE + 1) * PER_PAGE;
        else if (map->of_doubleword[first] <= queued_at)
            first++;
        else
            return first;
    }
    return end;
}

static void report_touch(machine *m, touch when, racing_access access, memory_use use, uint32_t address) {
    const touch_log *log = &m->races->touches;
    bool is_kept = log->latest - when < KEPT_TOUCHES;
    glow64_call_stack stack = {.in_rom = true};
    if (is_kept) stack = glow64_stack_of_place(m, log->places[when % KEPT_TOUCHES].code);
    glow64_races_report(m, is_kept && log->places[when % KEPT_TOUCHES].evicts ? CPU_EVICTS : access, use, address,
                        stack);
}

static void check_area(machine *m, glow64_rdp_area area, memory_use use, racing_access access) {
    const touch_log *log = &m->races->touches;
    const touch_map *map = access == CPU_WRITES ? &log->writes : &log->reads;
    if (!is_any_page_later(map, area.address, rdp_end_of_area(area), log->queued_at)) return;
    for (uint32_t row = 0, start = area.address; row < area.rows; row++, start += area.stride) {
        uint32_t end = min32((start + area.row_size) / 8, DOUBLEWORDS);
        uint32_t found = first_later(map, (start + 7) / 8, end, log->queued_at);
        if (found == end) continue;
        report_touch(m, map->of_doubleword[found], access, use, 8 * found);
        return;
    }
}

void glow64_races_begin_use(machine *m, glow64_rdp_area area, memory_use use) {
    check_area(m, area, use, CPU_WRITES);
    if (use == USE_IMAGE) check_area(m, area, use, CPU_READS);
    glow64_races_note_use(m, area, use);
}
