#pragma once

#include "machine/cartridge.h"

#define EXTENDED(value) ((uint64_t)(int32_t)(value))

// Leaves the last exception's CAUSE, EPC and bad address in T0 to T2, and goes on at K0 in kernel mode.
void install_recorder(void);

int run_instruction_tests(void);
int run_block_tests(void);
int run_fpu_tests(void);
int run_address_tests(void);
int run_cache_tests(void);
int run_time_tests(void);
int run_native_tests(void);
