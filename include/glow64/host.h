// Runs a program written against libdragon's API (include/host/libdragon.h) on the RDP and RSP models.
#pragma once

#include <glow64/playback.h>

#ifdef __cplusplus
extern "C" {
#endif

// A static variable that has an initial value, as include/host/glow64_checks.h records it.
typedef struct {
    const volatile void *start;
    size_t size, kind, unused;
} glow64_variable;

typedef struct {
    glow64_playback playback;
    const char *const *asset_folders; // where "rom:/" is looked for, in order; ends with NULL
    bool skip_text;                   // calls that draw text do nothing, instead of failing

    // For a program that glow64 has compiled, which reports its use of memory. A float's fault then raises SIGFPE.
    bool checked;
    const glow64_variable *variables;
    size_t variable_count;
    size_t static_size;           // how much of the console's memory its variables take
    glow64_call_stack *failed_in; // if not NULL, gets the place of a failure
} glow64_host_desc;

// Calls `program` on fresh memory and chips, until it returns or the playback has seen enough. Fails if it returns
// anything but 0, if an assertion fails, or if it does what the host cannot reproduce. libdragon's API has one current
// context, so a process runs one program at a time.
bool glow64_host_run(const glow64_host_desc *desc, int (*program)(void), glow64_error *error);

#ifdef __cplusplus
}
#endif
