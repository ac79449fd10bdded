// Time, which passes only when a picture is shown or a program waits.
#include "host/context.h"
#include "host/system/libc.h"
#include "host/system/screen.h"

#include <timer.h>

// A program that reads a still clock this often is waiting for it. From then on, each reading takes a microsecond.
enum { PATIENCE = 100000 };

static struct timeline {
    uint64_t now;
    uint32_t readings; // since time last passed
    bool in_callback;
    int timer_users;
    timer_link_t *timers; // those that are running, the next to fall due first
} timeline;

void glow64_clock_reset(void) { timeline = (struct timeline){0}; }

static void unschedule(const timer_link_t *timer) {
    timer_link_t **link = &timeline.timers;
    while (*link && *link != timer) link = &(*link)->next;
    if (*link) *link = timer->next;
}

static void schedule(timer_link_t *timer, uint64_t due) {
    unschedule(timer);
    timer_link_t **link = &timeline.timers;
    while (*link && (*link)->due <= due) link = &(*link)->next;
    timer->due = due;
    timer->next = *link;
    *link = timer;
}

static void pass(uint64_t ticks) {
    uint64_t end = timeline.now + ticks;
    while (!timeline.in_callback && timeline.timers && timeline.timers->due <= end) {
        timer_link_t *timer = timeline.timers;
        if (timer->due > timeline.now) timeline.now = timer->due;
        unschedule(timer);
        if (timer->flags & TF_CONTINUOUS) {
            assertf(timer->set, "timer interrupt is stuck in an infinite loop.\n"
                                "Check continuous timers with a very short period.");
            schedule(timer, timer->due + timer->set);
        }
        timeline.in_callback = true;
        if (timer->callback_with_context)
            timer->callback_with_context(0, timer->ctx);
        else if (timer->callback)
            timer->callback(0);
        timeline.in_callback = false;
    }
    if (end > timeline.now) timeline.now = end;
}

uint32_t glow64_clock_field(void) { return timeline.now / (TICKS_PER_SECOND / 60); }

void glow64_clock_advance(uint64_t ticks) {
    timeline.readings = 0;
    pass(ticks);
}

uint64_t get_ticks(void) {
    if (timeline.readings < PATIENCE)
        timeline.readings++;
    else
        pass(TICKS_FROM_US(1));
    return timeline.now;
}

uint64_t get_ticks_us(void) { return TICKS_TO_US(get_ticks()); }
uint64_t get_ticks_ms(void) { return TICKS_TO_MS(get_ticks()); }

void wait_ticks(unsigned long ticks) { glow64_clock_advance((uint32_t)ticks); }
void wait_ms(unsigned long ms) { wait_ticks(TICKS_FROM_MS(ms)); }

// Timers

static void require_timers(void) { assertf(timeline.timer_users > 0, "timer module not initialized"); }

void timer_init(void) { timeline.timer_users++; }

void timer_close(void) {
    require_timers();
    if (--timeline.timer_users == 0) timeline.timers = NULL;
}

long long timer_ticks(void) {
    require_timers();
    return (long long)get_ticks();
}

void restart_timer(timer_link_t *timer) {
    if (!timer) return;
    timer->flags &= ~TF_DISABLED;
    schedule(timer, timeline.now + timer->set);
}

static void start(timer_link_t *timer, timer_link_t settings) {
    require_timers();
    if (!timer) return;
    unschedule(timer);
    *timer = settings;
    if (!(timer->flags & TF_DISABLED)) restart_timer(timer);
}

void start_timer(timer_link_t *timer, int ticks, int flags, timer_callback1_t callback) {
    start(timer, (timer_link_t){.set = ticks, .flags = flags, .callback = callback});
}

void start_timer_context(timer_link_t *timer, int ticks, int flags, timer_callback2_t callback, void *ctx) {
    start(timer, (timer_link_t){.set = ticks, .flags = flags, .callback_with_context = callback, .ctx = ctx});
}

timer_link_t *new_timer(int ticks, int flags, timer_callback1_t callback) {
    timer_link_t *timer = glow64_malloc(sizeof *timer);
    start_timer(timer, ticks, flags, callback);
    return timer;
}

timer_link_t *new_timer_context(int ticks, int flags, timer_callback2_t callback, void *ctx) {
    timer_link_t *timer = glow64_malloc(sizeof *timer);
    start_timer_context(timer, ticks, flags, callback, ctx);
    return timer;
}

void stop_timer(timer_link_t *timer) {
    require_timers();
    if (!timer) return;
    unschedule(timer);
    timer->flags |= TF_DISABLED;
}

void delete_timer(timer_link_t *timer) {
    stop_timer(timer);
    glow64_free(timer);
}
