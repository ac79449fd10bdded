// The conversions in a format of printf's or scanf's.
#pragma once

// What follows the flags and width of the first conversion in `text`; or NULL.
char *glow64_next_conversion(const char *text);

// The format with the console's sizes for long, size_t and long double. It lasts until the next; NULL only frees it.
const char *glow64_narrow_format(const char *format);
