// The stack of surfaces that are being drawn on.
#pragma once

#include "rdpq.h"

void rdpq_attach(const surface_t *color, const surface_t *depth);
void rdpq_attach_clear(const surface_t *color, const surface_t *depth);
bool rdpq_is_attached(void);
const surface_t *rdpq_get_attached(void);

void rdpq_clear(color_t color);
void rdpq_clear_z(uint16_t z);

// Only rdpq_detach_wait waits. After rdpq_detach, the surface is still being drawn on.
void rdpq_detach(void);
void rdpq_detach_wait(void);
void rdpq_detach_show(void);
void rdpq_detach_cb(void (*callback)(void *), void *argument);
