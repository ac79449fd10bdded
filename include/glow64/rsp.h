// The RSP: a MIPS core with a vector unit of eight 16-bit lanes, 4 KiB each of IMEM and DMEM, and a DMA engine.
//
//     IMEM --+--> scalar unit <--+--> DMEM <--> DMA <--> RDRAM
//            +--> vector unit <--+     |                   |
//                                      +-> DP registers <--+
//                                               '--> feed_rdp
//
// Not modelled: the single-step bit, which is only stored, and other users of RDRAM slowing DMA down.
#pragma once

#include <glow64/error.h>
#include <glow64/rdram.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glow64_rsp glow64_rsp;

enum { GLOW64_RSP_MEMORY_SIZE = 4096, GLOW64_RSP_IMEM = 0x1000 };

// Coprocessor 0, which the CPU also sees, at 0x04040000 (SP) and 0x04100000 (DP).
typedef enum {
    GLOW64_SP_MEM_ADDR,
    GLOW64_SP_DRAM_ADDR,
    GLOW64_SP_RD_LEN,
    GLOW64_SP_WR_LEN,
    GLOW64_SP_STATUS,
    GLOW64_SP_DMA_FULL,
    GLOW64_SP_DMA_BUSY,
    GLOW64_SP_SEMAPHORE,
    GLOW64_DP_START,
    GLOW64_DP_END,
    GLOW64_DP_CURRENT,
    GLOW64_DP_STATUS,
    GLOW64_DP_CLOCK,
    GLOW64_DP_BUSY,
    GLOW64_DP_PIPE_BUSY,
    GLOW64_DP_TMEM_BUSY,
} glow64_rsp_register;

// How long DMA takes. All zero is the default, GLOW64_DMA_RATE_ARES.
typedef struct {
    uint32_t bytes_per_100_cycles;
    uint32_t setup_cycles; // added to each transfer
} glow64_dma_rate;

// The ares emulator's rate. It reproduces the one conversion time that has been published from a console.
#define GLOW64_DMA_RATE_ARES (__extension__(glow64_dma_rate){800, 0})
// A second-hand figure from a console, with its worst set-up time: the cautious choice for a budget.
#define GLOW64_DMA_RATE_CONSOLE (__extension__(glow64_dma_rate){555, 27})

// One instruction that has just run. It cost `stalls + !paired + jumps` cycles.
typedef struct {
    uint32_t pc, word;
    uint64_t cycle;     // in which it issued, of all those in which the processor ran or a DMA was under way
    unsigned stalls;    // cycles that it waited for an earlier result
    bool paired;        // it issued together with the instruction before it
    bool jumps;         // it is the delay slot of a taken branch
    bool waits_for_dma; // it is in a loop that goes round again because a DMA is under way
} glow64_rsp_step;

// Every callback may be NULL.
typedef struct {
    glow64_rdram *rdram;
    glow64_dma_rate dma_rate;
    bool baseline; // leaves SSE4.1, AVX2 and native code unused, which changes only the speed
    void *user;
    // Receives the words between DP_CURRENT and DP_END, from RDRAM or DMEM. Returns whether they held a Sync Full.
    bool (*feed_rdp)(void *user, const uint64_t *words, size_t count);
    void (*interrupt)(void *user, bool raised); // the SP line into the MIPS interface
    // One row of a DMA, to or from DMEM or IMEM, is about to move: the time to finish drawing that it could touch.
    void (*before_dma)(void *user, uint32_t rdram_address, uint32_t size, bool to_rdram);
    // That row has moved.
    void (*dma)(void *user, uint32_t rdram_address, uint32_t size, bool to_rdram);
    // Follows every instruction, and may read the registers and memories. It slows the model but changes no result.
    void (*step)(void *user, const glow64_rsp_step *step);
    // The cycles that the RDP takes for the command that feed_rdp has just completed. With this, it is fed one command
    // at a time, and its status and counters follow. Without it, the RDP takes no time.
    uint32_t (*rdp_cycles)(void *user);
    // Makes glow64_rsp_run return early if the processor goes round a loop that only its caller can end.
    bool returns_when_waiting;
    // The microcode has loaded bytes that had these marks (glow64_rsp_mark), or has copied their row elsewhere in
    // RDRAM; or the CPU has fetched them itself.
    void (*used_marks)(void *user, uint8_t marks);
    // The RDP is about to fetch commands from RDRAM.
    void (*before_commands)(void *user, uint32_t rdram_address, uint32_t size);
    // Picks the instructions that `step` follows, which leaves the others at full speed. Their steps lack `jumps` and
    // `waits_for_dma`.
    bool (*watches)(uint32_t word, uint32_t pc);
    // A DMA has lost the low bits of an address, which the microcode did not allow for.
    void (*misaligned)(void *user, uint32_t rdram_address, bool to_rdram);
    void (*rdp_finished)(void *user); // the time of a Sync Full has come: the DP line into the MIPS interface
    // Takes the place of glow64_rdram_write in a DMA.
    void (*write_rdram)(void *user, uint32_t rdram_address, const void *from, uint32_t size);
    bool interprets; // makes no native code, which changes only the speed
} glow64_rsp_desc;

