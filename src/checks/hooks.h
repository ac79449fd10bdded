// What a rewritten program calls as it runs. include/host/glow64_checks.h describes each.
#pragma once

#include <stddef.h>

// In the kind that is cast to: a struct with a struct in it, whose copy may look like the load of a number.
enum { GLOW64_KIND_NESTED = 32 };

void glow64_access(const void *address, unsigned width, int writes);
void glow64_access_struct(const void *address, size_t size, int writes);
void *glow64_cast(const void *pointer, unsigned from, unsigned to);
void *glow64_as_number(const void *pointer);
void *glow64_memmove(void *to, const void *from, size_t size);
void *glow64_memset(void *to, int value, size_t size);
int glow64_memcmp(const void *first, const void *second, size_t size);
const char *glow64_exact_format(const char *format, int scans);
