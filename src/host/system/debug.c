#include "host/context.h"
#include "host/system/libc.h"

#include "io/conversions.h"
#include "io/text.h"

#include <debug.h>
#include <rdpq_debug.h>

#include <stdarg.h>
#include <stdlib.h>

static char *format_as_console(const char *format, va_list arguments) {
    char *text;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (vasprintf(&text, glow64_narrow_format(format), arguments) < 0) text = NULL;
#pragma GCC diagnostic pop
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
bool debug_init_emulog(void) { return true; }
bool debug_init_usblog(void) { return true; }
bool debug_init(int features) { return features & (DEBUG_FEATURE_LOG_USB | DEBUG_FEATURE_LOG_ISVIEWER); }

void rdpq_debug_log(bool show) {
    if (show) glow64_host_print("glow64: rdpq_debug_log prints nothing here; `glow64 inspect` lists the commands\n");
}
