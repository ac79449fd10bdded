#include "native/code.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { DATA_ALIGNMENT = 16 };

static native_address start_of(const native_code *code, native_area area) {
    return code->start + area * code->area_size;
}

static void *map_low_memory(size_t size) {
#ifdef GLOW64_HAS_NATIVE
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
#endif
    (void)size;
    return MAP_FAILED;
}

native_code *glow64_native_create(const char *object, uint32_t area_size) {
    size_t size = AREA_COUNT * (size_t)area_size;
    char *memory = map_low_memory(size);
    if (memory == MAP_FAILED) return NULL;
    char *data = memory + AREA_DATA * (size_t)area_size;
    native_code *code = calloc(1, sizeof *code);
    if (!code || (uintptr_t)memory + size > INT32_MAX || mprotect(data, area_size, PROT_READ | PROT_WRITE) != 0 ||
        !glow64_native_read_object(object, &code->set, data)) {
        munmap(memory, size);
        free(code);
        return NULL;
    }
    code->start = native_address_of(memory);
    code->area_size = area_size;
    glow64_native_clear(code);
    return code;
}

void glow64_native_destroy(native_code *code) {
    if (code) munmap(native_pointer(code->start), AREA_COUNT * (size_t)code->area_size);
    free(code);
}

void glow64_native_clear(native_code *code) {
    for (native_area area = 0; area < AREA_COUNT; area++) code->next[area] = start_of(code, area);
    code->next[AREA_DATA] += MOST_CONSTANTS;
}

bool glow64_native_has_room(const native_code *code, unsigned stencils) {
    for (native_area area = 0; area < AREA_COUNT; area++)
        if (code->next[area] + stencils * LARGEST_PIECE > start_of(code, area + 1)) return false;
    return true;
}

static bool has_exit(const native_code *code, const native_piece *piece) {
    for (unsigned i = 0; i < piece->patch_count; i++)
        if (code->set.patches[piece->first_patch + i].hole == HOLE_EXIT) return true;
    return false;
}

bool glow64_native_may_exit(const native_code *code, unsigned stencil) {
    return has_exit(code, &code->set.stencils[stencil].hot) || has_exit(code, &code->set.stencils[stencil].cold);
}

static void fill(const native_patch *patch, native_address piece, uint32_t value) {
    native_address at = piece + patch->offset;
    value += patch->addend - (patch->is_relative ? at : 0);
    memcpy(native_pointer(at), &value, sizeof value);
}

static void copy_piece(const native_code *code, const native_piece *piece, native_address to, const uint32_t *holes) {
    memcpy(native_pointer(to), piece->code, piece->size);
    const native_patch *patch = &code->set.patches[piece->first_patch];
    for (unsigned i = 0; i < piece->patch_count; i++) fill(&patch[i], to, holes[patch[i].hole]);
}

static void write_copy(const native_code *code, native_copy copy, hole_values values) {
    const native_stencil *stencil = &code->set.stencils[copy.stencil];
    const uint32_t holes[HOLE_COUNT] = {
        [HOLE_NEXT] = copy.hot + stencil->hot.size,
        [HOLE_EXIT] = values.exit,
        [HOLE_TARGET] = values.target,
        [HOLE_SMALL] = values.small,
        [HOLE_WORD] = values.word,
        [HOLE_DATA] = values.data,
        [HOLE_HOT] = copy.hot,
        [HOLE_COLD] = copy.cold,
        [HOLE_CONSTANTS] = start_of(code, AREA_DATA),
    };
    copy_piece(code, &stencil->hot, copy.hot, holes);
    if (stencil->cold.size) copy_piece(code, &stencil->cold, copy.cold, holes);
}

native_copy glow64_native_add(native_code *code, native_area area, unsigned stencil, hole_values values) {
    native_copy copy = {.hot = code->next[area], .cold = code->next[AREA_COLD], .stencil = stencil};
    write_copy(code, copy, values);
    code->next[area] += code->set.stencils[stencil].hot.size;
    code->next[AREA_COLD] += code->set.stencils[stencil].cold.size;
    return copy;
}

void *glow64_native_add_data(native_code *code, size_t size) {
    void *data = native_pointer(code->next[AREA_DATA]);
    code->next[AREA_DATA] += (size + DATA_ALIGNMENT - 1) & -DATA_ALIGNMENT;
    return data;
}

native_address glow64_native_add_stub(native_code *code, native_address routine, const void *record) {
    hole_values values = {.target = routine, .data = native_address_of(record)};
    return glow64_native_add(code, AREA_STUBS, STENCIL_STUB, values).hot;
}

static void retarget_piece(const native_code *code, const native_piece *piece, native_address at, uint32_t target) {
    const native_patch *patch = &code->set.patches[piece->first_patch];
    for (unsigned i = 0; i < piece->patch_count; i++)
        if (patch[i].hole == HOLE_TARGET) fill(&patch[i], at, target);
}

void glow64_native_retarget(native_code *code, native_copy copy, native_address target) {
    retarget_piece(code, &code->set.stencils[copy.stencil].hot, copy.hot, target);
    retarget_piece(code, &code->set.stencils[copy.stencil].cold, copy.cold, target);
}

void glow64_native_divert(native_code *code, native_address from, native_address to) {
    write_copy(code, (native_copy){.hot = from, .stencil = STENCIL_JUMP}, (hole_values){.target = to});
}
