// A page that shows a picture or a clip, and shows it anew whenever the page itself is written again.
#pragma once

#include <glow64/error.h>

// The page must be in the picture's folder. `problem`, unless NULL, is shown above the last good picture.
bool glow64_write_preview(const char *page_path, const char *picture, const char *problem, glow64_error *error);

extern const char glow64_watch_preview_js[];
