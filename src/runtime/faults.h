// Faults of libdragon that the host and a scene's ROM leave out. A program that meets one is told so, once, since a
// ROM from its own Makefile will have it.
#pragma once

#define GLOW64_DIFFERS_WITHOUT_US ". A ROM from your own Makefile will differ from this picture\n"

#define GLOW64_CYCLE_TYPE_WARNING                                                                                      \
    "warning: a rectangle is drawn after rdpq_clear or rdpq_mode_pop, with no rdpq_set_mode_* between. Unpatched, "    \
    "libdragon adjusts it for the mode before the pop, which squeezes a texture and moves the edges: set the mode "    \
    "after the clear" GLOW64_DIFFERS_WITHOUT_US

#define GLOW64_PALETTE_WARNING                                                                                         \
    "warning: unpatched, this libdragon ignores rdpq_texparms_t.palette" GLOW64_DIFFERS_WITHOUT_US
