// What races.h does for each command that reaches the RDP.
#pragma once

#include "machine/machine.h"
#include "rdp/commands/areas.h"

INLINE uint16_t use_mark_of(const wait_log *log, memory_use use) { return (log->ended + 1) << USE_BITS | use; }

// A frame loads the same texture again and again, and draws on the same rows. What the batch uses already is known by
// its corners and its middle.
INLINE bool is_in_use(const wait_log *log, glow64_rdp_area area, memory_use use) {
    uint32_t first = (area.address + 7) / 8, end = min32(rdp_end_of_area(area) / 8, DOUBLEWORDS);
    if (first >= end) return true;
    uint32_t middle = (area.address + area.rows / 2 * area.stride + area.row_size / 2) / 8;
    uint16_t mark = use_mark_of(log, use);
    return log->uses[first] == mark && log->uses[end - 1] == mark && log->uses[min32(middle, end - 1)] == mark;
}

// Follows glow64_races_follow_queue.
INLINE void races_note_area(machine *m, glow64_rdp_area area, memory_use use) {
    if (area.rows && !is_in_use(&m->races->waits, area, use)) glow64_races_begin_use(m, area, use);
}
