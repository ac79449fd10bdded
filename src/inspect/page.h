// A record as one self-contained HTML page. page_data.c writes what inspector.js reads.
#pragma once

#include "inspect/record.h"

#include <glow64/error.h>

#include <stdio.h>

// What the pixels' histories may take of a page, compressed. Beyond it, the record is narrowed to fewer rows.
enum { PAGE_HISTORY_BYTES = 6 << 20 };

// `chosen` is the pixel whose history shows when the page opens, or NULL.
bool write_page(const char *path, const char *source_name, frame_record *record, const pixel_choice *chosen,
                glow64_error *error);

// Writes the steps, the surfaces' pixels and the actions as <script> elements. It may narrow the record.
void write_page_data(FILE *out, frame_record *record, size_t history_bytes);
