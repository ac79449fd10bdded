// The text console, which takes over the screen: there is nothing to render without it.
#pragma once

#include "display.h"

#define RENDER_MANUAL 0
#define RENDER_AUTOMATIC 1

GLOW64_LACKS void console_init(void);
GLOW64_LACKS void console_close(void);
GLOW64_LACKS void console_set_debug(bool debug);
GLOW64_LACKS void console_set_render_mode(int mode);
GLOW64_LACKS void console_clear(void);
GLOW64_LACKS void console_render(void);
