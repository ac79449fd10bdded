// Nothing reports the CPU's writes, so they are inferred from the picture that was shown.
#pragma once

#include "inspect/record/record.h"

// Adds a step for each pixel of the screen that is not what the RDP or RSP left there. If neither touched the screen
// and most of it is the clamp of a 32-bit surface, the CPU converted that surface, and the steps lead back to it.
void add_cpu_changes(frame_record *record);
