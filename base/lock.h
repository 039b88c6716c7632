#pragma once

#include <pthread.h>

#include "base/cleanup.h"

/* Holds a mutex until the end of the scope. */
#define HOLD(mutex)                                                                                \
    CLEANUP(lock_release) __attribute__((unused)) pthread_mutex_t *held_ = lock_take(mutex)

static inline pthread_mutex_t *lock_take(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lock_release(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}
