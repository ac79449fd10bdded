// Draws frames whose checksums the host has computed, and prints the log that verify/log_format.h describes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *scene;
    uint32_t frame, checksum;
} gallery_check;

// Written during the build. It ends with {0}.
extern const gallery_check gallery_checks[];

// Shows each frame as it goes.
void self_check_run(const gallery_check *checks);

// Shows one picture of the results: as many as fit, failures first.
void self_check_show_results(void);
