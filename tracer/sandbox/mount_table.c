#include "tracer/sandbox/mount_table.h"

#include <fcntl.h>
#include <sys/mount.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

/* The kernel writes a space, a tab, a newline or a backslash as three octal digits. */
static const char *unescape(char *field)
{
    char *out = field;
    for (const char *in = field; *in; out++) {
        bool escaped = in[0] == '\\' && strspn(in + 1, "01234567") >= 3;
        *out = (char)(escaped ? (in[1] - '0') << 6 | (in[2] - '0') << 3 | (in[3] - '0') : *in);
        in += escaped ? 4 : 1;
    }
    *out = '\0';
    return field;
}

static void parse_line(struct mount_table *table, char *line)
{
    enum {
        ID,
        PARENT,
        DEVICE,
        ROOT,
        POINT,
        OPTIONS,
        FIELD_COUNT
    };
    char *fields[FIELD_COUNT], *type = strstr(line, " - ");
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = strsep(&line, " ");
    if (!type || !fields[OPTIONS] || fields[POINT][0] != '/')
        return;
    type += strlen(" - ");

    struct map_entry *entry = map_add(&table->by_point, unescape(fields[POINT]));
    struct host_mount *mount = entry->value;
    bool stacked = mount && text_equal(mount->id, fields[PARENT]);
    if (!mount)
        mount = entry->value = allocate(sizeof *mount);
    *mount = (struct host_mount){
        .id = fields[ID],
        .stands_on = stacked ? mount->stands_on : fields[PARENT],
        .device = fields[DEVICE],
        .root = unescape(fields[ROOT]),
        .point = entry->key,
        .type = strsep(&type, " "),
        .flags = (text_starts_with(fields[OPTIONS], "ro") ? MS_RDONLY : 0) |
                 (strstr(fields[OPTIONS], "noexec") ? MS_NOEXEC : 0),
    };
}

/* The kernel still lists a mount after another has covered a directory above it. A mount on /
 * covers nothing, since a process keeps the root that it had. */
static void drop_covered(struct mount_table *table)
{
    for (struct map_entry *entry = map_first(&table->by_point), *next; entry; entry = next) {
        next = map_next(entry);
        const struct host_mount *mount = entry->value;
        auto_free char *parent = path_parent(entry->key);
        const struct host_mount *above = mount_table_find(table, parent);
        if (above && above->point[1] && !text_equal(above->id, mount->stands_on))
            free(map_remove(&table->by_point, entry->key));
    }
}

void mount_table_parse(struct mount_table *table, char *text)
{
    table->text = text;
    for (char *line; (line = strsep(&text, "\n"));)
        parse_line(table, line);
    drop_covered(table);
}

int mount_table_read(struct mount_table *table, struct error *error)
{
    enum {
        SIZE_LIMIT = 256 << 20
    };
    char *text = NULL;
    auto_close int fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    ssize_t result = fd < 0 ? -errno : file_read_all(fd, SIZE_LIMIT, &text);
    if (result < 0)
        return error_code(error, result, "cannot read /proc/self/mountinfo");
    mount_table_parse(table, text);
    return 0;
}

const struct host_mount *mount_table_find(const struct mount_table *table, const char *path)
{
    const struct map_entry *entry = map_find_ancestor(&table->by_point, path);
    return entry ? entry->value : NULL;
}

void mount_table_aliases(const struct mount_table *table, const char *path, struct strings *aliases)
{
    const struct host_mount *own = mount_table_find(table, path);
    if (!own || own->root[0] != '/')
        return;
    auto_free char *on_device = path_join(own->root, path + strlen(own->point));
    MAP_FOREACH(entry, &table->by_point) {
        const struct host_mount *other = entry->value;
        if (other == own || !text_equal(other->device, own->device) || other->root[0] != '/')
            continue;
        auto_free char *alias = NULL;
        if (path_is_within(on_device, other->root))
            alias = path_join(other->point, on_device + strlen(other->root));
        else if (path_is_within(other->root, on_device))
            alias = text_copy(other->point);
        if (alias && mount_table_find(table, alias) == other)
            strings_take(aliases, take_pointer(&alias));
    }
}

void mount_table_free(struct mount_table *table)
{
    map_free_with_values(&table->by_point);
    free(take_pointer(&table->text));
}
