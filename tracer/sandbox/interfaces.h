/* In init: the sandbox's loopback, and the tap through which it reaches the gateway. */
#pragma once

#include "base/error.h"

#define TUN_DEVICE "/dev/net/tun"

int interfaces_raise_loopback(struct error *error);

/* Makes an interface of a descriptor of TUN_DEVICE that was opened in this network namespace. */
int interfaces_make_tap(int tun, struct error *error);
