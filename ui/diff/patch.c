#include "ui/diff/patch.h"

#include <git2.h>
#include <limits.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/memory.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define CYAN "\033[36m"
#define PLAIN "\033[m"

enum {
    TEXT_LIMIT_MB = 64
};

/* One version of a file. Its mode is 0 if there is none, or none that a patch can hold. */
struct side {
    const char *path;
    mode_t mode;
    char *text;
    size_t size;
    const char *unprintable; /* why not */
};

static void side_free(struct side *side)
{
    free(side->text);
}

static bool is_binary(int fd)
{
    char start[8192];
    ssize_t size = pread(fd, start, sizeof start, 0);
    return size > 0 && memchr(start, '\0', size);
}

static int side_load(struct side *side, struct cursor *tree)
{
    struct entry entry;
    cursor_find(tree, side->path, &entry);
    mode_t mode = entry.status.st_mode;
    if (!S_ISREG(mode) && !S_ISLNK(mode))
        return 0;
    side->mode = S_ISLNK(mode) ? S_IFLNK : mode;
    auto_close int fd = S_ISREG(mode) ? entry_open(&entry) : -1;
    ssize_t size = fd;
    if (S_ISLNK(mode))
        size =
            file_read_link(entry.directory, entry.name, side->text = allocate(PATH_MAX), PATH_MAX);
    else if (fd >= 0 && !is_binary(fd))
        size = entry.status.st_size > TEXT_LIMIT_MB << 20
                   ? -EFBIG
                   : file_read_all(fd, TEXT_LIMIT_MB << 20, &side->text);
    else if (fd >= 0)
        size = 0;

    if (size == -EFBIG)
        side->unprintable = "The file is too large to compare as text.";
    else if (size >= 0 && (!side->text || strlen(side->text) != (size_t)size))
        side->unprintable = "Binary files differ; a patch cannot hold a binary change.";
    side->size = side->unprintable || size < 0 ? 0 : size;
    return size < 0 && !side->unprintable ? (int)size : 0;
}

static void put_line(const struct patcher *patcher, const char *colour, const char *start,
                     const char *text, size_t size)
{
    FILE *stream = patcher->stream;
    bool coloured = patcher->coloured && colour;
    fprintf(stream, "%s%s", coloured ? colour : "", start);
    auto_free char *copy = patcher->for_terminal ? must(strndup(text, size)) : NULL;
    if (!copy)
        fwrite(text, 1, size, stream);
    for (char *rest = copy; rest;) {
        auto_free char *safe = escape_terminal(strsep(&rest, "\t"));
        fprintf(stream, "%s%s", safe, rest ? "\t" : "");
    }
    fprintf(stream, "%s\n", coloured ? PLAIN : "");
}

void patch_comment(const struct patcher *patcher, const char *text)
{
    auto_free char *safe = escape_terminal(text);
    fprintf(patcher->stream, "%s# %s%s\n", patcher->coloured ? YELLOW : "", safe,
            patcher->coloured ? PLAIN : "");
}

PRINTF_LIKE(2) static void put_header(const struct patcher *patcher, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    auto_free char *line = text_vformat(format, arguments);
    va_end(arguments);
    put_line(patcher, BOLD, "", line, strlen(line));
}

/* In C's quotes if it has anything but plain characters. `prefix` replaces the leading slash. */
static char *quote_name(const char *prefix, const char *path)
{
    char *quoted = allocate(4 * strlen(path) + 8), *end = stpcpy(quoted + 1, prefix);
    bool needs_quotes = false;
    for (const unsigned char *at = (const unsigned char *)path + 1; *at; at++) {
        bool is_plain = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
        end += is_plain ? sprintf(end, "%c", *at) : sprintf(end, "\\%03o", *at);
        needs_quotes |= !is_plain || *at == ' ';
    }
    if (!needs_quotes)
        return memmove(quoted, quoted + 1, end - quoted);
    *quoted = *end = '"';
    return quoted;
}

static int on_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *patcher)
{
    (void)delta;
    put_line(patcher, CYAN, "", hunk->header, strcspn(hunk->header, "\n"));
    return 0;
}

static int on_line(const git_diff_delta *delta, const git_diff_hunk *hunk,
                   const git_diff_line *line, void *context)
{
    (void)delta, (void)hunk;
    const struct patcher *patcher = context;
    if (!strchr(" +-", line->origin))
        return 0;
    bool is_ended = line->content_len && line->content[line->content_len - 1] == '\n';
    put_line(patcher,
             line->origin == '+'   ? GREEN
             : line->origin == '-' ? RED
                                   : NULL,
             (char[]){line->origin, '\0'}, line->content, line->content_len - is_ended);
    if (!is_ended)
        fputs("\\ No newline at end of file\n", patcher->stream);
    return 0;
}

