#include "inspect/report.h"

#include "inspect/summary.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LISTED = 8 }; // of a ranking

static void print_action(FILE *out, const frame_record *record, uint32_t index) {
    const action *done = &record->actions[index];
    fprintf(out, "#%u %s%s%s", index, done->name, *done->text ? " " : "", done->text);
    if (done->line) fprintf(out, "  [%s]", line_text(record, done->line));
    fputc('\n', out);
}

// ---- The frame ----

static void print_time(FILE *out, const frame_record *record) {
    frame_cost cost = cost_of_frame(record);
    fprintf(out, "\nEstimated time on a console\n");
    if (cost.whole_ms > 0) fprintf(out, "  CPU  %7.2f ms\n", cost.cpu_ms);
    fprintf(out, "  RSP  %7.2f ms\n", cost.rsp_ms);
    fprintf(out, "  RDP  %7.2f ms%s\n", cost.rdp_ms,
            record->audit.extrapolated ? "  (the part in RGBA32 is an extrapolation)" : "");
    fprintf(out, "  %s\n", cost.verdict);
}

static void print_surface(FILE *out, const frame_record *record, int index) {
    const record_surface *surface = &record->surfaces[index];
    surface_summary summary = summarize_surface(record, index);
    fprintf(out, "  %d  %ux%u %s at 0x%06X%s\n", index, surface->layout.width, surface->layout.height,
            format_name(surface), surface->layout.address, index == SCREEN ? ", the screen" : "");
    if (surface->format == PIXELS_DEPTH) {
        fprintf(out, "     %" PRIu64 " depth test%s failed\n", summary.hidden_draws,
                glow64_plural(summary.hidden_draws));
        return;
    }
    fprintf(out, "     overdraw %.2f, at most %u; ", summary.mean_draws, summary.most_draws);
    if (!summary.wrapped) {
        fprintf(out, "nothing wrapped; least headroom %u\n", summary.least_headroom);
        return;
    }
    fprintf(out, "%u pixel%s wrapped, the first at %u,%u", summary.wrapped, glow64_plural(summary.wrapped),
            summary.first_wrapped.x, summary.first_wrapped.y);
    if (summary.wrapped_in_combiner) fprintf(out, "; %u of them in the combiner", summary.wrapped_in_combiner);
    fputc('\n', out);
}

static void print_ranking(FILE *out, const frame_record *record, const ranking *list, bool by_line) {
    if (list->count) fprintf(out, "\nSlowest %s\n   RDP ms   RSP ms   pixels\n", by_line ? "source lines" : "draws");
    for (const expense *item = list->items; item < list->items + min32(list->count, LISTED); item++) {
        fprintf(out, "  %7.3f  %7.3f %8" PRIu64 "  ", item->rdp_ms, item->rsp_ms, item->pixels);
        if (!by_line)
            print_action(out, record, item->index);
        else if (item->draws)
            fprintf(out, "%s, %u draw%s\n", line_text(record, item->index), item->draws, glow64_plural(item->draws));
        else
            fprintf(out, "%s\n", line_text(record, item->index));
    }
}

void print_summary(FILE *out, const frame_record *record) {
    print_time(out, record);
    fprintf(out, "\nSurfaces\n");
    for (int i = 0; i < record->surface_count; i++)
        if (record->surfaces[i].layout.width) print_surface(out, record, i);
    ranking lines = slowest_lines(record), draws = slowest_draws(record);
    print_ranking(out, record, &lines, true);
    print_ranking(out, record, &draws, false);
}

void print_warnings(FILE *out, const frame_record *record) {
    if (record->frame_findings) fputs("\nWarnings\n", out);
    for (uint64_t rest = record->frame_findings; rest; rest &= rest - 1) {
        const glow64_finding *finding = &record->findings.items[__builtin_ctzll(rest)];
        char *message = glow64_finding_message(finding);
        fprintf(out, "  %s%s\n", finding->fails ? "" : "note: ", message);
        free(message);
        uint32_t first = 0;
        while (first < record->action_count && !(record->actions[first].findings & rest & -rest)) first++;
        if (first == record->action_count) continue;
        fputs("    first at ", out);
        print_action(out, record, first);
    }
}

// ---- A pixel ----

typedef struct {
    found_step *steps;
    size_t count;
} history;

static pixel_choice pixel_of(const int32_t *numbers) {
    return (pixel_choice){numbers[0], {(uint32_t)numbers[1], (uint32_t)numbers[2]}};
}

