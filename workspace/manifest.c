#include "workspace/manifest.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"

enum {
    FORMAT_VERSION = 1
};

int manifest_read(int directory, struct manifest *manifest, struct error *error)
{
    int fd = openat(directory, MANIFEST_FILE, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    auto_fclose FILE *stream = fd < 0 ? NULL : fdopen(fd, "r");
    if (!stream) {
        error_describe(error, errno, "cannot read " MANIFEST_FILE);
        return errno == ENOENT ? -ENOENT : -EIO;
    }
    json_error_t syntax;
    auto_json json_t *document = json_loadf(stream, 0, &syntax);
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (version > FORMAT_VERSION)
        return error_set(error, "it has format %lld, from a newer shadow-os", version);

    json_int_t started;
    json_t *command, *working, *home, *hidden;
    if (!document || json_unpack_ex(document, &syntax, 0, "{s:I, s:o, s:o, s:o, s:I, s:o}",
                                    "version", &version, "command", &command, "directory", &working,
                                    "home", &home, "started", &started, "hidden", &hidden) < 0)
        return error_set(error, MANIFEST_FILE " is damaged: %s", syntax.text);

    manifest_free(manifest);
    json_to_strings(command, &manifest->command);
    json_to_strings(hidden, &manifest->hidden);
    json_to_strings(json_object_get(document, "denied"), &manifest->denied);
    json_to_strings(json_object_get(document, "secret_places"), &manifest->secret_places);
    json_to_strings(json_object_get(document, "stand_ins"), &manifest->stand_ins);
    json_to_strings(json_object_get(document, "decoys"), &manifest->decoys);
    manifest->is_dangerous = json_is_true(json_object_get(document, "dangerous"));
    manifest->directory = json_to_bytes(working);
    manifest->home = json_to_bytes(home);
    manifest->started = started;
    manifest->boot = json_to_bytes(json_object_get(document, "boot"));
    return 0;
}

int manifest_write(int directory, const struct manifest *manifest, struct error *error)
{
    auto_json json_t *document = json_pack(
        "{s:i, s:o, s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "version", FORMAT_VERSION,
        "command", json_from_strings(&manifest->command), "directory",
        json_from_bytes(manifest->directory), "home", json_from_bytes(manifest->home), "started",
        (json_int_t)manifest->started, "boot", json_from_bytes(manifest->boot), "hidden",
        json_from_strings(&manifest->hidden), "denied", json_from_strings(&manifest->denied),
        "secret_places", json_from_strings(&manifest->secret_places), "stand_ins",
        json_from_strings(&manifest->stand_ins), "decoys", json_from_strings(&manifest->decoys),
        "dangerous", manifest->is_dangerous);
    int fd =
        openat(directory, MANIFEST_FILE ".new", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    auto_fclose FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!stream || json_print(stream, document) < 0 ||
        renameat(directory, MANIFEST_FILE ".new", directory, MANIFEST_FILE) < 0)
        return error_errno(error, "cannot write " MANIFEST_FILE);
    return 0;
}

static char *read_boot_id(void)
{
    char id[64];
    file_read_start(AT_FDCWD, "/proc/sys/kernel/random/boot_id", id, sizeof id);
    return must(strndup(id, strcspn(id, "\n")));
}

void manifest_note_boot(struct manifest *manifest)
{
    free(manifest->boot);
    manifest->boot = read_boot_id();
}

bool manifest_is_of_this_boot(const struct manifest *manifest)
{
    auto_free char *boot = read_boot_id();
    return manifest->boot && text_equal(manifest->boot, boot);
}

void manifest_free(struct manifest *manifest)
{
    strings_free(&manifest->command);
    strings_free(&manifest->hidden);
    strings_free(&manifest->denied);
    strings_free(&manifest->secret_places);
    strings_free(&manifest->stand_ins);
    strings_free(&manifest->decoys);
    free(manifest->directory);
    free(manifest->home);
    free(manifest->boot);
    *manifest = (struct manifest){0};
}
