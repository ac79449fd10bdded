// The whole machine's state, and what its parts ask of each other.
//
//   machine.c     runs the CPU up to the next event, or has idle.c skip there
//   interpreter.c ─► memory.c ─► bus.c ─► rcp.c ─► rdp_queue.c, video.c, audio.c, cartridge.c, joybus.c
//   diagnosis.c   watches for the ROM's end, or its crash
#pragma once

#include "machine/cpu/cpu.h"
#include "machine/cpu/decode.h"
#include "rdp/commands/state.h"

#include <glow64/console.h>
#include <glow64/rsp.h>

// The unit of time is one step of COUNT, which is two CPU cycles. Every instruction takes one.
typedef uint64_t ticks;
enum { TICKS_PER_SECOND = 46875000, VIDEO_CLOCK_HZ = 48681818 };
#define NEVER UINT64_MAX
enum { RSP_TURN = 2048 }; // the longest that the CPU runs ahead of a busy RSP
// After a signal, libdragon starts to clear a buffer, trusting the RSP to fetch its last command before it gets there.
enum { RSP_TURN_AFTER_WRITE = 192 };

typedef enum { EVENT_COMPARE, EVENT_VIDEO, EVENT_AUDIO, EVENT_PI, EVENT_SI, EVENT_WATCHDOG, EVENT_COUNT } event;

typedef enum { MI_SP = 1, MI_SI = 2, MI_AI = 4, MI_VI = 8, MI_PI = 16, MI_DP = 32 } mi_interrupt;

enum { RDRAM_SIZE = GLOW64_RDRAM_8MIB, PAGE_BITS = 12, RDRAM_PAGES = RDRAM_SIZE >> PAGE_BITS };
#define CACHED_BASE UINT32_C(0x80000000)
#define UNCACHED_BASE UINT32_C(0xA0000000)
enum { PHYSICAL_MASK = 0x1FFFFFFF, SP_MEMORY_BASE = 0x04000000, ROM_BASE = 0x10000000 };

// What the interpreter may do to a page without asking memory.c.
enum { PAGE_IN_RDRAM = 1, PAGE_READABLE = 2, PAGE_WRITABLE = 4 };
// Why it may not.
enum { PAGE_HAS_CODE = 1, PAGE_RDP_READS = 2, PAGE_RDP_WRITES = 4 };

// Decoded instructions: one for each word of RDRAM, between margins that no branch can cross. Code outside RDRAM
// is decoded each time it runs, and stands at CODE_ELSEWHERE meanwhile.
enum {
    CODE_WORDS = RDRAM_SIZE / 4,
    CODE_MARGIN = 0x8010,
    CODE_ELSEWHERE = CODE_WORDS + CODE_MARGIN,
    CODE_SLOTS = CODE_MARGIN + CODE_ELSEWHERE + CODE_MARGIN,
};

typedef struct {
    uint32_t start;
    uint32_t end : 31, written : 1;
} memory_range;

enum { RDP_QUEUE_WORDS = 1 << 15, RDP_QUEUE_RANGES = 32 };
typedef struct {
    uint64_t words[RDP_QUEUE_WORDS];
    size_t count, whole; // how many words there are, and how many of them make whole commands
    memory_range ranges[RDP_QUEUE_RANGES];
    size_t range_count;
    rdp_state state; // as it will be after them
} rdp_queue;

typedef struct {
    uint32_t image; // its address
    glow64_wraps wraps;
} wrap_pass;

enum { WRAP_PASSES = 64 };
typedef struct {
    wrap_pass passes[WRAP_PASSES]; // that have ended, oldest first
    size_t count;
    bool has_drawn, is_synced; // the pass under way
    uint32_t synced_image;
    glow64_wraps shown; // with the last picture
} wrap_ledger;

typedef struct {
    glow64_rsp *model;
    uint64_t cycles;        // the RSP's own clock
    uint64_t cycles_worked; // since the last picture
    bool busy;
    ticks short_turn_end; // after the CPU's last write
} rsp_link;

