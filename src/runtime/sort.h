#pragma once

#include <stddef.h>

// qsort for a scene, on the host and in its ROM. C libraries disagree on the order of items that compare as equal, and
// this one leaves them as the console's does.
void glow64_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
