// Walks a ROM's stack. MIPS code keeps no chain of frames, so each function's own instructions have to say how much of
// the stack it took and where it put its return address. That needs no symbols.
//
// A function that is making a call has done both, and the instructions that did stand before the call. The innermost
// one may be a leaf, or not have started, or be half-way out: there, what it would do next tells.
#include "machine/machine.h"
#include "symbols/locate.h"

enum { GPR_FP = 30, LONGEST_FUNCTION = 0x10000, PATH_STEPS = 256, MOST_PATHS = 16 };
enum { OPCODE_REGIMM = 1, OPCODE_J = 2, OPCODE_JAL = 3, OPCODE_BEQ = 4, OPCODE_ADDIU = 9, OPCODE_DADDIU = 25 };
enum { OPCODE_LW = 35, OPCODE_SW = 43, OPCODE_LD = 55, OPCODE_SD = 63 };
enum { JR_RA = 0x03E00008, LUI_GP = 0x3C1C, MFC0_EPC = 0x40007000, RT_FIELD = 31 << 16, NOWHERE = -1 };

static unsigned rs_of(uint32_t word) { return bit_field(word, 21, 5); }
static unsigned rt_of(uint32_t word) { return bit_field(word, 16, 5); }

static int32_t stack_change(uint32_t word) {
    bool adds = word >> 26 == OPCODE_ADDIU || word >> 26 == OPCODE_DADDIU;
    return adds && rs_of(word) == GPR_SP && rt_of(word) == GPR_SP ? (int16_t)word : 0;
}

// Where a store to the stack puts the low word of its register.
static int32_t saved_at(uint32_t word) {
    if (rs_of(word) != GPR_SP || (int16_t)word < 0) return NOWHERE;
    return word >> 26 == OPCODE_SD ? (int16_t)word + 4 : word >> 26 == OPCODE_SW ? (int16_t)word : NOWHERE;
}

static bool loads_ra(uint32_t word) {
    return (word >> 26 == OPCODE_LD || word >> 26 == OPCODE_LW) && rt_of(word) == GPR_RA;
}

// `move fp, sp`, which assemblers spell with `addu`, `or` or `daddu`.
static bool copies_sp_to_fp(uint32_t word) { return word == 0x03A0F021 || word == 0x03A0F025 || word == 0x03A0F02D; }

static bool is_register_jump(uint32_t word) { return (word & 0xFC1FFFFF) == 8; }
static bool always_branches(uint32_t word) { return word >> 26 == OPCODE_J || word >> 16 == OPCODE_BEQ << 10; }

static bool is_branch(uint32_t word) {
    enum { FPU_BRANCH = 0x228, LIKELY = 16 };
    unsigned opcode = word >> 26;
    return (opcode & ~(LIKELY | 3)) == OPCODE_BEQ || (opcode == OPCODE_REGIMM && rt_of(word) < 4) ||
           word >> 21 == FPU_BRANCH || opcode == OPCODE_J;
}

static uint32_t target_of(uint32_t word, uint32_t pc) {
    return word >> 26 == OPCODE_J || word >> 26 == OPCODE_JAL ? (pc & 0xF0000000) | word << 6 >> 4
                                                              : pc + 4 + 4 * (int16_t)word;
}

// Reads backwards to the instruction that took the frame; if `with_ra`, to the one before `ra` was saved.
static frame_layout scan_prologue(const machine *m, uint32_t pc, bool with_ra) {
    frame_layout frame = {.ra_at = NOWHERE, .fp_at = NOWHERE, .epc_at = NOWHERE};
    int32_t next_saved_at[32];
    memset(next_saved_at, NOWHERE, sizeof next_saved_at);
    for (uint32_t back = 4; back < LONGEST_FUNCTION; back += 4) {
        uint32_t word = glow64_peek_word(m, pc - back);
        if (word >> 16 == LUI_GP) break; // the program's entry
        if (saved_at(word) != NOWHERE) next_saved_at[rt_of(word)] = saved_at(word);
        if ((word & ~RT_FIELD) == MFC0_EPC) frame.epc_at = next_saved_at[rt_of(word)];
        if (copies_sp_to_fp(word)) frame.has_frame_pointer = true;
        if (stack_change(word) >= 0 || (with_ra && next_saved_at[GPR_RA] == NOWHERE)) continue;
        frame.size = -stack_change(word);
        frame.ra_at = next_saved_at[GPR_RA];
        frame.fp_at = next_saved_at[GPR_FP];
        break;
    }
    return frame;
}

static const frame_layout *layout_at(machine *m, uint32_t call) {
    frame_layout *known = &m->diagnosis.frames[call / 4 % KNOWN_FRAMES];
    uint32_t word = glow64_peek_word(m, call);
    if (known->call == call && known->call_word == word) return known;
    *known = scan_prologue(m, call, true);
    known->call = call;
    known->call_word = word;
    return known;
}