/* patch reads this line to learn that a file is a link, or that it is empty. */
static void put_index(const struct patcher *patcher, const struct side *old, const struct side *new)
{
    char names[2][8] = {"0000000", "0000000"}, mode[16] = "";
    const struct side *sides[] = {old, new};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        git_oid id;
        if (sides[i]->mode &&
            git_odb_hash(&id, sides[i]->text, sides[i]->size, GIT_OBJECT_BLOB) == 0)
            git_oid_tostr(names[i], sizeof names[i], &id);
    }
    if (old->mode == new->mode)
        snprintf(mode, sizeof mode, " %06o", old->mode);
    put_header(patcher, "index %s..%s%s", names[0], names[1], mode);
}

static int put_patch(const struct patcher *patcher, const struct side *old, const struct side *new,
                     bool same_text)
{
    bool renamed = !text_equal(old->path, new->path);
    auto_free char *a = quote_name("a/", old->path), *b = quote_name("b/", new->path);
    if (same_text && !renamed && old->mode == new->mode)
        return 0;
    if (!same_text && (old->unprintable || new->unprintable)) {
        patch_comment(patcher, old->unprintable ? old->unprintable : new->unprintable);
        return 0;
    }
    put_header(patcher, "diff --git %s %s", a, b);
    if (!old->mode || !new->mode) {
        put_header(patcher, "%s file mode %06o", old->mode ? "deleted" : "new",
                   old->mode | new->mode);
    } else if (old->mode != new->mode) {
        put_header(patcher, "old mode %06o", old->mode);
        put_header(patcher, "new mode %06o", new->mode);
    }
    if (renamed) {
        auto_free char *from = quote_name("", old->path), *to = quote_name("", new->path);
        put_header(patcher, "rename from %s", from);
        put_header(patcher, "rename to %s", to);
    }
    if (same_text)
        return 0;
    put_index(patcher, old, new);
    if (!old->size && !new->size)
        return 0;
    put_header(patcher, "--- %s", old->mode ? a : "/dev/null");
    put_header(patcher, "+++ %s", new->mode ? b : "/dev/null");
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    int result = git_diff_buffers(old->text, old->size, NULL, new->text, new->size, NULL, &options,
                                  NULL, NULL, on_hunk, on_line, (void *)patcher);
    return result < 0 ? -ENOMEM : 0;
}

/* patch can change a file but not its type, so that takes a deletion and a creation. */
static int print_pair(struct patcher *patcher, const char *old_path, const char *new_path,
                      unsigned flags)
{
    CLEANUP(side_free) struct side old = {old_path ? old_path : new_path};
    CLEANUP(side_free) struct side new = {new_path ? new_path : old_path};
    int result = old_path ? side_load(&old, &patcher->host) : 0;
    if (result < 0 || (new_path && (result = side_load(&new, &patcher->stored)) < 0))
        return result;
    if (old.mode && (old.mode & S_IFMT) == (new.mode &S_IFMT)) {
        bool same_text = old.unprintable || new.unprintable || !old.text || !new.text
                             ? !(flags & CHANGE_CONTENT)
                             : text_equal(old.text, new.text);
        return put_patch(patcher, &old, &new, same_text);
    }
    if (old.mode && (result = put_patch(patcher, &old, &(struct side){old.path}, false)) < 0)
        return result;
    return new.mode ? put_patch(patcher, &(struct side){new.path}, &new, false) : 0;
}

int patch_print(struct patcher *patcher, const struct change *change)
{
    const char *old = change->old_mode ? change->path : NULL;
    const char *new = change->new_mode ? change->path : NULL;
    if (change->flags & (CHANGE_SECRET | CHANGE_TOO_DEEP))
        return 0;
    if (!(change->flags & CHANGE_RENAMED))
        return print_pair(patcher, old, new, change->flags);
    /* patch renames only a regular file, and only to a name that is free. */
    if (patcher->for_terminal || (S_ISREG(change->new_mode) && !old))
        return print_pair(patcher, change->from, new, change->flags);
    int result = print_pair(patcher, change->from, NULL, 0);
    return result < 0 ? result : print_pair(patcher, old, new, CHANGE_CONTENT);
}
