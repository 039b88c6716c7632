/* An ordinary user's sandbox maps one uid and one gid. Outside, a call that names any other fails
 * with EPERM, which programs expect; inside, the kernel says EINVAL. */
#pragma once

#include "shm/record.h"

/* Whether the call has to be trapped so that its result can be put right. */
bool owners_concern(int64_t number);

/* The result that the call would have had outside. */
int64_t owners_result(const struct record_syscall *call, int64_t result);
