// A record as one self-contained HTML page. page.c writes the markup, and page_data.c what data.js reads.
#pragma once

#include "inspect/record/record.h"

#include <glow64/error.h>

#include <stdio.h>

enum { PAGE_HISTORY_BYTES = 3 << 20 }; // what the pixels' histories may take of a page, compressed

// `chosen` is the pixel whose history shows when the page opens, or NULL.
bool write_page(const char *path, const char *source_name, const frame_record *record, const pixel_choice *chosen,
                glow64_error *error);

// Writes the surfaces, the actions, the steps and their wording as <script> elements.
void write_page_data(FILE *out, const frame_record *record);
