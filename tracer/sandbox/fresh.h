/* The directories that the sandbox does not take from the host: /dev, /proc, /run and /sys. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Mounts one of them, by its path inside, below the working directory, which is the new root. */
int fresh_mount(const char *path, struct error *error);

/* The path inside of the device with this number, or NULL if the sandbox does not have it. */
const char *fresh_device_path(dev_t device);
