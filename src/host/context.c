#include "host/context.h"

#include "host/memory/watch.h"

#include "base/bits.h"
#include "runtime/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

glow64_host_context glow64_host;
_Thread_local bool glow64_in_program;

static jmp_buf ending;
static bool succeeded;
static glow64_error failure;

// The watch comes first, as it must open its memory before that is freed.
static void (*const resets[])(void) = {
    glow64_watch_reset,    glow64_assets_reset, glow64_attach_reset,    glow64_clock_reset,  glow64_display_reset,
    glow64_joypad_reset,   glow64_kernel_reset, glow64_libc_reset,      glow64_mirror_reset, glow64_modes_reset,
    glow64_queue_reset,    glow64_rdpq_reset,   glow64_registers_reset, glow64_rspq_reset,   glow64_stream_reset,
    glow64_textures_reset, glow64_tiles_reset,  glow64_images_reset,    glow64_files_reset,
};

void glow64_host_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    if (!glow64_host.desc) {
        fprintf(stderr, "glow64: outside glow64_host_run: %s\n", failure.message);
        exit(2);
    }
    succeeded = false;
    longjmp(ending, 1);
}

void glow64_host_end(int status) {
    glow64_unwatch(NULL);
    if (status) glow64_host_fail("the program ended with status %d", status);
    succeeded = true;
    longjmp(ending, 1);
}

void glow64_host_print(const char *text) {
    const glow64_playback *playback = glow64_host.playback;
    bool go_on = true;
    if (playback && playback->print) AS_PLAYBACK(go_on = playback->print(playback->user, text, strlen(text)));
    if (!go_on) glow64_host_end(0);
}

void glow64_host_warn(bool *warned, const char *format, ...) {
    if (*warned) return;
    *warned = true;
    glow64_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    glow64_fail(&warning, "glow64: warning: %s\n", warning.message);
    glow64_host_print(warning.message);
}

static void power_on(void) {
    const glow64_playback *playback = glow64_host.playback;
    glow64_host.rdram = glow64_rdram_create(GLOW64_RDRAM_8MIB);
    if (!glow64_host.rdram) glow64_host_fail("out of memory");
    glow64_host.rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = glow64_host.rdram,
                                                           .threads = playback->threads,
                                                           .track_wraps = playback->track_wraps,
                                                           .observer = playback->rdp});
    if (!glow64_host.rdp) glow64_host_fail("out of memory");
    if (playback->start) playback->start(playback->user, glow64_host.rdram);
}

static void power_off(void) {
    for (size_t i = 0; i < COUNT_OF(resets); i++) resets[i]();
    if (glow64_host.rdp) glow64_rdp_destroy(glow64_host.rdp);
    glow64_rdram_destroy(glow64_host.rdram);
    glow64_host = (glow64_host_context){0};
}

bool glow64_host_run(const glow64_host_desc *desc, int (*program)(void), glow64_error *error) {
    if (glow64_host.desc) return glow64_fail(error, "a program is already running in this process");
    glow64_host = (glow64_host_context){.desc = desc, .playback = &desc->playback};
    if (!setjmp(ending)) {
        power_on();
        glow64_libc_reset(); // rand may have been called since the last program
        glow64_in_program = true;
        glow64_host_end(program());
    }
    glow64_in_program = false;
    power_off();
    return succeeded || glow64_fail(error, "%s", failure.message);
}
