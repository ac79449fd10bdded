#include "bench.h"

#include "../seeded.h"
#include "addblend/kernel_words.h"
#include "addblend/platform.h"
#include "base/bits.h"
#include "testing.h"

enum { BUFFER_BYTES = 2 << 20, RGBA32_ADDRESS = 0x100000, RGBA16_ADDRESS = 0x400000 };
enum { IMEM = 0x1000, WORKSPACE_BYTES = 3456, BREAK = 0x0000000D };
enum { A0 = 4, S0 = 16, GP = 28, RA = 31 };

static _Alignas(8) uint32_t rgba32[BUFFER_BYTES / 4];
static _Alignas(8) uint16_t rgba16[BUFFER_BYTES / 2];

static struct {
    glow64_rdram *rdram;
    glow64_rsp *rsp;
    const surface_t *source, *target;
    uint64_t cycles, seed;
} bench;

surface_t bench_rgba32(int offset, int width, int height, int stride) {
    return surface_make(rgba32 + offset / 4, FMT_RGBA32, width, height, stride);
}

surface_t bench_rgba16(int offset, int width, int height, int stride) {
    return surface_make(rgba16 + offset / 2, FMT_RGBA16, width, height, stride);
}

static bool is_rgba32(const surface_t *surface) { return surface_get_format(surface) == FMT_RGBA32; }

static uint32_t address_of(const surface_t *surface) {
    return is_rgba32(surface) ? RGBA32_ADDRESS + 4 * (rgba32_at(surface, 0, 0) - rgba32)
                              : RGBA16_ADDRESS + 2 * (rgba16_at(surface, 0, 0) - rgba16);
}

static bool holds(const surface_t *surface, uint32_t address, uint32_t size) {
    uint32_t offset = address - address_of(surface);
    return offset / surface->stride < surface->height &&
           offset % surface->stride + size <= surface->width * (is_rgba32(surface) ? 4U : 2U);
}

static void check_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    (void)user;
    assert_true(holds(bench.target, address, size) || (!to_rdram && holds(bench.source, address, size)));
}

void bench_open(glow64_dma_rate rate) {
    bench.rdram = glow64_rdram_create(GLOW64_RDRAM_8MIB);
    bench.rsp = glow64_rsp_create(&(glow64_rsp_desc){.rdram = bench.rdram, .dma_rate = rate, .dma = check_dma});
    bench.cycles = 0;
}

uint64_t bench_close(void) {
    glow64_rsp_destroy(bench.rsp);
    glow64_rdram_destroy(bench.rdram);
    return bench.cycles;
}

static void copy(const surface_t *surface, bool to_rdram) {
    for (int y = 0; y < surface->height; y++) {
        uint8_t *row = bench.rdram->bytes + address_of(surface) + y * surface->stride;
        for (int x = 0; is_rgba32(surface) && x < surface->width; x++) {
            if (to_rdram) store_be32(row + 4 * x, *rgba32_at(surface, x, y));
            *rgba32_at(surface, x, y) = load_be32(row + 4 * x);
        }
        for (int x = 0; !is_rgba32(surface) && x < surface->width; x++) {
            if (to_rdram) store_be16(row + 2 * x, *rgba16_at(surface, x, y));
            *rgba16_at(surface, x, y) = load_be16(row + 2 * x);
        }
    }
}

// Returns where the first word went. The rest of IMEM is `break`.
static uint32_t load_words(void) {
    static const uint32_t words[] = {ADDBLEND_KERNEL_WORDS};
    uint8_t imem[GLOW64_RSP_MEMORY_SIZE];
    uint32_t start = 8 * random_between(&bench.seed, 1, (sizeof imem - sizeof words) / 8);
    for (size_t at = 0; at < sizeof imem; at += 4) {
        store_be32(imem + at, at >= start && at - start < sizeof words ? words[(at - start) / 4] : BREAK);
    }
    glow64_rsp_write_memory(bench.rsp, IMEM, imem, sizeof imem);
    return start;
}

void addblend_platform_open(void) {}

void addblend_platform_close(void) {}

bool addblend_platform_in_block(void) { return false; }

void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]) {
    static const uint32_t entries[] = {ADDBLEND_KERNEL_ENTRIES};
    bench.source = source;
    bench.target = target;
    copy(source, true);
    copy(target, true);

    uint8_t before[GLOW64_RSP_MEMORY_SIZE], after[GLOW64_RSP_MEMORY_SIZE];
    for (size_t at = 0; at < sizeof before; at += 4) store_be32(before + at, next_random(&bench.seed));
    glow64_rsp_write_memory(bench.rsp, 0, before, sizeof before);
    for (unsigned index = 1; index < 32; index++) glow64_rsp_set_scalar(bench.rsp, index, next_random(&bench.seed));
    uint32_t workspace = 16 * random_between(&bench.seed, 0, (sizeof before - WORKSPACE_BYTES) / 16);
    uint32_t command_id = next_random(&bench.seed) << 24, gp = glow64_rsp_scalar(bench.rsp, GP);
    const uint32_t added[4] = {command_id | address_of(source), address_of(target)};
    for (unsigned i = 0; i < 4; i++) glow64_rsp_set_scalar(bench.rsp, A0 + i, arguments[i] + added[i]);
    glow64_rsp_set_scalar(bench.rsp, S0, workspace);
    glow64_rsp_set_scalar(bench.rsp, RA, 0);

    glow64_error error;
    if (!glow64_rsp_run_to_break(bench.rsp, load_words() + entries[kernel], 10000000, &bench.cycles, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(glow64_rsp_pc(bench.rsp), 4);
    assert_int_equal(glow64_rsp_scalar(bench.rsp, GP), gp);
    glow64_rsp_read_memory(bench.rsp, 0, after, sizeof after);
    memcpy(after + workspace, before + workspace, WORKSPACE_BYTES);
    assert_memory_equal(before, after, sizeof before);
    copy(target, false);
}
