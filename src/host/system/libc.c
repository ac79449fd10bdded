#include "host/system/libc.h"

#include "host/context.h"

#include "base/bits.h"
#include "io/conversions.h"

#include <stdlib.h>

static uint64_t random_state = 1;

void glow64_libc_reset(void) {
    random_state = 1;
    glow64_narrow_format(NULL);
}

// newlib's generator: Knuth's 64-bit multiplier, and 31 bits of the upper half.
int glow64_rand(void) {
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (int)(random_state >> 32 & INT32_MAX);
}

void glow64_srand(unsigned seed) { random_state = seed; }

void glow64_exit(int status) {
    if (glow64_in_program) glow64_host_end(status);
    exit(status);
}
