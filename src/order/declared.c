#include "order/declared.h"

#include "base/bits.h"
#include "order/widths.h"

#include <link.h>

static struct declaration {
    const void *pointer;
    unsigned kind;
} declared[4]; // the latest first

void glow64_declared_reset(void) { memset(declared, 0, sizeof declared); }

void *glow64_declare(void *pointer, unsigned kind) {
    memmove(declared + 1, declared, sizeof declared - sizeof *declared);
    declared[0] = (struct declaration){pointer, kind};
    return pointer;
}

unsigned glow64_declared_kind(const void *pointer) {
    for (size_t i = 0; i < COUNT_OF(declared); i++)
        if (declared[i].pointer == pointer) return declared[i].kind;
    return 0;
}

unsigned glow64_width_of_kind(unsigned kind) {
    return kind == (GLOW64_KIND_STRUCT | 1) ? 1 : kind & GLOW64_KIND_STRUCT ? 0 : kind;
}

static int holds_read_only(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *pointer) {
    for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        bool read_only = (part->p_type == PT_LOAD && !(part->p_flags & PF_W)) || part->p_type == PT_GNU_RELRO;
        if (read_only && (uintptr_t)pointer - object->dlpi_addr - part->p_vaddr < part->p_memsz) return 1;
    }
    return 0;
}

unsigned glow64_sharing_of(const void *start) {
    return dl_iterate_phdr(holds_read_only, (void *)start) ? GLOW64_SHARED | GLOW64_CONSTANT : GLOW64_SHARED;
}

void glow64_note_variable(const glow64_variable *variable) {
    const uint8_t *bytes = (const uint8_t *)variable->start;
    if (!variable->size || (!*bytes && !memcmp(bytes, bytes + 1, variable->size - 1))) return; // storage for any type
    unsigned state = variable->kind & GLOW64_KIND_STRUCT ? GLOW64_STRUCT : variable->kind;
    glow64_set_states(bytes, variable->size, state == 1 ? glow64_sharing_of(bytes) | 1 : state);
}
