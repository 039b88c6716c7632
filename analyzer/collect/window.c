#include "analyzer/collect/window.h"

#include <sys/param.h>

size_t window_size_at(const struct window *window, uint64_t base)
{
    return MIN(window->size - base, window_step(window) + WINDOW_OVERLAP);
}

/* Reading one would fill the page cache with zeros. */
static bool is_hole(int fd, uint64_t base, size_t size)
{
    off_t data = lseek(fd, (off_t)base, SEEK_DATA);
    return data < 0 ? errno == ENXIO : (uint64_t)data >= base + size;
}

struct bytes window_at(struct window *window, uint64_t base)
{
    size_t size = window_size_at(window, base);
    if (window->fd < 0 || (window->base == base && window->held.size))
        return buffer_bytes(&window->held);
    window->held.size = 0;
    char *data = buffer_reserve(&window->held, size);
    ssize_t got =
        base && is_hole(window->fd, base, size) ? 0 : pread(window->fd, data, size, (off_t)base);
    if (got < 0)
        window->failure = errno;
    else
        memset(data + got, 0, size - got);
    window->base = base;
    window->held.size = got < 0 ? 0 : size;
    return buffer_bytes(&window->held);
}
