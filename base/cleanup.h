/* Scope owns resources. A variable marked auto_* is released when it goes out of scope, with errno
 * left alone, and take_*() is the visible hand-over to a longer-lived owner. */
#pragma once

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEANUP(function) __attribute__((cleanup(function)))

#define auto_close CLEANUP(close_fd)
#define auto_free CLEANUP(free_pointer)
#define auto_fclose CLEANUP(close_stream)
#define auto_closedir CLEANUP(close_directory)

static inline int take_fd(int *fd)
{
    int taken = *fd;
    *fd = -1;
    return taken;
}

#define take_pointer(address)                                                                      \
    ({                                                                                             \
        __auto_type from_ = (address);                                                             \
        __auto_type taken_ = *from_;                                                               \
        *from_ = NULL;                                                                             \
        taken_;                                                                                    \
    })

static inline void close_fd(int *fd)
{
    int saved = errno;
    if (*fd >= 0)
        close(take_fd(fd));
    errno = saved;
}

static inline void free_pointer(void *variable)
{
    free(*(void **)variable);
}

static inline void close_stream(FILE **stream)
{
    int saved = errno;
    if (*stream)
        fclose(*stream);
    errno = saved;
}

static inline void close_directory(DIR **directory)
{
    int saved = errno;
    if (*directory)
        closedir(*directory);
    errno = saved;
}
