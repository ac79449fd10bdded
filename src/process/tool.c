#include "process/tool.h"

#include "process/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, MAX_OUTPUT = 256 << 20 };

static bool read_back(int stream, glow64_bytes *bytes, glow64_error *error) {
    lseek(stream, 0, SEEK_SET);
    return glow64_read_descriptor(stream, "a tool's output", MAX_OUTPUT, "it", bytes, error);
}

struct glow64_tool_ending {
    int cause; // an errno, if it could not be started
    int status;
};

// A compiler starts programs of its own, and nothing tells those that glow64 has been ended. So a tool runs under this
// small process, in a process group of its own, which it ends when its parent does.
static _Noreturn void supervise(char *const *arguments, const int *streams, pid_t parent, glow64_tool_ending *end) {
    sigset_t awaited, before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    for (int i = 0; i < STREAMS; i++) dup2(streams[i], i);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t id;
    end->cause = posix_spawnp(&id, arguments[0], NULL, &attributes, arguments, environ);
    while (!end->cause && !waitpid(id, &end->status, WNOHANG))
        if (sigwaitinfo(&awaited, NULL) == SIGTERM) kill(0, SIGTERM), _exit(EXIT_FAILURE);
    _exit(EXIT_SUCCESS);
}

glow64_tool glow64_tool_start(char *const *arguments, int input, int output) {
    glow64_tool tool = {.end = glow64_shared_memory(sizeof *tool.end),
                        .complaints = memfd_create("glow64", MFD_CLOEXEC)};
    tool.end->status = -1;
    const pid_t parent = getpid();
    tool.supervisor = input < 0 || output < 0 || tool.complaints < 0 ? -1 : fork();
    if (tool.supervisor == 0) supervise(arguments, (int[]){input, output, tool.complaints}, parent, tool.end);
    if (tool.supervisor < 0) tool.end->cause = errno;
    return tool;
}

bool glow64_tool_finish(const glow64_tool *tool, const char *name, glow64_tool_result *result, glow64_error *error) {
    *result = (glow64_tool_result){0};
    if (tool->supervisor > 0 && waitpid(tool->supervisor, NULL, 0) < 0) tool->end->cause = errno;
    const bool ran = tool->end->cause ? glow64_fail(error, "cannot run %s: %s", name, strerror(tool->end->cause))
                                      : read_back(tool->complaints, &result->complaints, error);
    result->succeeded = ran && tool->end->status == 0;
    close(tool->complaints);
    glow64_shared_free(tool->end, sizeof *tool->end);
    return ran;
}

bool glow64_tool_run(char *const *arguments, const glow64_bytes *input, glow64_tool_result *result,
                     glow64_error *error) {
    // Files in memory, unlike pipes, never make either side wait for the other.
    const int in = memfd_create("glow64", MFD_CLOEXEC), out = memfd_create("glow64", MFD_CLOEXEC);
    const bool fed = !input || pwrite(in, input->data, input->size, 0) == (ssize_t)input->size;
    const glow64_tool tool = glow64_tool_start(arguments, fed ? in : -1, out);
    const bool ran = glow64_tool_finish(&tool, arguments[0], result, error) && read_back(out, &result->output, error);
    result->succeeded &= ran;
    close(in);
    close(out);
    return ran;
}

void glow64_tool_result_free(glow64_tool_result *result) {
    free(result->output.data);
    free(result->complaints.data);
}
