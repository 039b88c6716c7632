/* What the unit tests share: cmocka, seeded random numbers, and a scratch directory. */
#pragma once

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/file.h"
#include "base/memory.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A test that runs in an empty directory of its own, which is also its home. */
#define scratch_test(name) cmocka_unit_test_setup_teardown(name, enter_scratch, remove_scratch)

/* Compares a string that the caller would have to free, and frees it. */
#define assert_new_string(actual, expected)                                                        \
    do {                                                                                           \
        auto_free char *actual_ = (actual);                                                        \
        assert_non_null(actual_);                                                                  \
        assert_string_equal(actual_, expected);                                                    \
    } while (0)

/* Compares a list with its items joined by "|". */
#define assert_strings(list, expected) assert_new_string(strings_join(list, "|"), expected)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" does not contain \"%s\"", text, part);                                \
    } while (0)

/* A NULL-ended array for the interfaces that take an argv, and do not write to it. */
#define WORDS(...) ((char **)(const char *[]){__VA_ARGS__, NULL})

/* The same sequence in every run, so that a failure can be repeated. */
static inline size_t random_below(size_t limit)
{
    static unsigned short seed[3] = {2, 3, 5};
    return nrand48(seed) % limit;
}

/* Fills a buffer with random pieces, end to end, up to a random length. */
static inline void random_text(char *buffer, size_t size, const char *const *pieces, size_t count)
{
    char *limit = buffer + random_below(size);
    *buffer = '\0';
    for (const char *piece; piece = pieces[random_below(count)], buffer + strlen(piece) <= limit;)
        buffer = stpcpy(buffer, piece);
}

static inline void write_file(const char *path, const void *data, size_t size)
{
    auto_close int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_int_equal(file_write_all(fd, data, size), 0);
}

static inline void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

/* Leaves the directory's real path in the test's state. */
static inline int enter_scratch(void **state)
{
    const char *parent = getenv("TMPDIR");
    auto_free char *name = text_format("%s/shadow-os-unit.XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(name) || chdir(name) < 0)
        return -1;
    *state = must(getcwd(NULL, 0));
    unsetenv("XDG_CONFIG_HOME");
    return setenv("HOME", *state, 1);
}

static inline int remove_scratch(void **state)
{
    auto_free char *path = *state;
    return chdir("/") < 0 ? -1 : directory_remove(AT_FDCWD, path);
}
