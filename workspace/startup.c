#include "workspace/startup.h"

#include "base/memory.h"
#include "base/path.h"

struct startup {
    const char *path; /* it, and all below it */
    const char *kind;
};

#define SHELL "shell start-up file"
#define SERVICE "service"
#define SCHEDULED "scheduled job"
#define LOGIN "runs at login"
#define ACCESS "grants access"

static const struct startup in_home[] = {
    {"/.bashrc", SHELL},
    {"/.bashrc.d", SHELL},
    {"/.bash_profile", SHELL},
    {"/.bash_login", SHELL},
    {"/.bash_logout", SHELL},
    {"/.bash_aliases", SHELL},
    {"/.profile", SHELL},
    {"/.zshrc", SHELL},
    {"/.zshenv", SHELL},
    {"/.zprofile", SHELL},
    {"/.zlogin", SHELL},
    {"/.cshrc", SHELL},
    {"/.tcshrc", SHELL},
    {"/.kshrc", SHELL},
    {"/.config/fish/config.fish", SHELL},
    {"/.config/fish/conf.d", SHELL},
    {"/.xinitrc", LOGIN},
    {"/.xprofile", LOGIN},
    {"/.xsession", LOGIN},
    {"/.xsessionrc", LOGIN},
    {"/.ssh/rc", LOGIN},
    {"/.config/autostart", LOGIN},
    {"/.config/environment.d", LOGIN},
    {"/.config/systemd", SERVICE},
    {"/.local/share/systemd", SERVICE},
    {"/.ssh/authorized_keys", ACCESS},
    {"/.ssh/authorized_keys2", ACCESS},
    {"/.config/shadow-os", "shadow-os policy"},
};

static const struct startup in_system[] = {
    {"/etc/profile", SHELL},
    {"/etc/profile.d", SHELL},
    {"/etc/bash.bashrc", SHELL},
    {"/etc/zsh", SHELL},
    {"/etc/environment", LOGIN},
    {"/etc/xdg/autostart", LOGIN},
    {"/etc/crontab", SCHEDULED},
    {"/etc/cron.d", SCHEDULED},
    {"/etc/cron.hourly", SCHEDULED},
    {"/etc/cron.daily", SCHEDULED},
    {"/etc/cron.weekly", SCHEDULED},
    {"/etc/cron.monthly", SCHEDULED},
    {"/var/spool/cron", SCHEDULED},
    {"/etc/init.d", SERVICE},
    {"/etc/rc.local", SERVICE},
    {"/etc/udev/rules.d", SERVICE},
    {"/etc/update-motd.d", LOGIN},
    {"/var/spool/at", SCHEDULED},
    {"/etc/ssh/sshd_config", ACCESS},
    {"/etc/shadow", ACCESS},
    {"/etc/systemd", SERVICE},
    {"/usr/lib/systemd/system", SERVICE},
    {"/usr/lib/systemd/user", SERVICE},
    {"/etc/passwd", ACCESS},
    {"/etc/pam.d", ACCESS},
    {"/etc/sudoers", ACCESS},
    {"/etc/sudoers.d", ACCESS},
    {"/etc/ld.so.preload", "loaded into every program"},
};

static const char *look_up(const struct startup *table, size_t count, const char *path)
{
    for (size_t i = 0; i < count; i++)
        if (table[i].path[1] == path[1] && path_is_within(path, table[i].path))
            return table[i].kind;
    return NULL;
}

const char *startup_kind(const struct change *change, const char *home)
{
    return change->new_mode && !S_ISDIR(change->new_mode) ? startup_kind_at(change->path, home)
                                                          : NULL;
}

const char *startup_kind_at(const char *path, const char *home)
{
    if (path[0] != '/')
        return NULL;
    if (strstr(path, "/.git/hooks/") && !text_ends_with(path, ".sample"))
        return "git hook";
    const char *kind = look_up(in_system, COUNT_OF(in_system), path);
    if (path_is_within(path, "/root") && !(home && path_is_within(path, home)))
        home = "/root";
    if (!kind && home && path_is_within(path, home))
        kind = look_up(in_home, COUNT_OF(in_home), path_strip_root(path, home));
    return kind;
}
