#include "inspect/summary.h"

#include "rdp/commands/timing.h"

#include <math.h>

surface_summary summarize_surface(const frame_record *record, int surface) {
    const glow64_framebuffer *layout = &record->surfaces[surface].layout;
    surface_summary summary = {.least_headroom = UINT8_MAX};
    FOR_EACH_PIXEL(at, layout) {
        const pixel_tally *tally = &record->tallies[address_of(layout, at)];
        summary.mean_draws += (double)tally->draws / (layout->width * layout->height);
        summary.most_draws = max32(summary.most_draws, tally->draws);
        summary.least_headroom = min32(summary.least_headroom, headroom_of(tally));
        if (tally->wrapped && summary.wrapped++ == 0) summary.first_wrapped = at;
    }
    return summary;
}

static void rank(ranking *list, expense entry) {
    unsigned place = list->count;
    if (list->count < DEAREST) list->count++;
    for (; place > 0 && list->items[place - 1].ms < entry.ms; place--)
        if (place < DEAREST) list->items[place] = list->items[place - 1];
    if (place < DEAREST) list->items[place] = entry;
}

static void charge(expense *total, const action *spent) {
    total->draws += spent->kind == ACTION_DRAW;
    total->pixels += spent->kind == ACTION_DRAW ? spent->pixels : 0;
    total->ms += spent->cycles / RCP_CYCLES_PER_MS;
}

ranking dearest_draws(const frame_record *record) {
    ranking list = {0};
    for (uint32_t i = 0; i < record->action_count; i++) {
        expense draw = {.action = i};
        charge(&draw, &record->actions[i]);
        if (draw.draws) rank(&list, draw);
    }
    return list;
}

ranking dearest_lines(const frame_record *record) {
    ranking list = {0};
    for (size_t line = 0; line < record->lines.count; line++) {
        expense total = {0};
        bool owned = false;
        for (uint32_t i = record->action_count; i-- > 0;) {
            if (record->actions[i].kind == ACTION_DRAW) owned = record->actions[i].line == record->lines.items[line];
            if (!owned) continue;
            charge(&total, &record->actions[i]);
            if (record->actions[i].kind == ACTION_DRAW) total.action = i;
        }
        if (total.draws) rank(&list, total);
    }
    return list;
}

const char *fate_text(glow64_pixel_fate fate) {
    static const char *const texts[] = {[GLOW64_PIXEL_WRITTEN] = "",
                                        [GLOW64_PIXEL_UNCOVERED] = "the primitive does not cover it",
                                        [GLOW64_PIXEL_BEHIND] = "it fails the depth test",
                                        [GLOW64_PIXEL_CUT_OUT] = "it fails the alpha test"};
    return texts[fate];
}

unsigned frames_per_second(double ms) {
    enum { FIELD_RATE = 60 };
    return fmax(FIELD_RATE / fmax(ceil(ms * FIELD_RATE / 1000), 1), 1);
}
