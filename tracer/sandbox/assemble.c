#include "tracer/sandbox/assemble.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/bind.h"
#include "tracer/sandbox/fresh.h"
#include "tracer/sandbox/shares.h"
#include "tracer/sandbox/shim.h"
#include "tracer/sandbox/workdirs.h"

/* A tmpfs that holds the shim, and each overlay, under its number, until it is moved into place. */
#define STAGE WORKSPACE_WORK "/stage"

struct assembly {
    struct layout *layout;
    int workspace;
    int stage;
    int shim;
    int decoys;
};

static int open_stage(struct assembly *assembly, const char *workspace_path, struct error *error)
{
    /* The workspace is opened anew, since a layer has to be on a mount of this namespace. */
    if (chdir(workspace_path) < 0 || (assembly->workspace = directory_open(AT_FDCWD, ".")) < 0 ||
        mkdir(STAGE, 0700) < 0 ||
        mount("tmpfs", STAGE, "tmpfs", MS_NOSUID | MS_NODEV, "mode=700") < 0 || chdir(STAGE) < 0 ||
        (assembly->stage = directory_open(AT_FDCWD, ".")) < 0 || mkdir("shim", 0700) < 0 ||
        (assembly->shim = directory_open(AT_FDCWD, "shim")) < 0)
        return error_errno(error, "cannot prepare the workspace %s", workspace_path);
    return 0;
}

static int build_decoys(struct assembly *assembly, const struct layout *layer, struct error *error)
{
    if (!layer->count)
        return 0;
    if (mkdir("decoys", 0700) < 0 || (assembly->decoys = directory_open(AT_FDCWD, "decoys")) < 0)
        return error_errno(error, "cannot plant the decoys");
    return shim_build(layer, assembly->decoys, error);
}

