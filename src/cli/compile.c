#include "build/program.h"
#include "cli/options/options.h"

#include <stdio.h>
#include <string.h>

exit_status command_compile(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        puts("Usage: glow64 compile COMPILER FLAG... -o OBJECT -c FILE.c\n\n"
             "Compiles one file of a scene for the host, with glow64's checks.\n"
             "CMake runs this for a library that links glow64::program.");
        return STATUS_OK;
    }
    glow64_error error;
    return glow64_compile_for_host(argv + 1, (size_t)argc - 1, &error) ? STATUS_OK : cli_fail("%s", error.message);
}
