#include "cli/source_options.h"

bool cli_presses(const char *text, void *to, glow64_error *error) { return glow64_presses_add(to, text, error); }
bool cli_frames(const char *text, void *to, glow64_error *error) { return glow64_frames_parse(to, text, error); }
