// What the CPU does for races.h at each access that reaches RDRAM.
#pragma once

#include "base/bits.h"
#include "machine/machine.h"

static inline uint64_t run_of_touch(const machine *m, uint32_t address) {
    return m->cpu.gpr[GPR_RA] << 32 | address >> PAGE_BITS;
}

static inline bool may_race(const wait_log *waits, uint32_t address) {
    return waits->uses[address / 8] > waits->done_for_cpu << USE_BITS;
}

static inline void number_run(touch_log *log, uint64_t run, code_place code, bool evicts) {
    log->run = run;
    log->latest++;
    log->places[log->latest % KEPT_TOUCHES].code = code;
    log->places[log->latest % KEPT_TOUCHES].evicts = evicts;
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

// The same for the instruction at `pc`, unless that needs a call.
INLINE bool note_plain_cpu_touch(machine *m, uint32_t pc, uint32_t address, racing_access access) {
    if (!m->races) return true;
    touch_log *log = &m->races->touches;
    if (may_race(&m->races->waits, address)) return false;
    uint64_t run = run_of_touch(m, address);
    if (!LIKELY(run == log->run)) {
        if (log->latest == UINT32_MAX) return false;
        number_run(log, run, (code_place){.pc = pc, .ra = m->cpu.gpr[GPR_RA]}, false);
    }
    number_touch(log, address, access);
    return true;
}

// Comes before a write of one doubleword, or of a part. One that changes nothing cannot change a picture.
INLINE void note_cpu_write(machine *m, uint32_t address, uint64_t doubleword) {
    if (load_be64(m->rdram->bytes + (address & ~7U)) != doubleword) note_cpu_touch(m, address, CPU_WRITES);
}
