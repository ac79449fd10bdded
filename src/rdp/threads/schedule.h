// Shares commands among threads, in such a way that the pixels cannot tell.
//
// Commands are cut into stretches whose primitives draw to the same images and read memory in the same way. Each
// thread runs all of a stretch on a unit of its own, and draws only its band of rows.
#pragma once

#include "rdp/unit.h"

enum { RDP_MAX_THREADS = 16 };

typedef struct rdp_schedule rdp_schedule;

rdp_schedule *glow64_rdp_schedule_create(const rdp_stages *stages, unsigned threads, uint32_t work_per_thread);
void glow64_rdp_schedule_destroy(rdp_schedule *schedule);

// Does what `stages->execute` does.
size_t glow64_rdp_schedule_execute(rdp_schedule *schedule, rdp_unit *unit, const uint64_t *words, size_t count);

// Free it with free().
rdp_unit *glow64_rdp_unit_create(const rdp_stages *stages);
