// From virtual addresses to physical ones: the segments of each mode, and the TLB.
//
//   EntryHi:  63..62 region │ 39..13 pair of pages │ 7..0 address space
//   EntryLo:  25..6 physical page │ 5..3 caching │ 2 writable │ 1 valid │ 0 in every address space
#include "machine/cpu/memory/memory.h"

enum { ENTRY_GLOBAL = 1, ENTRY_VALID = 2, ENTRY_WRITABLE = 4, ENTRY_KEPT = 0x03FFFFFE, UNCACHED = 2 };
enum { ADDRESS_SPACE = 0xFF, PAIR_BITS = PAGE_BITS + 1 };
#define INDEX_NOT_FOUND UINT32_C(0x80000000)

static bool matches(const tlb_entry *entry, uint64_t entry_hi) {
    return entry->compared && !((entry->entry_hi ^ entry_hi) & entry->compared);
}

static unsigned hint_of(uint64_t address) { return (address >> PAIR_BITS) % TLB_HINTS; }

static const tlb_entry *search(const cpu_tlb *t, uint64_t entry_hi) {
    for (uint32_t left = t->candidates[hint_of(entry_hi)]; left; left &= left - 1)
        if (matches(&t->entries[__builtin_ctz(left)], entry_hi)) return &t->entries[__builtin_ctz(left)];
    return NULL;
}

static translation look_up(const machine *m, uint64_t address) {
    const cpu_tlb *t = &m->core.tlb;
    uint64_t wanted = (address & ~(uint64_t)ADDRESS_SPACE) | (m->cpu.cop0[COP0_ENTRY_HI] & ADDRESS_SPACE);
    const tlb_entry *entry = &t->entries[t->hints[hint_of(address)]];
    if (!matches(entry, wanted)) entry = search(t, wanted);
    if (!entry) return (translation){.fault = FAULT_NO_ENTRY};
    uint32_t page_size = entry->page_mask / 2 + PAGE_SIZE, lo = entry->entry_lo[(address & page_size) != 0];
    if (!(lo & ENTRY_VALID)) return (translation){.fault = FAULT_INVALID_ENTRY};
    return (translation){.physical = (lo >> 6 << PAGE_BITS) + (uint32_t)(address & (page_size - 1)),
                         .mapped = true,
                         .cached = bit_field(lo, 3, 3) != UNCACHED,
                         .read_only = !(lo & ENTRY_WRITABLE)};
}

translation glow64_translate(const machine *m, uint64_t address, cpu_mode mode) {
    enum { KSEG0 = 4, SSEG = 6 };
    enum { XUSEG, XSSEG, XKPHYS, XKSEG };
    const translation forbidden = {.fault = FAULT_FORBIDDEN};
    if (address == extend_word(address)) {
        unsigned segment = bit_field(address, 29, 3);
        if (segment >= KSEG0 && mode & (segment == SSEG ? MODE_USER : MODE_NOT_KERNEL)) return forbidden;
        return is_direct(address) ? direct_translation(address) : look_up(m, address);
    }
    unsigned region = address >> 62;
    if (!(mode & MODE_WIDE_ADDRESSES)) return forbidden;
    if (region != XUSEG && mode & (region == XSSEG ? MODE_USER : MODE_NOT_KERNEL)) return forbidden;
    if (region == XKPHYS) {
        if (bit_field(address, 32, 27)) return forbidden;
        return (translation){.physical = address, .cached = bit_field(address, 59, 3) != UNCACHED};
    }
    uint64_t size = (UINT64_C(1) << 40) - (region == XKSEG ? UINT64_C(1) << 31 : 0);
    return address << 2 >> 2 < size ? look_up(m, address) : forbidden;
}

void glow64_tlb_forget_addresses(machine *m) {
    data_cache *data = &m->core.data_cache;
    memset(data->read_keys, 0xFF, sizeof data->read_keys);
    memset(data->write_keys, 0xFF, sizeof data->write_keys);
    glow64_blocks_forget_addresses(&m->core.code);
    m->core.remembers_mappings = false;
}

// The pairs of the smallest pages that an entry covers, as far as their hints differ.
static unsigned pairs_of(const tlb_entry *entry) { return min32((entry->page_mask >> PAIR_BITS) + 1, TLB_HINTS); }

void glow64_tlb_write(machine *m, unsigned index) {
    if (index >= TLB_ENTRIES) return;
    const uint64_t *cop0 = m->cpu.cop0;
    cpu_tlb *t = &m->core.tlb;
    // Each size of page has two bits of the mask, and the upper one decides.
    uint32_t upper_bits = cop0[COP0_PAGE_MASK] & 0x01554000, mask = upper_bits | upper_bits >> 1;
    uint32_t global = cop0[COP0_ENTRY_LO0] & cop0[COP0_ENTRY_LO1] & ENTRY_GLOBAL;
    tlb_entry *entry = &t->entries[index];
    for (unsigned pair = 0; pair < pairs_of(entry); pair++)
        t->candidates[(hint_of(entry->entry_hi) + pair) % TLB_HINTS] &= ~(1U << index);
    *entry = (tlb_entry){
        .entry_hi = cop0[COP0_ENTRY_HI] & ~(uint64_t)mask,
        .compared = (ENTRY_HI_PAIR & ~(uint64_t)mask) | (global ? 0 : ADDRESS_SPACE),
        .entry_lo = {(cop0[COP0_ENTRY_LO0] & ENTRY_KEPT) | global, (cop0[COP0_ENTRY_LO1] & ENTRY_KEPT) | global},
        .page_mask = mask};
    for (unsigned pair = 0; pair < pairs_of(entry); pair++) {
        unsigned hint = (hint_of(entry->entry_hi) + pair) % TLB_HINTS;
        t->candidates[hint] |= 1U << index;
        if ((entry->entry_lo[0] | entry->entry_lo[1]) & ENTRY_VALID) t->hints[hint] = index;
    }
    if (m->core.remembers_mappings) glow64_tlb_forget_addresses(m);
}

void glow64_tlb_read(machine *m) {
    uint64_t *cop0 = m->cpu.cop0;
    unsigned index = bit_field(cop0[COP0_INDEX], 0, 6);
    if (index >= TLB_ENTRIES) return;
    const tlb_entry *entry = &m->core.tlb.entries[index];
    cop0[COP0_ENTRY_HI] = entry->entry_hi;
    cop0[COP0_ENTRY_LO0] = entry->entry_lo[0];
    cop0[COP0_ENTRY_LO1] = entry->entry_lo[1];
    cop0[COP0_PAGE_MASK] = entry->page_mask;
}

void glow64_tlb_probe(machine *m) {
    const tlb_entry *found = search(&m->core.tlb, m->cpu.cop0[COP0_ENTRY_HI]);
    m->cpu.cop0[COP0_INDEX] = found ? (uint32_t)(found - m->core.tlb.entries) : INDEX_NOT_FOUND;
}
