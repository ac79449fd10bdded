// How the library reports a failure: the function returns false or NULL, and leaves one sentence that names the cause.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char message[1024];
} glow64_error;

// Writes the message, unless `error` is NULL, and returns false, as in `return glow64_fail(error, "...")`.
// An argument may be `error->message` itself, to put context before it.
bool glow64_fail(glow64_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#ifdef __cplusplus
}
#endif
