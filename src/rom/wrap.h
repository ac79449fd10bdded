// rom.mk has the linker send every call of a function that is named in WRAP() to that function; REAL() is libdragon's
// own. The linker cannot redirect a call within one of libdragon's files, so a function that others there call needs
// those wrapped too.
#pragma once

#include "libdragon_facts.h" // which probe.sh writes

#include <libdragon.h>

#define WRAP(name) __wrap_##name

// The first declaration fails to compile if this libdragon gives the function another type.
#define REAL(name)                                                                                                     \
    ({                                                                                                                 \
        extern __typeof__(WRAP(name)) name, __real_##name;                                                             \
        __real_##name;                                                                                                 \
    })
