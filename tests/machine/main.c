#include "machine/cartridge.h"

int main(void) { return run_cpu_tests() + run_fpu_tests() + run_device_tests() + run_ending_tests(); }
