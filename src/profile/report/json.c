// docs/finding-faults.md describes the plain form, and profile.js reads the page's.
#include "profile/report/report.h"

#include "image/page.h"
#include "profile/report/summary.h"

// Writes ,"key":value or, if the value is not known, null.
static void write_number(FILE *to, const char *key, double value, bool known) {
    fprintf(to, ", \"%s\": ", key);
    if (known) {
        fprintf(to, "%.4f", value);
    } else {
        fputs("null", to);
    }
}

static void write_text(FILE *to, const char *key, const char *text) {
    fprintf(to, ", \"%s\": ", key);
    if (text && *text) {
        glow64_json_string(to, text);
    } else {
        fputs("null", to);
    }
}

static void write_cost(FILE *to, const glow64_cost *cost) {
    write_number(to, "cpu_ms", cost->cpu_ms, cost->has_cpu);
    write_number(to, "rsp_ms", cost->rsp_ms, true);
    write_number(to, "rdp_ms", cost->rdp_ms, true);
    write_number(to, "frame_ms", cost->frame_ms, cost->has_cpu);
    write_text(to, "bound", glow64_bound_of(cost));
}

// Ranks are pairs of an item's id and its time. Runs are triples of an id, a number of columns and a level.
static void write_work(FILE *to, const glow64_profiled_frame *frame) {
    write_number(to, "elapsed_ms", frame->elapsed_ms, frame->cost.has_cpu);
    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++) {
        const glow64_frame_work *work = &frame->work[each];
        fprintf(to, ", \"%s\": {\"ranks\": [", glow64_processors_words[each].key);
        for (unsigned i = 0; i < work->rank_count; i++)
            fprintf(to, "%s%u,%.3f", i ? "," : "", work->ranks[i].item, work->ranks[i].ms);
        fputs("], \"runs\": [", to);
        for (size_t i = 0; i < work->run_count; i++)
            fprintf(to, "%s%u,%u,%u", i ? "," : "", work->runs[i].item, work->runs[i].columns, work->runs[i].level);
        fputs("]}", to);
    }
}

static void write_items(FILE *to, const glow64_profile *profile, glow64_processor processor,
                        glow64_json_detail detail) {
    const glow64_items *all = &profile->items[processor];
    double frames = (double)profile->frame_count;
    fprintf(to, ",\n  \"%s\": [", glow64_processors_words[processor].items);
    for (size_t i = 0; i < all->count && all->items[all->slowest[i]].ms > 0; i++) {
        const glow64_item *item = &all->items[all->slowest[i]];
        fprintf(to, "%s\n    {\"ms\": %.4f", i ? "," : "", item->ms / frames);
        write_text(to, "name", item->name);
        if (processor != GLOW64_PROCESSOR_RSP) write_text(to, "place", item->place);
        if (processor == GLOW64_PROCESSOR_RDP) write_number(to, "count", (double)item->draws / frames, true);
        if (detail == GLOW64_JSON_FOR_PAGE) fprintf(to, ", \"id\": %u", all->slowest[i]);
        fputc('}', to);
    }
    fputs("\n  ]", to);
}

void glow64_profile_write_json(const glow64_profile *profile, glow64_json_detail detail, FILE *to) {
    glow64_profile_summary summary = glow64_summarize_profile(profile);
    fputs("{\n  \"source\": ", to);
    glow64_json_string(to, profile->name);
    write_number(to, "frame_rate", summary.frame_rate, profile->has_cpu);
    if (detail == GLOW64_JSON_FOR_PAGE)
        fprintf(to, ", \"field_rate\": %g, \"columns\": %d, \"full_level\": %d", profile->field_rate,
                GLOW64_TIMELINE_COLUMNS, GLOW64_TIMELINE_FULL);
    fprintf(to, ",\n  \"mean\": {\"of\": %zu", profile->frame_count);
    write_cost(to, &summary.mean);
    fputs("},\n  \"frames\": [", to);
    for (size_t i = 0; i < profile->frame_count; i++) {
        fprintf(to, "%s\n    {\"frame\": %u", i ? "," : "", profile->frames[i].index);
        write_cost(to, &profile->frames[i].cost);
        if (detail == GLOW64_JSON_FOR_PAGE) write_work(to, &profile->frames[i]);
        fputc('}', to);
    }
    fputs("\n  ]", to);
    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++) write_items(to, profile, each, detail);
    fputs("\n}\n", to);
}
