// The pieces of a game's loop, for the tests of time.
#pragma once

#include "machine/cartridge.h"
#include "rdp_words.h"

#include "base/bits.h"

#include <glow64/rsp.h>

// The handlers keep the picture that waits for the screen in READY, and count their calls.
enum { READY = 16, DRAWN, FIELDS, TIMERS, LOOP };
enum { VIDEO_16 = 2, FIRST = 0x100000, SECOND = 0x180000, THIRD = 0x200000, LINE = 640 };
enum { TEXTURE = 0x290000 };
enum { COUNTS_A_FIELD = GLOW64_CPU_HZ / 2 / 60, COUNTS_A_READING = 48 };
#define SP_STATUS (SP_REGISTERS + 16)
#define DP_STATUS (DP_REGISTERS + 12)

static inline uint32_t in_rdram(uint32_t physical) { return 0xA0000000 | physical; }

// Starts a ROM whose handlers do what libdragon's do. The video interrupt swaps READY in, and the RDP's makes DRAWN
// ready.
void begin_game(glow64_clock clock);
void hand_over(uint32_t buffer); // as display_show does
void work(uint32_t laps);        // of three cycles each
void wait_until_shown(void);
void read_count(unsigned rd);
void load_microcode(const uint32_t *words, size_t count);

#define FILL(image, rows)                                                                                              \
    IMAGE(COLOR, SIZE_16, 320, image), SCISSOR(320, 240), MODES(FILL, 0), COLOR(FILL, 0xF801F801),                     \
        RECTANGLE(0, 0, 319, (rows)-1)

// The RSP's instructions.
#define RSP_IMMEDIATE(opcode, rt, rs, value) ((uint32_t)(opcode) << 26 | (rs) << 21 | (rt) << 16 | ((value)&0xFFFF))
#define RSP_SET(rt, value) RSP_IMMEDIATE(LUI, rt, ZERO, (value) >> 16), RSP_IMMEDIATE(ORI, rt, rt, value)
#define RSP_READ(rt, index) RSP_IMMEDIATE(COP0, rt, MOVE_FROM, (index) << 11)
#define RSP_WRITE(index, rt) RSP_IMMEDIATE(COP0, rt, MOVE_TO, (index) << 11)
#define RSP_PUT(index, value) RSP_SET(T0, value), RSP_WRITE(index, T0)
#define RSP_WAIT_WHILE(index, bits)                                                                                    \
    RSP_READ(T0, index), RSP_IMMEDIATE(ANDI, T0, T0, bits), RSP_IMMEDIATE(BNE, ZERO, T0, -3), 0
#define RSP_FETCH(to, from, size)                                                                                      \
    RSP_PUT(GLOW64_SP_MEM_ADDR, to), RSP_PUT(GLOW64_SP_DRAM_ADDR, from), RSP_PUT(GLOW64_SP_RD_LEN, (size)-1),          \
        RSP_WAIT_WHILE(GLOW64_SP_DMA_BUSY, 1)
#define MICROCODE(...) load_microcode((const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

int run_steady_tests(void);
int run_console_tests(void);
int run_picture_tests(void);
int run_race_tests(void);