static int open_layer(int directory, const char *path)
{
    return openat(directory, path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Layers go by descriptor, so that a comma or a colon in a name means nothing. */
static int mount_overlay(const struct assembly *assembly, const struct node *node, size_t number)
{
    auto_free char *staged = text_format("%zu", number);
    auto_free char *upper_path = path_join(WORKSPACE_UPPER, node->path);
    auto_close int upper = open_layer(assembly->workspace, upper_path);
    if (upper < 0 && (errno != ENOENT || node_needs_upper(node)))
        return -errno;
    auto_close int work = upper < 0 ? -1 : workdirs_make(assembly->workspace, number);
    if (upper >= 0 && work < 0)
        return work;
    auto_close int shim = open_layer(assembly->shim, path_relative(node->path));
    auto_close int host = open_layer(AT_FDCWD, node->path);
    if (shim < 0 || host < 0 || mkdir(staged, 0700) < 0)
        return -errno;

    auto_close int decoys = open_layer(assembly->decoys, path_relative(node->path));
    auto_strings struct strings layers = {0};
    if (decoys >= 0)
        strings_add(&layers, path_of_fd(decoys).text);
    strings_add(&layers, path_of_fd(shim).text);
    if (node->kind == NODE_OVERLAY)
        strings_add(&layers, path_of_fd(host).text);
    auto_free char *lower = strings_join(&layers, ":");
    auto_free char *writable = upper < 0
                                   ? text_copy("")
                                   : text_format(",upperdir=%s,workdir=%s,volatile",
                                                 path_of_fd(upper).text, path_of_fd(work).text);
    auto_free char *options =
        text_format("userxattr,xino=on,index=off,lowerdir=%s%s", lower, writable);
    unsigned long flags = MS_NOSUID | MS_NODEV | (node->mount ? node->mount->flags : 0);
    return mount("overlay", staged, "overlay", flags, options) < 0 ? -errno : 0;
}

static int fail_overlay(const struct node *node, int code, struct error *error)
{
    const char *advice = code == -ENODEV   ? "; as root, run `modprobe overlay`"
                         : code == -EPERM  ? "; a container or a security module forbids it"
                         : code == -EINVAL ? "; `dmesg` has the kernel's reason"
                                           : "";
    return error_set(error, "cannot overlay %s (%s): %s%s", node->path, node_filesystem(node),
                     strerror(-code), advice);
}

/* Deepest first: the upper directories nest, and the kernel objects to one that lies inside another
 * that is in use. Nothing is ever reached through both, as the inner overlay covers its own. */
static int mount_overlays(const struct assembly *assembly, struct error *error)
{
    for (size_t i = assembly->layout->count; i-- > 0;) {
        struct node *node = assembly->layout->items[i];
        int result = node_is_overlaid(node) ? mount_overlay(assembly, node, i) : 0;
        if (node->kind == NODE_EMPTY && node->essential)
            return fail_overlay(node, -EOPNOTSUPP, error);
        if (result == 0)
            continue;
        bool is_lack = result == -ENOSPC || result == -EDQUOT || result == -ENOMEM ||
                       result == -EMFILE || result == -ENFILE;
        if (is_lack || node->essential || node->kind == NODE_REBUILT)
            return fail_overlay(node, result, error);
        node->kind = NODE_EMPTY;
    }
    return 0;
}

static int attach(const struct assembly *assembly, const struct node *node, size_t number,
                  struct error *error)
{
    const char *inside = path_relative(layout_inside(assembly->layout, node->path));
    int result = 0;
    if (node->kind == NODE_FRESH)
        return fresh_mount(layout_inside(assembly->layout, node->path), error);
    if (node->kind == NODE_BIND) {
        result = bind_read_only(AT_FDCWD, node->path, AT_FDCWD, inside);
        result = result == -ENOENT ? 0 : result;
    } else if (node->kind == NODE_EMPTY) {
        result = bind_read_only(assembly->shim, path_relative(node->path), AT_FDCWD, inside);
    } else if (node_is_overlaid(node)) {
        auto_free char *staged = text_format("%zu", number);
        /* Only below a fresh directory is there no mount point yet. */
        if (access(inside, F_OK) < 0)
            result = directory_make(AT_FDCWD, inside, 0755);
        if (result == 0 && move_mount(assembly->stage, staged, AT_FDCWD, inside, 0) < 0)
            result = -errno;
    }
    return result < 0 ? error_code(error, result, "cannot mount %s", node->path) : 0;
}

static int assemble(struct assembly *assembly, const struct blueprint *blueprint,
                    struct error *error)
{
    const struct layout *layout = assembly->layout;
    if (open_stage(assembly, blueprint->workspace->path, error) < 0 ||
        shim_build(layout, assembly->shim, error) < 0 ||
        build_decoys(assembly, &blueprint->decoy_layer, error) < 0 ||
        shim_prepare_upper(layout, assembly->workspace, error) < 0 ||
        mount_overlays(assembly, error) < 0)
        return -1;

    size_t root = 0;
    while (!text_equal(layout->items[root]->path, layout->root))
        root++;
    auto_free char *staged = text_format("%zu", root);
    if (chdir(staged) < 0)
        return error_errno(error, "cannot enter the new root");
    for (size_t i = root + 1; i < layout->count; i++)
        if (attach(assembly, layout->items[i], i, error) < 0)
            return -1;
    if (shares_mount(&blueprint->shares, &blueprint->secrets.hidden, &blueprint->policy_files,
                     assembly->stage, error) < 0)
        return -1;
    /* This stacks the old root on the new one, from where it can be dropped. */
    if (syscall(SYS_pivot_root, ".", ".") < 0 || umount2(".", MNT_DETACH) < 0 || chdir("/") < 0)
        return error_errno(error, "cannot leave the host's root behind");
    return 0;
}

int assemble_root(struct blueprint *blueprint, struct error *error)
{
    /* Of the calls and mount options that we need, this one is the newest. */
    if (mount_setattr(-1, "", 0, NULL, 0) < 0 && errno == ENOSYS)
        return error_set(error,
                         "this kernel has no mount_setattr; the sandbox needs Linux 5.12 or later");
    struct assembly assembly = {&blueprint->layout, -1, -1, -1, -1};
    mode_t callers_mask = umask(0);
    int result = assemble(&assembly, blueprint, error);
    umask(callers_mask);
    close_fd(&assembly.workspace);
    close_fd(&assembly.stage);
    close_fd(&assembly.shim);
    close_fd(&assembly.decoys);
    return result;
}
