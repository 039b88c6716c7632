#include "tracer/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "policy/current.h"
#include "policy/keys.h"
#include "policy/profile.h"
#include "workspace/session.h"

static void announce(struct keeper *keeper, bool accepted, const struct strings *changed,
                     const struct strings *later, const char *remark)
{
    auto_free char *now = strings_join(changed, ", "), *then = strings_join(later, ", ");
    auto_free char *message =
        accepted ? text_format("reloaded the policy: %s%s%s%s%s%s",
                               changed->count ? "changed " : "nothing changed in force", now,
                               later->count ? "; a new run is needed for " : "", then,
                               remark[0] ? "; " : "", remark)
                 : text_format("keeping the previous policy: %s", remark);
    struct record record = {RECORD_RELOAD,
                            .reload = {accepted, bytes_of(now), bytes_of(then), bytes_of(message)}};
    events_send(keeper->crew->events, &record, clock_now());
    if (!keeper->options->quiet || !accepted)
        say("%s", message);
}

static int compile(const struct keeper *keeper, struct policy **fresh, struct error *error)
{
    const struct blueprint *blueprint = keeper->crew->sandbox->blueprint;
    for (size_t i = 0; i < keeper->files.count; i++)
        if (path_is_within_any(keeper->files.items[i], &blueprint->shares))
            return error_set(error, "%s is in a shared path, where the program can write",
                             keeper->files.items[i]);
    if (policy_load(keeper->options, fresh, error) < 0)
        return -1;
    /* An editor may be half way through saving it. */
    if ((*fresh)->has_empty_file)
        return error_set(error, "a policy file is empty");
    if (!(*fresh)->has_file && keeper->policy->has_file)
        return error_set(error, "the policy file is gone");
    denied_resolve(&(*fresh)->denied, &(*fresh)->deny, blueprint->layout.root, true);
    return 0;
}

/* The interface, the loopback and the trust in the sinkhole are settled when a run begins. */
static void hold_back_network_mode(const struct keeper *keeper, struct policy *fresh,
                                   struct strings *later)
{
    enum network_mode first = keeper->crew->sandbox->blueprint->network.mode,
                      old = policy_network_mode(keeper->policy, keeper->options, &(bool){0}),
                      wanted = policy_network_mode(fresh, keeper->options, &(bool){0});
    if (wanted == old || wanted == first ||
        (network_has_gateway(first) && wanted != NETWORK_SINKHOLE))
        return;
    strings_add(later, keeper->options->testing ? "test.network_mode" : "network.mode");
    fresh->network_mode = keeper->policy->network_mode;
    fresh->test_network_mode = keeper->policy->test_network_mode;
}

static void reload(struct keeper *keeper)
{
    struct error error, remark = {""};
    auto_policy struct policy *fresh = NULL;
    auto_strings struct strings changed = {0}, later = {0};
    if (compile(keeper, &fresh, &error) < 0) {
        announce(keeper, false, &changed, &later, error.message);
        return;
    }
    hold_back_network_mode(keeper, fresh, &later);
    keys_carry_over(keeper->policy, fresh, &changed, &later);
    if (!profile_equal(keeper->policy->profile, fresh->profile))
        strings_add(&changed, PROFILE_RULE);
    fresh->generation = keeper->policy->generation + 1;
    bool has_masks = keeper->policy->deny.count || fresh->deny.count;

    /* The policy goes first: from then on the lane refuses a denied name, mask or no mask. */
    keeper->policy = fresh;
    policy_publish(take_pointer(&fresh));
    crew_follow_policy(keeper->crew, keeper->policy);
    struct sandbox *sandbox = keeper->crew->sandbox;
    if (uplink_follow_policy(keeper->crew->uplink, keeper->policy) < 0)
        sandbox_end(sandbox, END_POLICY);
    if (has_masks)
        sandbox_apply_masks(sandbox, &keeper->policy->denied, &remark);
    if (strings_contain(&changed, "vfs.deny"))
        session_record_denied(sandbox->blueprint->workspace, &keeper->policy->deny,
                              sandbox->blueprint->layout.root, &remark);
    announce(keeper, true, &changed, &later, remark.message);
    keeper->monitor.due = MIN(keeper->monitor.due, clock_now() + 10 * MILLISECOND);
}

