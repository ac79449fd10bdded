#pragma once

#include <sched.h>

// How many processors this process may run on.
static inline unsigned glow64_processors(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}
