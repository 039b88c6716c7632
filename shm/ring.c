#include "shm/ring.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/clock.h"
#include "base/file.h"

#define NAME_PREFIX "shadow-os."

enum {
    HEADER_SIZE = 4096,
    CACHE_LINE = 64,
    BATCH = 64 << 10,   /* this much wakes the consumer, and this much it gives back at a time */
    GROWTH = 256 << 10, /* a short run pays only for the pages that it fills */
};

/* Positions count bytes since the start and never wrap. */
struct ring_header {
    _Alignas(CACHE_LINE) _Atomic uint64_t reserved;
    _Atomic uint64_t backed; /* how much of the first lap has memory behind it */
    _Alignas(CACHE_LINE) _Atomic uint64_t released;
    _Alignas(CACHE_LINE) _Atomic uint32_t consumer_asleep;
    _Atomic uint32_t producers_asleep;
    _Atomic uint32_t closed;
};

/* Free space is all zeros. Otherwise a tracee's bytes, left from the last lap, could pass for a
 * published slot. */
struct slot {
    _Atomic uint32_t length; /* 0 until published */
    uint32_t size;
    char record[];
};

static void futex_sleep(_Atomic uint32_t *asleep, int64_t timeout)
{
    struct timespec time = clock_to_timespec(timeout);
    syscall(SYS_futex, asleep, FUTEX_WAIT, 1, &time);
}

static void futex_wake(_Atomic uint32_t *asleep)
{
    if (atomic_load(asleep) && atomic_exchange(asleep, 0))
        syscall(SYS_futex, asleep, FUTEX_WAKE, INT_MAX);
}

static struct slot *slot_at(const struct ring *ring, uint64_t position)
{
    return (struct slot *)(ring->data + position % ring->size);
}

static int map_ring(struct ring *ring, size_t size, struct error *error)
{
    int access = PROT_READ | PROT_WRITE;
    char *base = mmap(NULL, HEADER_SIZE + 2 * size, access, MAP_SHARED, ring->fd, 0);
    if (base == MAP_FAILED)
        return error_errno(error, "cannot map the event ring");
    ring->header = (struct ring_header *)base;
    ring->data = base + HEADER_SIZE;
    ring->size = size;
    if (mmap(ring->data + size, size, access, MAP_SHARED | MAP_FIXED, ring->fd, HEADER_SIZE) ==
        MAP_FAILED)
        return error_errno(error, "cannot map the event ring");
    return 0;
}

/* A live ring is locked, through a descriptor that all its processes share. */
static void remove_abandoned_rings(void)
{
    auto_closedir DIR *directory = opendir("/dev/shm");
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        if (entry->d_type != DT_REG || !text_starts_with(entry->d_name, NAME_PREFIX))
            continue;
        auto_close int fd = shm_open(entry->d_name, O_RDONLY | O_NONBLOCK, 0);
        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
            shm_unlink(entry->d_name);
    }
}

