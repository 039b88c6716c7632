#include "tracer/sandbox/layout.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/network.h"
#include "workspace/upper.h"

enum {
    COPY_LIMIT = 4 << 20, /* for one file in a rebuilt directory */
    COPY_BUDGET = 64 << 20,
    ARGUMENTS_LOOKED_AT = 64,
};

static const char *const fresh_directories[] = {"/dev", "/proc", "/run", "/sys"};
static const char *const system_directories[] = {"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64"};

/* These are the kernel's own, and looking at an autofs point would mount it, or hang. */
static const char unusable_types[] =
    "autofs binfmt_misc bpf cgroup cgroup2 configfs debugfs devpts "
    "devtmpfs efivarfs fusectl mqueue nsfs proc rpc_pipefs "
    "securityfs sysfs tracefs";

struct planner {
    struct layout *layout;
    const struct layout_request *request;
    struct strings needed;  /* the home and the working directory */
    struct strings anchors; /* those, and the other places where the program is likely to write */
    bool continued;         /* the workspace holds an earlier run's changes */
    off_t copy_budget;
};

static bool is_essential(const struct planner *planner, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(system_directories); i++)
        if (path_is_within(system_directories[i], layout_inside(planner->layout, path)))
            return true;
    return path_holds_any(path, &planner->needed);
}

static void add_node(struct planner *planner, enum node_kind kind, const char *path,
                     const struct stat *status)
{
    struct map_entry *entry = map_add(&planner->layout->by_path, path);
    if (entry->value)
        return;
    struct node *node = entry->value = allocate(sizeof *node);
    *node =
        (struct node){kind, entry->key, *status, mount_table_find(planner->request->mounts, path),
                      is_essential(planner, path)};
    if (kind != NODE_EMPTY && kind != NODE_WHITEOUT)
        node->status.st_mode = identity_narrow_mode(AT_FDCWD, path, status);
}

static enum upper_state in_workspace(const struct planner *planner, const char *path)
{
    return planner->continued ? upper_look(planner->request->workspace->directory, path)
                              : UPPER_ABSENT;
}

static bool is_empty(const char *path)
{
    auto_closedir DIR *directory = opendir(path);
    int entries = 0;
    while (directory && entries <= 2 && readdir(directory))
        entries++;
    return directory && entries == 2;
}

static void add_name_toward(struct strings *names, const char *directory, const char *path)
{
    if (!path_is_within(path, directory) || text_equal(path, directory))
        return;
    const char *name = path + (directory[1] ? strlen(directory) : 0) + 1;
    strings_take(names, must(strndup(name, strcspn(name, "/"))));
}

/* In a directory that may be entered but not listed, we still know the way to what matters. */
static void list_names(const struct planner *planner, const char *path, struct strings *names)
{
    auto_close int directory = directory_open(AT_FDCWD, path);
    if (directory >= 0 && directory_list(directory, names) == 0)
        return;
    MAP_FOREACH(mount, &planner->request->mounts->by_point)
        add_name_toward(names, path, mount->key);
    for (size_t i = 0; i < planner->anchors.count; i++)
        add_name_toward(names, path, planner->anchors.items[i]);
    strings_sort_unique(names);
}

static bool needs_own_mount(const struct planner *planner, const char *path)
{
    auto_free char *parent = path_parent(path);
    const struct map_entry *above = map_find(&planner->layout->by_path, parent);
    return map_find(&planner->request->mounts->by_point, path) || !above ||
           !node_is_rebuilt(above->value);
}

static void plan_entry(struct planner *planner, const char *path);

static void plan_subtree(struct planner *planner, const char *path, const struct stat *status)
{
    if (!map_find_descendant(&planner->request->mounts->by_point, path)) {
        add_node(planner, NODE_OVERLAY, path, status);
        return;
    }
    add_node(planner, needs_own_mount(planner, path) ? NODE_REBUILT : NODE_REBUILT_WITHIN, path,
             status);
    auto_strings struct strings names = {0};
    list_names(planner, path, &names);
    for (size_t i = 0; i < names.count; i++) {
        auto_free char *child = path_join(path, names.items[i]);
        plan_entry(planner, child);
    }
}

