// The data cache: 8 KiB, written back. The interpreter serves the hits that have a key; here is the rest.
#include "base/hidden_bits.h"
#include "machine/cpu/memory/memory.h"

_Static_assert(sizeof(eight_words) == DATA_LINE_SIZE, "a line is written as one vector");

static uint32_t line_of(uint32_t address) { return address & -DATA_LINE_SIZE; }

static bool is_in_rdram(uint32_t tag) { return tag & LINE_VALID && tag < RDRAM_SIZE; }

INLINE void set_tag(data_cache *cache, unsigned slot, uint32_t tag) {
    if (is_in_rdram(cache->tags[slot])) cache->lines_in_page[cache->tags[slot] >> PAGE_BITS]--;
    if (is_in_rdram(tag)) cache->lines_in_page[tag >> PAGE_BITS]++;
    cache->has_aliases |= tag & LINE_VALID && data_slot_of(tag) != slot;
    cache->tags[slot] = tag;
    cache->read_keys[slot] = cache->write_keys[slot] = NO_KEY;
}

static void invalidate(data_cache *cache, unsigned slot) { set_tag(cache, slot, line_of(cache->tags[slot])); }

INLINE bool write_back(machine *m, unsigned slot) {
    data_cache *cache = &m->core.data_cache;
    uint32_t tag = cache->tags[slot], line = line_of(tag), offset = slot * DATA_LINE_SIZE;
    if (!(tag & LINE_DIRTY) || !is_in_rdram(tag)) return true;
    if (!ready_for_cpu(m, line, DATA_LINE_SIZE, true)) return false;
    if (tag & LINE_SUSPECT) glow64_check_write_back(m, slot);
    const eight_words words = load_eight_words(cache->bytes + offset);
    memcpy(cache->filled + offset, &words, sizeof words);
    note_cpu_write(m, line, load_be64(cache->bytes + offset));
    note_cpu_write(m, line + 8, load_be64(cache->bytes + offset + 8));
    write_eight_words(*m->rdram, line, words);
    cache->tags[slot] = line | LINE_VALID;
    cache->write_keys[slot] = NO_KEY;
    queue_write(m, BUS_LINE_WRITE);
    return true;
}

// The CPU waits for the new line, and the old one then goes out through the write buffer.
INLINE bool fill(machine *m, unsigned slot, uint32_t line) {
    data_cache *cache = &m->core.data_cache;
    if (!ready_for_cpu(m, line, DATA_LINE_SIZE, false)) return false;
    note_cpu_touch(m, line, CPU_READS);
    wait_to_read(m, STALL_DATA_FILL);
    cache->evicted = &cache->dirtied_by[slot];
    bool has_room = write_back(m, slot);
    cache->evicted = NULL;
    if (!has_room) return false;
    set_tag(cache, slot, line | LINE_VALID);
    uint32_t offset = slot * DATA_LINE_SIZE;
    memcpy(cache->bytes + offset, m->rdram->bytes + line, DATA_LINE_SIZE);
    memcpy(cache->filled + offset, m->rdram->bytes + line, DATA_LINE_SIZE);
    return true;
}

// Clears a line of suspicion if its memory turns out not to have changed.
static bool examine(machine *m, unsigned slot) {
    data_cache *cache = &m->core.data_cache;
    uint32_t line = line_of(cache->tags[slot]), offset = slot * DATA_LINE_SIZE;
    if (!ready_for_cpu(m, line, DATA_LINE_SIZE, false)) return false;
    if (memcmp(cache->filled + offset, m->rdram->bytes + line, DATA_LINE_SIZE) == 0)
        cache->tags[slot] &= ~(uint32_t)LINE_SUSPECT;
    return true;
}

// Makes the slot hold the line. If nothing is amiss with it, the interpreter may then read it by itself.
INLINE bool bring_in(machine *m, uint64_t address, uint32_t physical) {
    data_cache *cache = &m->core.data_cache;
    unsigned slot = data_slot_of(address);
    if (!data_cache_holds(cache, slot, physical)) {
        if (!fill(m, slot, line_of(physical))) return false;
    } else if (cache->tags[slot] & LINE_SUSPECT && !examine(m, slot)) {
        return false;
    }
    if (!(cache->tags[slot] & LINE_SUSPECT) && !(m->core.mode & MODE_LITTLE_ENDIAN))
        cache->read_keys[slot] = address & -DATA_LINE_SIZE;
    return true;
}

loaded glow64_data_cache_load(machine *m, uint64_t address, uint32_t physical, unsigned size) {
    const data_cache *cache = &m->core.data_cache;
    unsigned slot = data_slot_of(address);
    if (!bring_in(m, address, physical)) return (loaded){0};
    if (cache->tags[slot] & LINE_SUSPECT) glow64_check_cached_read(m, slot, physical, size);
    return (loaded){.value = read_bytes(cache->bytes, address % DATA_CACHE_SIZE, size), .completed = true};
}

