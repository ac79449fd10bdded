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
    return glow64_read_descriptor(stream, "the compiler's output", MAX_OUTPUT, "it", bytes, error);
}

// How a tool ended.
typedef struct {
    int cause; // an errno, if it could not be started
    int status;
} ending;

// A compiler starts programs of its own, and nothing tells those that glow64 has been ended. So a tool runs under this
// small process, in a process group of its own, which it ends when its parent does.
static _Noreturn void supervise(char *const *arguments, const int *streams, pid_t parent, ending *end) {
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

static ending run_supervised(char *const *arguments, const int *streams) {
    ending *shared = glow64_shared_memory(sizeof *shared);
    shared->status = -1;
    pid_t parent = getpid(), id = fork();
    if (id == 0) supervise(arguments, streams, parent, shared);
    if (id < 0 || waitpid(id, NULL, 0) < 0) shared->cause = errno;
    ending end = *shared;
    glow64_shared_free(shared, sizeof *shared);
    return end;
}

bool glow64_tool_run(char *const *arguments, const glow64_bytes *input, glow64_tool_result *result,
                     glow64_error *error) {
    *result = (glow64_tool_result){0};
    // Files in memory, unlike pipes, never make either side wait for the other.
    int streams[STREAMS];
    ending end = {0};
    for (int i = 0; i < STREAMS; i++)
        if ((streams[i] = memfd_create("glow64", MFD_CLOEXEC)) < 0) end.cause = errno;
    if (!end.cause && input && pwrite(streams[0], input->data, input->size, 0) != (ssize_t)input->size)
        end.cause = ENOSPC;
    if (!end.cause) end = run_supervised(arguments, streams);
    bool ran = end.cause
                   ? glow64_fail(error, "cannot run %s: %s", arguments[0], strerror(end.cause))
                   : read_back(streams[1], &result->output, error) && read_back(streams[2], &result->complaints, error);
    result->succeeded = ran && end.status == 0;
    for (int i = 0; i < STREAMS; i++) close(streams[i]);
    return ran;
}

void glow64_tool_result_free(glow64_tool_result *result) {
    free(result->output.data);
    free(result->complaints.data);
}
