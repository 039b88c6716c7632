#include "policy/current.h"

#define URCU_INLINE_SMALL_FUNCTIONS
#include <urcu/urcu-memb.h>

static struct policy *current;

void policy_publish(struct policy *policy)
{
    auto_policy struct policy *previous = rcu_xchg_pointer(&current, policy);
    if (previous)
        urcu_memb_synchronize_rcu();
}

void policy_reader_join(void)
{
    urcu_memb_register_thread();
}

void policy_reader_leave(void)
{
    urcu_memb_unregister_thread();
}

const struct policy *policy_read_begin(void)
{
    urcu_memb_read_lock();
    return rcu_dereference(current);
}

void policy_read_end(void)
{
    urcu_memb_read_unlock();
}
