// libdragon's validator changes no pixel, and the host has none: `glow64 inspect` lists and checks the commands.
#pragma once

#include "rdpq.h"

static inline void rdpq_debug_start(void) {}
static inline void rdpq_debug_stop(void) {}
static inline void rdpq_debug_log_msg(const char *message) { (void)message; }
void rdpq_debug_log(bool show); // says where the log is to be had

GLOW64_LACKS surface_t rdpq_debug_get_tmem(void);
GLOW64_LACKS void rdpq_debug_install_hook(void (*hook)(void *context, uint64_t *words, int count), void *context);
GLOW64_LACKS bool rdpq_debug_disasm(uint64_t *words, FILE *out);
