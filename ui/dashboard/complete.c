#include "ui/dashboard/complete.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "ui/dashboard/builtins.h"

#define SPECIAL " \t'\"\\$`|&;<>()*?[]{}#!"

/* Each as it would be completed: a directory with a slash, the rest with a space. */
static void add_entries(const char *path, const char *start, struct strings *found)
{
    auto_closedir DIR *directory = opendir(path);
    struct stat status;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (text_starts_with(entry->d_name, start) &&
            (entry->d_name[0] != '.' || start[0] == '.') &&
            fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && !S_ISCHR(status.st_mode) &&
            !strchr(entry->d_name, '\n'))
            strings_take(found,
                         text_format("%s%c", entry->d_name, S_ISDIR(status.st_mode) ? '/' : ' '));
}

static void add_programs(const char *start, struct strings *found)
{
    auto_strings struct strings names = {0};
    builtins_list_names(&names);
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], start))
            strings_take(found, text_format("%s ", names.items[i]));
    auto_free char *search = text_copy(getenv("PATH") ? getenv("PATH") : "");
    bool is_builtin = found->count;
    for (char *rest = search, *directory; !is_builtin && (directory = strsep(&rest, ":"));)
        add_entries(directory, start, found);
}

static const char *last_part(const char *word)
{
    return strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
}

static void add_paths(const struct dashboard *dashboard, const char *word, struct strings *found)
{
    const char *name = last_part(word);
    bool is_in_home = text_starts_with(word, "~/") && path_home();
    const char *base = is_in_home             ? path_home()
                       : word[0] == '/'       ? "/"
                       : dashboard->directory ? dashboard->directory
                                              : ".";
    auto_free char *given = text_format("%s/%.*s", base, (int)(name - word) - is_in_home,
                                        word + is_in_home),
                   *real = path_absolute(given);
    auto_free char *stored =
        text_format("%s/%s/upper%s", dashboard->invocation.store.workspaces,
                    dashboard->workspace ? dashboard->workspace : "", real ? real : "");
    add_entries(given, name, found);
    add_entries(stored, name, found);
}

/* The word before the cursor, without its backslashes. */
static char *word_at_cursor(const struct editor *prompt, bool *is_first)
{
    const char *text = editor_text(prompt);
    char *word = allocate(prompt->cursor + 1), *end = word;
    *is_first = true;
    for (size_t i = 0; i < prompt->cursor; i++) {
        if (!strchr(" |&;<>(!", text[i])) {
            i += text[i] == '\\' && i + 1 < prompt->cursor;
            *end++ = text[i];
            continue;
        }
        *is_first = text[i] == ' ' ? *is_first && end == word : !strchr("<>", text[i]);
        end = word;
    }
    *end = '\0';
    return word;
}

/* In bytes, and of whole characters. */
static size_t shared_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    while (length && (a[length] & 0xc0) == 0x80)
        length--;
    return length;
}

void complete_word(struct dashboard *dashboard)
{
    bool is_first;
    auto_strings struct strings found = {0};
    auto_free char *word = word_at_cursor(&dashboard->prompt, &is_first);
    if (is_first && !strchr(word, '/'))
        add_programs(word, &found);
    else
        add_paths(dashboard, word, &found);
    strings_sort_unique(&found);
    if (!found.count)
        return;
    const char *first = found.items[0];
    size_t shared = shared_length(first, found.items[found.count - 1]);
    for (size_t i = strlen(last_part(word)); i < shared; i++) {
        if (first[i + 1] && strchr(SPECIAL, first[i]))
            editor_insert(&dashboard->prompt, "\\");
        editor_insert(&dashboard->prompt, (char[]){first[i], '\0'});
    }
    auto_free char *all = strings_join(&found, " ");
    if (found.count > 1)
        dashboard_notify(dashboard, "%s", all);
}
