// The ways in which a program can forget the caches. Each is judged byte by byte, and only where the bytes differ, so
// that unrelated variables may share a line.
#include "machine/cpu/memory/memory.h"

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

static void report(const machine *m, glow64_hazard hazard, line_state line, unsigned bytes) {
    hazard.severity = GLOW64_SEVERITY_FAILURE;
    hazard.address = line.address + __builtin_ctz(bytes);
    hazard.size = line.address + 32 - __builtin_clz(bytes) - hazard.address;
    m->desc->playback.hazard(m->desc->playback.user, &hazard);
}

static bool is_watched(const machine *m) { return m->desc->playback.hazard && !m->ahead.active && !m->stopped; }

// The store that made a line dirty, and the call before it, in case that store is in a function such as memcpy.
static glow64_call_stack writer_of(machine *m, unsigned slot) {
    const data_cache *cache = &m->core.data_cache;
    return (glow64_call_stack){.addresses = {glow64_symbol_address(m, cache->dirtied_by[slot].pc),
                                             glow64_symbol_address(m, cache->dirtied_by[slot].ra - 8)},
                               .count = 2,
                               .in_rom = true};
}

void glow64_check_device_read(machine *m, unsigned slot, memory_range range) {
    if (!is_watched(m)) return;
    line_state line = state_of(m, slot);
    unsigned missed = line.newer_in_cache & bytes_within(line, range.start, range.end);
    if (!missed) return;
    report(m,
           (glow64_hazard){.kind = GLOW64_HAZARD_DIRTY_CACHE,
                           .text = "the RDP, the RSP or a DMA reads memory while what the CPU wrote there is still in "
                                   "its cache; call data_cache_hit_writeback after writing it",
                           .stack = writer_of(m, slot)},
           line, missed);
}

void glow64_check_cached_read(machine *m, unsigned slot, uint32_t physical, unsigned size) {
    if (!is_watched(m)) return;
    line_state line = state_of(m, slot);
    unsigned stale = line.newer_in_memory & bytes_within(line, physical, physical + size);
    if (!stale) return;
    report(m,
           (glow64_hazard){.kind = GLOW64_HAZARD_STALE_CACHE,
                           .text = "the CPU reads old data from its cache, as the memory was written past it; call "
                                   "data_cache_hit_invalidate before reading it",
                           .stack = glow64_backtrace(m)},
           line, stale);
}

void glow64_check_write_back(machine *m, unsigned slot) {
    if (!is_watched(m)) return;
    line_state line = state_of(m, slot);
    if (!line.newer_in_memory) return;
    report(m,
           (glow64_hazard){.kind = GLOW64_HAZARD_STALE_CACHE,
                           .text = "a dirty cache line overwrites newer data in memory; call "
                                   "data_cache_hit_writeback_invalidate before the memory is written past the cache",
                           .stack = writer_of(m, slot)},
           line, line.newer_in_memory);
}

void glow64_report_stale_instruction(machine *m, uint32_t physical) {
    if (!is_watched(m)) return;
    report(m,
           (glow64_hazard){.kind = GLOW64_HAZARD_STALE_CACHE,
                           .text = "the CPU runs old code from its cache; call inst_cache_hit_invalidate after loading "
                                   "or changing code",
                           .stack = glow64_backtrace(m)},
           (line_state){.address = physical}, 0xF);
}
