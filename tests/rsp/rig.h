// An RSP to test.
#pragma once

#include "testing.h"

#include "assembler.h"

// The ways to run instructions, slowest first.
typedef enum { BASELINE, INTERPRETER, NATIVE_AVX2, FASTEST, ENGINE_COUNT } rsp_engine;

// Each test gets a new one, which records its callbacks.
typedef struct {
    glow64_rdram *rdram;
    glow64_rsp *rsp;
    rsp_engine engine;
    bool interrupt;
    uint64_t fed[1024];
    size_t fed_count;
    struct {
        uint32_t address, size;
        bool to_rdram;
        uint8_t before, after; // the byte at `address`
    } rows[8];
    size_t row_count;
} test_rig;

extern test_rig rig;

// With the rig's engine.
glow64_rsp *create_rsp(glow64_rsp_desc desc);
// Replaces the RSP by one with the rate and the step observer of `desc`.
void rebuild(glow64_rsp_desc desc);
void load_words(uint32_t pc, const uint32_t *words, size_t count);
// Runs from PC 0 to a break, and returns the cycles.
uint64_t run(void);

#define LOAD_AT(pc, ...) load_words(pc, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
// A break is added.
#define RUN(...) (LOAD_AT(0, __VA_ARGS__, STOP), run())

static inline uint32_t scalar(unsigned index) { return glow64_rsp_scalar(rig.rsp, index); }
static inline void set_scalar(unsigned index, uint32_t value) { glow64_rsp_set_scalar(rig.rsp, index, value); }
static inline uint32_t get(glow64_rsp_register index) { return glow64_rsp_read_register(rig.rsp, index); }
static inline void put(glow64_rsp_register index, uint32_t value) { glow64_rsp_write_register(rig.rsp, index, value); }

glow64_rsp_vector_unit vector_unit(void);
// Goes through the first 16 bytes of DMEM.
void set_vector(unsigned index, const uint16_t values[8]);

// The same sequence in every test.
uint32_t random32(void);
// Often an extreme.
uint16_t random_lane(void);
void fill_dmem(uint8_t dmem[GLOW64_RSP_MEMORY_SIZE]);

int open_rig(void **state);
int close_rig(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, open_rig, close_rig)

int test_exactness(void);
int test_scalar(void);
int test_vector(void);
int test_transfer(void);
int test_registers(void);
int test_timing(void);
int test_blocks(void);
int test_disassemble(void);
