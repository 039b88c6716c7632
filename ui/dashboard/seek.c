#include "ui/dashboard/seek.h"

#include <curses.h>
#include <sys/param.h>
#include <sys/ttydefaults.h>

#include "base/clock.h"
#include "shm/control.h"

enum {
    STEPS = 20
};

static void go_to(struct dashboard *dashboard, int64_t time)
{
    int64_t length = dashboard->feed.length;
    dashboard->replay.position = MAX(MIN(time, length), 0);
    dashboard->replay.since = clock_now();
    dashboard->replay.is_playing &= time < length;
    feed_send(&dashboard->feed, CONTROL_PLAY_TO,
              (int)MIN(dashboard->replay.position / MILLISECOND + (time >= length), INT32_MAX), "");
}

bool seek_take_key(struct dashboard *dashboard, struct key_press press)
{
    int64_t length = dashboard->feed.length,
            position = dashboard->replay.position < 0 ? length : dashboard->replay.position;
    if (!length || dashboard->feed.channel < 0)
        return false;
    if (press.is_function && (press.key == KEY_LEFT || press.key == KEY_RIGHT)) {
        go_to(dashboard, position + (press.key == KEY_LEFT ? -length : length) / STEPS);
        return true;
    }
    if (press.is_function || press.key != CTRL('P'))
        return false;
    dashboard->replay.is_playing = !dashboard->replay.is_playing;
    go_to(dashboard, position < length ? position : 0);
    return true;
}

void seek_serve(struct dashboard *dashboard)
{
    int64_t elapsed = clock_now() - dashboard->replay.since;
    if (dashboard->replay.is_playing &&
        elapsed >= dashboard->invocation.policy->ui.refresh_ms * MILLISECOND)
        go_to(dashboard, dashboard->replay.position + elapsed);
}
