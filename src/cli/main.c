#include "base/bits.h"
#include "cli/options/options.h"
#include "io/file.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>

static const struct {
    const char *name;
    exit_status (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"init", command_init, "give the game in this folder a test file, and `make test`"},
    {"list", command_list, "name the built-in scenes"},
    {"render", command_render, "draw a scene, a libdragon program, a ROM or a capture to PNG"},
    {"test", command_test, "run a game's tests, or compare frames with golden PNGs"},
    {"diff", command_diff, "compare two pictures"},
    {"inspect", command_inspect, "explain a frame, or one pixel of it"},
    {"profile", command_profile, "say what frames cost a console, and why"},
    {"replay", command_replay, "play an RDPDUMP2 capture"},
    {"rom", command_rom, "build a scene into a ROM, with libdragon"},
    {"compile", command_compile, "compile a scene's file for the host, on behalf of CMake"},
    {"rsp", command_rsp, "run, trace or profile microcode"},
    {"verify", command_verify, "compare a console's log with the host"},
    {"bench", command_bench, "time every interface"},
};

static void print_commands(FILE *to) {
    fputs("Usage: glow64 COMMAND [options]\n\nDraws the pixels that a Nintendo 64 would draw.\n\nCommands:\n", to);
    for (size_t i = 0; i < COUNT_OF(commands); i++) fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nglow64 COMMAND --help lists a command's options, and glow64 --version prints the version.\n"
          "The exit status is 0 for success, 1 if pictures differ, and 2 for any other error.\n",
          to);
}

static exit_status run(int argc, char **argv) {
    if (argc == 0) {
        print_commands(stderr);
        return STATUS_ERROR;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("glow64 " GLOW64_VERSION);
        return STATUS_OK;
    }
    if (strcmp(argv[0], "--makefile") == 0) return print_makefile_path();
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 || strcmp(argv[0], "help") == 0) {
        if (argc == 1) {
            print_commands(stdout);
            return STATUS_OK;
        }
        argv[0] = argv[1];
        argv[1] = (char *)"--help";
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0) return commands[i].run(argc, argv);
    return cli_fail("there is no command '%s'; glow64 --help lists them", argv[0]);
}

int main(int argc, char **argv) {
    // Each frame needs the same few buffers. Returning them to the system in between costs a tenth of the time.
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    glow64_finish_writes_on_interrupt();
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then an error like a full disk
    signal(SIGCHLD, SIG_DFL); // if the caller ignored it, no child could be waited for
    exit_status status = run(argc - 1, argv + 1);
    if (fflush(stdout) || ferror(stdout)) return cli_fail("cannot write the output: %s", strerror(errno));
    return status;
}
