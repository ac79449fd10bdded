// Runs another program, such as the compiler. No shell sees the arguments.
#pragma once

#include "io/file.h"

#include <sys/types.h>

typedef struct {
    glow64_bytes output, complaints; // its stdout and stderr
    bool succeeded;
} glow64_tool_result;

// Finds `arguments[0]` in PATH, feeds it `input` (or nothing), and waits for it. Fails only if it could not be run.
// Either way, `result` is to be freed. Any thread may call it.
bool glow64_tool_run(char *const *arguments, const glow64_bytes *input, glow64_tool_result *result,
                     glow64_error *error);
void glow64_tool_result_free(glow64_tool_result *result);

// The same in two steps, for a tool that runs beside the caller.
typedef struct glow64_tool_ending glow64_tool_ending;
typedef struct {
    pid_t supervisor;
    glow64_tool_ending *end;
    int complaints;
} glow64_tool;

// Its stdin and stdout are these descriptors. Any failure is told by glow64_tool_finish, whose result has no `output`.
glow64_tool glow64_tool_start(char *const *arguments, int input, int output);
bool glow64_tool_finish(const glow64_tool *tool, const char *name, glow64_tool_result *result, glow64_error *error);
