// Notices the program touching a surface, by closing its pages until it does. Comparing copies cannot see a read.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Memory of the program's that shares no page with any other, so that it can be watched.
void *glow64_watchable_memory(size_t size);

// One surface at a time. Each watch costs system calls, so after a program's first GLOW64_MOST_WATCHES it does nothing.
enum { GLOW64_MOST_WATCHES = 256 };
void glow64_watch(void *start, size_t size);

// The host is about to use this memory itself. Ends any watch on it, with a warning if the program touched it.
// NULL stands for any memory.
void glow64_unwatch(const void *start);
