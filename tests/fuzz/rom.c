// Runs its input as a ROM file, and again as the program of a bare-metal ROM, which reaches the CPU and the devices
// sooner. Native code must end as the interpreter does.
#include "machine/machine.h"

#include "base/bits.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Far less than a ROM is given, so that endless loops are cheap.
enum { TIME_LIMIT = 4000, STOP_GAP = 0x8000, PROGRAM_OFFSET = 0x1000 };

// A read where no device answers, which ends the run: lui at, 0xA490 and lw zero, 0(at).
#define STOP UINT64_C(0x3C01A4908C200000)

typedef struct {
    cpu_registers cpu;
    ticks now;
} outcome;

static outcome run_briefly(const uint8_t *rom, size_t size, bool interprets) {
    glow64_error error;
    glow64_console_desc desc = {.playback.threads = 1, .interprets = interprets};
    machine *m = glow64_machine_create(&desc, rom, size, &error);
    if (!m) return (outcome){0};
    // The time limit is looked at only on a branch, and empty memory has none.
    for (uint32_t address = STOP_GAP; address < m->rdram->size; address += STOP_GAP)
        store_be64(m->rdram->bytes + address, STOP);
    glow64_machine_run(m, TIME_LIMIT);
    outcome result = {.cpu = m->cpu, .now = m->now};
    result.cpu.gpr[REGISTER_SINK] = 0;
    glow64_machine_destroy(m);
    return result;
}

static void run_both_ways(const uint8_t *rom, size_t size) {
    outcome interpreted = run_briefly(rom, size, true), native = run_briefly(rom, size, false);
    if (memcmp(&interpreted, &native, sizeof native) != 0) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (glow64_is_rom(data, size)) run_both_ways(data, size);

    // The program starts with registers that point at each device and at RDRAM, and with a handler that skips any
    // instruction that faults.
    static const uint16_t bases[] = {0xA400, 0xA404, 0xA410, 0xA430, 0xA440, 0xA450,
                                     0xA460, 0xA480, 0xB3FF, 0xBFC0, 0x8000, 0x8080};
    static const uint32_t handler[] = {
        0x401A7000, // mfc0 k0, EPC
        0x275A0004, // addiu k0, k0, 4
        0x409A7000, // mtc0 k0, EPC
        0x42000018, // eret
    };
    enum { LUI = 0x3C000000, JUMP = 0x08000000, GENERAL_VECTOR = 0x180, BODY = 0x200 };
    size_t end = BODY + (size + 3) / 4 * 4, rom_size = PROGRAM_OFFSET + end + sizeof(uint64_t);
    uint8_t *rom = calloc(1, rom_size), *program = rom + PROGRAM_OFFSET;
    if (!rom) return 0;
    store_be32(rom, 0x80371240);
    store_be32(rom + 8, CACHED_BASE);
    for (size_t i = 0; i < COUNT_OF(bases); i++) store_be32(program + 4 * i, LUI | (i + 1) << 16 | bases[i]);
    store_be32(program + 4 * COUNT_OF(bases), JUMP | BODY / 4);
    for (size_t i = 0; i < COUNT_OF(handler); i++) store_be32(program + GENERAL_VECTOR + 4 * i, handler[i]);
    memcpy(program + BODY, data, size);
    store_be64(program + end, STOP);
    run_both_ways(rom, rom_size);
    free(rom);
    return 0;
}
