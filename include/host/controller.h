// Controllers, as libdragon's trunk branch reads them. They are the ones of joypad.h.
#pragma once

#include "joypad.h"

#define CONTROLLER_1_INSERTED 0xF000
#define CONTROLLER_2_INSERTED 0x0F00
#define CONTROLLER_3_INSERTED 0x00F0
#define CONTROLLER_4_INSERTED 0x000F

#define ERROR_NONE 0
#define ERROR_BAD_COMMAND 1
#define ERROR_NOT_PRESENT 2

// In reverse, like joypad_buttons_t, so that `data` is the console's.
struct SI_condat {
    unsigned err : 2;
    union {
        uint32_t data;
        struct {
            signed y : 8, x : 8;
            unsigned C_right : 1, C_left : 1, C_down : 1, C_up : 1, R : 1, L : 1, : 2;
            unsigned right : 1, left : 1, down : 1, up : 1, start : 1, Z : 1, B : 1, A : 1;
        };
    };
};

typedef struct controller_data {
    struct SI_condat c[4];
} SI_controllers_state_t;

void controller_init(void);
void controller_scan(void);
void controller_read(struct controller_data *data);
int get_controllers_present(void);
struct controller_data get_keys_pressed(void);
struct controller_data get_keys_down(void);
struct controller_data get_keys_up(void);
struct controller_data get_keys_held(void);
int get_dpad_direction(int controller);

// Its slot is empty.
#define ACCESSORY_NONE 0
#define ACCESSORY_MEMPAK 1
#define ACCESSORY_RUMBLEPAK 2
#define identify_accessory(controller) ((void)(controller), ACCESSORY_NONE)
#define rumble_start(controller) ((void)(controller))
#define rumble_stop(controller) ((void)(controller))
