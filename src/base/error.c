#include <glow64/error.h>

#include <stdarg.h>
#include <stdio.h>

bool glow64_fail(glow64_error *error, const char *format, ...) {
    if (!error) return false;
    glow64_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
    return false;
}
