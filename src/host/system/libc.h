// What glow64_libc.h redirects a program's calls to. Outside a program they are the C library's own.
#pragma once

#include <stdbool.h>
#include <stdio.h>

int glow64_rand(void);
void glow64_srand(unsigned seed);

void *glow64_malloc(size_t size);
void *glow64_calloc(size_t count, size_t size);
void *glow64_realloc(void *old, size_t size);
void *glow64_memalign(size_t alignment, size_t size);
void glow64_free(void *block);

// Returns `block`, which is from malloc, and frees it when the program ends unless glow64_free has.
void *glow64_program_owns(void *block);

// Whether these bytes start one of the program's allocations, and are most of it.
bool glow64_fills_block(void *start, size_t size);

FILE *glow64_fopen(const char *path, const char *mode);

_Noreturn void glow64_exit(int status);
_Noreturn void glow64_assert_fail(const char *condition, const char *file, unsigned line, const char *function);