static void plan_directory(struct planner *planner, const char *path, const struct stat *status)
{
    bool is_mount = map_find(&planner->request->mounts->by_point, path);
    bool nothing_to_show = (status->st_uid != geteuid() && access(path, X_OK) < 0) ||
                           (!is_mount && is_empty(path)) ||
                           in_workspace(planner, path) == UPPER_REPLACED;
    if (nothing_to_show)
        add_node(planner, NODE_STAND_IN, path, status);
    else
        plan_subtree(planner, path, status);
}

static void plan_file(struct planner *planner, const char *path, const struct stat *status)
{
    if (in_workspace(planner, path) != UPPER_ABSENT) {
        add_node(planner, NODE_COPY, path, &(struct stat){.st_mode = S_IFREG});
    } else if (status->st_size <= COPY_LIMIT && status->st_size <= planner->copy_budget &&
               access(path, R_OK) == 0) {
        planner->copy_budget -= status->st_size;
        add_node(planner, NODE_COPY, path, status);
    } else {
        add_node(planner, NODE_BIND, path, status);
    }
}

/* One entry of a rebuilt directory. Sockets, FIFOs and devices lead to the host, and are left out.
 */
static void plan_entry(struct planner *planner, const char *path)
{
    const struct map_entry *mounted = map_find(&planner->request->mounts->by_point, path);
    const struct host_mount *mount = mounted ? mounted->value : NULL;
    struct stat status = {.st_mode = S_IFDIR | 0555};
    if (map_find(planner->request->hidden, path) || map_find(&planner->layout->by_path, path))
        return;
    if ((mount && text_has_word(unusable_types, mount->type)) || lstat(path, &status) < 0) {
        if (mount && in_workspace(planner, path) != UPPER_REPLACED)
            add_node(planner, NODE_EMPTY, path, &status);
    } else if (S_ISDIR(status.st_mode)) {
        plan_directory(planner, path, &status);
    } else if (S_ISREG(status.st_mode)) {
        plan_file(planner, path, &status);
    } else if (S_ISLNK(status.st_mode)) {
        add_node(planner, NODE_LINK, path, &status);
    }
}

/* The mount that will show a path. */
static const struct node *find_mount_node(const struct planner *planner, const char *path)
{
    auto_free char *above = text_copy(path);
    do {
        const struct map_entry *entry = map_find(&planner->layout->by_path, above);
        const struct node *node = entry ? entry->value : NULL;
        if (node && node->kind <= NODE_FRESH)
            return node;
    } while (path_pop(above));
    return NULL;
}

static bool is_shown_by(const struct planner *planner, const char *path, enum node_kind kind)
{
    const struct node *node = find_mount_node(planner, path);
    return node && node->kind == kind;
}

static bool add_stand_ins(struct planner *planner, const char *path)
{
    struct stat status;
    if (map_find(&planner->layout->by_path, path))
        return true;
    auto_free char *parent = path_parent(path);
    if (lstat(path, &status) < 0 || !S_ISDIR(status.st_mode) ||
        (path[1] && !add_stand_ins(planner, parent)))
        return false;
    add_node(planner, NODE_STAND_IN, path, &status);
    return true;
}

/* /run and /dev/shm are fresh, but the caller may be working on a disk in /run/media. */
static void plan_below_fresh(struct planner *planner, const char *path)
{
    struct stat status;
    auto_free char *parent = path_parent(path);
    if (!planner->layout->root[1] &&
        (path_is_within(parent, "/run") || path_is_within(parent, "/dev/shm")) &&
        is_shown_by(planner, path, NODE_FRESH) && lstat(path, &status) == 0 &&
        S_ISDIR(status.st_mode) && in_workspace(planner, path) != UPPER_REPLACED &&
        add_stand_ins(planner, parent))
        plan_subtree(planner, path, &status);
}

