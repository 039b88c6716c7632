#include "base/path.h"

#include <fcntl.h>
#include <glob.h>
#include <pwd.h>

#include "base/file.h"
#include "base/memory.h"

bool path_is_within(const char *path, const char *directory)
{
    size_t length = directory[0] && directory[1] ? strlen(directory) : 0;
    return strncmp(path, directory, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

bool path_is_within_any(const char *path, const struct strings *directories)
{
    for (size_t i = 0; i < directories->count; i++)
        if (path_is_within(path, directories->items[i]))
            return true;
    return false;
}

bool path_holds_any(const char *directory, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (path_is_within(paths->items[i], directory))
            return true;
    return false;
}

const char *path_strip_root(const char *path, const char *root)
{
    if (!root[1] || !path_is_within(path, root))
        return path;
    return text_equal(path, root) ? "/" : path + strlen(root);
}

int path_compare(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a || !*b || (*a != '/' && *b != '/'))
        return (unsigned char)*a - (unsigned char)*b;
    return *a == '/' ? -1 : 1;
}

char *path_join(const char *directory, const char *name)
{
    name += name[0] == '/';
    char *path = must(malloc(strlen(directory) + strlen(name) + 2));
    char *end = stpcpy(path, directory);
    if (name[0] && (end == path || end[-1] != '/'))
        *end++ = '/';
    stpcpy(end, name);
    return path;
}

char *path_parent(const char *path)
{
    char *parent = text_copy(path);
    path_pop(parent);
    return parent;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_pop(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || text_equal(path, "/"))
        return false;
    slash[slash == path] = '\0';
    return true;
}

const char *path_relative(const char *path)
{
    return path[1] ? path + 1 : ".";
}

void path_normalize(char *path)
{
    char *out = path;
    for (const char *in = path + strspn(path, "/"); *in; in += strspn(in, "/")) {
        size_t length = strcspn(in, "/");
        if (length == 2 && in[0] == '.' && in[1] == '.') {
            while (out > path && *--out != '/')
                continue;
        } else if (length != 1 || in[0] != '.') {
            *out++ = '/';
            memmove(out, in, length);
            out += length;
        }
        in += length;
    }
    if (out == path)
        *out++ = '/';
    *out = '\0';
}

char *path_absolute(const char *path)
{
    auto_free char *base = path[0] == '/' ? text_copy("/") : getcwd(NULL, 0);
    if (!base)
        return NULL;
    char *absolute = path_join(base, path);
    path_normalize(absolute);
    return absolute;
}

char *path_locate(const char *path)
{
    auto_free char *absolute = path_absolute(path);
    if (!absolute)
        return NULL;
    auto_free char *existing = text_copy(absolute);
    while (path_pop(existing)) {
        auto_free char *real = realpath(existing, NULL);
        if (real)
            return path_join(real, absolute + strlen(existing));
    }
    return take_pointer(&absolute);
}

char *locator_locate(struct locator *locator, const char *path)
{
    auto_free char *parent = path_parent(path);
    if (!locator->parent || !text_equal(locator->parent, parent)) {
        locator_free(locator);
        *locator = (struct locator){take_pointer(&parent), must(path_locate(path))};
        path_pop(locator->real_parent);
    }
    return path_join(locator->real_parent, path_name(path));
}

void locator_free(struct locator *locator)
{
    free(locator->parent);
    free(locator->real_parent);
}

static char *quote_start(const char *pattern, size_t length)
{
    char *quoted = allocate(strlen(pattern) + length + 1), *out = quoted;
    for (size_t i = 0; pattern[i]; i++) {
        if (i < length && strchr(PATH_WILDCARDS "\\", pattern[i]))
            *out++ = '\\';
        *out++ = pattern[i];
    }
    return quoted;
}

void path_glob(struct strings *list, const char *pattern, size_t literal)
{
    if (!strpbrk(pattern + literal, PATH_WILDCARDS)) {
        strings_add(list, pattern);
        return;
    }
    auto_free char *quoted = quote_start(pattern, literal);
    CLEANUP(globfree) glob_t matches = {0};
    if (glob(quoted, GLOB_NOSORT | GLOB_PERIOD, NULL, &matches) != 0)
        return;
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        auto_free char *slashed = text_format("%s/", matches.gl_pathv[i]);
        if (!strstr(slashed, "/./") && !strstr(slashed, "/../"))
            strings_add(list, matches.gl_pathv[i]);
    }
}

bool path_next_reading(const char *pattern, size_t *literal)
{
    const char *wildcard = strpbrk(pattern + *literal, PATH_WILDCARDS);
    if (!wildcard)
        return false;
    *literal = strchrnul(wildcard, '/') - pattern;
    auto_free char *start = must(strndup(pattern, *literal));
    return file_exists(AT_FDCWD, start);
}

void path_add_matches(struct strings *list, const char *pattern)
{
    bool is_a_name = !strpbrk(pattern, PATH_WILDCARDS) || file_exists(AT_FDCWD, pattern);
    size_t literal = is_a_name ? strlen(pattern) : 0;
    do
        path_glob(list, pattern, literal);
    while (path_next_reading(pattern, &literal));
}

void path_add_real(struct strings *list, const char *path)
{
    char *real = path ? realpath(path, NULL) : NULL;
    if (real)
        strings_take(list, real);
}

const char *path_account_home(void)
{
    static char *home;
    const struct passwd *account = home ? NULL : getpwuid(getuid());
    if (account && account->pw_dir[0] == '/')
        home = text_copy(account->pw_dir);
    return home;
}

const char *path_home(void)
{
    const char *home = getenv("HOME");
    return home && home[0] == '/' ? home : path_account_home();
}

char *path_xdg(const char *variable, const char *below_home)
{
    const char *directory = getenv(variable);
    if (directory && directory[0] == '/')
        return path_join(directory, "shadow-os");
    const char *home = path_home();
    return home ? text_format("%s/%s/shadow-os", home, below_home) : NULL;
}

struct fd_path path_of_fd(int fd)
{
    struct fd_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}
