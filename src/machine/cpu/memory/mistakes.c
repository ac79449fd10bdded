// The ways in which a program can forget the caches. Each is judged byte by byte, and only where the bytes differ, so
// that unrelated variables may share a line.
#include "machine/cpu/memory/memory.h"
#include "machine/cpu/memory/pages.h"

// Sets of a line's bytes, with a bit for each.
static unsigned differing(const uint8_t *a, const uint8_t *b) {
    unsigned bytes = 0;
    for (unsigned i = 0; i < DATA_LINE_SIZE; i++) bytes |= (unsigned)(a[i] != b[i]) << i;
    return bytes;
}

typedef struct {
    uint32_t address;
    unsigned newer_in_cache, newer_in_memory;
} line_state;

static line_state state_of(const machine *m, unsigned slot) {
    const data_cache *cache = &m->core.data_cache;
    uint32_t address = cache->tags[slot] & -DATA_LINE_SIZE, offset = slot * DATA_LINE_SIZE;
    const uint8_t *memory = m->rdram->bytes + address;
    unsigned disputed = differing(cache->bytes + offset, memory), changed = differing(cache->filled + offset, memory);
    return (line_state){
        .address = address, .newer_in_cache = disputed & ~changed, .newer_in_memory = disputed & changed};
}

static unsigned bytes_within(line_state line, uint32_t start, uint32_t end) {
    unsigned first = max32((int32_t)(start - line.address), 0),
             last = min32((int32_t)(end - line.address), DATA_LINE_SIZE);
    return (1U << last) - (1U << first);
}

static glow64_hazard placed(glow64_hazard hazard, line_state line, unsigned bytes) {
    hazard.severity = GLOW64_SEVERITY_FAILURE;
    hazard.address = line.address + __builtin_ctz(bytes);
    hazard.size = line.address + 32 - __builtin_clz(bytes) - hazard.address;
    return hazard;
}

static void report(const machine *m, glow64_hazard hazard) {
    m->desc->playback.hazard(m->desc->playback.user, &hazard);
}

static bool is_watched(const machine *m) { return m->desc->playback.hazard && !m->ahead.active && !m->stopped; }

glow64_call_stack glow64_stack_of_place(machine *m, code_place place) {
    return (glow64_call_stack){
        .addresses = {glow64_symbol_address(m, place.pc), glow64_symbol_address(m, place.ra - 8)},
        .count = 2,
        .in_rom = true};
}

void glow64_note_dirtying_stack(machine *m, unsigned slot) {
    if (m->vi.pictures >= m->desc->playback.callers_from_frame)
        m->core.data_cache.dirtying_stacks[slot] = glow64_backtrace(m);
}

// The store that made a line dirty.
static glow64_call_stack writer_of(machine *m, unsigned slot) {
    const data_cache *cache = &m->core.data_cache;
    return cache->dirtying_stacks[slot].count ? cache->dirtying_stacks[slot]
                                              : glow64_stack_of_place(m, cache->dirtied_by[slot]);
}

// The mark that stands for this hazard, or for another from the same store.
static uint8_t mark_for(machine *m, glow64_hazard hazard) {
    suspected_reads *suspected = &m->core.suspected;
    for (unsigned i = 0; i < COUNT_OF(suspected->hazards); i++)
        if (memcmp(suspected->hazards[i].stack.addresses, hazard.stack.addresses, 2 * sizeof(uintptr_t)) == 0)
            return 1 << i;
    unsigned oldest = suspected->next++ % COUNT_OF(suspected->hazards);
    glow64_rsp_unmark(m->rsp.model, 1 << oldest);
    suspected->hazards[oldest] = hazard;
    return 1 << oldest;
}

void glow64_caches_used_by_rsp(void *user, uint8_t marks) {
    const machine *m = user;
    for (; marks; marks &= marks - 1) report(m, m->core.suspected.hazards[__builtin_ctz(marks)]);
}

