#!/usr/bin/env bats
# What reads hostile bytes gives up what it does not need, and can still do what was asked for.

load dashboard_helpers

# assert_confined PID [CAPABILITIES]
assert_confined() {
    wait_for grep -q '^Seccomp:.2' "/proc/$1/status"
    assert_equal "$(status_field "$1" NoNewPrivs) $((0x$(status_field "$1" CapEff) & ~${2:-0}))" '1 0'
}

@test "the analyzer has a filter, and no privileges but those over files and signals" {
    start sh -c 'echo ready; exec tail -f /dev/null'
    assert_confined "$(pid_of shadow-analyzer)" 0x8100003f
    kill -TERM "$RUN_PID"
    await_exit 143
}

@test "a report goes through a dangling link, to standard output, and where one was removed" {
    mkdir "$SCRATCH/far" "$SCRATCH/shared"
    ln -s ../far/new.json "$SCRATCH/shared/link.json"
    expect 0 bounded shadow-os run --rm --report "$SCRATCH/shared/link.json" true
    assert_json "$SCRATCH/far/new.json" .complete true

    bounded shadow-os run -q --rm --report /dev/stdout true >"$SCRATCH/far/text"
    assert_matches "$SCRATCH/far/text" '[Cc]lean|CLEAN'
    bounded shadow-os run -q --rm --report /dev/stdout true | cat >"$SCRATCH/far/piped"
    assert_matches "$SCRATCH/far/piped" '[Cc]lean|CLEAN'

    touch "$SCRATCH/shared/old.json"
    expect 0 bounded shadow-os run --rm --share "$SCRATCH/shared" \
        --report "$SCRATCH/shared/old.json" rm "$SCRATCH/shared/old.json"
    assert_json "$SCRATCH/shared/old.json" .complete true
}

@test "a policy from a pipe still reaches the analyzer of a replay" {
    expect 0 bounded shadow-os run --rm --record "$SCRATCH/run.rec" touch marked
    expect 0 bounded shadow-os replay --report "$SCRATCH/run.json" "$SCRATCH/run.rec" --config <(
        echo '{"security": {"thresholds": {"notable": 1, "suspicious": 2, "dangerous": 3}}}'
    )
    assert_json "$SCRATCH/run.json" .complete true
}

@test "the dashboard has a filter, no privileges and no key, and works without Landlock too" {
    put_files long-name
    given ai.api_key_env '"MOCK_KEY"'
    for wrapper in env 'without landlock_create_ruleset'; do
        launch "MOCK_KEY=made-up $wrapper shadow-os --rm --config $POLICY"
        await_idle
        assert_confined "$(pid_of shadow-ui)"
        refute_matches "/proc/$(pid_of shadow-ui)/environ" made-up
        press 'wc -l lo' Tab Enter
        await_screen '^1 long-name$'
        leave 0
    done
}

@test "the assistant is confined before it sends its request" {
    (cd "$SCRATCH" && canned_http 8080 3>&- 4>&-)
    given ai '{"enabled": true, "endpoint": "http://localhost:8080", "model": "mock"}'
    open_dashboard --config "$POLICY"
    type_line '?anything'
    wait_for test -e "$SCRATCH/request"
    assert_confined "$(pgrep --full '^shadow-ui ask')"
    leave 0
    wait_for is_gone 'shadow-.*'
}

@test "shadow-os does for a dashboard only what its table allows" {
    change -w other 'echo precious >earlier'
    mkdir "$SCRATCH/copy"
    cp "$(dirname "$(command -v shadow-os)")"/shadow-* "$SCRATCH/copy"
    cp "$(command -v requester)" "$SCRATCH/copy/shadow-ui"
    sleep 1000 3>&- 4>&- &
    RUN_PID=$!
    put "$SCRATCH/requests" "sh -c true
run --share=$PWD -- touch shared
run --config=$POLICY -- true
run --record=recorded true
discard --workspace=other
discard --all
replay
signal $RUN_PID 9
drop $RUN_PID
drop -1
allow vfs.share /
allow network.allow no/host
portrait $RUN_PID ../../other
wait

run -- touch -- inside"
    REQUESTS=$SCRATCH/requests PATH=$SCRATCH/copy:$PATH on_terminal -q -w own | tr -d '\r' >"$STDOUT"
    assert_equal "$(grep -c '^refused: ' "$STDOUT") $(tail -n 1 "$STDOUT")" '15 started'
    assert_equal "$(ls -A . ~/.config 2>/dev/null)" .:
    assert_pending -w other 'created earlier'
    assert_pending -w own 'created inside'
    not has_ended "$RUN_PID"
}

@test "shadow-diff has a filter, and its pager has none" {
    change 'seq 100000 >long'
    put_script "$SCRATCH/pager" '#!/bin/sh
        head -n 1 >/dev/null
        grep -h ^Seccomp: /proc/$(pgrep --exact shadow-diff)/status /proc/self/status'
    PAGER=$SCRATCH/pager on_terminal diff | tr -d '\r\t' >"$STDOUT"
    assert_output Seccomp:2 "Seccomp:$(status_field $$ Seccomp)"
}
