#include "profile/report/report.h"

#include "profile/report/summary.h"

#include <stdlib.h>

enum { LISTED_FRAMES = 60, LISTED_ITEMS = 8 };

static void print_row(const char *label, const glow64_cost *cost, FILE *to) {
    fprintf(to, "%-14s", label);
    if (cost->has_cpu) fprintf(to, " %7.2f", cost->cpu_ms);
    fprintf(to, " %7.2f %7.2f", cost->rsp_ms, cost->rdp_ms);
    if (cost->has_cpu) fprintf(to, " %7.2f  %s", cost->frame_ms, glow64_bound_of(cost));
    fputc('\n', to);
}

static void print_frame(const char *before, const glow64_profiled_frame *frame, FILE *to) {
    char *label = glow64_format("%s%u", before, frame->index);
    print_row(label, &frame->cost, to);
    free(label);
}

static void print_items(const glow64_profile *profile, glow64_processor processor, FILE *to) {
    const glow64_items *all = &profile->items[processor];
    double frames = (double)profile->frame_count;
    for (size_t i = 0; i < all->count && i < LISTED_ITEMS; i++) {
        const glow64_item *item = &all->items[all->slowest[i]];
        if (item->ms <= 0) break;
        if (i == 0) fprintf(to, "\nSlowest %s, in ms a frame:\n", glow64_processors_words[processor].items);
        fprintf(to, "  %7.2f  %s", item->ms / frames, item->name);
        if (processor == GLOW64_PROCESSOR_RDP) fprintf(to, " x %.4g", (double)item->draws / frames);
        fprintf(to, "%s%s\n", *item->place ? "  " : "", item->place);
    }
}

void glow64_profile_print(const glow64_profile *profile, FILE *to) {
    glow64_profile_summary summary = glow64_summarize_profile(profile);
    fprintf(to, "%s: %zu frame%s, in ms on a console\n", profile->name, profile->frame_count,
            glow64_plural(profile->frame_count));
    fputs(profile->has_cpu ? "frame              CPU     RSP     RDP   whole  bound by\n"
                           : "frame              RSP     RDP\n",
          to);
    for (size_t i = 0; i < profile->frame_count && profile->frame_count <= LISTED_FRAMES; i++)
        print_frame("", &profile->frames[i], to);
    if (profile->frame_count > 1) {
        print_row("mean", &summary.mean, to);
        print_frame("slowest, ", summary.slowest, to);
    }
    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++) print_items(profile, each, to);
    char *conclusion = glow64_profile_conclusion(profile, &summary);
    fprintf(to, "\n%s\n", conclusion);
    free(conclusion);
}
