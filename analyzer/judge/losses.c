#include "analyzer/judge/losses.h"

#include <sys/syscall.h>

#include "base/memory.h"
#include "base/path.h"

#define ARCHIVES "tar tgz txz tbz2 tzst zip 7z cpio gz bz2 xz zst lz4 lz lzma lzo br Z"
#define DOCUMENTS                                                                                  \
    "md rst html pdf odt docx epub csv json yaml xml parquet png jpg jpeg webp avif mp3 ogg opus " \
    "flac mp4 mkv webm"

static bool has_suffix(const char *path, const char *suffixes)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && text_has_word(suffixes, dot + 1);
}

/* Ransomware also leaves NAME.SUFFIX in the place of NAME, so not every suffix will do. */
static bool has_known_format(const char *path)
{
    return has_suffix(path, ARCHIVES " " DOCUMENTS);
}

/* Without its last suffix, as a new string. */
static char *stem_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return must(strndup(name, dot && dot != name ? (size_t)(dot - name) : strlen(name)));
}

static char *name_and_size(const struct change *change)
{
    return text_format("%s/%jd", path_name(change->path), (intmax_t)change->size);
}

static bool is_filter(const struct image *image)
{
    return image->output && image->output[0] == '/' &&
           text_has_word("cat sed awk gawk mawk sort iconv pandoc", image->name);
}

/* What is behind a password that the program chose is lost to the user. */
void losses_follow_exec(struct image *image)
{
    bool has_password = text_equal(image->name, "zip") && strstr(image->command, " -P");
    image->is_archiver =
        is_filter(image) ||
        (!has_password && text_has_word("tar bsdtar cpio pax zip jar", image->name));
}

void losses_follow_call(struct losses *losses, struct image *image,
                        const struct record_syscall *call, const char *path)
{
    if (call->result < 0)
        return;
    if (syscall_renames(call->number) || call->number == SYS_unlink || call->number == SYS_unlinkat)
        image_remember(&losses->removed, path_name(path), image);
    else if (syscall_opens(call->number) && record_writes(call))
        image->is_archiver |= !image->is_system && has_suffix(path, ARCHIVES);
    else if (syscall_opens(call->number) && image->is_archiver)
        image_remember(&losses->archived, path_name(path), image);
}

void losses_note_survivors(struct losses *losses, const struct changes *changes)
{
    for (size_t i = 0; losses->removed.count && i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        if (!S_ISREG(change->new_mode) || !change->size || (change->flags & CHANGE_NONE))
            continue;
        const char *name = path_name(change->path);
        auto_free char *stem = stem_of(name), *copy = name_and_size(change);
        if (has_known_format(name))
            map_add(&losses->stems, stem);
        if (map_find(&losses->removed, name))
            map_add(&losses->copies, copy);
        losses->has_archive |= has_suffix(name, ARCHIVES);
    }
}

const struct image *losses_find_remover(const struct losses *losses, const char *path)
{
    return image_recall(&losses->removed, path_name(path));
}

static bool was_unpacked(const struct changes *changes, const char *path)
{
    auto_free char *unpacked = has_known_format(path) ? stem_of(path) : NULL;
    const struct change *change = unpacked ? changes_find(changes, unpacked) : NULL;
    return change && S_ISREG(change->new_mode);
}

static bool was_archived(const struct losses *losses, const struct changes *changes,
                         const struct change *deleted)
{
    const struct image *reader = image_recall(&losses->archived, path_name(deleted->path));
    if (!reader || !is_filter(reader))
        return reader && losses->has_archive;
    const struct change *output = changes_find(changes, reader->output);
    return output && S_ISREG(output->new_mode) && output->size >= deleted->size / 2;
}

bool losses_lives_on(const struct losses *losses, const struct changes *changes,
                     const struct change *deleted)
{
    const char *name = path_name(deleted->path);
    auto_free char *stem = stem_of(name), *copy = name_and_size(deleted);
    return map_find(&losses->stems, name) || map_find(&losses->stems, stem) ||
           map_find(&losses->copies, copy) || was_archived(losses, changes, deleted) ||
           was_unpacked(changes, deleted->path);
}

void losses_free(struct losses *losses)
{
    map_free(&losses->removed);
    map_free(&losses->archived);
    map_free(&losses->stems);
    map_free(&losses->copies);
}