typedef struct {
    uint32_t registers[16];
    ticks field_start;
    uint32_t next_line; // the first whose events have not happened
    uint32_t buffer;    // on screen, or 0 while that is blank
    uint32_t pictures;
    bool odd_field;
    bool offsets[2]; // whether the even and the odd field of an interlaced picture start a line into it
} video_interface;

typedef struct {
    uint32_t lengths[2], queued, dac_rate;
} audio_interface;

enum { ISVIEWER_SIZE = 0x10000 };
typedef struct {
    const uint8_t *rom;
    size_t size;
    unsigned byte_swap; // what to XOR an offset with, to undo the file's byte order
    bool overrun;       // something was read past the end of the file
    uint32_t registers[16];
    uint8_t isviewer[ISVIEWER_SIZE];
} cartridge;

enum { PIF_RAM_SIZE = 64 };
typedef struct {
    uint32_t dram_address;
    uint8_t ram[PIF_RAM_SIZE];
    uint8_t request[PIF_RAM_SIZE]; // which every read runs again
} joybus;

enum { LOOKAHEAD_STORES = 96 };
typedef struct {
    bool active;
    bool spoiled; // by something that cannot be undone, and so was not done
    bool read_count, read_line;
    ticks time;
    size_t store_count;
    struct {
        uint32_t address;
        uint64_t before;
    } stores[LOOKAHEAD_STORES];
} lookahead;

typedef struct {
    ticks shown_at, printed_at;
    ticks idle_at, parked_at; // when the CPU was last seen waiting, and last seen jumping to itself
    uint32_t idle_pc;
    bool was_stuck;
    unsigned fault_depth; // how many `eret`s it takes to return from `fault`, or 0
    char fault[256];
    char rsp_suspicion[96]; // what is wrong, if the halt that the CPU has just forced turns out to be a crash
    bool rsp_crashed;
    char line[256]; // being printed
    size_t line_length;
    char complaint[768]; // that libdragon printed as it gave up
    unsigned complaint_lines_left;
} diagnosis;

typedef struct {
    cpu_registers cpu;
    bool in_delay_slot, linked;
    ticks now, deadline;
    ticks due[EVENT_COUNT];

    const glow64_console_desc *desc;
    glow64_error *error;
    bool stopped, failed;
    bool is_libdragon;

    glow64_rdram *rdram;
    glow64_rdp *rdp;
    uint32_t mi_raised, mi_mask;
    rsp_link rsp;
    video_interface vi;
    audio_interface ai;
    joybus si;
    lookahead ahead;
    diagnosis diagnosis;
    cartridge pi;
    rdp_queue queue;
    wrap_ledger wraps;

    uint8_t page_marks[RDRAM_PAGES];
    uint16_t page_instructions[RDRAM_PAGES];    // how many are decoded
    uint8_t page_rights[1 << (32 - PAGE_BITS)]; // by virtual address
    instruction code_slots[CODE_SLOTS];
} machine;

static inline ticks earlier(ticks a, ticks b) { return a < b ? a : b; }

static inline void schedule(machine *m, event which, ticks when) {
    m->due[which] = when;
    m->deadline = earlier(m->deadline, when);
}

// Asked before anything that looking ahead could not undo.
static inline bool only_looking_ahead(machine *m) {
    m->ahead.spoiled = true;
    return m->ahead.active;
}

static inline instruction *decoded_rdram(machine *m) { return m->code_slots + CODE_MARGIN; }

// Below, a function that returns bool for the interpreter returns false if the instruction did not complete: it
// raised an exception, or the run has stopped.

// machine.c. A machine is ready to run the ROM's first instruction; it borrows all three arguments.
machine *glow64_machine_create(const glow64_console_desc *desc, const void *rom, size_t size, glow64_error *error);
void glow64_machine_run(machine *m, ticks until);
void glow64_machine_destroy(machine *m);
bool glow64_machine_fail(machine *m, const char *format, ...) __attribute__((format(printf, 2, 3)));

// boot.c
bool glow64_boot(machine *m, const uint8_t *rom, size_t size);

// interpreter.c. Runs until the first branch after `deadline`, or until an exception or interrupt.
void glow64_cpu_run(machine *m);