// Follows the code from `pc` until it shows whether `ra` still holds the return address. If so, gives how much of the
// stack to give back.
static bool returns_by_ra(const machine *m, uint32_t pc, uint32_t *size) {
    uint32_t before = glow64_peek_word(m, pc - 4);
    uint32_t paths[MOST_PATHS] = {always_branches(before) || is_register_jump(before) || is_call(before) ? pc - 4 : pc};
    for (size_t path = 0, path_count = 1; path < path_count; path++) {
        *size = 0;
        for (uint32_t at = paths[path], steps = 0; steps < PATH_STEPS; steps++) {
            uint32_t word = glow64_peek_word(m, at), slot = glow64_peek_word(m, at + 4);
            if (is_call(word) || loads_ra(word)) return false;
            if (stack_change(word) < 0) return true; // a frame is yet to be taken, here or after a tail call
            if (saved_at(word) != NOWHERE && rt_of(word) == GPR_RA) return (*size = scan_prologue(m, at, false).size);
            *size += stack_change(word);
            if (is_register_jump(word) || always_branches(word)) {
                if (loads_ra(slot)) return false;
                *size += max32(stack_change(slot), 0);
            }
            if (word == JR_RA || (is_register_jump(word) && *size)) return true;
            if (is_register_jump(word)) break; // a switch, whose cases are unknown
            if (is_branch(word) && !always_branches(word) && path_count < MOST_PATHS)
                paths[path_count++] = target_of(word, at);
            at = always_branches(word) ? target_of(word, at) : at + 4;
        }
    }
    return false;
}

// A profile asks about the same few stores millions of times.
static const way_out *way_out_at(machine *m, uint32_t pc) {
    way_out *known = &m->diagnosis.ways_out[pc / 4 % KNOWN_FRAMES];
    way_out found = {.pc = pc, .words = {glow64_peek_word(m, pc), glow64_peek_word(m, pc + 4)}};
    if (known->pc == pc && memcmp(known->words, found.words, sizeof found.words) == 0) return known;
    found.by_ra = returns_by_ra(m, pc, &found.size);
    *known = found;
    return known;
}

// For code that never returns: whether the last call went to a place shortly before it, with no frame taken since.
static bool is_in_called_leaf(const machine *m, const stack_top *top) {
    uint32_t call = glow64_peek_word(m, top->ra - 8), start = target_of(call, top->ra - 8);
    if (call >> 26 != OPCODE_JAL || top->pc - start > 4 * PATH_STEPS) return false;
    for (uint32_t at = start; at != top->pc; at += 4)
        if (stack_change(glow64_peek_word(m, at)) || glow64_peek_word(m, at) == JR_RA) return false;
    return true;
}

// Moves to the caller, or out of an exception's handler to the code that it interrupted. `*interrupted` says that the
// program is at any instruction rather than at a call.
static bool unwind(machine *m, stack_top *top, bool *interrupted) {
    uint8_t word[4];
    bool is_stray = *interrupted && (top->pc % 4 || !glow64_memory_peek(m, extend_word(top->pc), word, sizeof word));
    const way_out *way = *interrupted && !is_stray ? way_out_at(m, top->pc) : NULL;
    if (way && way->by_ra) {
        top->sp += way->size;
    } else if (!is_stray && !(way && is_in_called_leaf(m, top))) {
        const frame_layout *frame = layout_at(m, top->pc);
        if (!frame->size) return false;
        uint32_t base = frame->has_frame_pointer ? top->fp : top->sp;
        if (frame->fp_at != NOWHERE) top->fp = glow64_peek_word(m, base + frame->fp_at);
        top->ra = glow64_peek_word(m, base + frame->ra_at);
        top->sp = base + frame->size;
        *interrupted = frame->epc_at != NOWHERE;
        if (*interrupted) return (top->pc = glow64_peek_word(m, base + frame->epc_at));
    }
    *interrupted = false;
    top->pc = top->ra - 8;
    return is_call(glow64_peek_word(m, top->pc));
}

stack_top glow64_stack_top(const machine *m) {
    const uint64_t *gpr = m->cpu.gpr;
    return (stack_top){.pc = m->cpu.pc, .ra = gpr[GPR_RA], .sp = gpr[GPR_SP], .fp = gpr[GPR_FP]};
}

glow64_call_stack glow64_backtrace_from(machine *m, stack_top top) {
    glow64_call_stack stack = {.in_rom = true};
    bool interrupted = true;
    do stack.addresses[stack.count++] = glow64_symbol_address(m, top.pc);
    while (stack.count < GLOW64_MAX_CALLERS && unwind(m, &top, &interrupted));
    return stack;
}

glow64_call_stack glow64_backtrace(machine *m) { return glow64_backtrace_from(m, glow64_stack_top(m)); }

static glow64_symbols *symbols_of(machine *m) {
    diagnosis *d = &m->diagnosis;
    if (!d->has_read_symbols)
        d->symbols =
            glow64_symbols_create(&(glow64_symbols_desc){.rom = m->pi.rom.bytes, .rom_size = m->pi.rom.size}, NULL);
    d->has_read_symbols = true;
    return d->symbols;
}

static uint32_t read_code(const void *user, uint32_t address) { return glow64_peek_word(user, address); }

uintptr_t glow64_symbol_address(machine *m, uint32_t pc) {
    located_code *known = &m->diagnosis.located[pc / 4 % KNOWN_FRAMES];
    if (known->pc == pc && known->code_loads == m->diagnosis.code_loads) return known->address;
    const code_reader code = {.word_at = read_code, .user = m};
    *known = (located_code){.pc = pc,
                            .code_loads = m->diagnosis.code_loads,
                            .address = symbols_of(m) ? glow64_symbols_locate(symbols_of(m), pc, code) : pc};
    return known->address;
}

bool glow64_stack_has_function(machine *m, const glow64_call_stack *stack, const char *name) {
    for (size_t i = 0; i < stack->count && symbols_of(m); i++)
        if (strcmp(glow64_symbols_function(symbols_of(m), stack->addresses[i]).function, name) == 0) return true;
    return false;
}
