// What glow64_libc.h redirects a program's calls to. Outside a program they are the C library's own.
#pragma once

#include <stdbool.h>
#include <stdio.h>

int glow64_rand(void);
void glow64_srand(unsigned seed);

// Each gives NULL if a console would have no room.
void *glow64_malloc(size_t size);
void *glow64_calloc(size_t count, size_t size);
void *glow64_realloc(void *old, size_t size);
void *glow64_memalign(size_t alignment, size_t size);
void *glow64_zeroed(size_t alignment, size_t size);
char *glow64_strdup(const char *text);
char *glow64_strndup(const char *text, size_t most);
void glow64_free(void *start);
// Until then, a console's heap is all zeros.
bool glow64_has_freed(void);

// Returns `start`, a block of the program's, whose stores then go round the cache.
void *glow64_uncached(void *start);
bool glow64_is_uncached(const void *pointer);

// Returns `start`, which is from the C library's malloc, and frees it when the program ends unless glow64_free has.
void *glow64_program_owns(void *start);

FILE *glow64_fopen(const char *path, const char *mode);
size_t glow64_fread(void *buffer, size_t size, size_t count, FILE *file);

_Noreturn void glow64_exit(int status);
_Noreturn void glow64_assert_fail(const char *condition, const char *file, unsigned line, const char *function);
