// The instruction cache: 16 KiB. Nothing keeps it in step with memory, so overwritten code runs on until its line is
// invalidated or pushed out.
#include "machine/cpu/memory/memory.h"

static uint32_t line_of(uint32_t address) { return address & -CODE_LINE_SIZE; }

static bool is_copied(const code_line *line) { return line->copied_tag == line->tag; }

static uint32_t cached_word(const machine *m, unsigned slot, uint32_t physical) {
    const code_cache *cache = &m->core.code_cache;
    bool copied = cache->lines[slot].tag == code_tag_of(physical) && is_copied(&cache->lines[slot]);
    return load_be32(copied ? cache->copies[slot] + physical % CODE_LINE_SIZE : m->rdram->bytes + physical);
}

bool glow64_code_cache_lasting_word(const machine *m, uint64_t address, translation place, uint32_t *word) {
    if (place.physical >= RDRAM_SIZE || m->page_marks[place.physical >> PAGE_BITS] & PAGE_RDP_WRITES) return false;
    *word = load_be32(m->rdram->bytes + place.physical);
    return !place.cached || *word == cached_word(m, code_slot_of(address), place.physical);
}

static bool fill(machine *m, unsigned slot, uint32_t physical) {
    if (!ready_for_cpu(m, line_of(physical), CODE_LINE_SIZE, false)) return false;
    glow64_memory_mark(m, physical, physical + 1, PAGE_HAS_CODE, 0);
    if (!m->ahead.active && code_cache_touch(&m->core.code_cache.lines[slot], code_tag_of(physical)))
        m->now += code_fill_stall(m);
    return true;
}

bool glow64_code_cache_fetch(machine *m, uint64_t address, uint32_t physical, uint32_t *word) {
    if (!fill(m, code_slot_of(address), physical)) return false;
    *word = cached_word(m, code_slot_of(address), physical);
    if (*word != load_be32(m->rdram->bytes + physical)) glow64_report_stale_instruction(m, physical);
    return true;
}

static bool write_back(machine *m, unsigned slot, uint32_t line) {
    const code_cache *cache = &m->core.code_cache;
    if (!ready_for_cpu(m, line, CODE_LINE_SIZE, true)) return false;
    glow64_caches_bypass(m, (memory_range){.start = line, .end = line + CODE_LINE_SIZE, .written = true});
    glow64_rdram_write(m->rdram, line, cache->copies[slot], CODE_LINE_SIZE); // which has just been copied
    queue_write(m, 2 * BUS_LINE_WRITE);
    return true;
}

bool glow64_code_cache_operate(machine *m, cache_operation which, uint64_t address, uint32_t physical) {
    unsigned slot = code_slot_of(address);
    code_line *line = &m->core.code_cache.lines[slot];
    bool hit = line->tag == code_tag_of(physical), in_rdram = physical < RDRAM_SIZE;
    m->diagnosis.code_loads++;
    switch (which) {
    case CACHE_INDEX_INVALIDATE: *line = (code_line){.tag = line_of(physical)}; break;
    case CACHE_INDEX_LOAD_TAG: m->cpu.cop0[COP0_TAG_LO] = tag_lo_of(line->tag, TAG_LO_VALID); break;
    case CACHE_INDEX_STORE_TAG:
        *line = (code_line){.tag = tag_from_tag_lo(m, line_of(address % PAGE_SIZE))};
        if (line->tag & LINE_VALID) glow64_memory_mark(m, line->tag, line->tag + 1, PAGE_HAS_CODE, 0);
        break;
    case CACHE_HIT_INVALIDATE:
        if (hit) *line = (code_line){.tag = line_of(physical)};
        break;
    case CACHE_HIT_WRITE_BACK_INVALIDATE: *line = (code_line){0}; return !in_rdram || fill(m, slot, physical);
    case CACHE_HIT_WRITE_BACK: return !hit || !in_rdram || write_back(m, slot, line_of(physical));
    case CACHE_CREATE_DIRTY: break;
    }
    return true;
}

// Native code for a page without copies does not look whether a line has one.
static void copy(machine *m, unsigned slot, uint32_t line) {
    code_cache *cache = &m->core.code_cache;
    cache->lines[slot].copied_tag = cache->lines[slot].tag;
    memcpy(cache->copies[slot], m->rdram->bytes + line, CODE_LINE_SIZE);
    if (cache->page_was_copied[line >> PAGE_BITS]) return;
    cache->page_was_copied[line >> PAGE_BITS] = true;
    glow64_blocks_forget(&m->core.code, line & -PAGE_SIZE, (line & -PAGE_SIZE) + PAGE_SIZE);
}

void glow64_code_cache_bypass(machine *m, memory_range range) {
    enum { SLOTS_PER_PAGE = PAGE_SIZE / CODE_LINE_SIZE }; // the TLB may have put a line in any quarter of the cache
    const code_cache *cache = &m->core.code_cache;
    for (uint32_t line = line_of(range.start); line < range.end; line += CODE_LINE_SIZE) {
        for (unsigned slot = code_slot_of(line) % SLOTS_PER_PAGE; slot < CODE_SLOTS; slot += SLOTS_PER_PAGE) {
            if (cache->lines[slot].tag == code_tag_of(line) && !is_copied(&cache->lines[slot])) copy(m, slot, line);
        }
    }
    glow64_blocks_forget(&m->core.code, range.start, range.end);
}
