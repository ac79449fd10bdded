// The PNGs in a folder of goldens.
#pragma once

#include "io/text.h"

#include <glow64/error.h>

// Adds their paths from the folder, looking `depth` folders down. A folder that does not exist has none.
bool glow64_list_goldens(const char *folder, unsigned depth, glow64_strings *files, glow64_error *error);

typedef struct {
    size_t name_length; // 0 if the file is not named so
    uint32_t frame;
    bool tv;
} glow64_golden_name;

// Splits NAME-FRAME.png or NAME-FRAME.tv.png. The frame may have leading zeros, as `render --frames` writes it.
glow64_golden_name glow64_split_golden_name(const char *file);

// Whether it is named like a golden of a built-in scene.
bool glow64_is_scene_golden(const char *file);