// Starts halted, with all state zero. Returns NULL if `desc` has no `rdram`, or memory runs out.
glow64_rsp *glow64_rsp_create(const glow64_rsp_desc *desc);
void glow64_rsp_destroy(glow64_rsp *rsp);

// Big-endian bytes. Addresses 0 to 0xFFF are DMEM, and 0x1000 to 0x1FFF are IMEM.
void glow64_rsp_read_memory(const glow64_rsp *rsp, uint32_t address, void *to, size_t size);
void glow64_rsp_write_memory(glow64_rsp *rsp, uint32_t address, const void *from, size_t size);

// From `before_dma`: marks a byte that is on its way to DMEM, until it is overwritten there. Returns false if that byte
// of RDRAM is not. Microcode often fetches more than it uses, and this tells the two apart.
enum { GLOW64_RSP_MARKS = 7 }; // each is one of the low bits
bool glow64_rsp_mark(glow64_rsp *rsp, uint32_t rdram_address, uint8_t marks);
void glow64_rsp_unmark(glow64_rsp *rsp, uint8_t marks);

uint32_t glow64_rsp_read_register(glow64_rsp *rsp, glow64_rsp_register index);
void glow64_rsp_write_register(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value);

uint32_t glow64_rsp_pc(const glow64_rsp *rsp);
void glow64_rsp_set_pc(glow64_rsp *rsp, uint32_t pc);
uint32_t glow64_rsp_scalar(const glow64_rsp *rsp, unsigned index);
void glow64_rsp_set_scalar(glow64_rsp *rsp, unsigned index, uint32_t value);

typedef struct {
    uint16_t registers[32][8];
    uint16_t accumulator[3][8]; // high, middle, low
    uint16_t controls[3];       // VCO, VCC, VCE
} glow64_rsp_vector_unit;

void glow64_rsp_read_vector_unit(const glow64_rsp *rsp, glow64_rsp_vector_unit *unit);

// Lets `cycles` pass, or fewer if the processor halts and its DMA ends, and returns how many passed. It stops only
// between blocks, so it can overshoot by about 128 instructions. DMA moves only in here, halted or not.
uint64_t glow64_rsp_run(glow64_rsp *rsp, uint64_t cycles);
bool glow64_rsp_halted(const glow64_rsp *rsp);
// Whether glow64_rsp_run has anything to do: instructions, a DMA, or commands that the RDP has not finished.
bool glow64_rsp_is_working(const glow64_rsp *rsp);
// Lets time pass, for DP_CLOCK, while it has not.
void glow64_rsp_rest(glow64_rsp *rsp, uint64_t cycles);

// Totals since glow64_rsp_create.
typedef struct {
    uint64_t cycles;          // that the processor worked, without its waits for the RDP or the CPU
    uint64_t rdp_cycles;      // that the RDP worked
    uint64_t dp_status_reads; // by the processor, which is how it waits for the RDP
    uint32_t code_address;    // where in RDRAM the last DMA to IMEM started
    uint32_t dma_address;     // where in DMEM or IMEM the DMA under way has got to
} glow64_rsp_activity;

glow64_rsp_activity glow64_rsp_activity_of(const glow64_rsp *rsp);

// Runs from `pc` to `break` and the end of all DMA, and adds the time to `*cycles`. Fails after `limit` cycles,
// naming the PC and the loop it was in.
bool glow64_rsp_run_to_break(glow64_rsp *rsp, uint32_t pc, uint64_t limit, uint64_t *cycles, glow64_error *error);

enum { GLOW64_RSP_DISASSEMBLY_SIZE = 48 };

// The instruction `word`, which lies at `pc`, as in "vmudh $v27, $v27, $v30.e4".
void glow64_rsp_disassemble(uint32_t word, uint32_t pc, char text[GLOW64_RSP_DISASSEMBLY_SIZE]);
const char *glow64_rsp_scalar_name(unsigned index);

#ifdef __cplusplus
}
#endif
