// A record as text.
#pragma once

#include "inspect/record.h"

#include <stdio.h>

// The time, the surfaces and the dearest draws.
void print_summary(FILE *out, const frame_record *record);

// Prints nothing for a frame without hazards.
void print_warnings(FILE *out, const frame_record *record);

// Each step of the pixel, and of the pixels that it was made from, in order. It must lie in the surface.
void print_history(FILE *out, const frame_record *record, pixel_choice pixel);
