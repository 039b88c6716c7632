#!/usr/bin/env bats
# A recording is one zstd stream of msgpack arrays, which other tools can read.

load helpers

RECORDING=$SCRATCH/run.rec

# assert_recorded TYPE FILTER [VALUE]: about the list of the records of that type.
assert_recorded() {
    read-recording "$RECORDING" >"$RECORDING.json"
    assert_json "$RECORDING.json" ".records | map(select(.type == \"$1\")) | $2" "${@:3}"
}

# records_a_run COMMAND...
records_a_run() {
    put input text
    ln -s input link
    expect 3 "$@" --record "$RECORDING" sh -c 'cat link >copy; cat missing; exit 3'
    assert_recorded start 'map([.directory, .home])' '[[env.PWD, env.HOME]]'
    assert_recorded exec 'map(.argv | split("\u0000")[0])' '["sh", "cat", "cat"]'
    assert_recorded syscall 'map(select(.opened == here("input")) | .result)' '[3]'
    assert_recorded syscall 'map(select(.path == "missing") | [.base, .result])' '[[env.PWD, -2]]'
    assert_recorded exit 'map(.status / 256)' '[0, 1, 3]'
    assert_recorded end 'map(.exit_status)' '[3]'
    assert_recorded change 'map([.path, .old_mode, .size])' '[[here("copy"), 0, 5]]'
    assert_json "$RECORDING.json" .header '["shadow-os recording", 2, "x86_64"]'
    assert_absent copy
}

@test "shadow-os records a run from start to end" {
    records_a_run sb
}

@test "shadow-tracer works alone, and records the same" {
    records_a_run bounded shadow-tracer
}

@test "with --watch all, an open keeps the path as given beside the real one" {
    touch input
    ln -s input link
    expect 0 sb --watch all --record "$RECORDING" cat link
    assert_recorded syscall 'map(select(.path == "link") | .opened)' '[here("input")]'
}

@test "a trace adds the policy, threads, signals and memory, and times are differences" {
    expect 0 shadow trace -o /dev/null --record "$RECORDING" --report "$REPORT" \
        sh -c 'mkdir made; echo text'
    assert_recorded policy 'map(.text | fromjson | has("security"))' '[true]'
    assert_recorded thread 'map(.has_ended)' '[0, 0, 1, 1]'
    assert_recorded signal 'map(.number)' '[17]'
    assert_recorded syscall 'any(.number == 1 and (.memory | split("\u0000") | any(contains("text"))))'
    assert_recorded kept 'map(.name)' "[$(jq .workspace.name "$REPORT")]"
    assert_json "$RECORDING.json" '[foreach .records[].delay as $delay (0; . + $delay)] | max' \
        "$(jq '.duration_s * 1e6 | round' "$REPORT")"
}

@test "shadow-tracer alone loses nothing through a tiny ring" {
    expect 0 bounded shadow-tracer --config "$(policy '{"engine": {"ring_size_mb": 1}}')" \
        --record "$RECORDING" call_storm 20000 1 1
    assert_recorded syscall 'map(select(.path == ".")) | length' 20000
}

@test "a recording is private, even over an old file, and holds no secret variable" {
    put "$RECORDING" old
    GITHUB_TOKEN=not-a-real-secret expect 0 sb --record "$RECORDING" true
    assert_equal "$(stat -c %a "$RECORDING")" 600
    assert_recorded place 'any(.name == "GITHUB_TOKEN")'
    refute_matches "$RECORDING.json" not-a-real-secret
}

@test "a recording that cannot be written fails the run" {
    expect_refusal 125 missing/run.rec sb --record missing/run.rec echo ran
    expect 125 sb --record /dev/full true
    assert_said 'recording /dev/full'
}
