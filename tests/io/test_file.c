#include "testing.h"

#include "io/file.h"
#include "io/text.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[] = "scratch-XXXXXX";

static int enter_scratch(void **state) {
    (void)state;
    return !mkdtemp(scratch) || chdir(scratch);
}

// Fails if a test left a file behind.
static int leave_scratch(void **state) {
    (void)state;
    return chdir("..") || rmdir(scratch);
}

static void assert_holds(const char *path, const char *text) {
    glow64_bytes bytes;
    assert_true(glow64_read_file(path, 100, "a note", &bytes, NULL));
    assert_string_equal((char *)bytes.data, text);
    assert_int_equal(bytes.size, strlen(text));
    free(bytes.data);
}

static size_t count_files(void) {
    DIR *folder = opendir(".");
    size_t count = 0;
    while (folder && readdir(folder)) count++;
    if (folder) closedir(folder);
    return count - 2;
}

TEST(a_file_may_reach_the_limit_but_not_pass_it) {
    glow64_bytes bytes;
    glow64_error error;
    assert_true(glow64_write_file("five", "12345", 5, NULL));
    assert_true(glow64_read_file("five", 5, "a note", &bytes, NULL));
    free(bytes.data);
    assert_false(glow64_read_file("five", 4, "a note", &bytes, &error));
    assert_string_equal(error.message, "five is too large: the limit for a note is 4 bytes");
    assert_false(glow64_read_file("/dev/zero", 1 << 20, "a note", &bytes, &error));
    assert_string_equal(error.message, "/dev/zero is too large: the limit for a note is 1 MiB");
    assert_false(glow64_read_file(".", 1 << 20, "a note", &bytes, &error));
    assert_string_equal(error.message, "cannot read .: Is a directory");
    unlink("five");
}

TEST(a_write_that_fails_leaves_the_old_file_and_nothing_else) {
    assert_true(glow64_write_file("kept", "old", 3, NULL));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, usual.rlim_max});
    glow64_error error;
    bool written = glow64_write_file("kept", "much longer", 11, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_string_equal(error.message, "cannot write kept: File too large");
    assert_holds("kept", "old");
    assert_int_equal(count_files(), 1);
    unlink("kept");
}

TEST(a_write_keeps_a_link_and_the_permissions) {
    assert_true(glow64_write_file("target", "old", 3, NULL));
    assert_int_equal(chmod("target", 0640) | symlink("target", "link"), 0);
    assert_true(glow64_write_file("link", "new", 3, NULL));
    assert_holds("target", "new");
    struct stat status;
    stat("target", &status);
    assert_int_equal(status.st_mode & 0777, 0640);
    unlink("link");
    unlink("target");
}

TEST(folders_are_made_with_their_parents) {
    glow64_error error;
    assert_true(glow64_make_folder("a/b/", NULL));
    assert_true(glow64_make_folder("a/b", NULL));
    assert_true(glow64_write_file("a/b/file", "", 0, NULL));
    assert_false(glow64_make_folder("a/b/file", &error));
    assert_string_equal(error.message, "cannot make the folder a/b/file: Not a directory");
    assert_int_equal(unlink("a/b/file") | rmdir("a/b") | rmdir("a"), 0);
}

TEST(numbers_are_decimal_or_hexadecimal_and_bounded) {
    uint64_t number;
    assert_string_equal(glow64_scan_number("010,", 10, &number), ",");
    assert_int_equal(number, 10);
    assert_string_equal(glow64_scan_number("0x1F", 31, &number), "");
    assert_int_equal(number, 31);
    assert_null(glow64_scan_number("11", 10, &number));
    assert_null(glow64_scan_number("-1", UINT64_MAX, &number));
    assert_null(glow64_scan_number("18446744073709551616", UINT64_MAX, &number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_may_reach_the_limit_but_not_pass_it),
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_write_keeps_a_link_and_the_permissions),
        cmocka_unit_test(folders_are_made_with_their_parents),
        cmocka_unit_test(numbers_are_decimal_or_hexadecimal_and_bounded),
    };
    return cmocka_run_group_tests_name("io", tests, enter_scratch, leave_scratch);
}
