// The three accounts of a profile.
#pragma once

#include "profile/profile.h"

void glow64_profile_print(const glow64_profile *profile, FILE *to);

// What the page needs besides: each frame's own rankings and timeline.
typedef enum { GLOW64_JSON_PLAIN, GLOW64_JSON_FOR_PAGE } glow64_json_detail;

void glow64_profile_write_json(const glow64_profile *profile, glow64_json_detail detail, FILE *to);

// One page that needs no other file.
bool glow64_profile_write_page(const glow64_profile *profile, const char *path, glow64_error *error);
