#include "runtime/clock.h"

#include <libdragon.h>

#ifdef N64
// src/rom/scene.h sends the program's calls to these names.
#define STEADY(name) glow64_##name
#define UNLESS_STEADY(call)                                                                                            \
    if (!glow64_clock_is_steady) return call
// Older versions of libdragon lack these three, and so do programs for them.
float display_get_refresh_rate(void) __attribute__((weak)), display_get_delta_time(void) __attribute__((weak));
void display_set_fps_limit(float fps) __attribute__((weak));
bool glow64_clock_is_steady;
volatile uint32_t glow64_clock_moves;
#else
#define STEADY(name) name
#define UNLESS_STEADY(call)
#endif

enum {
    FIELDS_PER_SECOND = 60,
    // A program that reads a still clock this often is waiting for it. From then on, each reading takes a microsecond.
    PATIENCE = 100000,
    TAKES_CONTEXT = 0x100, // in a timer's flags
};

static struct timeline {
    uint64_t now;
    uint32_t readings; // since time last passed
    float fps_limit;
    bool in_callback;
    int timer_users;
    timer_link_t *timers; // those that are running, the next to fall due first; `left` is the low half of that time
} timeline;

static int32_t ticks_until(const timer_link_t *timer) { return TICKS_DISTANCE(timeline.now, timer->left); }

static void unschedule(const timer_link_t *timer) {
    timer_link_t **link = &timeline.timers;
    while (*link && *link != timer) link = &(*link)->next;
    if (*link) *link = timer->next;
}

static void schedule(timer_link_t *timer, uint32_t due) {
    unschedule(timer);
    timer->left = due;
    timer_link_t **link = &timeline.timers;
    while (*link && ticks_until(*link) <= ticks_until(timer)) link = &(*link)->next;
    timer->next = *link;
    *link = timer;
}

static void fire(timer_link_t *timer) {
    unschedule(timer);
    if (timer->flags & TF_CONTINUOUS) {
        assertf(timer->set, "a continuous timer with a period of 0 would never stop firing");
        schedule(timer, timer->left + timer->set);
    }
    timeline.in_callback = true;
    if (timer->callback && timer->flags & TAKES_CONTEXT)
        timer->callback_with_context(0, timer->ctx);
    else if (timer->callback)
        timer->callback(0);
    timeline.in_callback = false;
}

static void pass(uint32_t ticks) {
    uint64_t end = timeline.now + ticks;
    while (!timeline.in_callback && timeline.timers && ticks_until(timeline.timers) <= (int64_t)(end - timeline.now)) {
        if (ticks_until(timeline.timers) > 0) timeline.now += ticks_until(timeline.timers);
        fire(timeline.timers);
    }
    if (end > timeline.now) timeline.now = end;
#ifdef N64
    glow64_clock_moves++;
#endif
}

static void advance(uint32_t ticks) {
    timeline.readings = 0;
    pass(ticks);
}

#ifdef N64
void glow64_clock_skip_to_timer(void) {
    if (timeline.timers) advance(ticks_until(timeline.timers) > 0 ? ticks_until(timeline.timers) : 0);
}
#else
void glow64_clock_reset(void) { timeline = (struct timeline){0}; }
uint32_t glow64_clock_field(void) { return timeline.now / (TICKS_PER_SECOND / FIELDS_PER_SECOND); }
#endif

// Time

uint64_t STEADY(get_ticks)(void) {
    UNLESS_STEADY(get_ticks());
    if (timeline.readings < PATIENCE)
        timeline.readings++;
    else
        pass(TICKS_FROM_US(1));
    return timeline.now;
}

uint64_t STEADY(get_ticks_us)(void) { return TICKS_TO_US(STEADY(get_ticks)()); }
uint64_t STEADY(get_ticks_ms)(void) { return TICKS_TO_MS(STEADY(get_ticks)()); }

