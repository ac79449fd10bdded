// Names the RSP's code from the descriptions that libdragon keeps in memory, so that it needs no symbols.
#pragma once

#include <glow64/rdram.h>

// The name of the microcode whose instructions lie at this address, as in "rsp_rdpq". The caller frees it.
char *glow64_name_overlay(const glow64_rdram *rdram, uint32_t address);
