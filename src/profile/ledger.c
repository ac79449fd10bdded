#include "profile/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void glow64_ledger_add(glow64_ledger *self, piece_of_work piece) {
    if (piece.end <= piece.start) return;
    self->pieces = glow64_grow(self->pieces, self->count, sizeof piece);
    self->pieces[self->count++] = piece;
}

void glow64_ledger_forget(glow64_ledger *self, uint64_t time) {
    size_t old = 0;
    while (old < self->count && self->pieces[old].end <= time) old++;
    self->count -= old;
    if (old) memmove(self->pieces, self->pieces + old, self->count * sizeof *self->pieces);
}

static double overlap(const piece_of_work *piece, double start, double end) {
    return fmax(0, fmin((double)piece->end, end) - fmax((double)piece->start, start));
}

static void add_rank(glow64_frame_work *work, glow64_rank rank) {
    unsigned place = work->rank_count;
    if (work->rank_count < GLOW64_FRAME_RANKS) work->rank_count++;
    for (; place > 0 && work->ranks[place - 1].ms < rank.ms; place--)
        if (place < GLOW64_FRAME_RANKS) work->ranks[place] = work->ranks[place - 1];
    if (place < GLOW64_FRAME_RANKS) work->ranks[place] = rank;
}

void glow64_ledger_charge(const glow64_ledger *self, uint64_t start, uint64_t end, glow64_items *items,
                          glow64_frame_work *work) {
    double *spent = glow64_allocated(calloc(items->count + 1, sizeof *spent));
    for (size_t i = 0; i < self->count; i++) {
        const piece_of_work *piece = &self->pieces[i];
        double share = overlap(piece, (double)start, (double)end) / (double)(piece->end - piece->start);
        spent[piece->item] += share * piece->ms;
        items->items[piece->item].draws += share > 0;
    }
    for (uint32_t item = 0; item < items->count; item++) {
        items->items[item].ms += spent[item];
        if (spent[item] > 0) add_rank(work, (glow64_rank){.item = item, .ms = (float)spent[item]});
    }
    free(spent);
}

static void add_column(glow64_frame_work *work, uint32_t item, uint8_t level) {
    glow64_run *last = work->run_count ? &work->runs[work->run_count - 1] : NULL;
    if (last && last->item == item && last->level == level) {
        last->columns++;
        return;
    }
    work->runs = glow64_grow(work->runs, work->run_count, sizeof *work->runs);
    work->runs[work->run_count++] = (glow64_run){.item = item, .columns = 1, .level = level};
}

void glow64_ledger_draw_timeline(const glow64_ledger *self, uint64_t start, uint64_t end, glow64_frame_work *work) {
    double width = (double)(end - start) / GLOW64_TIMELINE_COLUMNS;
    size_t first = 0;
    for (unsigned column = 0; column < GLOW64_TIMELINE_COLUMNS && end > start; column++) {
        double left = (double)start + column * width, right = left + width, busy = 0, lead = 0;
        uint32_t leader = 0;
        while (first < self->count && (double)self->pieces[first].end <= left) first++;
        for (size_t i = first; i < self->count && (double)self->pieces[i].start < right; i++) {
            double part = overlap(&self->pieces[i], left, right);
            busy += part;
            // A majority vote, which finds any item that has more than half.
            lead += self->pieces[i].item == leader ? part : -part;
            if (lead < 0) leader = self->pieces[i].item, lead = -lead;
        }
        uint8_t level = (uint8_t)lround(fmin(busy / width, 1) * GLOW64_TIMELINE_FULL);
        add_column(work, level ? leader : 0, level);
    }
}

uint32_t glow64_items_find(glow64_items *self, const char *name, const char *place) {
    for (uint32_t i = 0; i < self->count; i++)
        if (strcmp(self->items[i].name, name) == 0 && strcmp(self->items[i].place, place) == 0) return i;
    self->items = glow64_grow(self->items, self->count, sizeof *self->items);
    self->items[self->count] = (glow64_item){.name = glow64_format("%s", name), .place = glow64_format("%s", place)};
    return (uint32_t)self->count++;
}

static int slowest_first(const void *left, const void *right, void *items) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    double a_ms = ((const glow64_item *)items)[a].ms, b_ms = ((const glow64_item *)items)[b].ms;
    return a_ms != b_ms ? (a_ms < b_ms) - (a_ms > b_ms) : (a > b) - (a < b);
}

void glow64_items_sort(glow64_items *self) {
    self->slowest = glow64_allocated(calloc(self->count + 1, sizeof *self->slowest));
    for (uint32_t i = 0; i < self->count; i++) self->slowest[i] = i;
    qsort_r(self->slowest, self->count, sizeof *self->slowest, slowest_first, self->items);
}

void glow64_items_free(glow64_items *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].name);
        free(self->items[i].place);
    }
    free(self->items);
    free(self->slowest);
}