/* Copy-up fails with EOVERFLOW below a directory whose owner or group is not mapped, such as
 * /var/tmp. With a stand-in in the shim, it is the stand-in that gets copied. */
static void plan_anchor(struct planner *planner, const char *anchor)
{
    if (identity_is_root() || !is_shown_by(planner, anchor, NODE_OVERLAY) ||
        map_find_ancestor(planner->request->hidden, anchor))
        return;
    auto_free char *path = text_copy(anchor);
    do {
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
            (status.st_uid != geteuid() || status.st_gid != getegid())) {
            add_stand_ins(planner, path);
            return;
        }
    } while (path_pop(path));
}

static int plan_whiteout(struct planner *planner, const char *path, struct error *error)
{
    auto_free char *parent = path_parent(path);
    struct stat status;
    if (map_find_ancestor(planner->request->hidden, parent) ||
        !is_shown_by(planner, path, NODE_OVERLAY) || lstat(path, &status) < 0)
        return 0;
    if (map_find(&planner->layout->by_path, path) || !add_stand_ins(planner, parent))
        return error_set(error, "cannot hide %s", path);
    add_node(planner, NODE_WHITEOUT, path, &status);
    return 0;
}

/* Another root may not have the place for a share, and a rebuilt directory has none for a socket.
 */
static void plan_mount_point(struct planner *planner, const char *path, mode_t type)
{
    auto_free char *parent = path_parent(path);
    struct stat status;
    if (map_find(&planner->layout->by_path, path) || is_shown_by(planner, path, NODE_FRESH))
        return;
    plan_mount_point(planner, parent, S_IFDIR);
    if (type != S_IFDIR || lstat(path, &status) < 0 || !S_ISDIR(status.st_mode))
        status = (struct stat){.st_mode = type | 0755, .st_uid = geteuid(), .st_gid = getegid()};
    add_node(planner, type == S_IFDIR ? NODE_STAND_IN : NODE_COPY, path, &status);
}

static void plan_shares(struct planner *planner)
{
    for (size_t i = 0; i < planner->request->shares->count; i++) {
        const char *share = planner->request->shares->items[i];
        auto_free char *path = path_join(planner->layout->root, share);
        struct stat status;
        plan_mount_point(planner, path,
                         lstat(share, &status) == 0 && S_ISDIR(status.st_mode) ? S_IFDIR : S_IFREG);
    }
}

/* The file that names the gateway needs something to cover. */
static void plan_resolver_file(struct planner *planner)
{
    auto_free char *path = path_join(planner->layout->root, RESOLVER_FILE),
                   *parent = path_parent(path);
    struct stat status;
    if (!file_exists(AT_FDCWD, path) && lstat(parent, &status) == 0 && S_ISDIR(status.st_mode))
        plan_mount_point(planner, path, S_IFREG);
}

/* An argument may be the name of an output, which does not exist yet. */
static void add_argument(struct strings *anchors, const char *argument)
{
    const char *value = strchr(argument, '=');
    auto_free char *located =
        strchr(argument, '/') ? path_locate(value ? value + 1 : argument) : NULL;
    if (located && !path_is_within(located, "/run") && !path_is_within(located, "/dev"))
        strings_take(anchors, take_pointer(&located));
}

static void add_below_root(const struct planner *planner, struct strings *list, const char *path)
{
    auto_free char *real = path ? path_join(planner->layout->root, path) : NULL;
    path_add_real(list, real);
}

