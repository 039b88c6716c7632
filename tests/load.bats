#!/usr/bin/env bats
# Many processes, threads and runs at once are all seen to their end.

load helpers

# stress OPERATIONS STRESSOR...: two workers of each, which check their own results.
stress() {
    local stressor options=() operations=$1
    command -v stress-ng >/dev/null || skip 'stress-ng is not installed'
    [[ -z ${THOROUGH:-} ]] || operations=$((operations * 20))
    for stressor in "${@:2}"; do
        options+=("--$stressor" 2 "--$stressor-ops" "$operations")
    done
    expect 0 sb stress-ng --verify "${options[@]}"
    assert_told ' successful run completed'
    assert_report .complete
    assert_equal "$(ls -A)" ''
}

@test "2,000 processes at once are each seen" {
    expect 0 sb crowd processes 2000
    assert_report '[.complete, .syscalls.chdir, (.processes | length)]' '[true, 2000, 2001]'
}

@test "2,000 threads at once are each seen" {
    expect 0 sb crowd threads 2000
    assert_report '[.complete, .syscalls.chdir, (.processes | length)]' '[true, 2000, 1]'
}

@test "50 runs at once each keep their own calls, report and workspace" {
    all_ready() { (($(wc -l <"$STDOUT") == 50)); }
    : >"$STDOUT"
    exec {gate}>"$SCRATCH/gate"
    flock "$gate"
    runs=()
    for i in {1..50}; do
        {
            exec {gate}>&-
            flock --shared "$SCRATCH/gate" true | shadow run -q --report "$SCRATCH/$i.json" \
                sh -c "echo ready; cat; echo $i >own; call_storm $i 1 1" | cat
            exit "${PIPESTATUS[1]}"
        } >>"$STDOUT" 2>>"$STDERR" 3>&- 4>&- &
        runs+=($!)
    done
    wait_for all_ready
    flock --unlock "$gate"
    for pid in "${runs[@]}"; do wait "$pid"; done

    mapfile -t owns < <(jq -r '.workspace.stored + env.PWD + "/own"' "$SCRATCH"/{1..50}.json)
    assert_equal "$(cat "${owns[@]}")" "$(seq 50)"
    assert_equal "$(jq 'select(.complete).syscalls.chdir' "$SCRATCH"/{1..50}.json)" "$(seq 50)"
    assert_equal "$(ls -A /dev/shm)" ''
}

@test "stress-ng's process stressors pass" {
    stress 100 fork vfork pthread wait zombie
}

@test "stress-ng's signal stressors pass" {
    stress 200 signal sigq sigsuspend sigpipe sigsegv kill
}

@test "stress-ng's file stressors pass" {
    stress 50 open rename dentry dup flock
}
