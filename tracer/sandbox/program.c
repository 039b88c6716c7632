#include "tracer/sandbox/program.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "base/capabilities.h"
#include "base/confine.h"
#include "tracer/messages.h"
#include "tracer/sandbox/command.h"
#include "tracer/sandbox/filter.h"

static int drop_privileges(struct error *error)
{
    uint32_t kept = capabilities_in_sandbox();
    for (unsigned capability = 0;; capability++) {
        if (capability < 32 && (kept >> capability & 1))
            continue;
        if (prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0)
            continue;
        if (errno == EINVAL)
            break; /* past the last one that this kernel has */
        return error_errno(error, "cannot drop capabilities");
    }
    return confine_privileges(kept, error);
}

/* An earlier run may have left a link on the way, and until we drop our privileges it could lead
 * through init's descriptors. */
static bool enter(const char *path)
{
    struct open_how how = {O_PATH | O_DIRECTORY | O_CLOEXEC, .resolve = RESOLVE_NO_MAGICLINKS};
    auto_close int directory = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    return directory >= 0 && fchdir(directory) == 0;
}

static int prepare(const struct blueprint *blueprint, int terminal, struct error *error)
{
    const char *directory = blueprint->layout.working_directory;
    if (descriptors_install(&blueprint->descriptors, terminal, error) < 0)
        return -1;
    if (!enter(directory))
        return error_errno(error, "cannot enter the working directory %s in the sandbox",
                           directory);
    struct rlimit size;
    if (blueprint->largest_file && getrlimit(RLIMIT_FSIZE, &size) == 0 &&
        size.rlim_cur > (rlim_t)blueprint->largest_file &&
        setrlimit(RLIMIT_FSIZE,
                  &(struct rlimit){blueprint->largest_file, blueprint->largest_file}) < 0)
        return error_errno(error, "cannot limit the size of files");
    return drop_privileges(error);
}

static int await_tracer(int channel, struct error *error)
{
    struct message go;
    /* init is not dumpable, and nobody could trace its child either. */
    if (prctl(PR_SET_DUMPABLE, 1, 0, 0, 0) < 0 || channel_send(channel, MESSAGE_READY, 0, -1) < 0 ||
        channel_receive(channel, &go) < 0)
        return error_set(error, "the tracer has gone");
    return filter_install(go.fd, error);
}

void program_main(const struct blueprint *blueprint, int channel, int terminal)
{
    struct error error;
    struct command command = {0};
    if (prepare(blueprint, terminal, &error) < 0)
        channel_fail(channel, STATUS_FAILED, &error);
    int status = command_find(&command, blueprint->command, blueprint->testing, &error);
    if (status)
        channel_fail(channel, status, &error);
    if (grants_enforce(&blueprint->grants, command.path, &error) < 0 ||
        await_tracer(channel, &error) < 0)
        channel_fail(channel, STATUS_FAILED, &error);

    char *const nothing[] = {NULL}, *const *variables = blueprint->environment.kept.items;
    sigprocmask(SIG_SETMASK, &blueprint->signal_mask, NULL);
    status = command_execute(&command, variables ? variables : nothing, &error);
    channel_fail(channel, status, &error);
}
