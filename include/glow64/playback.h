// What the three players have in common. A program (host.h), a ROM (console.h) and a capture (capture.h) each take a
// glow64_playback, and report to it until they end or it has seen enough.
#pragma once

#include <glow64/hazard.h>
#include <glow64/rdp.h>
#include <glow64/vi.h>

// A picture in RDRAM.
typedef struct {
    uint32_t address;
    uint32_t stride; // in bytes
    uint16_t width, height;
    uint8_t bytes_per_pixel; // 2 is RGBA5551, 4 is RGBA8888
} glow64_framebuffer;

enum { GLOW64_CPU_HZ = 93750000 }; // times count cycles of the CPU, from power-on

// What a picture took to make, from the moment that the one before it was finished until it was finished itself.
typedef struct {
    uint64_t start, end;    // those two moments
    uint64_t cpu, rsp, rdp; // how long each worked between them
    uint64_t whole;         // end - start, less the time in which everything only waited for the video beam
} glow64_frame_times;

typedef struct {
    uint32_t index; // counts the pictures shown, from 0
    const glow64_rdram *rdram;
    glow64_framebuffer framebuffer;         // of width 0 when a capture's frame has no video set up
    glow64_wraps wraps;                     // in the drawing of this picture
    uint64_t rsp_cycles;                    // that the RSP worked since the previous frame
    uint32_t video[GLOW64_VIDEO_REGISTERS]; // the video interface's registers, from VI_CONTROL on
    glow64_frame_times times;               // all zero unless this is a ROM on the console clock
    uint32_t field; // the video field in which it came on screen, counted from some moment before the first frame
} glow64_frame;

// The bits of a controller's reply.
typedef enum {
    GLOW64_BUTTON_A = 0x8000,
    GLOW64_BUTTON_B = 0x4000,
    GLOW64_BUTTON_Z = 0x2000,
    GLOW64_BUTTON_START = 0x1000,
    GLOW64_BUTTON_UP = 0x0800,
    GLOW64_BUTTON_DOWN = 0x0400,
    GLOW64_BUTTON_LEFT = 0x0200,
    GLOW64_BUTTON_RIGHT = 0x0100,
    GLOW64_BUTTON_L = 0x0020,
    GLOW64_BUTTON_R = 0x0010,
    GLOW64_BUTTON_C_UP = 0x0008,
    GLOW64_BUTTON_C_DOWN = 0x0004,
    GLOW64_BUTTON_C_LEFT = 0x0002,
    GLOW64_BUTTON_C_RIGHT = 0x0001,
} glow64_button;

typedef struct {
    uint16_t buttons;
    int8_t stick_x, stick_y;
} glow64_controller;

enum { GLOW64_PORTS = 4 };

typedef enum { GLOW64_PROCESSOR_CPU, GLOW64_PROCESSOR_RSP, GLOW64_PROCESSOR_RDP } glow64_processor;

// A time in which one processor worked without a pause.
typedef struct {
    glow64_processor processor;
    uint64_t start, end;
    uint32_t overlay; // for the RSP: the address in RDRAM from which it last loaded code, or 0
} glow64_span;

// Hears how a ROM spends its time on the console clock. Either callback may be NULL. Work is reported before the
// picture that it went into is shown, except for a span that is still under way then.
typedef struct {
    void *user;
    void (*span)(void *user, const glow64_span *span);
    // The CPU worked for `cycles`, until `time`, and was then at this address, as glow64/symbols.h takes it.
    void (*sample)(void *user, uint64_t time, uint32_t cycles, uintptr_t address);
} glow64_profiler;

// Every callback may be NULL.
typedef struct {
    unsigned threads; // as in glow64_rdp_desc
    bool track_wraps;
    glow64_rdp_observer rdp;

    void *user;
    // A picture is shown. Returning false ends the playback, successfully.
    bool (*show)(void *user, const glow64_frame *frame);
    // The source printed this, by debugf or ISViewer. Returning false ends the playback, successfully.
    bool (*print)(void *user, const char *text, size_t length);
    // The state of the first controller, once `frames_shown` pictures have been shown.
    glow64_controller (*controller)(void *user, uint32_t frames_shown);
    // The call stack, innermost first, from which a program queued the draw or RSP kernel that runs next. A ROM's are
    // the addresses of a glow64_call_stack.
    void (*caller)(void *user, const void *const *return_addresses, size_t count);
    // Stacks are slow to take: outside blocks, none is taken until this many pictures have been shown.
    uint32_t callers_from_frame;
    // The RSP has just moved `size` consecutive bytes from RDRAM to DMEM, or back. Each row of a transfer is one call.
    void (*rsp_dma)(void *user, uint32_t rdram_address, uint32_t size, bool to_rdram);
    // Comes before any other call, with the memory that the RDP and RSP will work on. Any callback may read it.
    void (*start)(void *user, const glow64_rdram *rdram);
    // The source did something that goes wrong on a console. The same hazard may come many times. Without this
    // callback, none is looked for.
    void (*hazard)(void *user, const glow64_hazard *hazard);
    // As `controller`, and used in its place, for each port from 0 to 3 that has one plugged in.
    glow64_controller (*controllers)(void *user, unsigned port, uint32_t frames_shown);
    // Asked just before `show`: whether it will look at this frame's pixels or wraps. If not, they may not be drawn.
    bool (*looks_at)(void *user, uint32_t frame_index);
    glow64_profiler profiler;
    // The RSP has worked this many of its cycles on what the latest `caller` queued. It comes only along with `caller`.
    void (*rsp_worked)(void *user, uint64_t cycles);
} glow64_playback;
