// MIPS compilers evaluate a call's arguments from left to right, and GCC for x86 from right to left, which matters in
// rdpq_tex_blit(&spark, rand() % 320, rand() % 240, NULL). Both evaluate initialisers from left to right, so the calls
// that take several numbers receive them through a struct. libdragon.h includes this last. It is for code that is
// linked with the host by other means: what glow64 compiles has the arguments of every call put in order.
#pragma once

#include "graphics.h"
#include "rdpq_rect.h"
#include "rdpq_sprite.h"
#include "rdpq_tri.h"

#if !defined GLOW64_IMPLEMENTATION && !defined GLOW64_CHECKED

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, statements and declarations
#define GLOW64_ORDER(result, function, statement, ...)                                                                 \
    struct glow64_to_##function { __VA_ARGS__; };                                                                      \
    static inline result glow64_ordered_##function(struct glow64_to_##function in) { statement; }
// NOLINTEND(bugprone-macro-parentheses)
#define GLOW64_IN_ORDER(function, ...) glow64_ordered_##function((struct glow64_to_##function){__VA_ARGS__})

GLOW64_ORDER(color_t, glow64_color_from_5551,
    return glow64_color_from_5551(in.r, in.g, in.b, in.a),
    int r, g, b; bool a)
#define glow64_color_from_5551(...) GLOW64_IN_ORDER(glow64_color_from_5551, __VA_ARGS__)

GLOW64_ORDER(uint32_t, graphics_make_color,
    return graphics_make_color(in.r, in.g, in.b, in.a),
    int r, g, b, a)
#define graphics_make_color(...) GLOW64_IN_ORDER(graphics_make_color, __VA_ARGS__)

// The CPU's calls come in families that take the same arguments.
GLOW64_ORDER(void, pixel,
    in.draw(in.surface, in.x, in.y, in.color),
    __typeof__(graphics_draw_pixel) *draw; surface_t *surface; int x, y; uint32_t color)
#define graphics_draw_pixel(...) GLOW64_IN_ORDER(pixel, graphics_draw_pixel, __VA_ARGS__)
#define graphics_draw_pixel_trans(...) GLOW64_IN_ORDER(pixel, graphics_draw_pixel_trans, __VA_ARGS__)

GLOW64_ORDER(void, shape,
    in.draw(in.surface, in.x, in.y, in.width_or_x1, in.height_or_y1, in.color),
    __typeof__(graphics_draw_box) *draw; surface_t *surface; int x, y, width_or_x1, height_or_y1; uint32_t color)
#define graphics_draw_box(...) GLOW64_IN_ORDER(shape, graphics_draw_box, __VA_ARGS__)
#define graphics_draw_box_trans(...) GLOW64_IN_ORDER(shape, graphics_draw_box_trans, __VA_ARGS__)
#define graphics_draw_line(...) GLOW64_IN_ORDER(shape, graphics_draw_line, __VA_ARGS__)
#define graphics_draw_line_trans(...) GLOW64_IN_ORDER(shape, graphics_draw_line_trans, __VA_ARGS__)

GLOW64_ORDER(void, stamp,
    in.draw(in.surface, in.x, in.y, in.sprite, in.tile),
    __typeof__(graphics_draw_sprite_stride) *draw; surface_t *surface; int x, y; sprite_t *sprite; int tile)
#define graphics_draw_sprite_stride(...) GLOW64_IN_ORDER(stamp, graphics_draw_sprite_stride, __VA_ARGS__)
#define graphics_draw_sprite_trans_stride(...) GLOW64_IN_ORDER(stamp, graphics_draw_sprite_trans_stride, __VA_ARGS__)
#define graphics_draw_sprite(...) graphics_draw_sprite_stride(__VA_ARGS__, -1)
#define graphics_draw_sprite_trans(...) graphics_draw_sprite_trans_stride(__VA_ARGS__, -1)

GLOW64_ORDER(surface_t, surface_make_sub,
    return surface_make_sub(in.parent, in.x, in.y, in.width, in.height),
    surface_t *parent; uint16_t x, y, width, height)
#define surface_make_sub(...) GLOW64_IN_ORDER(surface_make_sub, __VA_ARGS__)