/* An editor saves by renaming a new file over the old, so it is the directory that is watched. */
static int watch_files(struct keeper *keeper, struct error *error)
{
    strings_free(&keeper->files);
    policy_list_files(keeper->options, &keeper->files);
    for (size_t i = 0; i < keeper->files.count; i++) {
        auto_free char *directory = path_parent(keeper->files.items[i]);
        if (access(directory, R_OK) < 0 || path_is_within(directory, "/proc"))
            continue;
        if ((keeper->changes < 0 &&
             (keeper->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) < 0) ||
            inotify_add_watch(keeper->changes, directory, IN_CLOSE_WRITE | IN_MOVED_TO) < 0)
            return error_errno(error, "cannot watch %s, so only SIGHUP reloads the policy",
                               directory);
    }
    return 0;
}

static bool has_file_changed(const struct keeper *keeper)
{
    _Alignas(struct inotify_event) char events[8192];
    bool changed = false;
    for (ssize_t size; (size = read(keeper->changes, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            changed |= (event->mask & IN_Q_OVERFLOW) != 0;
            for (size_t i = 0; event->len && i < keeper->files.count; i++)
                changed |= text_equal(event->name, path_name(keeper->files.items[i]));
            at += sizeof *event + event->len;
        }
    }
    return changed;
}

static void *keeper_main(void *argument)
{
    struct keeper *keeper = argument;
    while (!keeper->is_finishing) {
        struct pollfd sources[] = {{keeper->requests, POLLIN}, {keeper->changes, POLLIN}};
        struct timespec left = clock_to_timespec(MAX(keeper->monitor.due - clock_now(), 0));
        ppoll(sources, COUNT_OF(sources), &left, NULL);
        bool is_asked = sources[0].revents && eventfd_read(keeper->requests, &(eventfd_t){0}) == 0;
        if (((sources[1].revents && has_file_changed(keeper)) || is_asked) &&
            !keeper->is_finishing) {
            watch_files(keeper, &(struct error){0}); /* a link may lead somewhere else now */
            reload(keeper);
        }

        struct error what;
        const char *passed = clock_now() < keeper->monitor.due || keeper->is_finishing
                                 ? NULL
                                 : monitor_look(&keeper->monitor, keeper->policy, &what);
        if (passed)
            crew_end_for_limit(keeper->crew, passed, what.message);
    }
    return NULL;
}

int keeper_start(struct keeper *keeper, struct error *error)
{
    const struct sandbox *sandbox = keeper->crew->sandbox;
    keeper->changes = -1;
    keeper->has_file = keeper->policy->has_file;
    keeper->requests = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (watch_files(keeper, error) < 0)
        say("%s", error->message);
    monitor_open(&keeper->monitor, sandbox->blueprint->workspace, sandbox->first,
                 &keeper->crew->cpu_time_of_dead);
    if (keeper->policy->max_memory_mb)
        cgroup_open(&keeper->monitor.cgroup, &sandbox->blueprint->mounts, sandbox->first,
                    keeper->policy->max_memory_mb);
    int failure = keeper->requests < 0 || keeper->monitor.proc < 0
                      ? errno
                      : pthread_create(&keeper->thread, NULL, keeper_main, keeper);
    keeper->running = !failure;
    return failure ? error_code(error, -failure, "cannot start to watch the policy") : 0;
}

bool keeper_ask_reload(struct keeper *keeper)
{
    return keeper->has_file && eventfd_write(keeper->requests, 1) == 0;
}

void keeper_stop(struct keeper *keeper)
{
    if (!keeper->running)
        return;
    keeper->is_finishing = true;
    eventfd_write(keeper->requests, 1);
    pthread_join(keeper->thread, NULL);
    struct error what;
    const char *passed = monitor_look_last(&keeper->monitor, keeper->policy, &what);
    if (passed && keeper->crew->end_reason == END_EXITED) {
        crew_end_for_limit(keeper->crew, passed, what.message);
        keeper->crew->end_reason = END_POLICY;
    }
    monitor_close(&keeper->monitor);
    strings_free(&keeper->files);
}
