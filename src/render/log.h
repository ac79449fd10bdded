// Keeps the end of what a child process prints on stderr: the compiler's messages, and the source's own text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { GLOW64_LOG_TAIL_SIZE = 8192 };

// Zero is empty. The parent can read it if it lies in shared memory.
typedef struct {
    char ring[GLOW64_LOG_TAIL_SIZE];
    size_t written;
    bool quiet; // the text goes nowhere else
} glow64_log_tail;

// Call it in the child. From then on, `stderr` leads through the tail.
void glow64_log_tail_capture(glow64_log_tail *tail);

// Copies the text, from the start of a line.
void glow64_log_tail_read(const glow64_log_tail *tail, char text[GLOW64_LOG_TAIL_SIZE + 1]);
