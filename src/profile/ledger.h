// One processor's work, from when it is reported until it is charged to a frame.
#pragma once

#include "profile/profile.h"

// Times are in CPU cycles, except that the RDP's draws lie along the events of inspect/audit.h.
typedef struct {
    uint64_t start, end;
    uint32_t item;
    double ms;
} piece_of_work;

typedef struct {
    piece_of_work *pieces; // oldest first
    size_t count;
} glow64_ledger;

void glow64_ledger_add(glow64_ledger *self, piece_of_work piece);
// Drops what lies before `time`.
void glow64_ledger_forget(glow64_ledger *self, uint64_t time);

// Charges the work between two times to its items, and ranks them.
void glow64_ledger_charge(const glow64_ledger *self, uint64_t start, uint64_t end, glow64_items *items,
                          glow64_frame_work *work);
void glow64_ledger_draw_timeline(const glow64_ledger *self, uint64_t start, uint64_t end, glow64_frame_work *work);

// The index of the item with this name and place, which is added if it is new.
uint32_t glow64_items_find(glow64_items *self, const char *name, const char *place);
// Sets `slowest`.
void glow64_items_sort(glow64_items *self);
void glow64_items_free(glow64_items *self);
