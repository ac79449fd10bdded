#include "host/memory/watch.h"

#include "host/context.h"
#include "host/system/libc.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static struct watch {
    void *start; // NULL for none
    size_t size;
    volatile sig_atomic_t closed, touched;
    struct sigaction outer_handler;
    unsigned count;
    bool warned;
} watch;

static size_t whole_pages(size_t size) {
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

void *glow64_watchable_memory(size_t size) { return glow64_memalign((size_t)getpagesize(), whole_pages(size)); }

static void open_pages(void) {
    if (!watch.closed) return;
    mprotect(watch.start, watch.size, PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &watch.outer_handler, NULL);
    watch.closed = false;
}

void glow64_watch_reset(void) {
    open_pages();
    watch = (struct watch){0};
}

// The instruction then runs again. If the fault was a real crash, the outer handler gets it this time.
static void on_fault(int signal, siginfo_t *fault, void *context) {
    (void)signal, (void)context;
    watch.touched = (uintptr_t)fault->si_addr - (uintptr_t)watch.start < watch.size;
    open_pages();
}

void glow64_watch(void *start, size_t size) {
    if (watch.count == GLOW64_MOST_WATCHES) return;
    watch.count++;
    glow64_unwatch(NULL);
    watch.start = start;
    watch.size = whole_pages(size);
    watch.closed = true;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &watch.outer_handler);
    mprotect(start, watch.size, PROT_NONE);
}

void glow64_unwatch(const void *start) {
    if (start && start != watch.start) return;
    open_pages();
    watch.start = NULL;
    if (watch.touched)
        glow64_host_warn(&watch.warned,
                         "race: the program used a surface's pixels after rdpq_detach(), which does not wait. The host "
                         "has the old pixels, and a console some of the new: call rdpq_detach_wait() instead");
}
