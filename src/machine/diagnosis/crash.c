// Tells when a ROM has crashed or failed an assertion, and whose fault that is.
//
// An exception is not yet a crash, since a ROM may handle it. It becomes one if there is no handler, or if the
// handler, instead of returning, puts something on the screen or comes to a stop.
#include "base/bits.h"
#include "machine/machine.h"

#include <stdio.h>

// libdragon's conventions.
enum { SYSCALL_ASSERTION = 1, SYSCALL_CPP_EXCEPTION = 2, RSP_ASSERTION_BREAK = 0x00BA000D };
enum { SP_SET_HALT = 2, DP_SET_FREEZE = 8, ASSERTION_LINES = 5, RSP_CRASH_LINES = 4 };
static const char assertion_heading[] = "ASSERTION FAILED: ", rsp_crash_heading[] = "RSP CRASH | ";

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

// Keeps the lines of a report that come before its registers or its backtrace.
static void end_line(machine *m) {
    diagnosis *d = &m->diagnosis;
    d->line[d->line_length] = '\0';
    if (!*d->complaint && starts_with(d->line, assertion_heading)) {
        d->complaint_lines_left = ASSERTION_LINES;
        d->gave_up_at = glow64_backtrace(m);
    }
    if (!*d->complaint && starts_with(d->line, rsp_crash_heading)) d->complaint_lines_left = RSP_CRASH_LINES;
    if (!d->line_length || starts_with(d->line, "---") || starts_with(d->line, "PC:")) d->complaint_lines_left = 0;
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
            end_line(m);
        else if (d->line_length < sizeof d->line - 1)
            d->line[d->line_length++] = printable(text[i]);
    }
    const glow64_playback *playback = &m->desc->playback;
    if (playback->print && !m->stopped && !playback->print(playback->user, text, length)) m->stopped = true;
}

static void fail_for_exception(machine *m) {
    enum { READ_ONLY = 1, WATCH = 23 };
    static const char *const names[32] = {
        [EXCEPTION_INTERRUPT] = "an interrupt",
        [READ_ONLY] = "a write to the read-only address",
        [EXCEPTION_UNMAPPED_LOAD] = "a read of the unmapped address",
        [EXCEPTION_UNMAPPED_STORE] = "a write to the unmapped address",
        [EXCEPTION_MISALIGNED_LOAD] = "a read of the misaligned address",
        [EXCEPTION_MISALIGNED_STORE] = "a write to the misaligned address",
        [EXCEPTION_SYSCALL] = "a system call",
        [EXCEPTION_BREAK] = "a break instruction",
        [EXCEPTION_RESERVED] = "an instruction that the VR4300 lacks",
        [EXCEPTION_FPU_UNUSABLE] = "an instruction for the FPU, or another coprocessor, while it is off",
        [EXCEPTION_OVERFLOW] = "an integer overflow",
        [EXCEPTION_TRAP] = "a trap, as for an integer division by zero or a null pointer",
        [WATCH] = "an access to the watched address",
    };
    diagnosis *d = &m->diagnosis;
    int exception = d->fault.exception;
    const char *name = exception == EXCEPTION_FLOATING_POINT ? d->fault.fpu_complaint : names[exception % 32];
    char address[16] = "";
    if (exception >= READ_ONLY && exception <= EXCEPTION_MISALIGNED_STORE) {
        snprintf(address, sizeof address, " 0x%08x", d->fault.address);
        if (d->fault.address == d->fault.top.pc) name = "a jump to the bad address";
    }
    d->gave_up_at = glow64_backtrace_from(m, d->fault.top);
    glow64_machine_fail(m, "the ROM crashed at 0x%08x: %s%s", d->fault.top.pc, name ? name : "an exception", address);
}

// libdragon calls every wait that times out an RSP crash, whatever it was waiting for.
static void fail_for_rsp(machine *m) {
    const diagnosis *d = &m->diagnosis;
    char report[sizeof d->complaint + 32] = "";
    if (*d->complaint)
        snprintf(report, sizeof report, ". libdragon says: %s", d->complaint + strlen(rsp_crash_heading));
    if (d->rsp == RSP_FAILED_ASSERTION)
        glow64_machine_fail(m,
                            "the ROM's microcode failed assertion 0x%x, on a command queued before the calls below%s",
                            d->rsp_detail, report);
    else if (d->rsp == RSP_HUNG)
        glow64_machine_fail(m, "the ROM's microcode hung at RSP address 0x%03x%s", d->rsp_detail, report);
    else if (strstr(d->complaint, "display_get") || glow64_stack_has_function(m, &d->gave_up_at, "display_get"))
        glow64_machine_fail(m, "the ROM gave up in display_get, waiting for a buffer that was never shown: each one "
                               "must go back by display_show or rdpq_detach_show");
    else
        glow64_machine_fail(m, "the ROM gave up waiting, though the RSP had stopped at 0x%03x with no error%s",
                            d->rsp_detail, report);
}

void glow64_diagnose_giving_up(machine *m) {
    const diagnosis *d = &m->diagnosis;
    if (m->stopped) return;
    if (starts_with(d->complaint, assertion_heading))
        glow64_machine_fail(m, "the ROM failed an assertion: %s", d->complaint + strlen(assertion_heading));
    else if (*d->complaint && d->rsp_crashed)
        fail_for_rsp(m);
    else if (d->fault_depth)
        fail_for_exception(m);
}

void glow64_diagnose_stop(machine *m) {
    glow64_diagnose_giving_up(m);
    if (m->diagnosis.rsp_crashed) fail_for_rsp(m);
}

