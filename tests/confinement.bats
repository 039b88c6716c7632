#!/usr/bin/env bats
# The analyzer gives up what it does not need, and can still write what was asked for.

load helpers

@test "the analyzer has a filter, and no privileges but those over files and signals" {
    start sh -c 'echo ready; exec tail -f /dev/null'
    analyzer=$(pid_of shadow-analyzer)
    wait_for grep -q '^Seccomp:.2' "/proc/$analyzer/status"
    assert_equal "$(status_field "$analyzer" NoNewPrivs)" 1
    assert_equal "$((0x$(status_field "$analyzer" CapEff) & ~0x8100003f))" 0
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
