// Timers. Their callbacks run when the clock advances: as a picture is shown, or during a wait.
#pragma once

#include "n64sys.h"

#define TF_ONE_SHOT 0
#define TF_CONTINUOUS 1
#define TF_DISABLED 2

#define TIMER_TICKS_LL(us) (TICKS_PER_SECOND * (long long)(us) / 1000000)
#define TIMER_MICROS_LL(ticks) (1000000 * (long long)(ticks) / TICKS_PER_SECOND)
#define TIMER_TICKS(us) ((int)TIMER_TICKS_LL(us))
#define TIMER_MICROS(ticks) ((int)TIMER_MICROS_LL(ticks))

typedef void (*timer_callback1_t)(int ovfl);
typedef void (*timer_callback2_t)(int ovfl, void *ctx);

typedef struct timer_link {
    uint32_t left;
    uint32_t set; // the period
    int ovfl, flags;
    union {
        timer_callback1_t callback;
        timer_callback2_t callback_with_context;
    };
    void *ctx;
    struct timer_link *next;
} timer_link_t;

void timer_init(void);
void timer_close(void);
long long timer_ticks(void);
timer_link_t *new_timer(int ticks, int flags, timer_callback1_t callback);
timer_link_t *new_timer_context(int ticks, int flags, timer_callback2_t callback, void *ctx);
void start_timer(timer_link_t *timer, int ticks, int flags, timer_callback1_t callback);
void start_timer_context(timer_link_t *timer, int ticks, int flags, timer_callback2_t callback, void *ctx);
void restart_timer(timer_link_t *timer);
void stop_timer(timer_link_t *timer);
void delete_timer(timer_link_t *timer);
