#include "ui/decode/commands.h"

#include <linux/futex.h>
#include <linux/ioctl.h>

void commands_show(struct walk *walk)
{
    if (walk->signature.command)
        emit_name(&walk->emitter, walk->signature.command);
    else
        emit_unknown(&walk->emitter, (uint32_t)walk_register(walk), walk->signature.prefix);
}

void commands_show_ioctl(struct walk *walk)
{
    static const char *const directions[] = {
        [_IOC_NONE] = "_IOC(_IOC_NONE, ",
        [_IOC_READ] = "_IOC(_IOC_READ, ",
        [_IOC_WRITE] = "_IOC(_IOC_WRITE, ",
        [_IOC_READ | _IOC_WRITE] = "_IOC(_IOC_READ|_IOC_WRITE, ",
    };
    struct emitter *emitter = &walk->emitter;
    uint32_t command = walk_register(walk);
    if (walk->signature.command || emitter->is_json) {
        commands_show(walk);
        return;
    }
    emit_prefix(emitter, directions[_IOC_DIR(command)]);
    emit_hex(emitter, _IOC_TYPE(command));
    emit_hex(emitter, _IOC_NR(command));
    emit_hex(emitter, _IOC_SIZE(command));
    put(emitter, ")");
}

void commands_show_futex(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    if (!walk->signature.command) {
        commands_show(walk);
        return;
    }
    enum group outer = emit_open(emitter, GROUP_FLAGS);
    emit_word(emitter);
    put(emitter, walk->signature.command);
    if (walk_register(walk) & FUTEX_PRIVATE_FLAG)
        put(emitter, "_PRIVATE");
    emit_word_end(emitter);
    if (walk_register(walk) & FUTEX_CLOCK_REALTIME)
        emit_name(emitter, "FUTEX_CLOCK_REALTIME");
    emit_close(emitter, outer);
}