// libdragon enters its crash screen by a system call, whether or not it has a channel to print on.
static void diagnose_system_call(machine *m) {
    enum { GPR_A2 = GPR_A1 + 1 };
    uint32_t code = bit_field(glow64_peek_word(m, m->cpu.pc), 6, 20);
    if (!m->is_libdragon || (code != SYSCALL_ASSERTION && code != SYSCALL_CPP_EXCEPTION)) return;
    m->diagnosis.gave_up_at = glow64_backtrace(m);
    glow64_diagnose_giving_up(m);
    const uint64_t *gpr = m->cpu.gpr;
    rom_text what = glow64_rom_string(m, gpr[GPR_A0]);
    if (code == SYSCALL_CPP_EXCEPTION) {
        rom_text why = glow64_rom_string(m, gpr[GPR_A1]);
        glow64_machine_fail(m, "the ROM crashed on an uncaught C++ exception: %s: %s", what.text, why.text);
    } else {
        rom_text why = glow64_rom_format(m, gpr[GPR_A1], gpr[GPR_A2]);
        glow64_machine_fail(m, "the ROM failed an assertion: %s%s%s", what.text, *why.text ? "; " : "", why.text);
    }
}

static bool has_handler(const machine *m, uint32_t vector) {
    if (m->cpu.cop0[COP0_STATUS] & STATUS_BOOT_VECTORS) return false;
    uint32_t code = 0;
    for (uint32_t offset = 0; offset < 0x80 && !code; offset += 4) code = glow64_peek_word(m, vector + offset);
    return code;
}

void glow64_diagnose_exception(machine *m, cpu_exception exception, uint32_t vector) {
    diagnosis *d = &m->diagnosis;
    bool routine =
        exception == EXCEPTION_INTERRUPT || exception == EXCEPTION_SYSCALL || exception == EXCEPTION_FPU_UNUSABLE;
    if (exception == EXCEPTION_INTERRUPT) { // the ROM is carrying on
        d->fault_depth = 0;
        d->rsp = RSP_HEALTHY;
        d->rsp_crashed = false;
        d->gave_up_at.count = 0;
    }
    if (exception == EXCEPTION_SYSCALL) diagnose_system_call(m);
    bool is_handled = has_handler(m, vector);
    if (d->fault_depth) {
        // While the CPU is still marked as in the first exception, one `eret` returns from both.
        d->fault_depth += !(m->cpu.cop0[COP0_STATUS] & STATUS_IN_EXCEPTION);
    } else if (!routine || !is_handled) {
        d->fault_depth = 1;
        d->fault.abandoned_at = 0;
        d->fault.exception = exception;
        d->fault.top = glow64_stack_top(m);
        d->fault.address = m->cpu.cop0[COP0_BAD_ADDRESS];
        if (exception == EXCEPTION_FLOATING_POINT) d->fault.fpu_complaint = glow64_fpu_complaint(&m->cpu);
    }
    if (!is_handled) glow64_diagnose_giving_up(m);
}

void glow64_diagnose_return(machine *m) {
    enum { NEARBY = 8 }; // a handler may step over the instruction, or go back to its branch
    diagnosis *d = &m->diagnosis;
    if (!d->fault_depth || --d->fault_depth) return;
    if (m->cpu.pc - (d->fault.top.pc - NEARBY) > 2 * NEARBY) d->fault.abandoned_at = clock_now(m) + 1;
}

// libultra stops a thread that faults and runs the others, which may still show a picture or two.
void glow64_diagnose_silence(machine *m) {
    const diagnosis *d = &m->diagnosis;
    if (d->fault.abandoned_at && d->fault.abandoned_at + TICKS_PER_SECOND > d->shown_at && interrupts_enabled(&m->cpu))
        fail_for_exception(m);
    glow64_call_stack stack = glow64_backtrace(m);
    if (glow64_stack_has_function(m, &stack, "abort")) glow64_machine_fail(m, "the ROM crashed: it called abort");
}

static void judge_rsp(machine *m) {
    diagnosis *d = &m->diagnosis;
    const glow64_rsp *rsp = m->rsp.model;
    uint32_t pc = glow64_rsp_pc(rsp);
    uint8_t next[4];
    glow64_rsp_read_memory(rsp, GLOW64_RSP_IMEM + (pc + 4) % GLOW64_RSP_MEMORY_SIZE, next, sizeof next);
    d->rsp = load_be32(next) == RSP_ASSERTION_BREAK ? RSP_FAILED_ASSERTION
             : glow64_rsp_halted(rsp)               ? RSP_IDLE
                                                    : RSP_HUNG;
    d->rsp_detail = d->rsp == RSP_FAILED_ASSERTION ? glow64_rsp_scalar(rsp, 1) >> 16 : pc;
}

// libdragon's RSP crash handler masks interrupts, halts the RSP and freezes the RDP. It then shows a blank picture
// before it prints its report, if it has a channel to print on.
void glow64_diagnose_rcp_write(machine *m, glow64_rsp_register index, uint32_t value) {
    diagnosis *d = &m->diagnosis;
    if (!m->is_libdragon || interrupts_enabled(&m->cpu) || d->rsp_crashed) return;
    if (index == GLOW64_SP_STATUS && value == SP_SET_HALT) judge_rsp(m);
    if (index != GLOW64_DP_STATUS || value != DP_SET_FREEZE || d->rsp == RSP_HEALTHY) return;
    d->rsp_crashed = true;
    d->gave_up_at = glow64_backtrace(m);
}
