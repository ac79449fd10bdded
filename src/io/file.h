// Whole files: read under a size limit, and written so that nobody ever sees half of one.
#pragma once

#include <glow64/error.h>

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data; // the caller frees it; a zero byte follows the last one
    size_t size;
} glow64_bytes;

// Reads a file or a pipe of at most `limit` bytes. `kind` names it in the refusal, as in "a ROM".
bool glow64_read_file(const char *path, size_t limit, const char *kind, glow64_bytes *bytes, glow64_error *error);
// The same for the result of open(), which may have failed. `path` is only for messages.
bool glow64_read_descriptor(int file, const char *path, size_t limit, const char *kind, glow64_bytes *bytes,
                            glow64_error *error);

// Replaces the file at once, or fails and leaves it as it was. Follows a symbolic link, keeps the permissions, and
// writes straight into a device or a pipe. Any thread may call it.
bool glow64_write_file(const char *path, const void *data, size_t size, glow64_error *error);

// Makes SIGINT, SIGTERM and SIGHUP wait for the writes in progress, so that they leave no temporary file.
void glow64_finish_writes_on_interrupt(void);

// Makes a folder and those above it, unless they exist.
bool glow64_make_folder(const char *path, glow64_error *error);
