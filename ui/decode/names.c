#include "ui/decode/names.h"

const char *names_find(enum syscall_arg kind, uint64_t value)
{
    const struct name *name = names_of_kinds[kind].items;
    while (name->text && name->value != value)
        name++;
    return name->text;
}

void names_add_flags(struct emitter *emitter, enum syscall_arg kind, uint64_t value)
{
    uint64_t taken = 0;
    for (const struct name *name = names_of_kinds[kind].items; name->text; name++) {
        if ((value & name->mask) != name->value || (taken & name->mask))
            continue;
        emit_name(emitter, name->text);
        taken |= name->mask;
    }
    if (value & ~taken)
        emit_unknown(emitter, value & ~taken, taken ? NULL : names_of_kinds[kind].prefix);
}

void names_show(struct emitter *emitter, enum syscall_arg kind, uint64_t value)
{
    const struct names *names = &names_of_kinds[kind];
    if (names->are_flags) {
        enum group outer = emit_open(emitter, GROUP_FLAGS);
        names_add_flags(emitter, kind, value);
        emit_close(emitter, outer);
        return;
    }
    const char *name = names_find(kind, value);
    if (name)
        emit_name(emitter, name);
    else if (names->prefix)
        emit_unknown(emitter, value, names->prefix);
    else
        emit_unsigned(emitter, value);
}
