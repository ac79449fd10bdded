// Runs a compiled program in this process, whose libdragon it then calls.
#pragma once

#include <glow64/host.h>
#include <glow64_libc.h>

#define GLOW64_ROM_ADVICE "That may be a part of libdragon that the host lacks. " GLOW64_RUNS_AS_ROM

// Runs the program's main. A failure names its line. The program is refused if it imports something that the host lacks
// or would compute differently from a console, and otherwise stays loaded.
bool glow64_module_run(const char *path, glow64_host_desc desc, glow64_error *error);
