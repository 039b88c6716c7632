/* `doctor`: each check does the real thing, so it cannot disagree with a run. */
#include <fcntl.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sibling.h"
#include "shm/ring.h"
#include "ui/cli/command.h"
#include "ui/cli/launch.h"

static int check_programs(struct invocation *invocation, struct error *error)
{
    (void)invocation;
    static const char *const names[] = {"shadow-tracer", "shadow-analyzer", "shadow-gateway",
                                        "shadow-ui", "shadow-diff"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        auto_free char *path = NULL;
        if (sibling_find(names[i], &path, error) < 0)
            return -1;
    }
    return 0;
}

static int check_state(struct invocation *invocation, struct error *error)
{
    return store_prepare(&invocation->store, error);
}

static int check_ring(struct invocation *invocation, struct error *error)
{
    struct ring ring;
    if (ring_create(&ring, invocation->policy->ring_size_mb << 20, error) < 0)
        return -1;
    int result = fallocate(ring.fd, 0, 0, (off_t)ring.size) < 0
                     ? error_errno(error, "/dev/shm has no room for engine.ring_size_mb")
                     : 0;
    ring_destroy(&ring);
    return result;
}

static int check_sandbox(struct invocation *invocation, struct error *error)
{
    static const char *const words[] = {"run", "-q", "--rm", "--timeout=30", "/bin/sh", "-c", ":"};
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-os");
    options_hand_on(&invocation->options, SCOPE_ANY, &argv);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        strings_add(&argv, words[i]);

    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_errno(error, "cannot make a pipe");
    auto_close int messages = ends[0];
    pid_t pid = sibling_spawn(&argv, environ, (int[]){-1, ends[1], ends[1]}, 3, error);
    close(ends[1]);
    if (pid < 0)
        return -1;

    char said[sizeof error->message] = "";
    file_read_full(messages, said, sizeof said - 1);
    if (launch_wait(pid) == 0)
        return 0;
    const char *cause = text_starts_with(said, "shadow-os: ") ? strchr(said, ' ') + 1 : said;
    return error_set(error, "%.*s", (int)strcspn(cause, "\n"),
                     cause[0] ? cause : "a shell that does nothing failed in it");
}

static const struct {
    const char *name;
    int (*check)(struct invocation *invocation, struct error *error);
} checks[] = {
    {"the policy", invocation_prepare},
    {"the programs that belong beside shadow-os", check_programs},
    {"the state directory", check_state},
    {"shared memory for the event ring", check_ring},
    {"the sandbox: user namespaces, overlayfs, seccomp and ptrace", check_sandbox},
};

int command_doctor(struct invocation *invocation)
{
    bool fine = true;
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        struct error error;
        bool needs_the_others = i == COUNT_OF(checks) - 1;
        if (!fine && (needs_the_others || !invocation->store.path)) {
            print_line(stdout, "skipped  %s", checks[i].name);
        } else if (checks[i].check(invocation, &error) == 0) {
            print_line(stdout, "ok       %s", checks[i].name);
        } else {
            print_line(stdout, "FAILED   %s", checks[i].name);
            print_line(stdout, "         %s", error.message);
            fine = false;
        }
    }
    auto_close int tun = open("/dev/net/tun", O_RDWR | O_CLOEXEC);
    if (fine && tun < 0)
        print_line(stdout,
                   "Without /dev/net/tun (%s), the only network is loopback_only; as root, "
                   "run `modprobe tun; chmod 666 /dev/net/tun`",
                   strerror(errno));
    if (fine)
        print_line(stdout, "This host can run shadow-os. Workspaces go in %s",
                   invocation->store.path);
    return !fine;
}
