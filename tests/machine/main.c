#include "machine/cartridge.h"

int main(void) { return run_device_tests() + run_ending_tests(); }
