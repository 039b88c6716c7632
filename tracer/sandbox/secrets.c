#include "tracer/sandbox/secrets.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"

struct finder {
    struct secrets *secrets;
    const struct mount_table *mounts;
    struct strings homes;
    struct strings revealed;
    const struct secret_place *place; /* the one being looked for */
};

static void hide(struct finder *finder, const char *path);

/* ssh goes by the account and not by $HOME, and root can read everybody's. */
static void find_homes(const char *root, struct strings *homes)
{
    path_add_real(homes, path_home());
    path_add_real(homes, path_account_home());
    auto_strings struct strings others = {0};
    if (identity_is_root())
        path_add_matches(&others, "/home/*");
    for (size_t i = 0, own = root[1] ? homes->count : 0; i < own; i++)
        strings_take(&others, path_join(root, homes->items[i]));
    for (size_t i = 0; i < others.count; i++)
        path_add_real(homes, others.items[i]);
    strings_sort_unique(homes);
}

/* Under each name that a secret might be found by: as given, as a link, and as the link's target.
 */
static void find_revealed(const struct strings *patterns, struct strings *revealed)
{
    for (size_t i = 0; i < patterns->count; i++)
        path_add_matches(revealed, patterns->items[i]);
    for (size_t i = 0, given = revealed->count; i < given; i++) {
        strings_take(revealed, must(path_locate(revealed->items[i])));
        path_add_real(revealed, revealed->items[i]);
    }
}

static void record_hidden(struct finder *finder, const char *path)
{
    auto_strings struct strings names = {0};
    strings_add(&names, path);
    mount_table_aliases(finder->mounts, path, &names);
    for (size_t i = 0; i < names.count; i++)
        map_add(&finder->secrets->hidden, names.items[i])->value = (void *)finder->place;
}

static void list_children(const char *path, struct strings *children)
{
    auto_strings struct strings names = {0};
    auto_close int directory = directory_open(AT_FDCWD, path);
    if (directory >= 0)
        directory_list(directory, &names);
    for (size_t i = 0; i < names.count; i++)
        strings_take(children, path_join(path, names.items[i]));
}

/* Dotfile managers keep the real key elsewhere. But a link can also lead to what is no secret:
 * ~/.bash_history to /dev/null, or a browser's plug-in to /usr. */
static void hide_target(struct finder *finder, const char *link)
{
    static const char *const shared[] = {"/usr", "/dev", "/proc", "/sys", "/nix", "/etc/ssl/certs"};
    auto_free char *target = realpath(link, NULL);
    for (size_t i = 0; target && i < COUNT_OF(shared); i++)
        if (path_is_within(target, shared[i]))
            return;
    if (target && !path_holds_any(target, &finder->homes))
        hide(finder, target);
}

static void hide_targets_below(struct finder *finder, const char *path, int depth)
{
    auto_closedir DIR *directory = opendir(path);
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, ".."))
            continue;
        auto_free char *child = path_join(path, entry->d_name);
        if (entry->d_type == DT_DIR && depth > 1)
            hide_targets_below(finder, child, depth - 1);
        else if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
            hide_target(finder, child);
    }
}

static bool is_within_reach(const char *path, struct stat *status)
{
    if (lstat(path, status) < 0 || S_ISCHR(status->st_mode))
        return false;
    return status->st_uid == geteuid() || S_ISLNK(status->st_mode) ||
           access(path, S_ISDIR(status->st_mode) ? X_OK : R_OK) == 0;
}

static void hide(struct finder *finder, const char *path)
{
    enum {
        LINK_SEARCH_DEPTH = 2
    };
    struct stat status;
    if (path_is_within_any(path, &finder->revealed) ||
        map_find_ancestor(&finder->secrets->hidden, path) || !is_within_reach(path, &status))
        return;

    bool partly_revealed = path_holds_any(path, &finder->revealed);
    if (!partly_revealed)
        record_hidden(finder, path);
    if (S_ISLNK(status.st_mode)) {
        hide_target(finder, path);
    } else if (S_ISDIR(status.st_mode) && !partly_revealed) {
        hide_targets_below(finder, path, LINK_SEARCH_DEPTH);
    } else if (S_ISDIR(status.st_mode)) {
        auto_strings struct strings children = {0};
        list_children(path, &children);
        for (size_t i = 0; i < children.count; i++)
            hide(finder, children.items[i]);
    }
}

static void expand_variable(const char *name, const char *rest, struct strings *paths)
{
    const char *value = getenv(name);
    auto_free char *list = text_copy(value ? value : "");
    char *left = list;
    for (const char *item; (item = strsep(&left, ":"));) {
        auto_free char *joined = path_join(item, rest);
        char *absolute = item[0] ? path_absolute(joined) : NULL;
        if (absolute)
            strings_take(paths, absolute);
    }
}

static void expand_pattern(const struct finder *finder, const char *pattern, struct strings *paths)
{
    static const char *const moved[][2] = {{"~/.config/", "XDG_CONFIG_HOME"},
                                           {"~/.local/share/", "XDG_DATA_HOME"},
                                           {"~/.cache/", "XDG_CACHE_HOME"}};
    if (pattern[0] == '/') {
        path_add_matches(paths, pattern);
    } else if (pattern[0] == '$') {
        const char *rest = strchrnul(pattern, '/');
        auto_free char *name = must(strndup(pattern + 1, rest - pattern - 1));
        expand_variable(name, rest, paths);
    } else {
        for (size_t i = 0; i < finder->homes.count; i++)
            strings_take(paths, path_join(finder->homes.items[i], pattern + 1));
        for (size_t i = 0; i < COUNT_OF(moved); i++)
            if (text_starts_with(pattern, moved[i][0]))
                expand_variable(moved[i][1], pattern + strlen(moved[i][0]), paths);
    }
}

static void look_at(struct finder *finder, const char *path)
{
    if (path_holds_any(path, &finder->homes) || path_is_within_any(path, &finder->revealed))
        return;
    struct stat status;
    if (is_within_reach(path, &status)) {
        auto_free char *located = must(path_locate(path));
        hide(finder, located);
    }
    if (!map_find(&finder->secrets->hidden, path) && !path_holds_any(path, &finder->revealed))
        map_add(&finder->secrets->absent, path)->value = (void *)finder->place;
}

void secrets_find(struct secrets *secrets, const struct secret_search *search)
{
    struct finder finder = {secrets, search->mounts};
    find_homes(search->root, &finder.homes);
    find_revealed(search->reveal, &finder.revealed);
    for (size_t i = 0; i < search->private->count; i++)
        record_hidden(&finder, search->private->items[i]);

    for (finder.place = secret_places; finder.place < secret_places + secret_place_count;
         finder.place++) {
        auto_strings struct strings paths = {0};
        expand_pattern(&finder, finder.place->pattern, &paths);
        for (size_t i = 0; i < paths.count; i++)
            look_at(&finder, paths.items[i]);
    }
    strings_free(&finder.homes);
    strings_free(&finder.revealed);
}

void secrets_free(struct secrets *secrets)
{
    map_free(&secrets->hidden);
    map_free(&secrets->absent);
}
