// One controller, in port 1, behind both of libdragon's interfaces.
#include "host/context.h"
#include "host/system/screen.h"

#include <controller.h>
#include <debug.h>

enum { D_PAD_SHIFT = 8, C_STICK = JOYPAD_RANGE_GCN_CSTICK_MAX, TRIGGER = JOYPAD_RANGE_GCN_TRIGGER_MAX };

typedef enum { NOW, BEFORE } moment;

static struct joypad {
    int users;
    glow64_controller polled[2]; // by moment
} joypad;

void glow64_joypad_reset(void) { joypad = (struct joypad){0}; }

static glow64_controller read_controller(void) {
    const glow64_playback *playback = glow64_host.playback;
    glow64_controller state = {0};
    if (playback->controller) AS_PLAYBACK(state = playback->controller(playback->user, glow64_frames_shown()));
    return state;
}

static void poll(void) {
    joypad.polled[BEFORE] = joypad.polled[NOW];
    joypad.polled[NOW] = read_controller();
}

// -1, 0 or 1 on each axis; y points up.
static joypad_8way_t direction_of(int x, int y) {
    static const joypad_8way_t compass[3][3] = {{JOYPAD_8WAY_DOWN_LEFT, JOYPAD_8WAY_DOWN, JOYPAD_8WAY_DOWN_RIGHT},
                                                {JOYPAD_8WAY_LEFT, JOYPAD_8WAY_NONE, JOYPAD_8WAY_RIGHT},
                                                {JOYPAD_8WAY_UP_LEFT, JOYPAD_8WAY_UP, JOYPAD_8WAY_UP_RIGHT}};
    return compass[y + 1][x + 1];
}

// The lowest four bits are right, left, down and up. Opposite buttons at once point nowhere.
static joypad_8way_t pad_direction(unsigned bits) {
    if ((bits & 3) == 3 || (bits & 12) == 12) return JOYPAD_8WAY_NONE;
    return direction_of((int)(bits & 1) - (int)(bits >> 1 & 1), (int)(bits >> 3 & 1) - (int)(bits >> 2 & 1));
}

// joypad.h

void joypad_init(void) { joypad.users++; }
void joypad_close(void) { joypad.users -= joypad.users > 0; }

bool joypad_is_connected(joypad_port_t port) {
    assertf(joypad.users > 0, "joypad_init() was not called");
    assertf((unsigned)port < JOYPAD_PORT_COUNT, "there is no controller port %d", (int)port + 1);
    return port == JOYPAD_PORT_1;
}

void joypad_poll(void) {
    if (joypad_is_connected(JOYPAD_PORT_1)) poll();
}

joypad_style_t joypad_get_style(joypad_port_t port) {
    return joypad_is_connected(port) ? JOYPAD_STYLE_N64 : JOYPAD_STYLE_NONE;
}

// The C buttons and the shoulders stand in for a GameCube controller's second stick and triggers.
static joypad_inputs_t inputs(joypad_port_t port, moment when) {
    if (!joypad_is_connected(port)) return (joypad_inputs_t){0};
    glow64_controller state = joypad.polled[when];
    joypad_buttons_t buttons = {.raw = state.buttons};
    return (joypad_inputs_t){.btn = buttons,
                             .stick_x = state.stick_x,
                             .stick_y = state.stick_y,
                             .cstick_x = (buttons.c_right - buttons.c_left) * C_STICK,
                             .cstick_y = (buttons.c_down - buttons.c_up) * C_STICK,
                             .analog_l = buttons.l * TRIGGER,
                             .analog_r = buttons.r * TRIGGER};
}

joypad_inputs_t joypad_get_inputs(joypad_port_t port) { return inputs(port, NOW); }
joypad_buttons_t joypad_get_buttons(joypad_port_t port) { return inputs(port, NOW).btn; }

joypad_buttons_t joypad_get_buttons_pressed(joypad_port_t port) {
    return (joypad_buttons_t){.raw = inputs(port, NOW).btn.raw & ~inputs(port, BEFORE).btn.raw};
}

