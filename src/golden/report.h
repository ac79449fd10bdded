// The three accounts of a suite that has run.
#pragma once

#include "golden/suite.h"

// Changes, failures, notes and a count. A source's own error is left to the caller.
void glow64_suite_print(const glow64_suite *suite, FILE *to);

bool glow64_suite_write_junit(const glow64_suite *suite, const char *path, glow64_error *error);

// One page that needs no other file, with the pictures of the first failures.
bool glow64_suite_write_html(const glow64_suite *suite, const char *path, glow64_error *error);