GLOW64_ORDER(surface_t, sprite_get_tile,
    return sprite_get_tile(in.sprite, in.column, in.row),
    sprite_t *sprite; int column, row)
#define sprite_get_tile(...) GLOW64_IN_ORDER(sprite_get_tile, __VA_ARGS__)

GLOW64_ORDER(void, glow64_set_scissor,
    glow64_set_scissor(in.x0, in.y0, in.x1, in.y1),
    int32_t x0, y0, x1, y1)
#define glow64_set_scissor(...) GLOW64_IN_ORDER(glow64_set_scissor, __VA_ARGS__)

GLOW64_ORDER(void, glow64_fill_rectangle,
    glow64_fill_rectangle(in.x0, in.y0, in.x1, in.y1),
    int32_t x0, y0, x1, y1)
#define glow64_fill_rectangle(...) GLOW64_IN_ORDER(glow64_fill_rectangle, __VA_ARGS__)

GLOW64_ORDER(void, glow64_texture_rectangle,
    glow64_texture_rectangle(in.tile, in.x0, in.y0, in.x1, in.y1, in.s, in.t),
    rdpq_tile_t tile; int32_t x0, y0, x1, y1, s, t)
#define glow64_texture_rectangle(...) GLOW64_IN_ORDER(glow64_texture_rectangle, __VA_ARGS__)

GLOW64_ORDER(void, glow64_texture_rectangle_scaled,
    glow64_texture_rectangle_scaled(in.tile, in.x0, in.y0, in.x1, in.y1, in.s0, in.t0, in.s1, in.t1),
    rdpq_tile_t tile; int32_t x0, y0, x1, y1, s0, t0, s1, t1)
#define glow64_texture_rectangle_scaled(...) GLOW64_IN_ORDER(glow64_texture_rectangle_scaled, __VA_ARGS__)

GLOW64_ORDER(void, glow64_texture_rectangle_raw,
    glow64_texture_rectangle_raw(in.flip, in.tile, in.x0, in.y0, in.x1, in.y1, in.s, in.t, in.ds, in.dt),
    bool flip; rdpq_tile_t tile; int32_t x0, y0, x1, y1, s, t, ds, dt)
#define glow64_texture_rectangle_raw(...) GLOW64_IN_ORDER(glow64_texture_rectangle_raw, __VA_ARGS__)

GLOW64_ORDER(int, rdpq_tex_upload,
    return rdpq_tex_upload(in.tile, in.texture, in.parms),
    rdpq_tile_t tile; const surface_t *texture; const rdpq_texparms_t *parms)
#define rdpq_tex_upload(...) GLOW64_IN_ORDER(rdpq_tex_upload, __VA_ARGS__)

GLOW64_ORDER(int, rdpq_tex_upload_sub,
    return rdpq_tex_upload_sub(in.tile, in.texture, in.parms, in.s0, in.t0, in.s1, in.t1),
    rdpq_tile_t tile; const surface_t *texture; const rdpq_texparms_t *parms; int s0, t0, s1, t1)
#define rdpq_tex_upload_sub(...) GLOW64_IN_ORDER(rdpq_tex_upload_sub, __VA_ARGS__)

GLOW64_ORDER(void, rdpq_tex_blit,
    rdpq_tex_blit(in.surface, in.x, in.y, in.parms),
    const surface_t *surface; float x, y; const rdpq_blitparms_t *parms)
#define rdpq_tex_blit(...) GLOW64_IN_ORDER(rdpq_tex_blit, __VA_ARGS__)

GLOW64_ORDER(void, rdpq_sprite_blit,
    rdpq_sprite_blit(in.sprite, in.x, in.y, in.parms),
    sprite_t *sprite; float x, y; const rdpq_blitparms_t *parms)
#define rdpq_sprite_blit(...) GLOW64_IN_ORDER(rdpq_sprite_blit, __VA_ARGS__)

GLOW64_ORDER(void, rdpq_triangle,
    rdpq_triangle(in.format, in.v1, in.v2, in.v3),
    const rdpq_trifmt_t *format; const float *v1, *v2, *v3)
#define rdpq_triangle(...) GLOW64_IN_ORDER(rdpq_triangle, __VA_ARGS__)

// clang-format on
#endif
