#include "render/log.h"

#include "io/text.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static ssize_t keep(void *cookie, const char *text, size_t size) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // compilers run side by side
    glow64_log_tail *tail = cookie;
    ssize_t taken = tail->quiet ? (ssize_t)size : write(STDERR_FILENO, text, size);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < size; i++)
        if (text[i]) tail->ring[tail->written++ % GLOW64_LOG_TAIL_SIZE] = text[i];
    pthread_mutex_unlock(&lock);
    return taken < 0 ? 0 : taken;
}

void glow64_log_tail_capture(glow64_log_tail *tail) {
    stderr = glow64_allocated(fopencookie(tail, "w", (cookie_io_functions_t){.write = keep}));
    setbuf(stderr, NULL);
}

void glow64_log_tail_read(const glow64_log_tail *tail, char text[GLOW64_LOG_TAIL_SIZE + 1]) {
    size_t lost = tail->written > GLOW64_LOG_TAIL_SIZE ? tail->written - GLOW64_LOG_TAIL_SIZE : 0, length = 0;
    for (size_t at = lost; at < tail->written; at++) text[length++] = tail->ring[at % GLOW64_LOG_TAIL_SIZE];
    text[length] = '\0';
    const char *newline = lost ? strchr(text, '\n') : NULL;
    if (newline && newline[1]) memmove(text, newline + 1, strlen(newline));
}
