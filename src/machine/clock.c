#include "machine/machine.h"

ticks glow64_clock_read(machine *m) {
    m->ahead.read_count = true;
    return clock_now(m);
}

void glow64_clock_note_status(machine *m) { (void)m; }
