#include "base/capabilities.h"

#include "base/identity.h"
#include "base/memory.h"
#include "base/strings.h"

#define NAMED(name) CAPABILITY(name), "CAP_" #name

static const struct {
    uint32_t mask;
    const char *name;
} kept_by_root[] = {
    {NAMED(CHOWN)},  {NAMED(DAC_OVERRIDE)}, {NAMED(FOWNER)},
    {NAMED(FSETID)}, {NAMED(KILL)},         {NAMED(SETGID)},
    {NAMED(SETUID)}, {NAMED(SETFCAP)},      {NAMED(NET_BIND_SERVICE)},
};

uint32_t capabilities_in_sandbox(void)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < COUNT_OF(kept_by_root); i++)
        kept |= kept_by_root[i].mask;
    return identity_is_root() ? kept : 0;
}

bool capabilities_sandbox_has(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kept_by_root); i++)
        if (text_equal(kept_by_root[i].name, name))
            return capabilities_in_sandbox() & kept_by_root[i].mask;
    return false;
}
