// Runs a program written against libdragon's API (include/host/libdragon.h) on the RDP and RSP models.
#pragma once

#include <glow64/playback.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    glow64_playback playback;
    const char *const *asset_folders; // where "rom:/" is looked for, in order; ends with NULL
    bool skip_text;                   // calls that draw text do nothing, instead of failing
} glow64_host_desc;

// Calls `program` on a fresh console, until it returns or the playback has seen enough. Fails if it returns anything
// but 0, if an assertion fails, or if it does what the host cannot reproduce.
// libdragon's API has one current context, so a process runs one program at a time.
bool glow64_host_run(const glow64_host_desc *desc, int (*program)(void), glow64_error *error);

#ifdef __cplusplus
}
#endif
