#include "inspect/report.h"

#include "inspect/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#define RGB_FORMAT "(%u, %u, %u)"
#define RGB_OF(color) (color)[RED], (color)[GREEN], (color)[BLUE]

static void print_action(FILE *out, const frame_record *record, uint32_t index) {
    const action *done = &record->actions[index];
    fprintf(out, "#%u %s%s%s", index, done->name, *done->text ? " " : "", done->text);
    if (done->line) fprintf(out, "  [%s]", done->line);
    fputc('\n', out);
}

// ---- The frame ----

static void print_time(FILE *out, const frame_audit *result) {
    double total = frame_audit_ms(result);
    fprintf(out, "\nEstimated time on a console\n");
    fprintf(out, "  RDP  %7.2f ms%s\n", result->rdp_ms,
            result->extrapolated ? "  (the part in RGBA32 is an extrapolation)" : "");
    fprintf(out, "  RSP  %7.2f ms\n", result->rsp_ms);
    fprintf(out, "  both %7.2f ms  allows %u frames per second, the CPU aside\n", total, frames_per_second(total));
}

static void print_surfaces(FILE *out, const frame_record *record) {
    fprintf(out, "\nSurfaces\n");
    for (int i = 0; i < record->surface_count; i++) {
        const glow64_framebuffer *layout = &record->surfaces[i].layout;
        if (layout->width == 0) continue;
        surface_summary summary = summarize_surface(record, i);
        fprintf(out, "  %d  %ux%u %s at 0x%06X%s\n", i, layout->width, layout->height,
                format_name(&record->surfaces[i]), layout->address, i == SCREEN ? ", the screen" : "");
        if (record->surfaces[i].is_depth) continue;
        fprintf(out, "     overdraw %.2f, at most %u; ", summary.mean_draws, summary.most_draws);
        if (summary.wrapped)
            fprintf(out, "%u pixel%s wrapped, the first at %u,%u\n", summary.wrapped, glow64_plural(summary.wrapped),
                    summary.first_wrapped.x, summary.first_wrapped.y);
        else
            fprintf(out, "nothing wrapped; least headroom %u\n", summary.least_headroom);
    }
}

void print_summary(FILE *out, const frame_record *record) {
    print_time(out, &record->audit);
    print_surfaces(out, record);

    ranking lines = dearest_lines(record), draws = dearest_draws(record);
    if (lines.count) fprintf(out, "\nDearest source lines\n");
    for (const expense *line = lines.items; line < lines.items + lines.count; line++)
        fprintf(out, "  %7.3f ms %8" PRIu64 " pixels  %s, %u draw%s\n", line->ms, line->pixels,
                record->actions[line->action].line, line->draws, glow64_plural(line->draws));
    if (draws.count) fprintf(out, "\nDearest draws\n");
    for (const expense *draw = draws.items; draw < draws.items + draws.count; draw++) {
        fprintf(out, "  %7.3f ms %8" PRIu64 " pixels  ", draw->ms, draw->pixels);
        print_action(out, record, draw->action);
    }
}

void print_warnings(FILE *out, const frame_record *record) {
    if (record->findings.count) fputs("\nWarnings\n", out);
    for (size_t i = 0; i < record->findings.count; i++) {
        char *message = glow64_finding_message(&record->findings.items[i]);
        fprintf(out, "  %s\n", message);
        free(message);
    }
}

// ---- A pixel ----

static void print_rgba(FILE *out, const char *label, const uint8_t color[CHANNELS], const char *formula) {
    fprintf(out, "      %-9s (%u, %u, %u, %u)", label, RGB_OF(color), color[ALPHA]);
    if (formula) fprintf(out, " = %s", formula);
    fputc('\n', out);
}

static void print_blend(FILE *out, const action *draw, const glow64_rdp_pixel *pixel, unsigned cycle) {
    const glow64_rdp_blend *blend = &pixel->blend[cycle];
    bool is_last = cycle + 1 == pixel->blend_count;
    if (!blend->blended) return;
    unsigned whole = draw->normalizes && is_last ? blend->a + blend->b : 32;
    fprintf(out, "      blender   %s\n", draw->blender[is_last]);
    fprintf(out, "                " RGB_FORMAT " * %u/%u + " RGB_FORMAT " * %u/%u = " RGB_FORMAT "\n", RGB_OF(blend->p),
            blend->a, whole, RGB_OF(blend->q), blend->b, whole, RGB_OF(blend->sum));
    for (int c = RED; c <= BLUE; c++) {
        static const char *const names[] = {"red", "green", "blue"};
        if (blend->sum[c] > UINT8_MAX)
            fprintf(out, "      WRAPS     %s %u becomes %u\n", names[c], blend->sum[c], blend->sum[c] & UINT8_MAX);
    }
}

