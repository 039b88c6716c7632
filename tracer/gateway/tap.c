#include "tracer/gateway/tap.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/error.h"

static void capture(struct tap *tap, struct bytes frame)
{
    if (!tap->capture || !frame.size)
        return;
    int64_t now = clock_read(CLOCK_REALTIME);
    const uint32_t header[] = {now / SECOND, now % SECOND / MICROSECOND, frame.size, frame.size};
    fwrite(header, sizeof header, 1, tap->capture);
    fwrite(frame.data, frame.size, 1, tap->capture);
}

struct bytes tap_read(struct tap *tap)
{
    ssize_t size = read(tap->fd, tap->incoming, sizeof tap->incoming);
    struct bytes frame = {tap->incoming, MAX(size, 0)};
    capture(tap, frame);
    if (frame.size)
        tap_flush(tap); /* this may be the one at which the policy ends the run */
    return frame;
}

void tap_write(struct tap *tap, struct bytes frame)
{
    if (write(tap->fd, frame.data, frame.size) > 0)
        capture(tap, frame);
}

void tap_write_frame(struct tap *tap, const struct frame *frame)
{
    char buffer[FRAME_LIMIT];
    tap_write(tap, frame_build(frame, buffer));
}

void tap_flush(struct tap *tap)
{
    if (tap->capture && (fflush(tap->capture) || ferror(tap->capture))) {
        say("cannot write the packets: %s", strerror(errno));
        _exit(STATUS_FAILED);
    }
}
