#include "process/child.h"

#include "base/bits.h"
#include "io/text.h"
#include "process/lines.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MS = 100,
    PENDING_WAIT_MS = 2000,
    GRACE_SECONDS = 3,
    IDLE_FACTOR = 6, // a program that is blocked uses no processor time, so it gets this multiple by the clock
    MAX_DEADLINE = 1000000,
};

// The calls that were in the program, innermost first, as offsets in it.
typedef struct {
    uintptr_t items[8];
    size_t count;
} call_offsets;

// What a child leaves for its parent.
typedef struct {
    bool returned, succeeded;
    glow64_error error;
    int signal;
    double deadline;
    _Atomic double kill_at; // by glow64_seconds; for a program that keeps the signals of its deadline from arriving
    bool near_null;         // the address that could not be reached
    int float_fault;        // a code of SIGFPE
    call_offsets calls;
    char program[PATH_MAX];
} child_report;

// The child's own state.
static child_report *report;
static pthread_t working_thread;
static const void *program_base;
static atomic_int pending;

double glow64_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *glow64_shared_memory(size_t size) {
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return glow64_allocated(memory == MAP_FAILED ? NULL : memory);
}

void glow64_shared_free(void *memory, size_t size) {
    if (memory) munmap(memory, size + 1);
}

void glow64_child_pending(int change) { pending += change; }

void glow64_child_deadline(double seconds) {
    if (!report) return;
    if (seconds > MAX_DEADLINE) seconds = MAX_DEADLINE;
    if (seconds > 0) report->deadline = seconds;
    long microseconds = (long)(seconds * 1e6);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {microseconds / 1000000, microseconds % 1000000}}, NULL);
    unsigned by_the_clock = seconds > 0 ? (unsigned)(seconds * IDLE_FACTOR) + 1 : 0;
    alarm(by_the_clock);
    report->kill_at = by_the_clock ? glow64_seconds() + by_the_clock + GRACE_SECONDS : 0;
}

static const void *object_base(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : NULL;
}

void glow64_child_program(const char *path, const void *any_address_in_it) {
    if (!report) return;
    snprintf(report->program, sizeof report->program, "%s", path);
    program_base = object_base(any_address_in_it);
    void *unused;
    backtrace(&unused, 1); // its first call loads a library, which a signal handler must not
}

static void let_pending_work_finish(void) {
    for (int waited = 0; pending > 0 && waited < PENDING_WAIT_MS; waited++) poll(NULL, 0, 1);
}

static void add_call(call_offsets *calls, const void *instruction) {
    if (program_base && calls->count < COUNT_OF(calls->items) && object_base(instruction) == program_base)
        calls->items[calls->count++] = (uintptr_t)instruction - (uintptr_t)program_base;
}

// The innermost that is not in a header, or else the outermost. The caller frees it.
static char *line_of(const char *program, const call_offsets *calls) {
    char *lines[COUNT_OF(calls->items)], *chosen = NULL;
    glow64_find_lines(program, calls->items, calls->count, lines);
    for (size_t i = 0; i < calls->count; i++) {
        if (lines[i] && (!chosen || strstr(chosen, ".h:")))
            free(chosen), chosen = glow64_format("%s", glow64_file_name(lines[i]));
        free(lines[i]);
    }
    return chosen;
}

char *glow64_child_line(const uintptr_t *return_addresses, size_t count) {
    call_offsets calls = {0};
    for (size_t i = 0; i < count; i++)
        add_call(&calls, (const char *)return_addresses[i] - 1); // NOLINT(performance-no-int-to-ptr)
    return report ? line_of(report->program, &calls) : NULL;
}

// On the stack, the interrupted instruction follows the signal handler's return address. The rest follow their calls.
static void note_place_in_program(const void *handler_return) {
    enum { DEPTH = 64 };
    void *stack[DEPTH];
    int count = program_base && !report->calls.count ? backtrace(stack, DEPTH) : 0;
    for (int i = 1; i < count; i++) add_call(&report->calls, (char *)stack[i] - (stack[i - 1] != handler_return));
}

static void die(int number, siginfo_t *info, void *context) {
    (void)context;
    if ((number == SIGPROF || number == SIGALRM) && !pthread_equal(pthread_self(), working_thread)) {
        pthread_kill(working_thread, number);
        return;
    }
    if (!report->signal) {
        report->signal = number;
        report->float_fault = number == SIGFPE ? info->si_code : 0;
        report->near_null = number == SIGSEGV && info->si_code == SEGV_MAPERR && (uintptr_t)info->si_addr < 1 << 16;
    }
    let_pending_work_finish();
    alarm(1); // in case the stack is too damaged to walk
    signal(SIGALRM, SIG_DFL);
    note_place_in_program(__builtin_return_address(0));
    _exit(EXIT_FAILURE);
}

