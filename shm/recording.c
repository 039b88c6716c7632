#include "shm/recording.h"

#include <fcntl.h>
#include <msgpack.h>
#include <zstd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"

#define FLUSH_INTERVAL (250 * MILLISECOND)

enum {
    COMPRESSION_LEVEL = 6,
    BATCH = 64 << 10,
};

struct recording {
    const char *path;
    int fd;
    int failure; /* the first, as -errno */
    ZSTD_CCtx *compressor;
    struct buffer batch;
    int64_t time; /* of the last record, in microseconds */
    int64_t flushed_at;
    bool is_flushed;
};

static void compress(struct recording *recording, ZSTD_EndDirective directive)
{
    char buffer[BATCH];
    ZSTD_inBuffer input = {recording->batch.data, recording->batch.size, 0};
    for (bool more = true; more && !recording->failure;) {
        ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
        size_t left = ZSTD_compressStream2(recording->compressor, &output, &input, directive);
        recording->failure =
            ZSTD_isError(left) ? -ENOMEM : file_write_all(recording->fd, buffer, output.pos);
        more = input.pos < input.size || (directive != ZSTD_e_continue && left > 0);
    }
    recording->batch.size = 0;
}

/* Differences are small and repeat, so they compress to far less than times do. */
void recording_add(struct recording *recording, const struct record *record)
{
    struct record stored = *record;
    stored.time = record->time / MICROSECOND - recording->time;
    recording->time += stored.time;
    recording->is_flushed = false;
    record_append(&stored, &recording->batch);
    if (recording->batch.size >= BATCH)
        compress(recording, ZSTD_e_continue);
}

void recording_flush(struct recording *recording)
{
    if (recording->is_flushed || clock_now() - recording->flushed_at < FLUSH_INTERVAL)
        return;
    compress(recording, ZSTD_e_flush);
    recording->flushed_at = clock_now();
    recording->is_flushed = true;
}

static int add_packed(void *batch, const char *packed, size_t length)
{
    buffer_add(batch, (struct bytes){packed, length});
    return 0;
}

static void add_header(struct recording *recording)
{
    msgpack_packer packer = {.data = &recording->batch, .callback = add_packed};
    msgpack_pack_array(&packer, 3);
    msgpack_pack_str_with_body(&packer, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    msgpack_pack_int(&packer, RECORDING_VERSION);
    msgpack_pack_str_with_body(&packer, RECORDING_ARCHITECTURE, strlen(RECORDING_ARCHITECTURE));
}

static int take_standard_output(void)
{
    int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return fd < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? -errno : fd;
}

int recording_create(const char *path, struct recording **recording, struct error *error)
{
    if (text_equal(path, "-") && isatty(STDOUT_FILENO))
        return error_set(error, "a recording is not for a terminal; send it to a pipe or a file");
    /* Command lines hold passwords. */
    auto_close int fd = text_equal(path, "-") ? take_standard_output() : file_create_private(path);
    if (fd < 0)
        return error_code(error, fd, "cannot write the recording %s", path);

    struct recording *fresh = allocate(sizeof *fresh);
    *fresh = (struct recording){path, take_fd(&fd), .compressor = must(ZSTD_createCCtx()),
                                .flushed_at = clock_now()};
    ZSTD_CCtx_setParameter(fresh->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(fresh->compressor, ZSTD_c_checksumFlag, 1);
    add_header(fresh);
    *recording = fresh;
    return 0;
}

int recording_finish(struct recording *recording, struct error *error)
{
    auto_free struct recording *finished = recording;
    compress(finished, ZSTD_e_end);
    ZSTD_freeCCtx(finished->compressor);
    buffer_free(&finished->batch);
    if (close(finished->fd) < 0 && !finished->failure)
        finished->failure = -errno;
    if (finished->failure)
        return error_code(error, finished->failure, "cannot write the recording %s",
                          finished->path);
    return 0;
}