static void print_combining(FILE *out, const action *draw, const glow64_rdp_pixel *pixel) {
    if (draw->usage.texel0) print_rgba(out, "texel", pixel->texel[0], NULL);
    if (draw->usage.texel1) print_rgba(out, "texel 1", pixel->texel[1], NULL);
    if (draw->usage.shade) print_rgba(out, "shade", pixel->shade, NULL);
    print_rgba(out, "combiner", pixel->combined, draw->combiner);
    if (pixel->coverage < 8) fprintf(out, "      coverage  %u/8\n", pixel->coverage);
}

static void print_drawn(FILE *out, const frame_record *record, const action *draw, const glow64_rdp_pixel *pixel) {
    if (draw->combiner && pixel->fate != GLOW64_PIXEL_UNCOVERED) print_combining(out, draw, pixel);
    if (pixel->fate != GLOW64_PIXEL_WRITTEN) {
        fprintf(out, "      not written: %s\n", fate_text(pixel->fate));
        return;
    }
    for (unsigned cycle = 0; cycle < pixel->blend_count; cycle++) print_blend(out, draw, pixel, cycle);
    fprintf(out, "      writes    " RGB_FORMAT "%s", RGB_OF(pixel->result), draw->dithers ? " after dither" : "");
    if (record->surfaces[draw->surface].layout.bytes_per_pixel == 2)
        fprintf(out, ", stored as " RGB_FORMAT, pixel->result[RED] >> 3, pixel->result[GREEN] >> 3,
                pixel->result[BLUE] >> 3);
    fputc('\n', out);
}

static void print_rewrite(FILE *out, const frame_record *record, const rewrite *change) {
    if (change->was_read) fprintf(out, "      reads     " RGB_FORMAT "\n", RGB_OF(change->before));
    int surface = change->source_kind == SOURCE_NONE ? NO_SURFACE : record_surface_at(record, change->source);
    if (surface != NO_SURFACE) {
        position at = position_of(&record->surfaces[surface].layout, change->source);
        fprintf(out, "      takes     " RGB_FORMAT " from pixel %u,%u of surface %d", RGB_OF(change->source_color),
                at.x, at.y, surface);
        if (change->scale > 1) fprintf(out, ", scaled up %u times with its neighbours", change->scale);
        fputs(record_has_steps(record, surface, at.y) ? "\n" : ", whose history there was no room for\n", out);
    }
    fprintf(out, "      stores    " RGB_FORMAT "%s\n", RGB_OF(change->after),
            change->source_kind == SOURCE_CLAMPED ? " = min(each, 31)" : "");
}

// Walks back in time, so that a source's steps count only up to when it was taken. Returns them latest first.
static uint32_t *history_of(const frame_record *record, uint32_t address, size_t *count) {
    uint32_t *found = NULL, *wanted = glow64_grow(NULL, 0, sizeof *wanted);
    size_t wanted_count = 1;
    wanted[0] = address;
    for (uint32_t index = record->step_count; index-- > 0;) {
        const step *next = &record->steps[index];
        size_t match = 0;
        while (match < wanted_count && wanted[match] != next->address) match++;
        if (match == wanted_count) continue;
        found = glow64_grow(found, *count, sizeof *found);
        found[(*count)++] = index;
        if (record->actions[next->action].kind == ACTION_DRAW || next->rewritten.source_kind == SOURCE_NONE) continue;
        wanted = glow64_grow(wanted, wanted_count, sizeof *wanted);
        wanted[wanted_count++] = next->rewritten.source;
    }
    free(wanted);
    return found;
}

void print_history(FILE *out, const frame_record *record, pixel_choice pixel) {
    const record_surface *chosen = &record->surfaces[pixel.surface];
    size_t count = 0;
    uint32_t *history = history_of(record, address_of(&chosen->layout, pixel.at), &count);
    if (!record_has_steps(record, pixel.surface, pixel.at.y))
        fprintf(out, "\nIts row has more than %d steps, which is too many to keep.\n", RECORD_MAX_STEPS);
    else if (count == 0)
        fprintf(out, "\nNeither the RDP nor the RSP touched it in this frame.\n");

    for (size_t i = count; i-- > 0;) {
        const step *next = &record->steps[history[i]];
        const action *done = &record->actions[next->action];
        const glow64_framebuffer *layout = &record->surfaces[done->surface].layout;
        if (i + 1 == count || record->steps[history[i + 1]].address != next->address) {
            position at = position_of(layout, next->address);
            fprintf(out, "\nPixel %u,%u of surface %d (%ux%u %s%s)\n", at.x, at.y, done->surface, layout->width,
                    layout->height, format_name(&record->surfaces[done->surface]),
                    done->surface == SCREEN ? ", the screen" : "");
        }
        fputs("  ", out);
        print_action(out, record, next->action);
        if (done->kind == ACTION_DRAW)
            print_drawn(out, record, done, &next->drawn);
        else
            print_rewrite(out, record, &next->rewritten);
    }
    free(history);

    uint8_t color[3];
    shown_color(chosen, pixel.at, color);
    fprintf(out, "\nPixel %u,%u ends as " RGB_FORMAT ".\n", pixel.at.x, pixel.at.y, RGB_OF(color));
}
