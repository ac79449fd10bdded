// Each runs one file's tests, and returns how many failed.
#pragma once

int test_timing(void);
int test_audit(void);
int test_describe(void);
int test_history(void);
int test_scenes(void);
