// Work that a console would be doing by now. The host puts it off: the RDP model is fastest on long runs.
#pragma once

#include "host/memory/mirror.h"

enum { GLOW64_ACTION_SIZE = 136 };

void glow64_queue_words(const uint64_t *words, size_t count);

// Calls `action` on a copy of `payload`, once the words before it have run.
void glow64_queue_action(void (*action)(const void *payload), const void *payload, size_t size);

// Runs everything, and copies the results into the program's memory. The program cannot count on that yet.
void glow64_queue_run(void);

// The program waits for the work up to this mark.
void glow64_queue_wait(glow64_mark mark);