// cop0.c
bool glow64_cop0_run(machine *m, uint32_t word);
void glow64_cop0_note_bad_address(cpu_registers *cpu, uint64_t address);
bool glow64_cop0_raise(machine *m, cpu_exception exception);
void glow64_cop0_schedule_compare(machine *m);

// memory.c
bool glow64_memory_fetch(machine *m, uint32_t *word);
bool glow64_memory_load(machine *m, uint64_t address, unsigned size, uint64_t *value);
bool glow64_memory_store(machine *m, uint64_t address, unsigned size, uint64_t value);
// The low `size` bytes of `value`, which need no alignment, but lie within one doubleword.
bool glow64_memory_store_part(machine *m, uint64_t address, unsigned size, uint64_t value);
void glow64_memory_mark(machine *m, uint32_t start, uint32_t end, uint8_t set, uint8_t clear);
void glow64_memory_keep_code(machine *m, uint32_t index, instruction decoded);
// Comes before every use of RDRAM, other than the RDP's and the interpreter's own.
void glow64_memory_prepare(machine *m, memory_range range);
void glow64_memory_undo_lookahead(machine *m);

// bus.c: everything outside RDRAM, by physical address.
bool glow64_bus_read(machine *m, uint32_t address, uint32_t *value);
bool glow64_bus_write(machine *m, uint32_t address, uint32_t value);
void glow64_mi_set(machine *m, mi_interrupt line, bool raised);

// rcp.c
bool glow64_rcp_create(machine *m);
// Lets the RSP run up to `time`. Returns that, or the earlier time at which it came to rest.
ticks glow64_rcp_run_until(machine *m, ticks time);
uint32_t glow64_rcp_read(machine *m, uint32_t address);
void glow64_rcp_write(machine *m, uint32_t address, uint32_t value);

// rdp_queue.c. Adding returns whether the words held a Sync Full.
bool glow64_rdp_queue_add(machine *m, const uint64_t *words, size_t count);
bool glow64_rdp_queue_conflicts(const rdp_queue *queue, memory_range range);
void glow64_rdp_queue_flush(machine *m);

// video.c, audio.c, cartridge.c and joybus.c. Registers go by their index.
uint32_t glow64_vi_read(machine *m, unsigned index);
void glow64_vi_write(machine *m, unsigned index, uint32_t value);
void glow64_vi_event(machine *m);
ticks glow64_vi_next_line(const machine *m);
uint32_t glow64_ai_read(const machine *m, unsigned index);
void glow64_ai_write(machine *m, unsigned index, uint32_t value);
void glow64_ai_event(machine *m);
uint32_t glow64_pi_read(const machine *m, unsigned index);
void glow64_pi_write(machine *m, unsigned index, uint32_t value);
void glow64_cartridge_copy(const cartridge *pi, uint32_t address, uint8_t *to, size_t size);
uint32_t glow64_cartridge_read(cartridge *pi, uint32_t address);
void glow64_cartridge_write(machine *m, uint32_t address, uint32_t value);
uint32_t glow64_si_read(const machine *m, unsigned index);
void glow64_si_write(machine *m, unsigned index, uint32_t value);
void glow64_pif_write(machine *m, unsigned offset, uint32_t value);

// idle.c. If the CPU only waits, moves the clock on, at most to `limit`, and returns true.
bool glow64_skip_idle(machine *m, ticks limit);

// wraps.c
void glow64_wraps_note_draw(machine *m, uint32_t image);
void glow64_wraps_note_sync(machine *m, uint32_t image);
glow64_wraps glow64_wraps_of_picture(machine *m, glow64_framebuffer picture, bool is_new_buffer);

// diagnosis.c
void glow64_diagnose_exception(machine *m, cpu_exception exception, uint32_t vector);
void glow64_diagnose_return(machine *m);
void glow64_diagnose_text(machine *m, const char *text, size_t length);
void glow64_diagnose_rcp_write(machine *m, glow64_rsp_register index, uint32_t value);
// Fails if the ROM has given up, so that its crash screen is never taken for a picture.
void glow64_diagnose_giving_up(machine *m);
void glow64_diagnose_progress(machine *m);
// Adds a likely cause to the message of a run that has failed.
void glow64_diagnose_failure(machine *m);
