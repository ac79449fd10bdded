// Whose goldens are whose. Sources can share a name: a/main.c and b/main.c, title.c and title.z64, explosion.c and the
// built-in scene. So an update notes its source in a file beside the goldens, and no other source may then write them.
#pragma once

#include "io/text.h"
#include "play/source.h"

#define GLOW64_OWNERS_FILE ".glow64-sources"

typedef struct {
    char *name, *owner;
} glow64_ownership;

typedef struct {
    const char *folder;
    glow64_ownership *items;
    size_t count;
    bool changed;
} glow64_owners;

// A folder without the file has no owners. Either way, `self` is to be freed.
bool glow64_owners_read(glow64_owners *self, const char *folder, glow64_error *error);
// Does nothing unless a claim has changed them.
bool glow64_owners_write(glow64_owners *self, glow64_error *error);
void glow64_owners_free(glow64_owners *self);

// Whether the folder is that of the built-in scenes' goldens, as a checkout's is, and holds nobody else's.
bool glow64_owners_are_scenes(const glow64_owners *self);

// Whether the folder has goldens of this name.
bool glow64_has_goldens(const char *folder, const char *name);

// If the source may not write the goldens that start with `name`, says why not, and the caller frees that.
char *glow64_owners_objection(const glow64_owners *self, const char *name, const glow64_source *source);
void glow64_owners_claim(glow64_owners *self, const char *name, const glow64_source *source);

// These fail if the source's pictures would replace another source's goldens, or be taken for some of them.
bool glow64_may_write_frames(const char *folder, const char *name, const glow64_source *source, glow64_error *error);
bool glow64_may_write_picture(const char *path, const glow64_source *source, glow64_error *error);
