// What the CPU does for races.h at each access that reaches RDRAM.
#pragma once

#include "machine/machine.h"

#include <string.h>

static inline uint64_t run_of_touch(const machine *m, uint32_t address) {
    return m->cpu.gpr[GPR_RA] << 32 | address >> PAGE_BITS;
}

static inline bool may_race(const wait_log *waits, uint32_t address) {
    return waits->uses[address / 8] > waits->done_for_cpu << USE_BITS;
}

static inline void number_touch(touch_log *log, uint32_t address, racing_access access) {
    touch_map *map = access == CPU_WRITES ? &log->writes : &log->reads;
    map->of_doubleword[address / 8] = map->of_page[address >> PAGE_BITS] = log->latest;
}

// Of the doubleword that holds `address`.
static inline void note_cpu_touch(machine *m, uint32_t address, racing_access access) {
    if (!m->races) return;
    uint64_t run = run_of_touch(m, address);
    if (run != m->races->touches.run) glow64_races_begin_run(m, run);
    number_touch(&m->races->touches, address, access);
    if (may_race(&m->races->waits, address)) glow64_races_check(m, address, address + 1, access);
}

// The same, unless that needs a call.
INLINE bool note_plain_cpu_touch(machine *m, uint32_t address, racing_access access) {
    if (!m->races) return true;
    if (run_of_touch(m, address) != m->races->touches.run || may_race(&m->races->waits, address)) return false;
    number_touch(&m->races->touches, address, access);
    return true;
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
