// Controllers, as libdragon's preview branch reads them. Port 1 holds a plain controller, which --press scripts.
#pragma once

#include "glow64_libc.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { JOYPAD_PORT_1, JOYPAD_PORT_2, JOYPAD_PORT_3, JOYPAD_PORT_4 } joypad_port_t;
#define JOYPAD_PORT_COUNT 4
// NOLINTNEXTLINE(bugprone-macro-parentheses): `port` is being declared
#define JOYPAD_PORT_FOREACH(port) for (joypad_port_t port = JOYPAD_PORT_1; port < JOYPAD_PORT_COUNT; port++)

#define JOYPAD_RANGE_N64_STICK_MAX 90
#define JOYPAD_RANGE_GCN_STICK_MAX 100
#define JOYPAD_RANGE_GCN_CSTICK_MAX 76
#define JOYPAD_RANGE_GCN_TRIGGER_MAX 200

// The host fills bit fields from the lowest bit, so these stand in reverse: `raw` is then the console's.
typedef union joypad_buttons_u {
    uint16_t raw;
    struct {
        uint16_t c_right : 1, c_left : 1, c_down : 1, c_up : 1, r : 1, l : 1, x : 1, y : 1;
        uint16_t d_right : 1, d_left : 1, d_down : 1, d_up : 1, start : 1, z : 1, b : 1, a : 1;
    };
} joypad_buttons_t;

typedef struct joypad_inputs_s {
    joypad_buttons_t btn;
    int8_t stick_x, stick_y, cstick_x, cstick_y;
    uint8_t analog_l, analog_r;
} joypad_inputs_t;

typedef enum {
    JOYPAD_AXIS_STICK_X = offsetof(joypad_inputs_t, stick_x),
    JOYPAD_AXIS_STICK_Y,
    JOYPAD_AXIS_CSTICK_X,
    JOYPAD_AXIS_CSTICK_Y,
    JOYPAD_AXIS_ANALOG_L,
    JOYPAD_AXIS_ANALOG_R,
} joypad_axis_t;

typedef enum {
    JOYPAD_2D_STICK = 1,
    JOYPAD_2D_DPAD = 2,
    JOYPAD_2D_LH = 3,
    JOYPAD_2D_C = 4,
    JOYPAD_2D_RH = 5,
    JOYPAD_2D_ANY = 7,
} joypad_2d_t;

typedef enum {
    JOYPAD_8WAY_NONE = -1,
    JOYPAD_8WAY_RIGHT,
    JOYPAD_8WAY_UP_RIGHT,
    JOYPAD_8WAY_UP,
    JOYPAD_8WAY_UP_LEFT,
    JOYPAD_8WAY_LEFT,
    JOYPAD_8WAY_DOWN_LEFT,
    JOYPAD_8WAY_DOWN,
    JOYPAD_8WAY_DOWN_RIGHT,
} joypad_8way_t;

typedef enum { JOYPAD_STYLE_NONE, JOYPAD_STYLE_N64, JOYPAD_STYLE_GCN, JOYPAD_STYLE_MOUSE } joypad_style_t;

typedef enum {
    JOYPAD_ACCESSORY_TYPE_NONE,
    JOYPAD_ACCESSORY_TYPE_UNKNOWN,
    JOYPAD_ACCESSORY_TYPE_CONTROLLER_PAK,
    JOYPAD_ACCESSORY_TYPE_RUMBLE_PAK,
    JOYPAD_ACCESSORY_TYPE_TRANSFER_PAK,
    JOYPAD_ACCESSORY_TYPE_BIO_SENSOR,
    JOYPAD_ACCESSORY_TYPE_SNAP_STATION,
} joypad_accessory_type_t;

void joypad_init(void);
void joypad_close(void);
void joypad_poll(void);

bool joypad_is_connected(joypad_port_t port);
joypad_style_t joypad_get_style(joypad_port_t port);
joypad_inputs_t joypad_get_inputs(joypad_port_t port);
joypad_buttons_t joypad_get_buttons(joypad_port_t port);
joypad_buttons_t joypad_get_buttons_pressed(joypad_port_t port);
joypad_buttons_t joypad_get_buttons_released(joypad_port_t port);
joypad_buttons_t joypad_get_buttons_held(joypad_port_t port);
joypad_8way_t joypad_get_direction(joypad_port_t port, joypad_2d_t axes);
int joypad_get_axis_pressed(joypad_port_t port, joypad_axis_t axis);
int joypad_get_axis_released(joypad_port_t port, joypad_axis_t axis);
int joypad_get_axis_held(joypad_port_t port, joypad_axis_t axis);

// Its slot is empty.
#define joypad_get_accessory_type(port) ((void)(port), JOYPAD_ACCESSORY_TYPE_NONE)
#define joypad_get_rumble_supported(port) ((void)(port), false)
#define joypad_get_rumble_active(port) ((void)(port), false)
#define joypad_set_rumble_active(port, active) ((void)(port), (void)(active))
