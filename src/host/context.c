#include "host/context.h"

#include "host/memory/sharing.h"
#include "order/widths.h"

#include "base/bits.h"
#include "runtime/clock.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

glow64_host_context glow64_host;
_Thread_local bool glow64_in_program;

static jmp_buf ending;
static bool succeeded;
static glow64_error failure;

static void (*const resets[])(void) = {
    glow64_widths_reset,    glow64_sharing_reset, glow64_cache_reset,   glow64_heap_reset,     glow64_assets_reset,
    glow64_attach_reset,    glow64_clock_reset,   glow64_display_reset, glow64_joypad_reset,   glow64_kernel_reset,
    glow64_libc_reset,      glow64_mirror_reset,  glow64_modes_reset,   glow64_queue_reset,    glow64_rdpq_reset,
    glow64_registers_reset, glow64_rspq_reset,    glow64_stream_reset,  glow64_textures_reset, glow64_tiles_reset,
    glow64_images_reset,    glow64_files_reset,
};

// Most ARM processors cannot trap, so there a fault is found only when the program next leaves for the playback.
static void use_console_floats(bool on) {
#ifdef __x86_64__
    enum { USUAL = 0x1F80, INVALID = 0x80, DIVIDE = 0x200, OVERFLOW = 0x400, FLUSH_TO_ZERO = 0x8000 };
    __builtin_ia32_ldmxcsr(on ? (USUAL & ~(INVALID | DIVIDE | OVERFLOW)) | FLUSH_TO_ZERO : USUAL);
#else
    enum { FLUSH_TO_ZERO = 1 << 24 };
    bool faulted = !on && fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    feclearexcept(FE_ALL_EXCEPT);
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)(on ? FLUSH_TO_ZERO : 0)));
    if (faulted) glow64_host_fail("a float overflowed, was divided by zero or became NaN, which stops a console");
#endif
}

void glow64_set_in_program(bool in_program) {
    if (in_program == glow64_in_program) return;
    glow64_in_program = in_program;
    if (glow64_host.desc->checked) use_console_floats(in_program);
}

static bool is_in_host(const void *address) {
    Dl_info found, host;
    return dladdr(address, &found) && dladdr((void *)glow64_host_run, &host) && found.dli_fbase == host.dli_fbase;
}

// A checked program is a module of its own, and the host's calls would crowd its calls out.
static glow64_call_stack call_stack(void) {
    glow64_call_stack stack = {0};
    void *addresses[4 * GLOW64_MAX_CALLERS];
    int depth = backtrace(addresses, COUNT_OF(addresses));
    for (int i = 0; i < depth && stack.count < GLOW64_MAX_CALLERS; i++)
        if (!glow64_host.desc->checked || !is_in_host(addresses[i]))
            stack.addresses[stack.count++] = (uintptr_t)addresses[i];
    return stack;
}

void glow64_host_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    if (!glow64_host.desc) {
        fprintf(stderr, "glow64: outside glow64_host_run: %s\n", failure.message);
        exit(2);
    }
    if (glow64_host.desc->failed_in) *glow64_host.desc->failed_in = call_stack();
    feclearexcept(FE_ALL_EXCEPT);
    glow64_set_in_program(false);
    succeeded = false;
    longjmp(ending, 1);
}

void glow64_host_end(int status) {
    if (status) glow64_host_fail("the program ended with status %d", status);
    glow64_set_in_program(false);
    succeeded = true;
    longjmp(ending, 1);
}

void glow64_host_print(const char *text) {
    const glow64_playback *playback = glow64_host.playback;
    bool go_on = true;
    if (playback && playback->print) AS_PLAYBACK(go_on = playback->print(playback->user, text, strlen(text)));
    if (!go_on) glow64_host_end(0);
}

void glow64_host_hazard(glow64_hazard_kind kind, const char *format, ...) {
    const glow64_playback *playback = glow64_host.playback;
    glow64_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    glow64_hazard hazard = {
        .kind = kind, .severity = GLOW64_SEVERITY_FAILURE, .text = text.message, .stack = call_stack()};
    if (playback->hazard) AS_PLAYBACK(playback->hazard(playback->user, &hazard));
}

static void power_on(void) {
    const glow64_playback *playback = glow64_host.playback;
    glow64_host.rdram = glow64_rdram_create(GLOW64_RDRAM_8MIB);
    if (!glow64_host.rdram) glow64_host_fail("out of memory");
    glow64_host.rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = glow64_host.rdram,
                                                           .threads = playback->threads,
                                                           .track_wraps = playback->track_wraps,
                                                           .observer = playback->rdp,
                                                           .queue.on_demand = true});
    if (!glow64_host.rdp) glow64_host_fail("out of memory");
    glow64_mirror_reset();
    glow64_following_widths = glow64_host.desc->checked;
    for (size_t i = 0; i < glow64_host.desc->variable_count; i++) glow64_note_variable(&glow64_host.desc->variables[i]);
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
    glow64_host = (glow64_host_context){
        .desc = desc, .playback = &desc->playback, .stack_top = (uintptr_t)__builtin_frame_address(0)};
    if (!setjmp(ending)) {
        power_on();
        glow64_libc_reset(); // rand may have been called since the last program
        glow64_set_in_program(true);
        glow64_host_end(program());
    }
    power_off();
    return succeeded || glow64_fail(error, "%s", failure.message);
}
