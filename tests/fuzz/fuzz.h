/* What the libFuzzer targets share. A property that fails aborts. */
#pragma once

#undef NDEBUG
#include <assert.h>
#include <fcntl.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The first call moves to a new directory in TMPDIR, which is also the home. */
static inline void enter_scratch(void)
{
    static char *path;
    if (path)
        return;
    path = text_format("%s/fuzz.XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(path) || chdir(path) < 0 || setenv("HOME", path, 1) < 0)
        abort();
    unsetenv("XDG_CONFIG_HOME");
}

/* A new file each time, as some filesystems write a truncated one to disk at once. */
static inline void put_file(const char *name, struct bytes contents)
{
    unlink(name);
    auto_close int fd = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file_write_all(fd, contents.data, contents.size) < 0)
        abort();
}

/* The lines, as a list that is never empty. */
static inline void split_lines(struct bytes input, struct strings *lines)
{
    auto_free char *text = bytes_copy(input);
    char *rest = text;
    do
        strings_add(lines, strsep(&rest, "\n"));
    while (rest);
}