static void make_dirty(machine *m, unsigned slot) {
    data_cache *cache = &m->core.data_cache;
    if (cache->tags[slot] & LINE_DIRTY) return;
    cache->tags[slot] |= LINE_DIRTY;
    cache->dirtied_by[slot] = (code_place){.pc = m->cpu.pc, .ra = m->cpu.gpr[GPR_RA]};
    if (m->races) {
        cache->dirtied_after[slot] = m->races->touches.latest;
        m->races->touches.run = 0; // so that whatever comes next has a later number
    }
    if (m->diagnosis.origins) glow64_note_dirtying_stack(m, slot);
}

bool glow64_data_cache_store(machine *m, uint64_t address, uint32_t physical, unsigned size, uint64_t value) {
    data_cache *cache = &m->core.data_cache;
    unsigned slot = data_slot_of(address), offset = address % DATA_CACHE_SIZE;
    if (!bring_in(m, address, physical)) return false;
    make_dirty(m, slot);
    cache->write_keys[slot] = cache->read_keys[slot];
    write_bytes(cache->bytes, offset, size, value);
    // These bytes are now newer than memory's, whatever was written there.
    if (cache->tags[slot] & LINE_SUSPECT) memcpy(cache->filled + offset, m->rdram->bytes + physical, size);
    return true;
}

// Gives a slot another line without reading that.
static void take_over(machine *m, unsigned slot, uint32_t tag) {
    data_cache *cache = &m->core.data_cache;
    uint32_t offset = slot * DATA_LINE_SIZE;
    set_tag(cache, slot, tag);
    if (is_in_rdram(tag)) memcpy(cache->filled + offset, m->rdram->bytes + line_of(tag), DATA_LINE_SIZE);
}

bool glow64_data_cache_operate(machine *m, cache_operation which, uint64_t address, uint32_t physical) {
    data_cache *cache = &m->core.data_cache;
    unsigned slot = data_slot_of(address);
    bool hit = data_cache_holds(cache, slot, physical);
    switch (which) {
    case CACHE_INDEX_LOAD_TAG:
        m->cpu.cop0[COP0_TAG_LO] = tag_lo_of(cache->tags[slot], TAG_LO_VALID | TAG_LO_OF_DATA);
        return true;
    case CACHE_INDEX_STORE_TAG:
        take_over(m, slot, tag_from_tag_lo(m, line_of(address % PAGE_SIZE)) | (cache->tags[slot] & LINE_DIRTY));
        return true;
    case CACHE_CREATE_DIRTY:
        if (!hit) {
            if (!write_back(m, slot)) return false;
            take_over(m, slot, line_of(physical) | LINE_VALID);
        }
        make_dirty(m, slot);
        return true;
    case CACHE_HIT_INVALIDATE:
        if (hit) invalidate(cache, slot);
        return true;
    case CACHE_HIT_WRITE_BACK: return !hit || write_back(m, slot);
    case CACHE_INDEX_INVALIDATE:
    case CACHE_HIT_WRITE_BACK_INVALIDATE:
        if (!hit && which != CACHE_INDEX_INVALIDATE) return true;
        if (!write_back(m, slot)) return false;
        invalidate(cache, slot);
        return true;
    }
    return true;
}

static void bypass_line(machine *m, unsigned slot, memory_range range) {
    data_cache *cache = &m->core.data_cache;
    if (range.written) {
        cache->tags[slot] |= LINE_SUSPECT;
        cache->read_keys[slot] = cache->write_keys[slot] = NO_KEY;
    } else if (cache->tags[slot] & LINE_DIRTY) {
        glow64_check_device_read(m, slot, range);
    }
}

// Whether any of these slots has a line that the access concerns. Those that hold one page's lines follow each other.
static bool is_any_concerned(const uint32_t *tags, size_t count, memory_range range) {
    const uint32_t flags = LINE_VALID | (range.written ? 0 : LINE_DIRTY), wanted = (range.start & -PAGE_SIZE) | flags;
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) found |= (tags[i] & (-PAGE_SIZE | flags)) == wanted;
    return found;
}

void glow64_data_cache_bypass(machine *m, memory_range range) {
    const data_cache *cache = &m->core.data_cache;
    const size_t lines = (range.end - line_of(range.start) + DATA_LINE_SIZE - 1) / DATA_LINE_SIZE;
    if (lines > 1 && !cache->has_aliases && !is_any_concerned(cache->tags + data_slot_of(range.start), lines, range))
        return;
    for (uint32_t line = line_of(range.start); line < range.end; line += DATA_LINE_SIZE) {
        unsigned slot = data_slot_of(line), alias = slot ^ DATA_SLOTS / 2;
        if (data_cache_holds(cache, slot, line)) bypass_line(m, slot, range);
        if (cache->has_aliases && data_cache_holds(cache, alias, line)) bypass_line(m, alias, range);
    }
}
