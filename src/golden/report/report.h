// The three accounts of a suite that has run.
#pragma once

#include "golden/suite.h"

// The notes of the suite and of all its tests, each once.
void glow64_suite_notes(const glow64_suite *suite, glow64_strings *notes);

// Changes, failures, notes and a count. The errors of a source that the command line names are left to the caller.
void glow64_suite_print(const glow64_suite *suite, const char *update_command, FILE *to);

bool glow64_suite_write_junit(const glow64_suite *suite, const char *path, glow64_error *error);

// One page that needs no other file, with the pictures of the first failures.
bool glow64_suite_write_html(const glow64_suite *suite, const char *path, glow64_error *error);
