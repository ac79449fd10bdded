// What the CPU does for races.h at each access that reaches RDRAM.
#pragma once

#include "machine/machine.h"

#include <string.h>

// Of the doubleword that holds `address`.
static inline void note_cpu_touch(machine *m, uint32_t address, racing_access access) {
    if (!m->races) return;
    touch_log *log = &m->races->touches;
    uint32_t page = address >> PAGE_BITS;
    uint64_t run = m->cpu.gpr[GPR_RA] << 32 | page;
    if (run != log->run) glow64_races_begin_run(m, run);
    touch_map *map = access == CPU_WRITES ? &log->writes : &log->reads;
    map->of_doubleword[address / 8] = map->of_page[page] = log->latest;
    const wait_log *waits = &m->races->waits;
    if (waits->uses[address / 8] > waits->done_for_cpu << USE_BITS) glow64_races_check(m, address, address + 1, access);
}

// A write that changes nothing cannot change a picture. `before` is from doubleword_at.
static inline void note_cpu_write(machine *m, uint32_t address, uint64_t before) {
    if (memcmp(m->rdram->bytes + (address & ~7U), &before, sizeof before) != 0) note_cpu_touch(m, address, CPU_WRITES);
}

static inline uint64_t doubleword_at(const machine *m, uint32_t address) {
    uint64_t bytes;
    memcpy(&bytes, m->rdram->bytes + (address & ~7U), sizeof bytes);
    return bytes;
}
