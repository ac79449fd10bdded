// Finds the source lines of addresses in a program that was compiled with -g, through binutils' addr2line.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GLOW64_MAX_LINES = 4096 }; // per call, so that the offsets fit on a command line

// `offsets` count from where `object` is loaded. Sets each of `lines` to "folder/file.c:12", which the caller frees, or
// to NULL where the object has no line or there is no addr2line. Code inlined from a header has the line of its call.
void glow64_find_lines(const char *object, const uintptr_t *offsets, size_t count, char **lines);
