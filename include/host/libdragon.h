// libdragon's API on the host. Names and signatures are libdragon's, and so is the manual: https://libdragon.dev.
// These headers say only where the host differs; docs/writing-a-scene.md has the table of what it supports.
#pragma once

#include "glow64_libc.h"

#include <stdlib.h> // libdragon's own headers bring it in, and programs rely on that

#include "asset.h"
#include "audio.h"
#include "console.h"
#include "controller.h"
#include "debug.h"
#include "display.h"
#include "dragonfs.h"
#include "fgeom.h"
#include "fmath.h"
#include "graphics.h"
#include "joypad.h"
#include "n64sys.h"
#include "rdpq.h"
#include "rdpq_attach.h"
#include "rdpq_debug.h"
#include "rdpq_mode.h"
#include "rdpq_rect.h"
#include "rdpq_sprite.h"
#include "rdpq_tex.h"
#include "rdpq_text.h"
#include "rdpq_tri.h"
#include "rspq.h"
#include "sprite.h"
#include "surface.h"
#include "timer.h"

#include "glow64_order.h"
