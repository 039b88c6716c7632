/* A libFuzzer target for what a workspace stores: the manifest, a change set (the ledger, or the
 * plan of a commit), the log of renames, and the journal's list of undos. */
#include "base/path.h"
#include "tests/fuzz/fuzz.h"
#include "workspace/change_file.h"
#include "workspace/journal.h"
#include "workspace/renames.h"

/* One that was read can be written, and read again. */
static void check_manifest(struct bytes input)
{
    CLEANUP(manifest_free) struct manifest manifest = {0}, again = {0};
    struct error error;
    put_file(MANIFEST_FILE, input);
    if (manifest_read(AT_FDCWD, &manifest, &error) < 0)
        return;
    unlink(MANIFEST_FILE);
    bool is_read = manifest_write(AT_FDCWD, &manifest, &error) == 0 &&
                   manifest_read(AT_FDCWD, &again, &error) == 0;
    assert(is_read && again.started == manifest.started);
    assert(again.hidden.count == manifest.hidden.count);
    for (size_t i = 0; i < again.hidden.count; i++)
        assert(text_equal(again.hidden.items[i], manifest.hidden.items[i]));
}

static void check_changes(const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        const struct change *above = changes_find_above(changes, change->path);
        assert(changes_find(changes, change->path) == change && (!above || above < change));
        assert(changes_subtree_end(changes, i) <= changes->count);
    }
    free(changes_tally(changes));
}

static void check_change_file(struct bytes input)
{
    auto_changes struct changes changes = {0};
    put_file(WORKSPACE_LEDGER, input);
    if (change_file_read(AT_FDCWD, WORKSPACE_LEDGER, &changes) == 0)
        check_changes(&changes);
}

static void check_renames(struct bytes input)
{
    static const struct {
        const char *path;
        mode_t old_mode, new_mode;
    } sample[] = {{"/a", S_IFDIR, 0},   {"/a/f", S_IFREG, 0},     {"/b", 0, S_IFDIR},
                  {"/b/f", 0, S_IFREG}, {"/c", S_IFREG, S_IFREG}, {"/d", 0, S_IFREG}};
    auto_changes struct changes changes = {0};
    for (size_t i = 0; i < COUNT_OF(sample); i++)
        *array_push(&changes) =
            (struct change){text_copy(sample[i].path), sample[i].old_mode, sample[i].new_mode};
    put_file(RENAMES_FILE, input);
    renames_pair(AT_FDCWD, &changes);
    check_changes(&changes);
    for (size_t i = 0; i < changes.count; i++)
        assert(!changes.items[i].from || changes_find(&changes, changes.items[i].from)->old_mode);
}

static void check_undos(struct bytes input)
{
    auto_journal struct journal journal = JOURNAL_CLOSED;
    mkdir(".commits", 0700);
    put_file(".commits/undos", input);
    int result = journal_open(&journal, &(struct store){.workspaces = (char[]){"."}}, false,
                              &(struct error){0});
    assert(result == 0 && journal.undos.count <= input.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    enter_scratch();
    check_manifest(input);
    check_change_file(input);
    check_renames(input);
    check_undos(input);
    return 0;
}
