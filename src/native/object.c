#include "native/object.h"

#include <elf.h>
#include <string.h>

enum { MOST_SECTIONS = 4096, CALL = 0xE8, JUMP = 0xE9, JUMP_SIZE = 5 };

typedef struct {
    const char *object;
    const Elf64_Shdr *sections;
    const Elf64_Sym *symbols;
    const char *symbol_names;
    unsigned table;                      // these are numbers of sections, or 0
    unsigned hot, cold;                  // of the stencil that is being read
    uint16_t relocations[MOST_SECTIONS]; // of each section
    int32_t constant_at[MOST_SECTIONS];  // where each section lies among the constants, or -1
} reader;

typedef struct {
    const Elf64_Rela *first, *end;
} relocation_list;

static const char *contents(const reader *r, unsigned section) { return r->object + r->sections[section].sh_offset; }

static relocation_list relocations_of(const reader *r, unsigned section) {
    const Elf64_Rela *first = (const Elf64_Rela *)contents(r, r->relocations[section]);
    return (relocation_list){.first = first,
                             .end = first + r->sections[r->relocations[section]].sh_size / sizeof *first};
}

static const Elf64_Sym *symbol_of(const reader *r, const Elf64_Rela *relocation) {
    return &r->symbols[ELF64_R_SYM(relocation->r_info)];
}

static bool index_sections(reader *r, char *constants) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)r->object;
    r->sections = (const Elf64_Shdr *)(r->object + header->e_shoff);
    if (header->e_shnum > MOST_SECTIONS) return false;
    size_t used = 0;
    for (unsigned i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr *section = &r->sections[i];
        r->constant_at[i] = -1;
        if (section->sh_type == SHT_RELA) {
            r->relocations[section->sh_info] = i;
        } else if (section->sh_type == SHT_SYMTAB) {
            r->symbols = (const Elf64_Sym *)contents(r, i);
            r->symbol_names = contents(r, section->sh_link);
        } else if (strcmp(contents(r, header->e_shstrndx) + section->sh_name, "stencil_table") == 0) {
            r->table = i;
        } else if ((section->sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) == SHF_ALLOC && section->sh_size) {
            used = (used + section->sh_addralign - 1) & -section->sh_addralign;
            if (used + section->sh_size > MOST_CONSTANTS) return false;
            memcpy(constants + used, contents(r, i), section->sh_size);
            r->constant_at[i] = (int32_t)used;
            used += section->sh_size;
        }
    }
    return r->symbols && r->table;
}

// HOLE_COUNT if the symbol is none.
static native_hole hole_of(reader *r, const Elf64_Sym *symbol) {
#define HOLE_NAME(name) "hole_" #name,
    static const char *const names[] = {NAMED_HOLES(HOLE_NAME)};
    unsigned section = symbol->st_shndx;
    if (section == SHN_UNDEF) {
        for (native_hole hole = 0; hole < HOLE_HOT; hole++)
            if (strcmp(r->symbol_names + symbol->st_name, names[hole]) == 0) return hole;
        return HOLE_COUNT;
    }
    if (r->constant_at[section] >= 0) return r->relocations[section] ? HOLE_COUNT : HOLE_CONSTANTS;
    if (section == r->hot) return HOLE_HOT;
    if (!r->cold && r->sections[section].sh_flags & SHF_EXECINSTR) r->cold = section;
    return section == r->cold ? HOLE_COLD : HOLE_COUNT;
}

static bool read_patch(reader *r, unsigned section, const Elf64_Rela *relocation, native_patch *patch) {
    const Elf64_Sym *symbol = symbol_of(r, relocation);
    unsigned type = ELF64_R_TYPE(relocation->r_info);
    *patch = (native_patch){.offset = relocation->r_offset,
                            .hole = hole_of(r, symbol),
                            .is_relative = type == R_X86_64_PC32 || type == R_X86_64_PLT32,
                            .addend = (int32_t)(symbol->st_value + relocation->r_addend)};
    if (patch->hole == HOLE_CONSTANTS) patch->addend += r->constant_at[symbol->st_shndx];
    if (patch->hole == HOLE_SMALL) patch->addend += SMALL_BIAS;
    bool is_call = patch->is_relative && (uint8_t)contents(r, section)[patch->offset - 1] == CALL;
    return patch->hole != HOLE_COUNT && !is_call && (patch->is_relative || type == R_X86_64_32 || type == R_X86_64_32S);
}

static bool read_piece(reader *r, unsigned section, stencil_set *set, native_piece *piece) {
    *piece = (native_piece){
        .code = contents(r, section), .size = r->sections[section].sh_size, .first_patch = set->patch_count};
    if (piece->size > LARGEST_PIECE) return false;
    relocation_list list = relocations_of(r, section);
    for (const Elf64_Rela *relocation = list.first; relocation < list.end; relocation++, piece->patch_count++)
        if (set->patch_count == MOST_PATCHES || !read_patch(r, section, relocation, &set->patches[set->patch_count++]))
            return false;
    return true;
}

// The patch of the jump that stands at `offset`, if one does.
static native_patch *jump_at(stencil_set *set, const native_piece *piece, int offset) {
    for (unsigned i = 0; i < piece->patch_count; i++) {
        native_patch *patch = &set->patches[piece->first_patch + i];
        if (patch->offset == offset + 1 && patch->is_relative && (uint8_t)piece->code[offset] == JUMP) return patch;
    }
    return NULL;
}

// A jump to a jump in the cold piece goes straight to where that does. Often nothing is left of the cold piece.
static void skip_cold_jumps(stencil_set *set, native_stencil *stencil) {
    bool needs_cold = false;
    for (unsigned i = 0; i < stencil->hot.patch_count; i++) {
        native_patch *patch = &set->patches[stencil->hot.first_patch + i];
        if (patch->hole != HOLE_COLD) continue;
        const native_patch *onward = jump_at(set, &stencil->cold, patch->addend + (int)sizeof(int32_t));
        if (onward) patch->hole = onward->hole, patch->addend = onward->addend;
        needs_cold |= patch->hole == HOLE_COLD;
    }
    if (!needs_cold) stencil->cold = (native_piece){0};
}

static void fall_through(stencil_set *set, native_piece *hot) {
    native_patch *last = jump_at(set, hot, hot->size - JUMP_SIZE);
    if (!last || last->hole != HOLE_NEXT) return;
    *last = set->patches[hot->first_patch + --hot->patch_count];
    hot->size -= JUMP_SIZE;
}

bool glow64_native_read_object(const char *object, stencil_set *set, char constants[MOST_CONSTANTS]) {
    reader r = {.object = object};
    if (!index_sections(&r, constants)) return false;
    relocation_list table = relocations_of(&r, r.table);
    for (const Elf64_Rela *entry = table.first; entry < table.end; entry++) {
        size_t number = entry->r_offset / sizeof(Elf64_Addr);
        if (number >= MOST_STENCILS) return false;
        native_stencil *stencil = &set->stencils[number];
        r.hot = symbol_of(&r, entry)->st_shndx;
        r.cold = 0;
        if (!read_piece(&r, r.hot, set, &stencil->hot) || (r.cold && !read_piece(&r, r.cold, set, &stencil->cold)))
            return false;
        skip_cold_jumps(set, stencil);
        fall_through(set, &stencil->hot);
    }
    return true;
}
