#include "inspect/summary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

surface_summary summarize_surface(const frame_record *record, int surface) {
    const glow64_framebuffer *layout = &record->surfaces[surface].layout;
    surface_summary summary = {.least_headroom = UINT8_MAX};
    FOR_EACH_PIXEL(at, layout) {
        const pixel_tally *tally = &record->tallies[address_of(layout, at)];
        summary.mean_draws += tally->draws;
        summary.most_draws = max32(summary.most_draws, tally->draws);
        summary.least_headroom = min32(summary.least_headroom, headroom_of(tally));
        summary.hidden_draws += tally->hidden_draws;
        summary.wrapped_in_combiner += (tally->wrapped & WRAPPED_IN_COMBINER) != 0;
        if (tally->wrapped && summary.wrapped++ == 0) summary.first_wrapped = at;
    }
    summary.mean_draws /= max32(layout->width * layout->height, 1);
    return summary;
}

static double total_ms(const expense *entry) { return entry->rdp_ms + entry->rsp_ms; }

static void rank(ranking *list, expense entry) {
    unsigned place = list->count;
    if (list->count < RANKED) list->count++;
    for (; place > 0 && total_ms(&list->items[place - 1]) < total_ms(&entry); place--)
        if (place < RANKED) list->items[place] = list->items[place - 1];
    if (place < RANKED) list->items[place] = entry;
}

static void charge(expense *total, const action *spent) {
    total->draws += spent->kind == ACTION_DRAW;
    total->pixels += spent->pixels;
    *(spent->kind == ACTION_RSP ? &total->rsp_ms : &total->rdp_ms) += spent->ms;
}

ranking slowest_draws(const frame_record *record) {
    ranking list = {0};
    for (uint32_t i = 0; i < record->action_count; i++) {
        expense draw = {.index = i};
        charge(&draw, &record->actions[i]);
        if (draw.draws || draw.rsp_ms > 0) rank(&list, draw);
    }
    return list;
}

ranking slowest_lines(const frame_record *record) {
    expense *totals = glow64_allocated(calloc(record->line_count + 1, sizeof *totals));
    for (uint32_t i = 0; i < record->action_count; i++) charge(&totals[record->actions[i].line], &record->actions[i]);
    ranking list = {0};
    for (uint32_t line = 1; line <= record->line_count; line++) {
        totals[line].index = line;
        totals[line].rsp_ms = record->lines[line - 1].rsp_ms; // which includes work that wrote no pixels
        if (totals[line].draws || total_ms(&totals[line]) >= 0.005) rank(&list, totals[line]);
    }
    free(totals);
    return list;
}

frame_cost cost_of_frame(const frame_record *record) {
    const glow64_frame_times *times = &record->times;
    if (!times->whole)
        return (frame_cost){.rsp_ms = record->audit.rsp_ms,
                            .rdp_ms = record->audit.rdp_ms,
                            .verdict = "no frame rate, as the CPU's time is not known: for a ROM, add --clock console"};
    const double ms_per_cycle = 1000.0 / GLOW64_CPU_HZ;
    frame_cost cost = {.cpu_ms = (double)times->cpu * ms_per_cycle,
                       .rsp_ms = (double)times->rsp * ms_per_cycle,
                       .rdp_ms = (double)times->rdp * ms_per_cycle,
                       .whole_ms = (double)times->whole * ms_per_cycle};
    snprintf(cost.verdict, sizeof cost.verdict, "%.2f ms side by side, which allows %.0f frames per second",
             cost.whole_ms, floor(fmin(record->field_rate, 1000 / cost.whole_ms)));
    return cost;
}
