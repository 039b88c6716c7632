#include "shm/recording.h"

#include <fcntl.h>
#include <msgpack.h>
#include <sys/stat.h>
#include <zstd.h>

#include "base/file.h"
#include "base/memory.h"

#define MAGIC "shadow-os recording"

enum {
    FORMAT_VERSION = 1,
    COMPRESSION_LEVEL = 1
};

struct recording {
    const char *path;
    int fd;
    int failure; /* the first, as -errno */
    ZSTD_CCtx *compressor;
};

static void compress(struct recording *recording, ZSTD_inBuffer input, ZSTD_EndDirective directive)
{
    char buffer[16384];
    for (bool more = true; more && !recording->failure;) {
        ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
        size_t left = ZSTD_compressStream2(recording->compressor, &output, &input, directive);
        recording->failure =
            ZSTD_isError(left) ? -ENOMEM : file_write_all(recording->fd, buffer, output.pos);
        more = input.pos < input.size || (directive == ZSTD_e_end && left > 0);
    }
}

void recording_add(struct recording *recording, const void *packed, size_t length)
{
    compress(recording, (ZSTD_inBuffer){packed, length, 0}, ZSTD_e_continue);
}

void recording_add_record(struct recording *recording, const struct record *record)
{
    auto_free void *packed = allocate(record_bound(record));
    recording_add(recording, packed, record_pack(record, packed));
}

static int add_packed(void *recording, const char *packed, size_t length)
{
    recording_add(recording, packed, length);
    return 0;
}

static void add_header(struct recording *recording)
{
    msgpack_packer packer = {.data = recording, .callback = add_packed};
    msgpack_pack_array(&packer, 3);
    msgpack_pack_str_with_body(&packer, MAGIC, strlen(MAGIC));
    msgpack_pack_int(&packer, FORMAT_VERSION);
    msgpack_pack_str_with_body(&packer, "x86_64", strlen("x86_64"));
}

int recording_create(const char *path, struct recording **recording, struct error *error)
{
    auto_close int fd = file_create_private(path); /* command lines hold passwords */
    if (fd < 0)
        return error_code(error, fd, "cannot write the recording %s", path);

    struct recording *fresh = allocate(sizeof *fresh);
    *fresh = (struct recording){path, take_fd(&fd), .compressor = must(ZSTD_createCCtx())};
    ZSTD_CCtx_setParameter(fresh->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(fresh->compressor, ZSTD_c_checksumFlag, 1);
    add_header(fresh);
    *recording = fresh;
    return 0;
}

int recording_finish(struct recording *recording, struct error *error)
{
    auto_free struct recording *finished = recording;
    compress(finished, (ZSTD_inBuffer){0}, ZSTD_e_end);
    ZSTD_freeCCtx(finished->compressor);
    if (close(finished->fd) < 0 && !finished->failure)
        finished->failure = -errno;
    if (finished->failure)
        return error_code(error, finished->failure, "cannot write the recording %s",
                          finished->path);
    return 0;
}
