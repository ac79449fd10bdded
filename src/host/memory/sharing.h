// The memory that a program shares with the console: its images, and what it reads from files. order/widths.h has the
// idea.
#pragma once

#include "host/context.h"
#include "order/declared.h"

#include <stddef.h>

#define REFUSE_ORDER(deed)                                                                                             \
    glow64_host_refuse(deed ", whose bytes the host keeps in another order than a console. Use one integer type of "   \
                            "the pixel's or the number's own size, and shifts for its parts")

// Nothing says when a variable on the stack ends, so none is shared.
bool glow64_is_on_stack(const void *pointer);

// Refuses memory that is freed, or that is read before it is set.
void glow64_check_use(const void *address, size_t size, bool writes);

// Before these bytes are overwritten: a number that they cover only in part keeps the rest where a console has it.
void glow64_split_ends(const uint8_t *start, size_t size);

// Shares the pixels of an image whose numbers have this width. Returns them, or a copy if they cannot be reordered.
void *glow64_share_pixels(const void *pixels, size_t size, unsigned width);

// Marks the pixels of an image that a console would make of used memory, and refuses any that still have the mark.
void glow64_leave_unset(void *pixels, size_t size);
void glow64_require_set(const void *pixels, size_t size);

void glow64_require_written_back(const void *start, size_t size);

// Stores bytes that are in the console's order, such as a file's, so that they mean what they would there.
void glow64_store_bytes(void *to, const void *bytes, size_t size);

// Copies memory that is to be read as numbers of this width.
void glow64_copy_as_numbers(void *to, const void *from, size_t size, unsigned width);
