#!/usr/bin/env bats
# The keys that tune how a run is carried and shown, and change no verdict.

load dashboard_helpers

@test "engine.ring_size_mb is the size of the event ring" {
    given engine.ring_size_mb 3
    start_idle --config "$POLICY"
    stat -c %s /dev/shm/shadow-os.* | grep -x $(((3 << 20) + 4096))
    finish 0
}

@test "ui.refresh_ms holds the screen back, until a key is pressed" {
    mkfifo go
    given ui.refresh_ms 10000 vfs.share '["."]'
    open_dashboard --config "$POLICY" sh -c 'read -r _ <go; echo "$((6 * 7))nd"; : >printed; cat'
    bounded tee go <<<''
    wait_for test -e printed
    sleep 0.5 # ten frames, by default
    not screen_shows 42nd
    on F2
    on F1 42nd
}

@test "ai.temperature and ai.max_tokens go with each request" {
    (cd "$SCRATCH" && canned_http 8080 3>&- 4>&-)
    given ai '{"enabled": true, "endpoint": "http://127.0.0.1:8080/v1", "model": "mock",
        "temperature": 0.5, "max_tokens": 77}'
    open_dashboard --config "$POLICY"
    type_line '?anything'
    wait_for test -e "$SCRATCH/request"
    tail -n 1 "$SCRATCH/request" >"$SCRATCH/body"
    assert_json "$SCRATCH/body" '[.temperature, .max_tokens]' '[0.5, 77]'
}
