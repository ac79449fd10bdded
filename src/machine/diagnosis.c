// Tells a ROM that has ended from one that has crashed, asserted or hung.
//
// An exception is not yet a crash, since a ROM may handle it. It becomes one if there is no handler, or if the
// handler, instead of returning, puts something on the screen or comes to a stop.
#include "base/bits.h"
#include "machine/machine.h"

#include <stdio.h>

enum { WATCHDOG_TICKS = TICKS_PER_SECOND / 25 }; // longer than a field, so that a last picture gets shown
enum { DEFAULT_PATIENCE_SECONDS = 30, PATIENCE_WHILE_PRINTING = 20 };

// libdragon's conventions.
enum { SYSCALL_ASSERTION = 1, SYSCALL_CPP_EXCEPTION = 2, RSP_ASSERTION_BREAK = 0x00BA000D };
enum { SP_SET_HALT = 2, DP_SET_FREEZE = 8 };
static const char assertion_heading[] = "ASSERTION FAILED: ", rsp_crash_heading[] = "RSP CRASH | ";

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static char printable(char c) { return c >= ' ' && c <= '~' ? c : ' '; }

static void end_line(diagnosis *d) {
    d->line[d->line_length] = '\0';
    bool is_assertion = starts_with(d->line, assertion_heading);
    if (!*d->complaint && (is_assertion || starts_with(d->line, rsp_crash_heading)))
        d->complaint_lines_left = is_assertion ? 5 : 3;
    if (!d->line_length || starts_with(d->line, "---")) d->complaint_lines_left = 0;
    if (d->complaint_lines_left) {
        size_t used = strlen(d->complaint);
        snprintf(d->complaint + used, sizeof d->complaint - used, "%s%s", used ? "; " : "", d->line);
        d->complaint_lines_left--;
    }
    d->line_length = 0;
}

void glow64_rom_prints(machine *m, const char *text, size_t length) {
    diagnosis *d = &m->diagnosis;
    d->printed_at = clock_now(m);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n')
            end_line(d);
        else if (d->line_length < sizeof d->line - 1)
            d->line[d->line_length++] = printable(text[i]);
    }
    const glow64_playback *playback = &m->desc->playback;
    if (playback->print && !m->stopped && !playback->print(playback->user, text, length)) m->stopped = true;
}

void glow64_diagnose_giving_up(machine *m) {
    const diagnosis *d = &m->diagnosis;
    if (starts_with(d->complaint, assertion_heading))
        glow64_machine_fail(m, "the ROM failed an assertion: %s", d->complaint + strlen(assertion_heading));
    else if (*d->complaint)
        glow64_machine_fail(m, "the ROM's microcode crashed: %s", d->complaint + strlen(rsp_crash_heading));
    else if (d->fault_depth)
        glow64_machine_fail(m, "the ROM crashed at %s", d->fault);
}

static uint32_t rdram_word(const machine *m, uint32_t address) {
    uint8_t word[4];
    glow64_rdram_read(m->rdram, address & PHYSICAL_MASK, word, sizeof word);
    return load_be32(word);
}

typedef struct {
    char text[200];
} rom_string;

static rom_string string_at(const machine *m, uint32_t address) {
    rom_string string = {{0}};
    if (address) glow64_rdram_read(m->rdram, address & PHYSICAL_MASK, string.text, sizeof string.text - 1);
    for (char *c = string.text; *c; c++) *c = printable(*c);
    return string;
}

// libdragon enters its crash screen by a system call, whether or not it has a channel to print on.
static void diagnose_system_call(machine *m) {
    uint32_t code = bit_field(rdram_word(m, m->cpu.pc), 6, 20);
    if (!m->is_libdragon || (code != SYSCALL_ASSERTION && code != SYSCALL_CPP_EXCEPTION)) return;
    glow64_diagnose_giving_up(m);
    rom_string what = string_at(m, m->cpu.gpr[GPR_A0]), why = string_at(m, m->cpu.gpr[GPR_A1]);
    if (code == SYSCALL_CPP_EXCEPTION)
        glow64_machine_fail(m, "the ROM crashed on an uncaught C++ exception: %s: %s", what.text, why.text);
    else
        glow64_machine_fail(m, "the ROM failed an assertion: %s%s%s (with debug_init_isviewer() it would say where)",
                            what.text, *why.text ? "; " : "", why.text);
}

