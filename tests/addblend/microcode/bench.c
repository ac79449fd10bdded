#include "bench.h"

#include "../seeded.h"
#include "addblend/kernel_words.h"
#include "addblend/platform.h"
#include "base/bits.h"
#include "testing.h"

enum { BUFFER_BYTES = 2 << 20, RGBA32_ADDRESS = 0x100000, RGBA16_ADDRESS = 0x400000 };
enum { IMEM = 0x1000, BREAK = 0x0000000D };
enum { A0 = 4, S0 = 16, GP = 28, RA = 31 };

static _Alignas(8) uint32_t rgba32[BUFFER_BYTES / 4];
static _Alignas(8) uint16_t rgba16[BUFFER_BYTES / 2];
static bool written[BUFFER_BYTES / 2];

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
    if (to_rdram && !is_rgba32(bench.target)) memset(written + (address - RGBA16_ADDRESS) / 2, true, size / 2);
}

bool bench_take_written(const uint16_t *pixel) {
    bool was = written[pixel - rgba16];
    written[pixel - rgba16] = false;
    return was;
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

typedef struct {
    const uint32_t *code, *constants;
    size_t code_bytes, constant_bytes, workspace_bytes;
} program;

#define PROGRAM(NAME)                                                                                                  \
    {                                                                                                                  \
        .code = (const uint32_t[]){NAME##_CODE}, .constants = (const uint32_t[]){NAME##_CONSTANTS},                    \
        .code_bytes = sizeof((const uint32_t[]){NAME##_CODE}),                                                         \
        .constant_bytes = sizeof((const uint32_t[]){NAME##_CONSTANTS}), .workspace_bytes = NAME##_WORKSPACE,           \
    }
static const program draw = PROGRAM(ADDBLEND_DRAW), composite = PROGRAM(ADDBLEND_COMPOSITE);

// Returns where the first word went. The rest of IMEM is `break`.
static uint32_t load_code(const program *loaded) {
    uint8_t imem[GLOW64_RSP_MEMORY_SIZE];
    uint32_t start = 8 * random_between(&bench.seed, 1, (int)(sizeof imem - loaded->code_bytes) / 8);
    for (size_t at = 0; at < sizeof imem; at += 4)
        store_be32(imem + at, at >= start && at - start < loaded->code_bytes ? loaded->code[(at - start) / 4] : BREAK);
    glow64_rsp_write_memory(bench.rsp, IMEM, imem, sizeof imem);
    return start;
}

static void run(const program *loaded, uint32_t entry, const uint32_t arguments[4]) {
    uint8_t before[GLOW64_RSP_MEMORY_SIZE], after[GLOW64_RSP_MEMORY_SIZE];
    for (size_t at = 0; at < sizeof before; at += 4) store_be32(before + at, next_random(&bench.seed));
    uint32_t workspace = 16 * random_between(&bench.seed, 0, (int)(sizeof before - loaded->workspace_bytes) / 16);
    for (size_t at = 0; at < loaded->constant_bytes; at += 4)
        store_be32(before + workspace + at, loaded->constants[at / 4]);
    glow64_rsp_write_memory(bench.rsp, 0, before, sizeof before);
    for (unsigned index = 1; index < 32; index++) glow64_rsp_set_scalar(bench.rsp, index, next_random(&bench.seed));
    uint32_t gp = glow64_rsp_scalar(bench.rsp, GP);
    for (unsigned i = 0; i < 4; i++) glow64_rsp_set_scalar(bench.rsp, A0 + i, arguments[i]);
    glow64_rsp_set_scalar(bench.rsp, S0, workspace);
    glow64_rsp_set_scalar(bench.rsp, RA, 0);

    glow64_error error;
    if (!glow64_rsp_run_to_break(bench.rsp, load_code(loaded) + entry, 10000000, &bench.cycles, &error))
        fail_msg("%s", error.message);
    assert_int_equal(glow64_rsp_pc(bench.rsp), 4);
    assert_int_equal(glow64_rsp_scalar(bench.rsp, GP), gp);
    glow64_rsp_read_memory(bench.rsp, 0, after, sizeof after);
    size_t scratch = workspace + loaded->constant_bytes;
    memcpy(after + scratch, before + scratch, loaded->workspace_bytes - loaded->constant_bytes);
    assert_memory_equal(before, after, sizeof before);
}

void addblend_platform_open(void) {}

void addblend_platform_close(void) {}

bool addblend_platform_in_block(void) { return false; }

void addblend_platform_resume_rdp(void) {}

void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]) {
    static const uint32_t entries[] = {ADDBLEND_DRAW_CONVERT, ADDBLEND_DRAW_CLAMP, ADDBLEND_COMPOSITE_BOX};
    bench.source = source;
    bench.target = target;
    copy(source, true);
    copy(target, true);
    uint32_t command_id = next_random(&bench.seed) << 24;
    const uint32_t complete[] = {arguments[0] + (command_id | address_of(source)), arguments[1] + address_of(target),
                                 arguments[2], arguments[3]};
    run(kernel == ADDBLEND_COMPOSITE ? &composite : &draw, entries[kernel], complete);
    copy(target, false);
}

// The records are the garbage in DMEM.
void addblend_platform_draw(bool turned, int count, const uint32_t arguments[3]) {
    (void)count;
    run(&draw, turned ? ADDBLEND_DRAW_TURNED : ADDBLEND_DRAW_UPRIGHT,
        (const uint32_t[]){0, arguments[0], arguments[1], arguments[2]});
}
