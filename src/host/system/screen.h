// What the other parts need of the display and the clock.
#pragma once

#include <surface.h>

// display_show as the RDP's callback: the program goes on without knowing that the drawing is over.
void glow64_show_when_drawn(surface_t *surface);

uint32_t glow64_frames_shown(void);
