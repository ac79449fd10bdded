// Sends a program's calls into the C library to the host's versions, where the console's would behave differently.
// Every file of a program needs it: libdragon.h includes it, and `-include glow64_libc.h` covers the others.
#pragma once

#ifndef GLOW64_IMPLEMENTATION
// newlib's sequence.
#pragma redefine_extname rand glow64_rand
#pragma redefine_extname srand glow64_srand
// The order of equal items is the console's.
#pragma redefine_extname qsort glow64_qsort
// The host must know which memory goes away, and takes back what a program leaves.
#pragma redefine_extname malloc glow64_malloc
#pragma redefine_extname calloc glow64_calloc
#pragma redefine_extname realloc glow64_realloc
#pragma redefine_extname memalign glow64_memalign
#pragma redefine_extname aligned_alloc glow64_memalign
#pragma redefine_extname strdup glow64_strdup
#pragma redefine_extname strndup glow64_strndup
#pragma redefine_extname free glow64_free
// "rom:/" is a folder of assets.
#pragma redefine_extname fopen glow64_fopen
#pragma redefine_extname fread glow64_fread
// These end the program, not the process that runs it.
#pragma redefine_extname exit glow64_exit
#pragma redefine_extname __assert_fail glow64_assert_fail
#endif

// Says what a pointer points to, for the host's function that it is about to be given to: 0 for anything, the width of
// a number, or GLOW64_KIND_STRUCT plus a struct's alignment.
enum { GLOW64_KIND_STRUCT = 16 };
void *glow64_declare(void *pointer, unsigned kind);

#define GLOW64_RUNS_AS_ROM "With libdragon installed, it runs as a ROM"

// Marks a function of libdragon that the host lacks. A call to it fails to compile, with its name and this advice.
#define GLOW64_LACKS __attribute__((error("the host lacks this function. " GLOW64_RUNS_AS_ROM)))
