#include "suites.h"

int main(void) { return (test_timing() | test_audit() | test_describe() | test_history() | test_scenes()) != 0; }