joypad_buttons_t joypad_get_buttons_released(joypad_port_t port) {
    return (joypad_buttons_t){.raw = ~inputs(port, NOW).btn.raw & inputs(port, BEFORE).btn.raw};
}

joypad_buttons_t joypad_get_buttons_held(joypad_port_t port) {
    return (joypad_buttons_t){.raw = inputs(port, NOW).btn.raw & inputs(port, BEFORE).btn.raw};
}

// -1, 0 or 1, by whether the axis is past half its range. As in libdragon, the triggers count as signed too.
static int lean(joypad_port_t port, joypad_axis_t axis, moment when) {
    assertf(axis >= JOYPAD_AXIS_STICK_X && axis <= JOYPAD_AXIS_ANALOG_R, "there is no axis %d", (int)axis);
    joypad_inputs_t state = inputs(port, when);
    int value = ((const int8_t *)&state)[axis];
    int range = axis <= JOYPAD_AXIS_STICK_Y    ? JOYPAD_RANGE_N64_STICK_MAX
                : axis <= JOYPAD_AXIS_CSTICK_Y ? C_STICK
                                               : TRIGGER;
    return (value > range / 2) - (value < -range / 2);
}

int joypad_get_axis_held(joypad_port_t port, joypad_axis_t axis) {
    return lean(port, axis, NOW) == lean(port, axis, BEFORE) ? lean(port, axis, NOW) : 0;
}

int joypad_get_axis_pressed(joypad_port_t port, joypad_axis_t axis) {
    return lean(port, axis, NOW) - joypad_get_axis_held(port, axis);
}

int joypad_get_axis_released(joypad_port_t port, joypad_axis_t axis) {
    return lean(port, axis, BEFORE) - joypad_get_axis_held(port, axis);
}

joypad_8way_t joypad_get_direction(joypad_port_t port, joypad_2d_t axes) {
    unsigned buttons = joypad_get_buttons(port).raw;
    joypad_8way_t found = JOYPAD_8WAY_NONE;
    if (axes & JOYPAD_2D_STICK)
        found = direction_of(lean(port, JOYPAD_AXIS_STICK_X, NOW), lean(port, JOYPAD_AXIS_STICK_Y, NOW));
    if (found == JOYPAD_8WAY_NONE && axes & JOYPAD_2D_DPAD) found = pad_direction(buttons >> D_PAD_SHIFT);
    if (found == JOYPAD_8WAY_NONE && axes & JOYPAD_2D_C) found = pad_direction(buttons);
    return found;
}

// controller.h

void controller_init(void) { joypad_init(); }

void controller_scan(void) {
    assertf(joypad.users > 0, "controller_init() was not called");
    poll();
}

int get_controllers_present(void) { return CONTROLLER_1_INSERTED; }

static uint32_t reply(glow64_controller state) {
    return (uint32_t)state.buttons << 16 | (uint8_t)state.stick_x << 8 | (uint8_t)state.stick_y;
}

static struct controller_data with_first(uint32_t data) {
    struct SI_condat absent = {.err = ERROR_NOT_PRESENT};
    return (struct controller_data){{{.data = data}, absent, absent, absent}};
}

void controller_read(struct controller_data *data) { *data = with_first(reply(read_controller())); }
struct controller_data get_keys_pressed(void) {
    return with_first(reply(joypad.polled[NOW]));
}
struct controller_data get_keys_down(void) {
    return with_first(reply(joypad.polled[NOW]) & ~reply(joypad.polled[BEFORE]));
}
struct controller_data get_keys_up(void) {
    return with_first(~reply(joypad.polled[NOW]) & reply(joypad.polled[BEFORE]));
}
struct controller_data get_keys_held(void) {
    return with_first(reply(joypad.polled[NOW]) & reply(joypad.polled[BEFORE]));
}

int get_dpad_direction(int controller) {
    return controller & 3 ? JOYPAD_8WAY_NONE : pad_direction(joypad.polled[NOW].buttons >> D_PAD_SHIFT);
}
