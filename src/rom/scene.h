// Comes before every C and C++ file of a scene's ROM. It redirects the program's own calls, and none of libdragon's.
#pragma once

#define GLOW64_PRAGMA(text) _Pragma(#text)
#define GLOW64_SEND(name, to) GLOW64_PRAGMA(redefine_extname name to)
#define GLOW64_SHARE(name) GLOW64_SEND(name, glow64_##name)

// clang-format off
// To src/runtime, which the host runs too.
GLOW64_SHARE(get_ticks) GLOW64_SHARE(get_ticks_us) GLOW64_SHARE(get_ticks_ms)
GLOW64_SHARE(wait_ticks) GLOW64_SHARE(wait_ms)
GLOW64_SHARE(display_get_refresh_rate) GLOW64_SHARE(display_get_fps) GLOW64_SHARE(display_get_delta_time)
GLOW64_SHARE(display_set_fps_limit)
GLOW64_SHARE(timer_init) GLOW64_SHARE(timer_close) GLOW64_SHARE(timer_ticks)
GLOW64_SHARE(new_timer) GLOW64_SHARE(new_timer_context) GLOW64_SHARE(start_timer) GLOW64_SHARE(start_timer_context)
GLOW64_SHARE(restart_timer) GLOW64_SHARE(stop_timer) GLOW64_SHARE(delete_timer)
GLOW64_SHARE(qsort)

#ifdef GLOW64_SKIP_TEXT
#define GLOW64_SKIP(name) GLOW64_SEND(name, glow64_skipped)
GLOW64_SKIP(rdpq_font_load) GLOW64_SKIP(rdpq_font_load_buf) GLOW64_SKIP(rdpq_font_style) GLOW64_SKIP(rdpq_font_free)
GLOW64_SKIP(rdpq_text_register_font) GLOW64_SKIP(rdpq_text_unregister_font) GLOW64_SKIP(rdpq_text_get_font)
GLOW64_SKIP(__rdpq_font_load_builtin_2) GLOW64_SKIP(__rdpq_font_load_builtin_1)
GLOW64_SKIP(graphics_set_font_sprite) GLOW64_SKIP(graphics_draw_character) GLOW64_SKIP(graphics_draw_text)
GLOW64_SEND(rdpq_text_printn, glow64_skipped_text)
GLOW64_SEND(rdpq_text_printf, glow64_skipped_text)
GLOW64_SEND(rdpq_text_vprintf, glow64_skipped_text)
#endif
// clang-format on

// TICKS_READ reads the counter itself.
#include <cop0.h>
#undef C0_COUNT
#define C0_COUNT() glow64_count()
                                                            unsigned long glow64_count(void) __asm__("glow64_count");
