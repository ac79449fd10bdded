// The steady clock, from the same code on the host and in a scene's ROM. It starts at 0, and moves only when a picture
// is shown or the program waits. libdragon's functions for time, timers and the frame rate all read it.
//
// A ROM uses it only where work takes no time, which is on glow64's machine under --clock steady. Anywhere else each
// function passes its call on to libdragon's.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// One picture's time passes, and the timers that fall due are called.
void glow64_clock_show_picture(void);

#ifdef N64
extern bool glow64_clock_is_steady;
// Changes whenever the clock moves.
extern volatile uint32_t glow64_clock_moves;
// Moves on to the next timer, if there is one.
void glow64_clock_skip_to_timer(void);
#else
void glow64_clock_reset(void);
// The video field that the clock is in.
uint32_t glow64_clock_field(void);
#endif