static int create_object(struct ring *ring, size_t size, struct error *error)
{
    struct rlimit longest; /* past it, ftruncate would kill us without a word */
    if (getrlimit(RLIMIT_FSIZE, &longest) == 0 && longest.rlim_cur < HEADER_SIZE + size)
        return error_set(error, "`ulimit -f` is too low for an event ring of %zu MB", size >> 20);
    snprintf(ring->name, sizeof ring->name, "/" NAME_PREFIX "%d.%" PRIx64, getpid(), clock_now());
    ring->fd = shm_open(ring->name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (ring->fd < 0 || flock(ring->fd, LOCK_SH) < 0 ||
        ftruncate(ring->fd, (off_t)(HEADER_SIZE + size)) < 0 ||
        fallocate(ring->fd, 0, 0, HEADER_SIZE) < 0)
        return error_errno(error, "cannot make the event ring in /dev/shm");
    return map_ring(ring, size, error);
}

int ring_create(struct ring *ring, size_t size, struct error *error)
{
    *ring = (struct ring){.fd = -1};
    static bool has_tidied;
    if (!has_tidied)
        remove_abandoned_rings();
    has_tidied = true;
    int result = create_object(ring, size, error);
    if (result < 0)
        ring_destroy(ring);
    return result;
}

int ring_attach(struct ring *ring, int fd, struct error *error)
{
    *ring = (struct ring){.fd = fd};
    struct stat status;
    if (fstat(fd, &status) < 0 || status.st_size < HEADER_SIZE + RING_SMALLEST)
        return error_set(error, "descriptor %d is not an event ring", fd);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return map_ring(ring, status.st_size - HEADER_SIZE, error);
}

void ring_destroy(struct ring *ring)
{
    if (ring->header)
        munmap(ring->header, HEADER_SIZE + 2 * ring->size);
    if (ring->name[0] && ring->fd >= 0)
        shm_unlink(ring->name);
    close_fd(&ring->fd);
    ring->header = NULL;
}

/* A write to a page that a full /dev/shm cannot supply is SIGBUS. Asking first makes it an error.
 */
static int back_with_memory(struct ring *ring, uint64_t end)
{
    uint64_t backed = atomic_load_explicit(&ring->header->backed, memory_order_acquire);
    if (end <= backed || backed == ring->size)
        return 0;
    uint64_t wanted = MIN(roundup(end, GROWTH), ring->size);
    off_t offset = (off_t)(HEADER_SIZE + backed);
    if (TEMP_FAILURE_RETRY(fallocate(ring->fd, 0, offset, (off_t)(wanted - backed))) < 0)
        return -1;
    atomic_compare_exchange_strong(&ring->header->backed, &backed, wanted);
    return 0;
}

static bool has_room(const struct ring *ring, uint64_t end)
{
    return end <= atomic_load(&ring->header->released) + ring->size;
}

static int wait_for_room(struct ring *ring, uint64_t end)
{
    struct ring_header *header = ring->header;
    while (!has_room(ring, end)) {
        atomic_store(&header->producers_asleep, 1);
        if (atomic_load(&header->closed)) {
            errno = EPIPE;
            return -1;
        }
        futex_wake(&header->consumer_asleep);
        if (!has_room(ring, end))
            futex_sleep(&header->producers_asleep, SECOND);
    }
    return 0;
}

void *ring_reserve(struct ring *ring, size_t capacity)
{
    if (capacity > RING_RECORD_LIMIT) {
        errno = EMSGSIZE;
        return NULL;
    }
    size_t size = roundup(sizeof(struct slot) + capacity, sizeof(struct slot));
    uint64_t start = atomic_load_explicit(&ring->header->reserved, memory_order_relaxed);
    do {
        if (wait_for_room(ring, start + size) < 0 || back_with_memory(ring, start + size) < 0)
            return NULL;
    } while (!atomic_compare_exchange_weak(&ring->header->reserved, &start, start + size));

    if (start / BATCH != (start + size) / BATCH)
        futex_wake(&ring->header->consumer_asleep);
    struct slot *slot = slot_at(ring, start);
    slot->size = size;
    return slot->record;
}

size_t ring_room(const struct ring *ring)
{
    return ring->size -
           (atomic_load(&ring->header->reserved) - atomic_load(&ring->header->released));
}

void ring_wait_until_read(struct ring *ring)
{
    wait_for_room(ring, atomic_load(&ring->header->reserved) + ring->size);
}

void ring_publish(void *record, size_t length)
{
    struct slot *slot = (struct slot *)record - 1;
    atomic_store_explicit(&slot->length, length, memory_order_release);
}

void ring_close(struct ring *ring)
{
    atomic_store(&ring->header->closed, 1);
    futex_wake(&ring->header->consumer_asleep);
    futex_wake(&ring->header->producers_asleep);
}

bool ring_is_closed(const struct ring *ring)
{
    return atomic_load(&ring->header->closed);
}

static void release_consumed(struct ring *ring)
{
    if (ring->released == ring->position)
        return;
    memset(slot_at(ring, ring->released), 0, ring->position - ring->released);
    ring->released = ring->position;
    atomic_store(&ring->header->released, ring->position);
    futex_wake(&ring->header->producers_asleep);
}

static struct slot *published_slot(const struct ring *ring)
{
    /* Looking at a page that nobody has reserved would fault it in without asking. */
    if (ring->position < ring->size && ring->position >= atomic_load(&ring->header->reserved))
        return NULL;
    struct slot *slot = slot_at(ring, ring->position);
    return atomic_load_explicit(&slot->length, memory_order_acquire) ? slot : NULL;
}

const void *ring_next(struct ring *ring, size_t *length)
{
    if (ring->position - ring->released >= BATCH)
        release_consumed(ring);
    const struct slot *slot = published_slot(ring);
    if (!slot)
        return NULL;
    /* The producer may be the gateway, which could have been taken over. */
    size_t size = *(const volatile uint32_t *)&slot->size;
    size =
        roundup(MIN(MAX(size, 2 * sizeof *slot), RING_RECORD_LIMIT + sizeof *slot), sizeof *slot);
    *length = MIN(atomic_load_explicit(&slot->length, memory_order_relaxed), size - sizeof *slot);
    ring->position += size;
    return slot->record;
}

bool ring_has_next(struct ring *ring)
{
    release_consumed(ring);
    return published_slot(ring);
}

bool ring_wait(struct ring *ring, int64_t timeout)
{
    struct ring_header *header = ring->header;
    release_consumed(ring);
    atomic_store(&header->consumer_asleep, 1);
    bool closed = atomic_load(&header->closed);
    if (published_slot(ring))
        return true;
    if (!closed)
        futex_sleep(&header->consumer_asleep, timeout);
    return !closed;
}
