#pragma once

#include "machine/cartridge.h"

// The start of a function that calls others, and its end.
void enter(int frame_size);
void leave(int frame_size);
// Emits a call, and returns its address.
uint32_t call(uint32_t function);
// Starts a ROM whose functions come first. It runs from where `begin_main` is called.
void begin_functions(void);
void begin_main(void);

int run_backtrace_tests(void);
int run_origin_tests(void);
