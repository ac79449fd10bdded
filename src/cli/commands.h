// The commands of the glow64 program, one file each. Each takes the arguments from its own name on.
#pragma once

typedef enum { STATUS_OK = 0, STATUS_DIFFERENT = 1, STATUS_ERROR = 2 } exit_status;

exit_status command_init(int argc, char **argv);
exit_status command_list(int argc, char **argv);
exit_status command_render(int argc, char **argv);
exit_status command_replay(int argc, char **argv);
exit_status command_compile(int argc, char **argv);
exit_status command_rom(int argc, char **argv);
exit_status command_rsp(int argc, char **argv);
exit_status command_test(int argc, char **argv);
exit_status command_diff(int argc, char **argv);
exit_status command_inspect(int argc, char **argv);
exit_status command_profile(int argc, char **argv);
exit_status command_verify(int argc, char **argv);
exit_status command_bench(int argc, char **argv);

// glow64 --makefile
exit_status print_makefile_path(void);
