// Runs another program, such as the compiler. No shell sees the arguments.
#pragma once

#include "io/file.h"

typedef struct {
    glow64_bytes output, complaints; // its stdout and stderr
    bool succeeded;
} glow64_tool_result;

// Finds `arguments[0]` in PATH, feeds it `input` (or nothing), and waits for it. Fails only if it could not be run.
// Either way, `result` is to be freed. Any thread may call it.
bool glow64_tool_run(char *const *arguments, const glow64_bytes *input, glow64_tool_result *result,
                     glow64_error *error);
void glow64_tool_result_free(glow64_tool_result *result);