void STEADY(wait_ticks)(uint32_t ticks) {
    UNLESS_STEADY(wait_ticks(ticks));
    advance(ticks);
}

void STEADY(wait_ms)(uint32_t ms) { STEADY(wait_ticks)(TICKS_FROM_MS(ms)); }

// The frame rate. No frame is ever dropped: pictures come at the refresh rate, or at the limit.

float STEADY(display_get_refresh_rate)(void) {
    UNLESS_STEADY(display_get_refresh_rate());
    return FIELDS_PER_SECOND;
}

float STEADY(display_get_fps)(void) {
    UNLESS_STEADY(display_get_fps());
    return timeline.fps_limit > 0 && timeline.fps_limit < FIELDS_PER_SECOND ? timeline.fps_limit : FIELDS_PER_SECOND;
}

float STEADY(display_get_delta_time)(void) {
    UNLESS_STEADY(display_get_delta_time());
    return 1 / STEADY(display_get_fps)();
}

void STEADY(display_set_fps_limit)(float fps) {
    UNLESS_STEADY(display_set_fps_limit(fps));
    timeline.fps_limit = fps;
}

void glow64_clock_show_picture(void) {
    const uint32_t second = TICKS_PER_SECOND;
    advance((uint32_t)(second / (double)STEADY(display_get_fps)()));
}

// Timers

static void require_timers(void) { assertf(timeline.timer_users > 0, "timer module not initialized"); }

void STEADY(timer_init)(void) {
    UNLESS_STEADY(timer_init());
    timeline.timer_users++;
}

void STEADY(timer_close)(void) {
    UNLESS_STEADY(timer_close());
    require_timers();
    if (--timeline.timer_users == 0) timeline.timers = NULL;
}

long long STEADY(timer_ticks)(void) {
    UNLESS_STEADY(timer_ticks());
    require_timers();
    return (long long)STEADY(get_ticks)();
}

void STEADY(restart_timer)(timer_link_t *timer) {
    UNLESS_STEADY(restart_timer(timer));
    if (!timer) return;
    timer->flags &= ~TF_DISABLED;
    schedule(timer, timeline.now + timer->set);
}

static void start(timer_link_t *timer, timer_link_t settings) {
    require_timers();
    if (!timer) return;
    unschedule(timer);
    *timer = settings;
    if (!(timer->flags & TF_DISABLED)) STEADY(restart_timer)(timer);
}

void STEADY(start_timer)(timer_link_t *timer, int ticks, int flags, timer_callback1_t callback) {
    UNLESS_STEADY(start_timer(timer, ticks, flags, callback));
    start(timer, (timer_link_t){.set = ticks, .flags = flags, .callback = callback});
}

void STEADY(start_timer_context)(timer_link_t *timer, int ticks, int flags, timer_callback2_t callback, void *ctx) {
    UNLESS_STEADY(start_timer_context(timer, ticks, flags, callback, ctx));
    start(timer,
          (timer_link_t){.set = ticks, .flags = flags | TAKES_CONTEXT, .callback_with_context = callback, .ctx = ctx});
}

timer_link_t *STEADY(new_timer)(int ticks, int flags, timer_callback1_t callback) {
    timer_link_t *timer = calloc(1, sizeof *timer);
    STEADY(start_timer)(timer, ticks, flags, callback);
    return timer;
}

timer_link_t *STEADY(new_timer_context)(int ticks, int flags, timer_callback2_t callback, void *ctx) {
    timer_link_t *timer = calloc(1, sizeof *timer);
    STEADY(start_timer_context)(timer, ticks, flags, callback, ctx);
    return timer;
}

void STEADY(stop_timer)(timer_link_t *timer) {
    UNLESS_STEADY(stop_timer(timer));
    require_timers();
    if (!timer) return;
    unschedule(timer);
    timer->flags |= TF_DISABLED;
}

void STEADY(delete_timer)(timer_link_t *timer) {
    STEADY(stop_timer)(timer);
    free(timer);
}
