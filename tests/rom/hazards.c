// usage: rom_hazards ROM UNTIL. Runs a ROM until it has printed UNTIL, or shown that many pictures if it is a number.
// Passes on what the ROM prints. Fails if its commands lack a sync, or are otherwise unfit for a console.
#include "io/file.h"
#include "validate/validator.h"

#include <glow64/console.h>

#include <stdio.h>
#include <stdlib.h>

static const char *until;
static unsigned long commands, failures;
static bool finished;

static void count_failure(void *user __attribute__((unused)), const glow64_hazard *hazard) {
    if (hazard->severity != GLOW64_SEVERITY_NOTE && !failures++)
        fprintf(stderr, "command %lu: %s\n", commands, hazard->text);
}

static void check_command(void *user __attribute__((unused)), const glow64_rdp_command *command) {
    static glow64_validator validator = {.report = count_failure};
    glow64_validate(&validator, command);
    commands++;
}

static bool show(void *user __attribute__((unused)), const glow64_frame *frame) {
    finished = frame->index + 1 == strtoul(until, NULL, 10);
    return !finished;
}

static bool print(void *user __attribute__((unused)), const char *text, size_t length) {
    static size_t matched;
    fwrite(text, 1, length, stdout);
    for (size_t i = 0; i < length && !finished; i++) {
        matched = text[i] == until[matched] ? matched + 1 : text[i] == until[0];
        finished = !until[matched];
    }
    return !finished;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    until = argv[2];
    glow64_bytes rom = {0};
    glow64_error error = {"the ROM ended early, or drew nothing"};
    glow64_console_desc desc = {.playback = {.rdp.follow = check_command, .show = show, .print = print}};
    bool ran = glow64_read_file(argv[1], GLOW64_ROM_SIZE_LIMIT, "a ROM", &rom, &error) &&
               glow64_console_run(&desc, rom.data, rom.size, &error) && finished && commands > 0;
    free(rom.data);
    if (!ran) fprintf(stderr, "%s\n", error.message);
    fprintf(stderr, "%lu commands, %lu hazards\n", commands, failures);
    return !ran || failures > 0;
}
