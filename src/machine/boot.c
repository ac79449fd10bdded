// Starts a ROM without Nintendo's boot code.
//
// The first 4 KiB of a ROM are its header and its own loader, IPL3. libdragon's loader is free software and unpacks
// an ELF file, so it runs. Any other is taken to be the classic one, and what that does is done for it.
#include "base/bits.h"
#include "machine/machine.h"

#include <sys/mman.h>

enum { HEADER_ENTRY = 8, HEADER_SIZE = 0x40, LOADER_END = 0x1000, CLASSIC_LOAD_SIZE = 1 << 20 };
enum { CIC_SEED = 0x3F };

// A ROM starts with 80 37 12 40, of which the last three are bus timings that a few change. Files hold it as it is
// (.z64), with the bytes of each pair swapped (.v64), or with those of each word reversed (.n64).
static int byte_swap_of(const uint8_t *start) {
    static const int swaps[] = {0, 1, 3};
    for (size_t i = 0; i < COUNT_OF(swaps); i++)
        if (start[swaps[i]] == 0x80 && (start[1 ^ swaps[i]] & 0xCF) == 0x07) return swaps[i];
    return -1;
}

// The registers as the PIF's code hands them to a loader.
static void reset_cpu(cpu_registers *cpu) {
    enum { T3 = 11, S4_TV_TYPE = 20, S6_SEED = 22 };
    cpu->pc = UNCACHED_BASE + SP_MEMORY_BASE + HEADER_SIZE;
    cpu->gpr[T3] = extend_word(cpu->pc);
    cpu->gpr[S4_TV_TYPE] = TV_NTSC;
    cpu->gpr[S6_SEED] = CIC_SEED;
    cpu->gpr[GPR_SP] = extend_word(0xA4001FF0);
    cpu->gpr[GPR_RA] = extend_word(0xA4001550);
    cpu->cop0[COP0_STATUS] = 0x34000000;
    cpu->cop0[COP0_CONFIG] = 0x7006E463;
    cpu->cop0[COP0_REVISION] = 0x0B22;
}

static bool load_classic(machine *m, uint32_t entry) {
    uint32_t address = entry & PHYSICAL_MASK;
    if (entry >> 30 != 2 || address >= RDRAM_SIZE || address % 4)
        return glow64_machine_fail(m, "the ROM's header gives the entry point 0x%08x, which is not a word of RDRAM",
                                   entry);
    if (m->pi.size == LOADER_END)
        return glow64_machine_fail(m, "the ROM is cut short: it ends before its program starts");
    uint32_t size = min32(min32(CLASSIC_LOAD_SIZE, RDRAM_SIZE - address), m->pi.size - LOADER_END);
    glow64_cartridge_copy(&m->pi, ROM_BASE + LOADER_END, m->rdram->bytes + address, size);
    glow64_rdram_reset_hidden(m->rdram, address, size);

    enum { BOOT_FACTS = 0x300, FACT_TV_TYPE = 0x00, FACT_ROM_BASE = 0x08, FACT_MEMORY_SIZE = 0x18 };
    uint8_t facts[0x1C] = {0};
    store_be32(facts + FACT_TV_TYPE, TV_NTSC);
    store_be32(facts + FACT_ROM_BASE, UNCACHED_BASE + ROM_BASE);
    store_be32(facts + FACT_MEMORY_SIZE, RDRAM_SIZE);
    glow64_rdram_write(m->rdram, BOOT_FACTS, facts, sizeof facts);
    m->cpu.pc = entry;
    return true;
}

// libdragon's loader clears all of memory, and page faults would be half of the boot's time.
static void ask_for_large_pages(uint8_t *start, size_t size) {
    enum { LARGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)start % LARGE_PAGE;
    madvise(start + skipped, (size - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
}

void glow64_devices_free(machine *m) { glow64_symbols_destroy(m->diagnosis.symbols); }

bool glow64_boot(machine *m, const uint8_t *rom, size_t size) {
    if (!glow64_is_rom(rom, size)) return glow64_machine_fail(m, "not a Nintendo 64 ROM: it lacks the header of one");
    if (size < LOADER_END)
        return glow64_machine_fail(m, "the ROM is cut short: it has %zu bytes, and its header and loader take %d", size,
                                   LOADER_END);
    if (size > GLOW64_ROM_SIZE_LIMIT)
        return glow64_machine_fail(m, "the ROM has %zu bytes, and the limit is %d MiB", size,
                                   GLOW64_ROM_SIZE_LIMIT >> 20);
    m->pi.rom = rom;
    m->pi.size = size;
    m->pi.byte_swap = byte_swap_of(rom);

    uint8_t start[2 * LOADER_END]; // a development build of libdragon's loader stands in the second half
    glow64_cartridge_copy(&m->pi, ROM_BASE, start, sizeof start);
    glow64_rsp_write_memory(m->rsp.model, 0, start, LOADER_END);
    reset_cpu(&m->cpu);
    static const char banner[] = " Libdragon IPL3 ";
    m->is_libdragon = memmem(start, sizeof start, banner, strlen(banner));
    if (!m->is_libdragon) return load_classic(m, load_be32(start + HEADER_ENTRY));
    m->vi.offsets[0] = true;
    ask_for_large_pages(m->rdram->bytes, RDRAM_SIZE);
    ask_for_large_pages(m->rdram->hidden, RDRAM_SIZE / 2);
    return true;
}
