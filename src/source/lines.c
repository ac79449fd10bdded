#include "source/lines.h"

#include "io/text.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// For each offset, addr2line prints the offset and then one place per inlined call, from the innermost outwards.
static void read_places(FILE *answers, size_t count, char **lines) {
    char *text = NULL;
    size_t capacity = 0, seen = 0;
    while (getline(&text, &capacity, answers) > 0) {
        char *colon = strrchr(text, ':');
        if (!colon) seen++;
        if (!colon || seen == 0 || seen > count) continue;
        unsigned long number = strtoul(colon + 1, NULL, 10);
        char **line = &lines[seen - 1];
        if (number == 0 || (*line && !strstr(*line, ".h:"))) continue;
        free(*line);
        *line = glow64_format("%.*s:%lu", (int)(colon - text), text, number);
    }
    free(text);
}

void glow64_find_lines(const char *object, const uintptr_t *offsets, size_t count, char **lines) {
    for (size_t i = 0; i < count; i++) lines[i] = NULL;
    int ends[2];
    if (count == 0 || pipe2(ends, O_CLOEXEC) != 0) return;

    glow64_strings command = {0};
    glow64_strings_add(&command, "addr2line");
    glow64_strings_add(&command, "-aie"); // addresses, inlined calls, and this object:
    glow64_strings_add(&command, object);
    for (size_t i = 0; i < count && i < GLOW64_MAX_LINES; i++)
        glow64_strings_take(&command, glow64_format("0x%jx", (uintmax_t)offsets[i]));

    posix_spawn_file_actions_t redirect;
    posix_spawn_file_actions_init(&redirect);
    posix_spawn_file_actions_adddup2(&redirect, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&redirect, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    bool started = posix_spawnp(&child, command.items[0], &redirect, NULL, command.items, environ) == 0;
    posix_spawn_file_actions_destroy(&redirect);
    glow64_strings_free(&command);
    close(ends[1]);

    FILE *answers = glow64_allocated(fdopen(ends[0], "r"));
    read_places(answers, count, lines);
    fclose(answers);
    if (started) waitpid(child, NULL, 0);
}
