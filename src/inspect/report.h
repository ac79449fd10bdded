// A record as text.
#pragma once

#include "inspect/record/record.h"

#include <stdio.h>

enum { REPORT_HISTORY_BYTES = 128 << 20 }; // for the steps of a record that is not for a page

// The time, the surfaces and the slowest draws.
void print_summary(FILE *out, const frame_record *record);

// Prints nothing for a frame without hazards.
void print_warnings(FILE *out, const frame_record *record);

// Each step of the pixel, and of the pixels that it was made from, in order. It must lie in the surface.
void print_history(FILE *out, const frame_record *record, pixel_choice pixel);
