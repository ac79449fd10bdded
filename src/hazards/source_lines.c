#include "hazards/source_lines.h"

#include "base/bits.h"
#include "process/lines.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

glow64_call_stack call_stack_of(const void *const *return_addresses, size_t count) {
    glow64_call_stack stack = {.count = count < GLOW64_MAX_CALLERS ? count : GLOW64_MAX_CALLERS};
    for (size_t i = 0; i < stack.count; i++) stack.addresses[i] = (uintptr_t)return_addresses[i];
    return stack;
}

static bool same_stack(const glow64_call_stack *a, const glow64_call_stack *b) {
    return a->count == b->count && memcmp(a->addresses, b->addresses, a->count * sizeof *a->addresses) == 0;
}

uint32_t call_stacks_add(call_stacks *stacks, const glow64_call_stack *stack) {
    size_t slot = 0;
    for (size_t i = 0; i < stack->count; i++) slot = slot * 31 + stack->addresses[i] / 4;
    for (slot %= COUNT_OF(stacks->by_hash); stacks->by_hash[slot]; slot = (slot + 1) % COUNT_OF(stacks->by_hash))
        if (same_stack(&stacks->items[stacks->by_hash[slot] - 1], stack)) return stacks->by_hash[slot];
    if (stacks->count == MAX_CALL_STACKS) return 0;
    stacks->items = glow64_grow(stacks->items, stacks->count, sizeof *stack);
    stacks->items[stacks->count] = *stack;
    return stacks->by_hash[slot] = ++stacks->count;
}

void call_stacks_free(call_stacks *stacks) { free(stacks->items); }

// ---- A program on the host ----

typedef enum { NO_INTEREST, SHARED_STAGE, AUTHORS_CODE } interest;

typedef struct {
    uintptr_t address;
    const struct link_map *object; // NULL once its line has been looked for
    interest interest;
    char *place;
} call_site;

typedef struct {
    call_site items[GLOW64_MAX_LINES];
    size_t count;
} call_sites;

// Adds the site if it is new and there is room.
static const call_site *site_of(call_sites *sites, uintptr_t address) {
    for (size_t i = 0; i < sites->count; i++)
        if (sites->items[i].address == address) return &sites->items[i];
    Dl_info info;
    void *object = NULL;
    const void *pointer = (const void *)address; // NOLINT(performance-no-int-to-ptr): it was one
    if (!address || sites->count == GLOW64_MAX_LINES || !dladdr1(pointer, &info, &object, RTLD_DL_LINKMAP)) return NULL;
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

static void look_up(call_sites *sites, const struct link_map *object) {
    uintptr_t offsets[GLOW64_MAX_LINES];
    char *places[GLOW64_MAX_LINES];
    size_t count = 0;
    // A return address is that of the instruction after the call, which may be on another line.
    for (const call_site *site = sites->items; site < sites->items + sites->count; site++)
        if (site->object == object) offsets[count++] = site->address - 1 - object->l_addr;

    bool is_executable = !*object->l_name;
    char *path = is_executable ? glow64_format("/proc/%d/exe", getpid()) : glow64_format("%s", object->l_name);
    glow64_find_lines(path, offsets, count, places);
    free(path);

    char **place = places;
    for (call_site *site = sites->items; site < sites->items + sites->count; site++) {
        if (site->object != object) continue;
        site->object = NULL;
        site->interest = interest_of(*place, is_executable);
        site->place = *place++;
    }
}

// The innermost of the most interesting.
static const char *line_of(call_sites *sites, const glow64_call_stack *stack) {
    call_site best = {0};
    for (int depth = 0; depth < stack->count && best.interest != AUTHORS_CODE; depth++) {
        const call_site *site = site_of(sites, stack->addresses[depth]);
        if (site && site->interest > best.interest) best = *site;
    }
    return best.place ? glow64_file_name(best.place) : "";
}

static glow64_strings find_host_lines(const call_stacks *stacks) {
    call_sites *sites = glow64_allocated(calloc(1, sizeof *sites));
    for (const glow64_call_stack *stack = stacks->items; stack < stacks->items + stacks->count; stack++)
        for (int depth = 0; depth < stack->count; depth++) site_of(sites, stack->addresses[depth]);
    for (size_t i = 0; i < sites->count; i++)
        if (sites->items[i].object) look_up(sites, sites->items[i].object);

    glow64_strings lines = {0};
    for (uint32_t i = 0; i < stacks->count; i++) glow64_strings_add(&lines, line_of(sites, &stacks->items[i]));
    for (size_t i = 0; i < sites->count; i++) free(sites->items[i].place);
    free(sites);
    return lines;
}

// ---- A ROM ----

char *find_rom_line(glow64_symbols *symbols, glow64_call_stack stack) {
    stack.in_rom = true;
    glow64_place place = glow64_symbols_blame(symbols, &stack);
    // A ROM's own table has the lines of calls only, so an instruction may be known by its function alone.
    return place.line ? glow64_format("%s:%u", glow64_file_name(place.file), place.line)
                      : glow64_format("%s", place.function);
}

static glow64_strings find_rom_lines(const glow64_source *source, uint32_t first_frame, const call_stacks *stacks) {
    glow64_rom_symbols rom;
    bool opened = glow64_source_symbols(source, first_frame, &rom, NULL);
    glow64_strings lines = {0};
    for (uint32_t i = 0; i < stacks->count; i++)
        glow64_strings_take(&lines, opened ? find_rom_line(rom.symbols, stacks->items[i]) : glow64_format("%s", ""));
    glow64_rom_symbols_close(&rom);
    return lines;
}

bool may_have_source_lines(const glow64_source *source) {
    if (source->kind != GLOW64_SOURCE_ROM) return source->kind != GLOW64_SOURCE_CAPTURE;
    glow64_rom_symbols rom;
    bool has_symbols = glow64_source_symbols(source, 0, &rom, NULL) && !glow64_symbols_are_empty(rom.symbols);
    glow64_rom_symbols_close(&rom);
    return has_symbols;
}

glow64_strings find_source_lines(const glow64_source *source, uint32_t first_frame, const call_stacks *stacks) {
    if (!stacks->count) return (glow64_strings){0};
    return source->as_rom ? find_rom_lines(source, first_frame, stacks) : find_host_lines(stacks);
}
