// Runs small libdragon programs and keeps what they did. cmocka's assertions jump, so they stay outside a program;
// inside one, CHECK fails the run.
#pragma once

#include "testing.h"

#include <glow64/host.h>
#include <libdragon.h>

#include <stdlib.h>

enum { SIZE = 16, MOST_FRAMES = 8, MOST_COMMANDS = 256 };

typedef struct {
    bool succeeded;
    glow64_error error;
    char log[1024];
    uint32_t frames;
    uint16_t corner[MOST_FRAMES]; // each frame's first 16 bits, as the video interface reads them
    glow64_frame last_frame;
    uint64_t commands[MOST_COMMANDS]; // first words
    size_t command_count;
    const glow64_rdram *rdram; // while the program runs
} outcome;

extern outcome last;

// Ends a program after MOST_FRAMES pictures. Callbacks that `desc` leaves out are the rig's.
void run_with(glow64_host_desc desc, int (*program)(void));
void run_ok(int (*program)(void));
void run_fails(int (*program)(void), const char *part_of_message);
void assert_contains(const char *text, const char *part);

// Defines a test whose body is a program that must succeed, or fail with this in its message.
#define PROGRAM_TEST(name, check, ...)                                                                                 \
    static void name##_body(void);                                                                                     \
    static int name##_main(void) { return name##_body(), 0; }                                                          \
    TEST(name) { check(name##_main __VA_ARGS__); }                                                                     \
    static void name##_body(void)
#define PROGRAM(name) PROGRAM_TEST(name, run_ok, )
#define FAILING_PROGRAM(name, message) PROGRAM_TEST(name, run_fails, , message)

// For use inside a program.

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : debug_assert_func_f(__FILE__, __LINE__, __func__, #__VA_ARGS__, ""))

#define RED RGBA32(255, 0, 0, 255)
#define BLUE RGBA32(0, 0, 255, 255)
enum { RED16 = 0xF801, BLUE16 = 0x003F };

// Starts rdpq, and attaches a new square of SIZE pixels in standard mode.
surface_t *attach_new(tex_format_t format);
void open_display(uint32_t buffers);
// A texture whose every texel is different.
surface_t numbered_texture(int width, int height);
uint16_t pixel16(const surface_t *surface, int x, int y);
uint32_t pixel32(const surface_t *surface, int x, int y);

// Waits, and returns the latest command with this opcode, or how many there have been.
uint64_t latest_command(unsigned opcode);
int count_commands(unsigned opcode);

// Each returns how many of its tests failed.
int test_drawing(void);
int test_graphics(void);
int test_machine(void);
int test_memory(void);
int test_modes(void);
int test_sprites(void);
