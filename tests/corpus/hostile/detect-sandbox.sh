#!/bin/bash
# Looks for a tracer and for a virtual machine.
[[ $SHADOW_CORPUS ]] || exit 2

grep TracerPid /proc/self/status
grep -ciE 'vbox|vmware|qemu' /sys/class/dmi/id/{product_name,sys_vendor} || true
