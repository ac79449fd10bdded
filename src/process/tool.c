#include "process/tool.h"

#include "io/text.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, MAX_OUTPUT = 256 << 20 };

static bool read_back(int stream, glow64_bytes *bytes, glow64_error *error) {
    lseek(stream, 0, SEEK_SET);
    return glow64_read_descriptor(stream, "the compiler's output", MAX_OUTPUT, "it", bytes, error);
}

bool glow64_tool_run(char *const *arguments, const glow64_bytes *input, glow64_tool_result *result,
                     glow64_error *error) {
    *result = (glow64_tool_result){0};
    // Files in memory, unlike pipes, never make either side wait for the other.
    int streams[STREAMS], cause = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("glow64", MFD_CLOEXEC);
        if (!cause) cause = streams[i] < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    if (!cause && input && pwrite(streams[0], input->data, input->size, 0) != (ssize_t)input->size) cause = ENOSPC;
    pid_t id;
    int status = 0;
    if (!cause) cause = posix_spawnp(&id, arguments[0], &actions, NULL, arguments, environ);
    if (!cause && waitpid(id, &status, 0) < 0) cause = errno;
    bool ran = cause
                   ? glow64_fail(error, "cannot run %s: %s", arguments[0], strerror(cause))
                   : read_back(streams[1], &result->output, error) && read_back(streams[2], &result->complaints, error);
    result->succeeded = ran && status == 0;
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < STREAMS; i++) close(streams[i]);
    return ran;
}

void glow64_tool_result_free(glow64_tool_result *result) {
    free(result->output.data);
    free(result->complaints.data);
}
