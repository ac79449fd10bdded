// The hazards of a playback, each once and with its source lines. It is plain data, which a child process can share.
#pragma once

#include <glow64/error.h>
#include <glow64/hazard.h>

#include <stddef.h>

enum { GLOW64_MAX_FINDINGS = 64, GLOW64_FINDING_LINES = 3 };

typedef struct {
    glow64_hazard_kind kind;
    glow64_severity severity;
    // It hangs a console, or can change a frame that was checked. A failure that reaches none is only a note.
    bool fails;
    uint32_t failing_frame; // the first such frame
    uint32_t frames_before; // how many frames had been shown when it was first found
    uint32_t address, size; // the memory concerned, unless `size` is 0
    char text[256];
    char lines[GLOW64_FINDING_LINES][96]; // as "game.c:12"; the unused ones are empty
    bool has_more_lines;
} glow64_finding;

// Zero is empty. They are in the order of their discovery. Kinds that --allow names are left out.
typedef struct {
    size_t count;
    glow64_finding items[GLOW64_MAX_FINDINGS];
} glow64_findings;

// As in "game.c:12: a texture image is not aligned to 8 bytes [texture]". The caller frees it.
char *glow64_finding_message(const glow64_finding *finding);

static inline bool glow64_finding_is_error(const glow64_finding *finding) {
    return finding->severity == GLOW64_SEVERITY_ERROR;
}

// The finding with this kind and text. It starts afresh if it is new, or more severe than before. Returns NULL if it
// has been more severe, or there is no room.
glow64_finding *glow64_findings_add(glow64_findings *all, glow64_hazard_kind kind, glow64_severity severity,
                                    const char *text);
void glow64_finding_add_line(glow64_finding *finding, const char *line);

// Adds what another playback of the same source found.
void glow64_findings_merge(glow64_findings *all, const glow64_findings *more);

// Fails, with its message, if one of them is an error.
bool glow64_findings_allow_playing(const glow64_findings *all, glow64_error *error);

// Adds the kinds in a list like "noise,race" to a set.
bool glow64_hazard_kinds_parse(glow64_hazard_kinds *kinds, const char *text, glow64_error *error);