static void catch_deaths(void) {
    static char stack[1 << 18]; // the program's own may have overflowed
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF, SIGALRM};
    struct sigaction action = {.sa_sigaction = die, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
    atexit(let_pending_work_finish);
}

static _Noreturn void be_child(const glow64_child *child, child_report *shared, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    report = shared;
    working_thread = pthread_self();
    catch_deaths();
    glow64_error error = {0};
    bool succeeded = child->work(child->user, &error);
    if (fflush(stdout) && succeeded) succeeded = glow64_fail(&error, "cannot write the output: %s", strerror(errno));
    report->error = error;
    report->succeeded = succeeded;
    report->returned = true;
    _exit(EXIT_SUCCESS);
}

static void explain_death(const child_report *ended, int status, glow64_error *error) {
    int number = ended->signal ? ended->signal : WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    char *line = line_of(ended->program, &ended->calls);
    char *place = glow64_format("%s%s", line ? " at " : "", line ? line : "");
    if (number == SIGPROF || number == SIGALRM) {
        glow64_fail(error, "hung%s: no frame was shown for %g s (--timeout allows more)", place, ended->deadline);
    } else if (ended->float_fault) {
        int code = ended->float_fault;
        glow64_fail(error, "crashed%s, as it would on a console: %s", place,
                    code == FPE_INTDIV || code == FPE_FLTDIV ? "a division by zero"
                    : code == FPE_FLTOVF                     ? "a float overflowed"
                                         : "a float became NaN, or does not fit the integer that it is converted to");
    } else if (ended->signal) {
        glow64_fail(error, "crashed%s: %s%s", place, strsignal(number),
                    ended->near_null ? ", through a null pointer" : "");
    } else if (number) {
        glow64_fail(error, "ended by a signal: %s%s", strsignal(number), number == SIGKILL ? " (out of memory?)" : "");
    } else {
        glow64_fail(error, "stopped early, with status %d", WEXITSTATUS(status));
    }
    free(place);
    free(line);
}

// A running child. Its end of a pipe closes when it ends, however it ends.
typedef struct {
    glow64_child *child;
    pid_t id;
    bool overdue;
    child_report *report;
} process;

// Returns the parent's end of the pipe, or -1.
static int start(process *running, glow64_child *child) {
    *running = (process){.child = child, .id = -1, .report = glow64_shared_memory(sizeof(child_report))};
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    fflush(NULL);
    if (!pipe2(ends, O_CLOEXEC)) running->id = fork();
    if (running->id == 0) be_child(child, running->report, parent);
    if (running->id < 0) child->succeeded = glow64_fail(&child->error, "cannot start a process: %s", strerror(errno));
    close(ends[1]);
    if (running->id > 0) return ends[0];
    close(ends[0]);
    glow64_shared_free(running->report, sizeof(child_report));
    return -1;
}

static void kill_if_overdue(process *running) {
    double kill_at = running->report->kill_at;
    if (kill_at > 0 && glow64_seconds() > kill_at) running->overdue = kill(running->id, SIGKILL) == 0;
}

static void finish(const process *running) {
    int status = 0;
    waitpid(running->id, &status, 0);
    if (running->overdue) running->report->signal = SIGALRM;
    running->child->succeeded = running->report->returned && running->report->succeeded;
    running->child->error = running->report->error;
    if (!running->report->returned) explain_death(running->report, status, &running->child->error);
    glow64_shared_free(running->report, sizeof(child_report));
}

void glow64_run_children(glow64_child *children, size_t count, unsigned at_once, void (*tick)(void *), void *user) {
    process *processes = glow64_allocated(calloc(at_once, sizeof *processes));
    struct pollfd *pipes = glow64_allocated(calloc(at_once, sizeof *pipes));
    for (size_t started = 0, running = 0; started < count || running;) {
        if (started < count && running < at_once) {
            pipes[running] = (struct pollfd){.fd = start(&processes[running], &children[started++])};
            running += pipes[running].fd >= 0;
            continue;
        }
        int ended = poll(pipes, running, TICK_MS);
        for (size_t i = running; i-- > 0;) {
            if (ended <= 0 || !pipes[i].revents) {
                kill_if_overdue(&processes[i]);
                continue;
            }
            finish(&processes[i]);
            close(pipes[i].fd);
            running--;
            processes[i] = processes[running];
            pipes[i] = pipes[running];
        }
        if (tick) tick(user);
    }
    free(pipes);
    free(processes);
}

bool glow64_run_in_child(bool (*work)(void *user, glow64_error *error), void *user, glow64_error *error) {
    glow64_child child = {.work = work, .user = user};
    glow64_run_children(&child, 1, 1, NULL, NULL);
    return child.succeeded || glow64_fail(error, "%s", child.error.message);
}
