// Child processes, in which a user's program can crash or hang and take nothing else down.
//
// A child sees a copy of the caller's memory. What it has to say goes into files, onto stdout, or into memory from
// glow64_shared_memory. The caller must have no other threads.
#pragma once

#include <glow64/error.h>

#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool (*work)(void *user, glow64_error *error);
    void *user;
    bool succeeded;     // set by the run
    glow64_error error; // what `work` said, or how and where the child died
} glow64_child;

// Runs them in order, `at_once` at a time. `tick`, unless NULL, is called about ten times a second meanwhile.
void glow64_run_children(glow64_child *children, size_t count, unsigned at_once, void (*tick)(void *), void *user);

// The time since some fixed moment, the same in every process.
double glow64_seconds(void);

bool glow64_run_in_child(bool (*work)(void *user, glow64_error *error), void *user, glow64_error *error);

// Zeroed memory that later children share with the caller.
void *glow64_shared_memory(size_t size) __attribute__((returns_nonnull));
void glow64_shared_free(void *memory, size_t size);

// The rest is for the child itself, and does nothing elsewhere.

// Ends the child as hung, unless this is called again within so many seconds of processor time. 0 stops the clock.
void glow64_child_deadline(double seconds);

// Names the loaded program, so that a crash or a hang can be traced to one of its lines.
void glow64_child_program(const char *path, const void *any_address_in_it);

// The line of that program, as "file.c:12", from which a stack's calls were made; or NULL. The caller frees it.
char *glow64_child_line(const uintptr_t *return_addresses, size_t count);

// Counts work that other threads have in hand, which a crash or exit() on this one lets them finish.
void glow64_child_pending(int change);
