#include "io/file.h"

#include "base/bits.h"
#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns 0 or an errno, which is EFBIG beyond the limit.
static int read_all(int file, size_t limit, glow64_bytes *bytes) {
    struct stat status;
    if (fstat(file, &status)) return errno;
    if (S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit) return EFBIG;
    // One byte more than expected shows whether the file has ended.
    for (size_t capacity = (size_t)status.st_size + 1;; capacity = 2 * capacity + 4096) {
        if (capacity > limit) capacity = limit + 1;
        uint8_t *grown = realloc(bytes->data, capacity);
        if (!grown) return ENOMEM;
        bytes->data = grown;
        while (bytes->size < capacity) {
            ssize_t count = read(file, grown + bytes->size, capacity - bytes->size);
            if (count < 0) return errno;
            if (count == 0) return grown[bytes->size] = 0;
            bytes->size += (size_t)count;
        }
        if (bytes->size > limit) return EFBIG;
    }
}

bool glow64_read_descriptor(int file, const char *path, size_t limit, const char *kind, glow64_bytes *bytes,
                            glow64_error *error) {
    *bytes = (glow64_bytes){0};
    int cause = file < 0 ? errno : read_all(file, limit, bytes);
    if (!cause) return true;
    free(bytes->data);
    *bytes = (glow64_bytes){0};
    if (cause != EFBIG) return glow64_fail(error, "cannot read %s: %s", path, strerror(cause));
    bool in_mib = limit >= 1 << 20;
    return glow64_fail(error, "%s is too large: the limit for %s is %zu %s", path, kind, in_mib ? limit >> 20 : limit,
                       in_mib ? "MiB" : "bytes");
}

bool glow64_read_file(const char *path, size_t limit, const char *kind, glow64_bytes *bytes, glow64_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool whole = glow64_read_descriptor(file, path, limit, kind, bytes, error);
    if (file >= 0) close(file);
    return whole;
}

static atomic_int writes_in_progress, interrupted_by;

static void end_if_interrupted(void) {
    if (!interrupted_by || writes_in_progress) return;
    signal(interrupted_by, SIG_DFL);
    kill(getpid(), interrupted_by);
}

static void note_interrupt(int number) {
    interrupted_by = number;
    end_if_interrupted();
}

void glow64_finish_writes_on_interrupt(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        if (before.sa_handler == SIG_IGN) continue; // as under nohup
        sigaction(signals[i], &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, NULL);
    }
}

// These three return 0 or an errno.
static int write_and_close(int file, const uint8_t *data, size_t size) {
    int cause = 0;
    for (size_t done = 0; done < size && !cause;) {
        ssize_t count = write(file, data + done, size - done);
        if (count < 0) cause = errno;
        done += (size_t)count;
    }
    return close(file) && !cause ? errno : cause;
}

static int write_in_place(const char *path, const void *data, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : write_and_close(file, data, size);
}

static int write_and_rename(const char *path, const struct stat *old, const void *data, size_t size) {
    static atomic_uint serial;
    char *temporary =
        glow64_format("%.*s.glow64-%d-%u.tmp", (int)(glow64_file_name(path) - path), path, getpid(), serial++);
    writes_in_progress++;
    int file = interrupted_by ? -1 : open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int cause = interrupted_by ? EINTR : errno;
    if (file >= 0) {
        if (old) fchmod(file, old->st_mode & 0777);
        cause = write_and_close(file, data, size);
        if (!cause && rename(temporary, path)) cause = errno;
        if (cause) unlink(temporary);
    }
    writes_in_progress--;
    end_if_interrupted();
    free(temporary);
    return cause;
}

bool glow64_write_file(const char *path, const void *data, size_t size, glow64_error *error) {
    struct stat old;
    int cause;
    if (stat(path, &old)) {
        cause = write_and_rename(path, NULL, data, size);
    } else if (!S_ISREG(old.st_mode)) {
        cause = write_in_place(path, data, size);
    } else {
        char *target = realpath(path, NULL);
        cause = !target || access(target, W_OK) ? errno : write_and_rename(target, &old, data, size);
        free(target);
    }
    return !cause || glow64_fail(error, "cannot write %s: %s", path, strerror(cause));
}

bool glow64_make_folder(const char *path, glow64_error *error) {
    char *prefix = glow64_format("%s/", path);
    int cause = *path ? 0 : ENOENT;
    for (char *slash = strchr(prefix + 1, '/'); slash && !cause; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat status;
        if (mkdir(prefix, 0777)) cause = errno;
        if (cause && !stat(prefix, &status)) cause = S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
        *slash = '/';
    }
    free(prefix);
    return !cause || glow64_fail(error, "cannot make the folder %s: %s", path, strerror(cause));
}
