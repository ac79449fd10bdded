// What a program's own types say of its memory.
#pragma once

#include <glow64/host.h>
#include <glow64_libc.h>

void glow64_declared_reset(void);

// What the program's own types last said that a pointer points to, as a GLOW64_KIND_*; or 0.
unsigned glow64_declared_kind(const void *pointer);

// A struct of single bytes is as good as bytes. Any other has no one width, and gives 0.
unsigned glow64_width_of_kind(unsigned kind);

// Notes the type of a variable that has an initial value.
void glow64_note_variable(const glow64_variable *variable);

// The flags that this memory has once it is shared.
unsigned glow64_sharing_of(const void *start);
