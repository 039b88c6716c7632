#include "shm/playback.h"

#include <fcntl.h>
#include <inttypes.h>
#include <zstd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "shm/recording.h"

enum {
    INPUT_SIZE = 64 << 10,
    OUTPUT_STEP = 32 << 10,
    OUTPUT_SIZE = RING_RECORD_LIMIT + OUTPUT_STEP,
    WINDOW_LOG_LIMIT = 25,
};

#define TIME_LIMIT (INT64_MAX / SECOND * MILLISECOND) /* in microseconds, with room to add */

struct playback {
    const char *path;
    int fd;
    int version;
    ZSTD_DCtx *decompressor;
    ZSTD_inBuffer input;
    struct bytes unread;
    const char *fault; /* why nothing more can be had, unless that is the proper end */
    bool is_exhausted, is_frame_open, has_seen_end;
    size_t count;
    int64_t time;
    char input_space[INPUT_SIZE], output_space[OUTPUT_SIZE];
};

/* Returns whether there is more than there was. */
static bool refill(struct playback *playback)
{
    size_t kept = playback->unread.size;
    /* A little at a time, since zstd gives back nothing from the call that meets damage. */
    ZSTD_outBuffer output = {playback->output_space, kept + OUTPUT_STEP, kept};
    memmove(playback->output_space, playback->unread.data, kept);
    while (output.pos == kept && !playback->is_exhausted) {
        bool had_input = playback->input.pos < playback->input.size;
        size_t wanted = ZSTD_decompressStream(playback->decompressor, &output, &playback->input);
        if (!ZSTD_isError(wanted) && (had_input || output.pos > kept))
            playback->is_frame_open = wanted != 0;
        if (ZSTD_isError(wanted)) {
            playback->fault = "is damaged";
            playback->is_exhausted = true;
        } else if (output.pos == kept && playback->input.pos == playback->input.size) {
            ssize_t size =
                TEMP_FAILURE_RETRY(read(playback->fd, playback->input_space, INPUT_SIZE));
            playback->input = (ZSTD_inBuffer){playback->input_space, size < 0 ? 0 : size, 0};
            playback->is_exhausted = size <= 0;
            playback->fault = size < 0                               ? "cannot be read"
                              : size == 0 && playback->is_frame_open ? "is cut off"
                                                                     : NULL;
        }
    }
    playback->unread = (struct bytes){playback->output_space, output.pos};
    return output.pos > kept;
}

static int read_header(struct playback *playback, struct error *error)
{
    static const char magic[] = "\x93\xb3" RECORDING_MAGIC,
                      architecture[] = "\xa6" RECORDING_ARCHITECTURE;
    while (playback->unread.size < sizeof magic + strlen(architecture) && refill(playback))
        continue;
    if (!playback->unread.size && playback->is_frame_open)
        return error_set(error, "%s %s before its first record", playback->path, playback->fault);
    if (bytes_start_with(bytes_take(&playback->unread, strlen(magic)), magic))
        playback->version = (int)bytes_take_number(&playback->unread, 1);
    if (!playback->version)
        return error_set(error, "%s is not a recording of shadow-os", playback->path);
    if (playback->version > RECORDING_VERSION)
        return error_set(error, "%s has format %d, from a newer shadow-os", playback->path,
                         playback->version);
    if (!bytes_start_with(playback->unread, architecture))
        return error_set(error, "%s was not recorded on " RECORDING_ARCHITECTURE, playback->path);
    bytes_take(&playback->unread, strlen(architecture));
    return 0;
}

int playback_open(const char *path, struct playback **playback, struct error *error)
{
    int fd =
        text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return error_errno(error, "cannot read the recording %s", path);
    struct playback *fresh = allocate(sizeof *fresh);
    fresh->path = path;
    fresh->fd = fd;
    fresh->unread.data = fresh->output_space;
    fresh->decompressor = must(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(fresh->decompressor, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT);
    if (read_header(fresh, error) < 0) {
        playback_close(fresh, &(struct error){0});
        return -1;
    }
    *playback = fresh;
    return 0;
}

static bool settle_time(struct playback *playback, struct record *record)
{
    /* Format 1 has each record's own time, in nanoseconds. */
    if (playback->version == 1)
        record->time = record->time / MICROSECOND - playback->time;
    if (record->time < -TIME_LIMIT || record->time > TIME_LIMIT ||
        imaxabs(playback->time + record->time) > TIME_LIMIT)
        return false;
    playback->time += record->time;
    record->time = playback->time * MICROSECOND;
    return true;
}

bool playback_next(struct playback *playback, struct record *record)
{
    ssize_t size;
    while ((size = record_unpack(playback->unread.data, playback->unread.size, record)) < 0 &&
           playback->unread.size <= RING_RECORD_LIMIT && refill(playback))
        continue;
    if (size < 0 || !settle_time(playback, record)) {
        if (playback->unread.size && (!playback->fault || !playback->is_exhausted))
            playback->fault = "is damaged";
        return false;
    }
    bytes_take(&playback->unread, size);
    playback->count++;
    playback->has_seen_end |= record->type == RECORD_END;
    return true;
}

int playback_close(struct playback *playback, struct error *error)
{
    auto_free struct playback *closed = playback;
    close(closed->fd);
    ZSTD_freeDCtx(closed->decompressor);
    if (closed->fault || !closed->has_seen_end)
        return error_set(error, "%s %s: it ends after record %zu, %.3f s into the run",
                         closed->path,
                         closed->fault ? closed->fault : "is of a run that was cut short",
                         closed->count, (double)(closed->time * MICROSECOND) / SECOND);
    return 0;
}
