#include "build/data_folder.h"

#include "base/bits.h"
#include "build/settings.h"
#include "io/text.h"

#include <errno.h>
#include <stdlib.h>

char *glow64_data_folder(const char *name, glow64_error *error) {
    char *program = realpath("/proc/self/exe", NULL), *found = NULL;
    if (!program) return glow64_fail(error, "cannot find the glow64 program: %s", strerror(errno)), NULL;
    static const char *const places[] = {"share/glow64", GLOW64_INSTALLED_DATA}; // in the build tree, and installed
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        char *path = glow64_format("%.*s%s/%s", (int)(glow64_file_name(program) - program), program, places[i], name);
        found = realpath(path, NULL);
        if (!found) glow64_fail(error, "glow64 is not installed whole: %s is missing", path);
        free(path);
    }
    free(program);
    return found;
}