static void describe(machine *m, cpu_exception exception) {
    static const char *const names[] = {
        [EXCEPTION_INTERRUPT] = "an interrupt",
        [EXCEPTION_UNMAPPED_LOAD] = "a read of the unmapped address",
        [EXCEPTION_UNMAPPED_STORE] = "a write to the unmapped address",
        [EXCEPTION_MISALIGNED_LOAD] = "a read of the misaligned address",
        [EXCEPTION_MISALIGNED_STORE] = "a write to the misaligned address",
        [EXCEPTION_SYSCALL] = "a system call",
        [EXCEPTION_BREAK] = "a break instruction",
        [EXCEPTION_RESERVED] = "an instruction that the VR4300 lacks",
        [EXCEPTION_FPU_UNUSABLE] = "a floating-point instruction while the FPU is off",
        [EXCEPTION_OVERFLOW] = "an integer overflow",
        [EXCEPTION_TRAP] = "a trap, as for an integer division by zero or a null pointer",
    };
    char address[16] = "";
    if (exception >= EXCEPTION_UNMAPPED_LOAD && exception <= EXCEPTION_MISALIGNED_STORE)
        snprintf(address, sizeof address, " 0x%08x", (uint32_t)m->cpu.cop0[COP0_BAD_ADDRESS]);
    snprintf(m->diagnosis.fault, sizeof m->diagnosis.fault, "0x%08x: %s%s (ra is 0x%08x)", m->cpu.pc,
             exception == EXCEPTION_FLOATING_POINT ? glow64_fpu_complaint(&m->cpu) : names[exception], address,
             (uint32_t)m->cpu.gpr[GPR_RA]);
}

static bool has_handler(const machine *m, uint32_t vector) {
    if (m->cpu.cop0[COP0_STATUS] & STATUS_BOOT_VECTORS) return false;
    uint32_t code = 0;
    for (uint32_t offset = 0; offset < 0x80 && !code; offset += 4) code = rdram_word(m, vector + offset);
    return code;
}

void glow64_diagnose_exception(machine *m, cpu_exception exception, uint32_t vector) {
    diagnosis *d = &m->diagnosis;
    bool routine =
        exception == EXCEPTION_INTERRUPT || exception == EXCEPTION_SYSCALL || exception == EXCEPTION_FPU_UNUSABLE;
    if (exception == EXCEPTION_INTERRUPT) { // the ROM is carrying on
        d->fault_depth = 0;
        d->rsp_crashed = false;
        *d->rsp_suspicion = '\0';
    }
    if (exception == EXCEPTION_SYSCALL) diagnose_system_call(m);
    if (d->fault_depth) {
        // While the CPU is still marked as in the first exception, one `eret` returns from both.
        d->fault_depth += !(m->cpu.cop0[COP0_STATUS] & STATUS_IN_EXCEPTION);
    } else if (!routine || !has_handler(m, vector)) {
        describe(m, exception);
        d->fault_depth = 1;
    }
    if (!has_handler(m, vector)) glow64_diagnose_giving_up(m);
}

void glow64_diagnose_return(machine *m) {
    if (m->diagnosis.fault_depth) m->diagnosis.fault_depth--;
}

// libdragon's RSP crash handler masks interrupts, halts the RSP and freezes the RDP. It then shows a blank picture
// before it prints its report, if it has a channel to print on.
void glow64_diagnose_rcp_write(machine *m, glow64_rsp_register index, uint32_t value) {
    diagnosis *d = &m->diagnosis;
    if (!m->is_libdragon || interrupts_enabled(&m->cpu) || d->rsp_crashed) return;
    if (index == GLOW64_DP_STATUS && value == DP_SET_FREEZE) d->rsp_crashed = *d->rsp_suspicion;
    if (index != GLOW64_SP_STATUS || value != SP_SET_HALT) return;
    const glow64_rsp *rsp = m->rsp.model;
    uint32_t pc = glow64_rsp_pc(rsp);
    uint8_t next[4];
    glow64_rsp_read_memory(rsp, GLOW64_RSP_IMEM + (pc + 4) % GLOW64_RSP_MEMORY_SIZE, next, sizeof next);
    if (load_be32(next) == RSP_ASSERTION_BREAK)
        snprintf(d->rsp_suspicion, sizeof d->rsp_suspicion, "failed assertion 0x%x", glow64_rsp_scalar(rsp, 1) >> 16);
    else
        snprintf(d->rsp_suspicion, sizeof d->rsp_suspicion, "%s at RSP address 0x%03x",
                 glow64_rsp_halted(rsp) ? "stopped with work undone" : "hung", pc);
}