// Whether the step took its colour from another pixel, and which.
static bool find_source(const step *taken, pixel_choice *source) {
    step_reader reader = {.bytes = taken->values};
    for (const uint8_t *row = taken->shape.rows; *row; row++) {
        const char *text = step_rows[*row].text;
        size_t length;
        for (const value_type *type; (type = step_next_value(&text, &length));) {
            const int32_t *numbers = step_read_value(&reader, type);
            if (type->kind != VALUE_PIXEL) continue;
            *source = pixel_of(numbers);
            return true;
        }
    }
    return false;
}

static int by_action(const void *a, const void *b) {
    return (int)((const found_step *)a)->action - (int)((const found_step *)b)->action;
}

static bool same_pixel(pixel_choice a, pixel_choice b) {
    return a.surface == b.surface && a.at.x == b.at.x && a.at.y == b.at.y;
}

// A source's steps count only up to when it was taken, so the latest taking of each source is the one to follow.
static history history_of(const frame_record *record, pixel_choice pixel) {
    history all = {0};
    all.steps = store_find(record->steps, pixel, record->action_count, NULL, &all.count);
    if (!all.count) return all;
    qsort(all.steps, all.count, sizeof *all.steps, by_action);
    for (size_t own = all.count, i = own; i-- > 0;) {
        pixel_choice source;
        if (!find_source(&all.steps[i].step, &source)) continue;
        size_t known = own;
        while (known < all.count && !same_pixel(all.steps[known].pixel, source)) known++;
        if (known == all.count)
            all.steps = store_find(record->steps, source, all.steps[i].action, all.steps, &all.count);
    }
    qsort(all.steps, all.count, sizeof *all.steps, by_action);
    return all;
}

static void print_numbers(FILE *out, const int32_t *numbers, int count, unsigned shift) {
    for (int i = 0; i < count; i++) fprintf(out, "%s%d", i ? ", " : "(", numbers[i] >> shift);
    fputc(')', out);
}

static void print_row(FILE *out, const frame_record *record, const action *done, const row_wording *row,
                      step_reader *reader) {
    fprintf(out, "      %-9s ", row->label);
    for (const char *text = row->text; *text;) {
        const char *words = text;
        size_t length;
        const value_type *type = step_next_value(&text, &length);
        fwrite(words, 1, length, out);
        if (!type) break;
        const int32_t *numbers = step_read_value(reader, type);
        switch (type->kind) {
        case VALUE_NUMBER: fprintf(out, "%d", numbers[0]); break;
        case VALUE_COLOR:
        case VALUE_COLOR5: print_numbers(out, numbers, type->count, 0); break;
        case VALUE_STORED: print_numbers(out, reader->color, 3, 3); break;
        case VALUE_WORD: fputs(step_words[numbers[0]], out); break;
        case VALUE_FORMULA: fputs(done->formulas[numbers[0]], out); break;
        case VALUE_PIXEL:
            fprintf(out, "pixel %d,%d of surface %d%s", numbers[1], numbers[2], numbers[0],
                    store_keeps(record->steps, numbers[0], numbers[2]) ? "" : history_words.source_not_kept);
            break;
        }
    }
    fputc('\n', out);
}

static void print_ending(FILE *out, const record_surface *surface, position at) {
    fprintf(out, "\nPixel %u,%u ends as ", at.x, at.y);
    uint8_t color[3];
    shown_color(surface, at, color);
    if (surface->format == PIXELS_DEPTH)
        fprintf(out, "depth %u.\n", surface_depth(surface, at));
    else
        fprintf(out, "(%u, %u, %u).\n", color[RED], color[GREEN], color[BLUE]);
}

void print_history(FILE *out, const frame_record *record, pixel_choice pixel) {
    history all = history_of(record, pixel);
    if (!store_keeps(record->steps, pixel.surface, pixel.at.y))
        fprintf(out, "\n%s\n", history_words.not_kept);
    else if (all.count == 0)
        fprintf(out, "\n%s\n", history_words.untouched);

    for (size_t i = 0; i < all.count; i++) {
        const found_step *next = &all.steps[i];
        const record_surface *surface = &record->surfaces[next->pixel.surface];
        if (i == 0 || !same_pixel(next[-1].pixel, next->pixel))
            fprintf(out, "\nPixel %u,%u of surface %d (%ux%u %s%s)\n", next->pixel.at.x, next->pixel.at.y,
                    next->pixel.surface, surface->layout.width, surface->layout.height, format_name(surface),
                    next->pixel.surface == SCREEN ? ", the screen" : "");
        fputs("  ", out);
        print_action(out, record, next->action);
        step_reader reader = {.bytes = next->step.values};
        for (const uint8_t *row = next->step.shape.rows; *row; row++)
            print_row(out, record, &record->actions[next->action], &step_rows[*row], &reader);
    }
    free(all.steps);
    print_ending(out, &record->surfaces[pixel.surface], pixel.at);
}
