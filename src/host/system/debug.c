#include "host/context.h"
#include "host/system/libc.h"

#include "io/text.h"

#include <debug.h>
#include <rdpq_debug.h>

#include <stdarg.h>
#include <stdlib.h>

// vasprintf with the console's 32-bit long. Every argument fills a 64-bit slot on the host, so dropping the `l` reads
// an int32_t and a long alike.
static char *format_as_console(const char *format, va_list arguments) {
    char *narrowed = glow64_allocated(strdup(format));
    for (char *at = strchr(narrowed, '%'); at && at[1]; at = strchr(at + 1, '%')) {
        at += 1 + strspn(at + 1, "-+ #0123456789.*");
        if (!*at) break;
        if (at[0] == 'l' && at[1] && strchr("diouxX", at[1])) memmove(at, at + 1, strlen(at));
    }
    char *text;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (vasprintf(&text, narrowed, arguments) < 0) text = NULL;
#pragma GCC diagnostic pop
    free(narrowed);
    return glow64_allocated(text);
}

// Printing can end the program, so the text is the program's to leak.
void debugf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = glow64_program_owns(format_as_console(format, arguments));
    va_end(arguments);
    glow64_host_print(text);
    glow64_free(text);
}

void debug_assert_func_f(const char *file, int line, const char *function, const char *condition, const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    char *complaint = glow64_program_owns(format_as_console(format, arguments));
    va_end(arguments);
    glow64_host_fail("assertion failed: %s%s%s (%s:%d, in %s)", complaint, *complaint ? ": " : "", condition,
                     glow64_file_name(file), line, function);
}

void glow64_assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    debug_assert_func_f(file, (int)line, function, condition, "");
}

bool debug_init_isviewer(void) { return true; }
bool debug_init_usblog(void) { return true; }
bool debug_init(int features) { return features & (DEBUG_FEATURE_LOG_USB | DEBUG_FEATURE_LOG_ISVIEWER); }

void rdpq_debug_log(bool show) {
    if (show) glow64_host_print("glow64: rdpq_debug_log prints nothing here; `glow64 inspect` lists the commands\n");
}