static void end(machine *m) {
    glow64_rdp_queue_flush(m);
    m->stopped = true;
    if (m->desc->ending && !m->failed)
        *m->desc->ending = (glow64_console_ending){.ended = true, .pc = m->diagnosis.idle_pc, .video_on = m->vi.buffer};
}

void glow64_rom_exits(machine *m) {
    glow64_diagnose_giving_up(m);
    m->diagnosis.idle_pc = m->cpu.pc;
    end(m);
    if (m->desc->ending) m->desc->ending->exited = !m->failed;
}

glow64_call_stack glow64_backtrace(machine *m) {
    return (glow64_call_stack){.addresses = {m->cpu.pc}, .count = 1, .in_rom = true};
}

uintptr_t glow64_symbol_address(machine *m, uint32_t pc) {
    (void)m;
    return pc;
}

static void report_hang(machine *m, ticks silence, bool printing) {
    const diagnosis *d = &m->diagnosis;
    bool waiting = clock_now(m) - d->idle_at < WATCHDOG_TICKS;
    char rsp[48] = "";
    if (m->rsp.busy) snprintf(rsp, sizeof rsp, ", and the RSP at 0x%03x", glow64_rsp_pc(m->rsp.model));
    glow64_machine_fail(
        m, "the ROM hangs: it showed no new picture%s for %u seconds of console time; the CPU is %s at 0x%08x%s%s",
        printing ? "" : " and printed nothing", (unsigned)(silence / TICKS_PER_SECOND), waiting ? "waiting" : "running",
        waiting ? d->idle_pc : m->cpu.pc, rsp,
        m->vi.buffer && !m->vi.pictures ? " (if it never swaps buffers, ask for a video field instead)" : "");
}

void glow64_diagnose_failure(machine *m) {
    if (!m->error || !m->pi.overrun || strstr(m->error->message, "cut short")) return;
    glow64_fail(m->error, "%s. It had read beyond its %zu bytes: is the file cut short?", m->error->message,
                m->pi.size);
}

void glow64_diagnose_progress(machine *m) {
    diagnosis *d = &m->diagnosis;
    schedule(m, EVENT_WATCHDOG, clock_now(m) + WATCHDOG_TICKS);
    ticks patience = (ticks)TICKS_PER_SECOND * (m->desc->patience ? m->desc->patience : DEFAULT_PATIENCE_SECONDS);
    ticks unseen = clock_now(m) - d->shown_at, silence = earlier(unseen, clock_now(m) - d->printed_at);
    bool parked = d->parked_at && clock_now(m) - d->parked_at < WATCHDOG_TICKS;
    bool stuck = parked && !m->rsp.busy && !interrupts_enabled(&m->cpu);
    bool out_of_patience = silence >= patience || unseen >= patience * PATIENCE_WHILE_PRINTING;

    if (stuck || out_of_patience) {
        glow64_diagnose_giving_up(m);
        if (d->rsp_crashed)
            glow64_machine_fail(m, "the ROM's microcode %s (with debug_init_isviewer() it would say more)",
                                d->rsp_suspicion);
    }
    // With interrupts on, as libdragon leaves them after `main`, only patience tells that nothing more will come.
    if ((stuck && d->was_stuck && unseen > WATCHDOG_TICKS) || (parked && silence >= patience))
        end(m);
    else if (out_of_patience)
        report_hang(m, silence >= patience ? silence : unseen, silence < patience);
    d->was_stuck = stuck;
}