static void find_anchors(struct planner *planner)
{
    const char *working = planner->layout->working_directory,
               *home = planner->request->workspace->manifest.home;
    const char *const places[] = {working,
                                  planner->request->workspace->manifest.directory,
                                  home,
                                  path_account_home(),
                                  "/tmp",
                                  "/var/tmp",
                                  getenv("TMPDIR"),
                                  "/run/media"};
    add_below_root(planner, &planner->needed, working);
    add_below_root(planner, &planner->needed, home);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        add_below_root(planner, &planner->anchors, places[i]);
    char *const *command = planner->request->command;
    for (size_t i = 1; !identity_is_root() && i < ARGUMENTS_LOOKED_AT && command[i]; i++)
        add_argument(&planner->anchors, command[i]);
    strings_sort_unique(&planner->anchors);
}

const char *layout_inside(const struct layout *layout, const char *path)
{
    return path_strip_root(path, layout->root);
}

static int choose_working_directory(struct planner *planner, struct error *error)
{
    const struct layout_request *request = planner->request;
    const char *inside =
        request->directory ? request->directory
                           : layout_inside(planner->layout, request->workspace->manifest.directory);
    auto_free char *real = path_join(request->root, inside);
    bool exists = !request->root[1] || request->directory || access(real, X_OK) == 0 ||
                  path_is_within_any(inside, request->shares);
    planner->layout->working_directory = text_copy(exists ? inside : "/");

    const struct map_entry *secret = map_find_ancestor(request->hidden, real);
    if (secret && secret->value)
        return error_set(error, "the working directory is in a hidden secret; --reveal %s shows it",
                         secret->key);
    return secret ? error_set(error, "the working directory is inside shadow-os's own state") : 0;
}

static int plan_root(struct planner *planner, struct error *error)
{
    const char *root = planner->layout->root;
    auto_free char *above = path_parent(root);
    struct stat status;
    if (lstat(root, &status) < 0 || !S_ISDIR(status.st_mode) ||
        (root[1] && !add_stand_ins(planner, above)))
        return error_set(error, "vfs.root_dir: %s is not a directory", root);
    for (size_t i = 0; i < COUNT_OF(fresh_directories); i++) {
        auto_free char *path = path_join(root, fresh_directories[i]);
        add_node(planner, NODE_FRESH, path,
                 &(struct stat){.st_mode = S_IFDIR | 0555, .st_uid = geteuid()});
    }
    if (in_workspace(planner, root) == UPPER_REPLACED)
        return error_set(error, "vfs.root_dir: an earlier run in this workspace has replaced %s",
                         root);
    plan_subtree(planner, root, &status);
    return 0;
}

static int plan(struct planner *planner, struct error *error)
{
    const struct map *hidden = planner->request->hidden;
    if (choose_working_directory(planner, error) < 0)
        return -1;
    find_anchors(planner);
    if (plan_root(planner, error) < 0)
        return -1;
    for (size_t i = 0; i < planner->anchors.count; i++) {
        if (!map_find_ancestor(hidden, planner->anchors.items[i]))
            plan_below_fresh(planner, planner->anchors.items[i]);
        plan_anchor(planner, planner->anchors.items[i]);
    }
    MAP_FOREACH(secret, hidden)
        if (plan_whiteout(planner, secret->key, error) < 0)
            return -1;
    plan_shares(planner);
    plan_resolver_file(planner);
    return 0;
}

int layout_plan(struct layout *layout, const struct layout_request *request, struct error *error)
{
    struct planner planner = {
        .layout = layout,
        .request = request,
        .continued = upper_look(request->workspace->directory, "/") != UPPER_ABSENT,
        .copy_budget = COPY_BUDGET,
    };
    layout->root = text_copy(request->root);
    int result = plan(&planner, error);
    strings_free(&planner.needed);
    strings_free(&planner.anchors);

    layout_index(layout);
    return result;
}

void layout_index(struct layout *layout)
{
    layout->items = allocate((layout->by_path.count + 1) * sizeof(struct node *));
    MAP_FOREACH(entry, &layout->by_path)
        layout->items[layout->count++] = entry->value;
}

void layout_free(struct layout *layout)
{
    free(layout->items);
    free(layout->root);
    free(layout->working_directory);
    map_free_with_values(&layout->by_path);
    *layout = (struct layout){0};
}
