#include "hazards/findings.h"

#include "io/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *glow64_finding_message(const glow64_finding *finding) {
    char *message = NULL;
    size_t size;
    FILE *out = glow64_allocated(open_memstream(&message, &size));
    for (int i = 0; i < GLOW64_FINDING_LINES && *finding->lines[i]; i++)
        fprintf(out, "%s%s", i ? ", " : "", finding->lines[i]);
    if (*finding->lines[0]) fputs(finding->has_more_lines ? " and elsewhere: " : ": ", out);
    if (finding->kind == GLOW64_HAZARD_RDP_HANG) fputs("an RDP command would hang a console: ", out);
    fputs(finding->text, out);
    if (finding->size)
        fprintf(out, " (%u byte%s at 0x%06X)", finding->size, glow64_plural(finding->size), finding->address);
    if (finding->severity == GLOW64_SEVERITY_FAILURE && !finding->fails) fputs("; it reaches no checked frame", out);
    fprintf(out, " [%s]", glow64_hazard_name(finding->kind));
    fclose(out);
    return glow64_allocated(message);
}

glow64_finding *glow64_findings_add(glow64_findings *all, glow64_hazard_kind kind, glow64_severity severity,
                                    const char *text) {
    glow64_finding *added = all->items, *end = all->items + all->count;
    while (added < end && (added->kind != kind || strncmp(added->text, text, sizeof added->text - 1) != 0)) added++;
    if (added < end && added->severity >= severity) return added->severity == severity ? added : NULL;
    // Notes leave room for what matters more.
    if (added == end && all->count >= GLOW64_MAX_FINDINGS / (severity == GLOW64_SEVERITY_NOTE ? 2 : 1)) return NULL;
    all->count += added == end;
    *added = (glow64_finding){.kind = kind, .severity = severity, .frames_before = UINT32_MAX};
    snprintf(added->text, sizeof added->text, "%s", text);
    return added;
}

void glow64_finding_add_line(glow64_finding *finding, const char *line) {
    if (!*line) return;
    for (int i = 0; i < GLOW64_FINDING_LINES; i++) {
        char *slot = finding->lines[i];
        if (!*slot) snprintf(slot, sizeof finding->lines[i], "%s", line);
        if (!strncmp(slot, line, sizeof finding->lines[i] - 1)) return;
    }
    finding->has_more_lines = true;
}

void glow64_findings_merge(glow64_findings *all, const glow64_findings *more) {
    for (const glow64_finding *next = more->items; next < more->items + more->count; next++) {
        glow64_finding *known = glow64_findings_add(all, next->kind, next->severity, next->text);
        if (!known) continue;
        if (known->frames_before == UINT32_MAX) *known = *next;
        if (next->fails && (!known->fails || next->failing_frame < known->failing_frame))
            known->failing_frame = next->failing_frame;
        known->fails |= next->fails;
        known->has_more_lines |= next->has_more_lines;
        for (int i = 0; i < GLOW64_FINDING_LINES; i++) glow64_finding_add_line(known, next->lines[i]);
    }
}

bool glow64_findings_allow_playing(const glow64_findings *all, glow64_error *error) {
    for (const glow64_finding *next = all->items; next < all->items + all->count; next++) {
        if (!glow64_finding_is_error(next)) continue;
        char *message = glow64_finding_message(next);
        glow64_fail(error, "%s", message);
        free(message);
        return false;
    }
    return true;
}

static bool refuse_kind(const char *name, size_t length, glow64_error *error) {
    glow64_fail(error, "'%.*s' is no kind of hazard; the kinds are", (int)length, name);
    for (int kind = 0; error && kind < GLOW64_HAZARD_KINDS; kind++)
        glow64_fail(error, "%s%s %s", error->message, kind ? "," : "", glow64_hazard_name(kind));
    return false;
}

static bool is_name_of(glow64_hazard_kind kind, const char *text, size_t length) {
    return strlen(glow64_hazard_name(kind)) == length && !strncmp(glow64_hazard_name(kind), text, length);
}

bool glow64_hazard_kinds_parse(glow64_hazard_kinds *kinds, const char *text, glow64_error *error) {
    for (;; text++) {
        size_t length = strcspn(text, ",");
        int kind = 0;
        while (kind < GLOW64_HAZARD_KINDS && !is_name_of(kind, text, length)) kind++;
        if (kind == GLOW64_HAZARD_KINDS) return refuse_kind(text, length, error);
        *kinds |= 1U << kind;
        text += length;
        if (!*text) return true;
    }
}
