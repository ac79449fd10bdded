// Starts a ROM without Nintendo's boot code.
//
// The first 4 KiB of a ROM are its header and its own loader, IPL3, which runs as it would on a console whose memory
// is already set up. If the loader is one of Nintendo's, or blank, what that would do is done for it.
#include "base/bits.h"
#include "machine/machine.h"

#include <stdlib.h>

enum { CLASSIC_LOAD_SIZE = 1 << 20, CIC_SEED = 0x3F, HEADER_COUNTRY = 0x3E };

typedef struct {
    uint64_t sum;         // of its words
    uint32_t entry_shift; // by which the header overstates the entry point
} classic_loader;

// By the security chip that each goes with.
static const classic_loader classic_loaders[] = {
    {.sum = 0},                                     // blank
    {.sum = 0xD0027FDF31},                          // 6101
    {.sum = 0xCFFB631223},                          // 7102
    {.sum = 0xD057C85244},                          // 6102 and 7101, which nearly all homebrew has
    {.sum = 0xD6497E414B, .entry_shift = 0x100000}, // 6103
    {.sum = 0x11A49F60E96},                         // 6105
    {.sum = 0xD6D5BE5580, .entry_shift = 0x200000}, // 6106
};

static const classic_loader *classic_loader_of(const rom_image *rom) {
    uint64_t sum = 0;
    for (size_t at = ROM_HEADER_SIZE; at < ROM_LOADER_END; at += 4) sum += load_be32(rom->bytes + at);
    for (size_t i = 0; i < COUNT_OF(classic_loaders); i++)
        if (classic_loaders[i].sum == sum) return &classic_loaders[i];
    return NULL;
}

static tv_type tv_of(const rom_image *rom) {
    char country = (char)rom->bytes[HEADER_COUNTRY];
    return country == 'B' ? TV_MPAL : country && strchr("DFHILPSUWXYZ", country) ? TV_PAL : TV_NTSC;
}

// The registers as the PIF's code hands them to a loader.
static void reset_cpu(cpu_registers *cpu, tv_type tv) {
    enum { T3 = 11, S4_TV_TYPE = 20, S6_SEED = 22 };
    cpu->pc = UNCACHED_BASE + SP_MEMORY_BASE + ROM_HEADER_SIZE;
    cpu->gpr[T3] = extend_word(cpu->pc);
    cpu->gpr[S4_TV_TYPE] = tv;
    cpu->gpr[S6_SEED] = CIC_SEED;
    cpu->gpr[GPR_SP] = extend_word(0xA4001FF0);
    cpu->gpr[GPR_RA] = extend_word(0xA4001550);
    cpu->cop0[COP0_STATUS] = 0x34000000;
    cpu->cop0[COP0_CONFIG] = 0x7006E463;
    cpu->cop0[COP0_REVISION] = 0x0B22;
}

// What a loader tells the program. One that finds memory set up takes the size there for its own earlier finding.
static void write_boot_facts(machine *m) {
    enum { BOOT_FACTS = 0x300, FACT_TV_TYPE = 0x00, FACT_ROM_BASE = 0x08, FACT_MEMORY_SIZE = 0x18 };
    uint8_t facts[0x1C] = {0};
    store_be32(facts + FACT_TV_TYPE, m->vi.tv);
    store_be32(facts + FACT_ROM_BASE, UNCACHED_BASE + ROM_BASE);
    store_be32(facts + FACT_MEMORY_SIZE, RDRAM_SIZE);
    glow64_rdram_write(m->rdram, BOOT_FACTS, facts, sizeof facts);
}

static bool load_classic(machine *m, const classic_loader *loader) {
    const rom_image *rom = &m->pi.rom;
    uint32_t entry = load_be32(rom->bytes + ROM_ENTRY_POINT) - loader->entry_shift, address = entry & PHYSICAL_MASK;
    if (entry >> 30 != 2 || address >= RDRAM_SIZE || address % 4)
        return glow64_fail(m->error, "the ROM's header gives the entry point 0x%08x, which is not a word of RDRAM",
                           entry);
    if (rom->size == ROM_LOADER_END)
        return glow64_fail(m->error, "the ROM is cut short: it ends before its program starts");
    glow64_rdram_write(m->rdram, address, rom->bytes + ROM_LOADER_END,
                       min32(CLASSIC_LOAD_SIZE, rom->size - ROM_LOADER_END));
    m->cpu.pc = entry;
    return true;
}

static bool has_text(const rom_image *rom, size_t within, const char *text) {
    return memmem(rom->bytes, min32(rom->size, within), text, strlen(text));
}

bool glow64_boot(machine *m, const uint8_t *file, size_t size) {
    const rom_image *rom = &m->pi.rom;
    const glow64_peripherals *wanted = &m->desc->peripherals;
    if (!glow64_rom_open(&m->pi.rom, file, size, m->error) || !glow64_save_insert(&m->pi.save, rom, wanted, m->error) ||
        !glow64_controllers_plug(&m->si, rom, wanted, m->error))
        return false;
    glow64_rtc_fit(&m->si.rtc, rom);
    glow64_mi_reset(m);
    glow64_pi_reset(&m->pi);
    m->vi.tv = tv_of(rom);
    glow64_rsp_write_memory(m->rsp.model, 0, rom->bytes, ROM_LOADER_END);
    reset_cpu(&m->cpu, m->vi.tv);

    // A development build of libdragon's loader stands after the first 4 KiB. Before it had a loader, libdragon's
    // programs were not compressed.
    const classic_loader *classic = classic_loader_of(rom);
    bool has_libdragons_loader = has_text(rom, 2 * ROM_LOADER_END, " Libdragon IPL3 ");
    m->is_libdragon = has_libdragons_loader || has_text(rom, CLASSIC_LOAD_SIZE, "ASSERTION FAILED: %s\nfile");
    if (classic && !load_classic(m, classic)) return false;
    write_boot_facts(m);
    if (!has_libdragons_loader) return true;
    m->vi.offsets[0] = true;
    glow64_memory_mark(m, 0, RDRAM_SIZE, PAGE_UNTOUCHED, 0); // this loader clears all of memory
    return true;
}

void glow64_devices_free(machine *m) {
    glow64_symbols_destroy(m->diagnosis.symbols);
    free(m->diagnosis.origins);
    free(m->pi.rom.copy);
}