void glow64_check_device_read(machine *m, unsigned slot, memory_range range) {
    if (!is_watched(m)) return;
    line_state line = state_of(m, slot);
    unsigned missed = line.newer_in_cache & bytes_within(line, range.start, range.end);
    if (!missed) return;
    glow64_hazard hazard =
        placed((glow64_hazard){.kind = GLOW64_HAZARD_DIRTY_CACHE, .stack = writer_of(m, slot)}, line, missed);
    if (!glow64_rsp_mark(m->rsp.model, hazard.address, 0)) {
        hazard.text = "the RDP or a DMA reads data that is still in the CPU's cache; call data_cache_hit_writeback "
                      "after writing it";
        if (m->core.suspected.is_doubtful) {
            hazard.severity = GLOW64_SEVERITY_NOTE;
            hazard.text = "the end of a texture or a palette is still in the CPU's cache, which is harmless only if no "
                          "pixel uses that part";
        }
        report(m, hazard);
        return;
    }
    // The CPU may be a frame ahead, and at work on the next one's data. The RSP then gets what it was meant to.
    if (!m->clock.is_steady && !glow64_rsp_halted(m->rsp.model) &&
        !glow64_races_was_queued_after(m, m->core.data_cache.dirtied_after[slot]))
        return;
    hazard.text = "the RSP reads data that is still in the CPU's cache; call data_cache_hit_writeback after writing it";
    for (uint8_t mark = mark_for(m, hazard); missed; missed &= missed - 1)
        glow64_rsp_mark(m->rsp.model, line.address + __builtin_ctz(missed), mark);
}

// The bytes may be a neighbour's that only come along. It is surely a mistake only if they take several lines, and
// all are dirty from the byte before them on.
void glow64_caches_bypass_in_doubt(machine *m, uint32_t address, uint32_t size) {
    const data_cache *cache = &m->core.data_cache;
    uint32_t end = address + size;
    if (!size || !(marks_in(m, address, end) & PAGE_IS_CACHED)) return;
    m->core.suspected.is_doubtful = size <= DATA_LINE_SIZE;
    for (uint32_t line = (address - 1) & -DATA_LINE_SIZE; line < end; line += DATA_LINE_SIZE)
        m->core.suspected.is_doubtful |=
            (cache->tags[data_slot_of(line)] & ~LINE_SUSPECT) != (line | LINE_VALID | LINE_DIRTY);
    glow64_caches_bypass(m, (memory_range){.start = address, .end = end});
    m->core.suspected.is_doubtful = false;
}

static void report_stale(const machine *m, const char *text, glow64_call_stack stack, line_state line, unsigned bytes) {
    report(m, placed((glow64_hazard){.kind = GLOW64_HAZARD_STALE_CACHE, .text = text, .stack = stack}, line, bytes));
}

void glow64_check_cached_read(machine *m, unsigned slot, uint32_t physical, unsigned size) {
    if (!is_watched(m)) return;
    line_state line = state_of(m, slot);
    unsigned stale = line.newer_in_memory & bytes_within(line, physical, physical + size);
    if (stale)
        report_stale(m,
                     "the CPU reads old data from its cache, as the memory has been written behind it; call "
                     "data_cache_hit_invalidate before reading it",
                     glow64_backtrace(m), line, stale);
}

void glow64_check_write_back(machine *m, unsigned slot) {
    if (!is_watched(m)) return;
    line_state line = state_of(m, slot);
    if (line.newer_in_memory)
        report_stale(m,
                     "a dirty line of the CPU's cache overwrites newer data; call data_cache_hit_writeback_invalidate "
                     "before a DMA, the RDP or an uncached pointer writes there",
                     writer_of(m, slot), line, line.newer_in_memory);
}

void glow64_report_stale_instruction(machine *m, uint32_t physical) {
    enum { WHOLE_WORD = 0xF };
    if (is_watched(m))
        report_stale(
            m, "the CPU runs old code from its cache; call inst_cache_hit_invalidate after loading or changing it",
            glow64_backtrace(m), (line_state){.address = physical}, WHOLE_WORD);
}
