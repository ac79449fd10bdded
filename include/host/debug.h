// Logs and assertions. As on the console, where int32_t is long, "%ld" and its kin take 32 bits.
#pragma once

#include "glow64_libc.h"

#include <assert.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

// NOLINTBEGIN(bugprone-reserved-identifier): so that PRId64 and its kin still mean 64 bits
#undef __PRI64_PREFIX
#define __PRI64_PREFIX "ll"
// NOLINTEND(bugprone-reserved-identifier)

#define DEBUG_FEATURE_LOG_USB 1
#define DEBUG_FEATURE_LOG_ISVIEWER 2
#define DEBUG_FEATURE_LOG_SD 4
#define DEBUG_FEATURE_FILE_SD 8
#define DEBUG_FEATURE_ALL 0xFF

// The log is always open, and there is no SD card.
bool debug_init(int features);
bool debug_init_isviewer(void);
bool debug_init_emulog(void);
bool debug_init_usblog(void);
GLOW64_LACKS bool debug_init_sdlog(const char *fn, const char *openfmt);
GLOW64_LACKS bool debug_init_sdfs(const char *prefix, int npart);
GLOW64_LACKS void debug_hexdump(const void *buffer, int size);
GLOW64_LACKS void debug_backtrace(void);

// NDEBUG turns neither of these off: a host that goes on after a misuse would draw what no console draws.
void debugf(const char *format, ...);
#define assertf(condition, ...)                                                                                        \
    ((condition) ? (void)0 : debug_assert_func_f(__FILE__, __LINE__, __func__, #condition, __VA_ARGS__))

_Noreturn void debug_assert_func_f(const char *file, int line, const char *function, const char *condition,
                                   const char *format, ...);
