#include "cli/options/source_options.h"

#include <string.h>

#include "hazards/findings.h"

bool cli_hazards(const char *text, void *to, glow64_error *error) { return glow64_hazard_kinds_parse(to, text, error); }
bool cli_presses(const char *text, void *to, glow64_error *error) { return glow64_presses_add(to, text, error); }
bool cli_frames(const char *text, void *to, glow64_error *error) { return glow64_frames_parse(to, text, error); }
bool cli_controllers(const char *text, void *to, glow64_error *error) {
    return glow64_parse_controllers(to, text, error);
}
bool cli_pak(const char *text, void *to, glow64_error *error) { return glow64_parse_pak(to, text, error); }
bool cli_save_type(const char *text, void *to, glow64_error *error) { return glow64_parse_save_type(to, text, error); }

bool cli_clock(const char *text, void *to, glow64_error *error) {
    bool is_steady = strcmp(text, "steady") == 0;
    *(glow64_clock *)to = is_steady ? GLOW64_CLOCK_STEADY : GLOW64_CLOCK_CONSOLE;
    return is_steady || strcmp(text, "console") == 0 || glow64_fail(error, "expected steady or console");
}
