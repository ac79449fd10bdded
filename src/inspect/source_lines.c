#include "inspect/source_lines.h"

#include "process/lines.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_STACKS = 4096 };

uint32_t call_stacks_add(call_stacks *stacks, const void *const *return_addresses, size_t count) {
    call_stack added = {0};
    for (size_t i = 0; i < count && i < GLOW64_MAX_CALLERS; i++) added.returns[i] = return_addresses[i];
    for (uint32_t number = stacks->count; number > 0; number--)
        if (memcmp(&stacks->items[number - 1], &added, sizeof added) == 0) return number;
    if (stacks->count == MAX_STACKS) return 0;
    stacks->items = glow64_grow(stacks->items, stacks->count, sizeof added);
    stacks->items[stacks->count] = added;
    return ++stacks->count;
}

typedef enum { NO_INTEREST, SHARED_STAGE, AUTHORS_CODE } interest;

typedef struct {
    const void *address;
    const struct link_map *object; // NULL once its line has been looked for
    interest interest;
    const char *line;
} call_site;

typedef struct {
    call_site items[GLOW64_MAX_LINES];
    size_t count;
} call_sites;

// Adds the site if it is new and there is room.
static const call_site *site_of(call_sites *sites, const void *address) {
    for (size_t i = 0; i < sites->count; i++)
        if (sites->items[i].address == address) return &sites->items[i];
    Dl_info info;
    void *object = NULL;
    if (!address || sites->count == GLOW64_MAX_LINES || !dladdr1(address, &info, &object, RTLD_DL_LINKMAP)) return NULL;
    if (strstr(info.dli_fname, "/libc.so")) return NULL;
    sites->items[sites->count] = (call_site){.address = address, .object = object};
    return &sites->items[sites->count++];
}

// The executable holds the library, the built-in effects and the stage that they share.
static interest interest_of(const char *place, bool in_executable) {
    if (!place) return NO_INTEREST;
    if (!in_executable || strstr(place, "/scenes/effects/")) return AUTHORS_CODE;
    const char *scenes = strstr(place, "/scenes/");
    return scenes && !strstr(scenes, "/src/") ? SHARED_STAGE : NO_INTEREST;
}

static const char *keep_line(glow64_strings *known, const char *place) {
    const char *line = glow64_file_name(place);
    for (size_t i = 0; i < known->count; i++)
        if (strcmp(known->items[i], line) == 0) return known->items[i];
    glow64_strings_add(known, line);
    return known->items[known->count - 1];
}

static void look_up(call_sites *sites, const struct link_map *object, glow64_strings *known) {
    uintptr_t offsets[GLOW64_MAX_LINES];
    char *places[GLOW64_MAX_LINES];
    size_t count = 0;
    // A return address is that of the instruction after the call, which may be on another line.
    for (const call_site *site = sites->items; site < sites->items + sites->count; site++)
        if (site->object == object) offsets[count++] = (uintptr_t)site->address - 1 - object->l_addr;

    bool is_executable = !*object->l_name;
    char *path = is_executable ? glow64_format("/proc/%d/exe", getpid()) : glow64_format("%s", object->l_name);
    glow64_find_lines(path, offsets, count, places);
    free(path);

    char **place = places;
    for (call_site *site = sites->items; site < sites->items + sites->count; site++) {
        if (site->object != object) continue;
        site->object = NULL;
        site->interest = interest_of(*place, is_executable);
        if (site->interest) site->line = keep_line(known, *place);
        free(*place++);
    }
}

// The innermost of the most interesting.
static const char *line_of(call_sites *sites, const call_stack *stack) {
    call_site best = {0};
    for (int depth = 0; depth < GLOW64_MAX_CALLERS && best.interest != AUTHORS_CODE; depth++) {
        const call_site *site = site_of(sites, stack->returns[depth]);
        if (site && site->interest > best.interest) best = *site;
    }
    return best.line;
}

void find_source_lines(frame_record *record, const call_stacks *stacks) {
    call_sites *sites = glow64_allocated(calloc(1, sizeof *sites));
    for (uint32_t i = 0; i < stacks->count; i++)
        for (int depth = 0; depth < GLOW64_MAX_CALLERS; depth++) site_of(sites, stacks->items[i].returns[depth]);
    for (size_t i = 0; i < sites->count; i++)
        if (sites->items[i].object) look_up(sites, sites->items[i].object, &record->lines);

    for (uint32_t i = 0; i < record->action_count; i++) {
        action *next = &record->actions[i];
        if (next->stack) next->line = line_of(sites, &stacks->items[next->stack - 1]);
    }
    free(sites);
}
