# shellcheck shell=bash disable=SC2154,SC2153 # bench/run sets the variables
# The other outputs of trace, its recordings, and replay.

declare -A ms

under_run_all() { stopwatch "$shadow_os" run --headless -q --rm --watch all -- "$@"; }
under_json() { under_text --json "$@"; }
under_replay() { stopwatch_with_memory replay "$shadow_os" replay --headless -q "$@"; }

# size_row NAME CMD...
size_row() {
    local kind
    # Only the size matters here, and strace is several times faster on its tracee's core.
    under_native taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
        "$STRACE" -f -o "$scratch/strace.log" "${@:2}" >/dev/null
    under_text --record "$scratch/trace.rec" "${@:2}" >/dev/null
    under_native "$shadow_os" run --headless -q --rm --watch all --record "$scratch/run.rec" \
        "${@:2}" >/dev/null
    for kind in strace.log trace.rec run.rec; do
        ms[$kind]=$(($(stat -c %s "$scratch/$kind") / 1000))
    done
    row "$1" "${ms[strace.log]}" "${ms[trace.rec]}" "$(ratio strace.log trace.rec)" \
        "${ms[run.rec]}" "$(ratio strace.log run.rec)"
}

# replay_row NAME CMD...
replay_row() {
    local events
    under_native "$shadow_os" trace -q --rm -o /dev/null --record "$scratch/trace.rec" \
        --report "$scratch/report.json" "${@:2}" >/dev/null
    events=$(jq '.syscalls | add' "$scratch/report.json")
    rm -f "$scratch/replay.peaks"
    race replay "$scratch/trace.rec"
    row "$1" "$events" "$(time_of replay)" \
        "$(awk -v events="$events" -v ms="${ms[replay]}" 'BEGIN { printf "%.2f", events / ms / 1000 }')" \
        "$(peak_of replay)"
}

section_trace() {
    local ROUNDS=$TRACE_ROUNDS workload command count sizes=()
    heading "Other ways to follow every call, in $ROUNDS round(s): trace --json, and run --watch all. A
cost is the time over that of trace's text, which the tracing section compares with strace."
    row workload text JSON cost run-all cost
    for workload in "${WORKLOADS[@]}"; do
        "workload_$workload"
        under_native "${command[@]}" >/dev/null
        warm_up=false race "text json run_all" "${command[@]}"
        row "$workload" "$(time_of text)" "$(time_of json)" "$(ratio json text)" \
            "$(time_of run_all)" "$(ratio run_all text)"
        sizes+=("$(size_row "$workload" "${command[@]}")")
    done

    heading "Kilobytes of strace's log, and of the recordings of trace and of run --watch all. A gain
is the log's size over the recording's; the target is 10x."
    row workload log trace gain run-all gain
    printf '%s\n' "${sizes[@]}"

    heading "replay of a trace, start-up included. The target is a million events a second, in memory
that does not grow with them."
    row workload events time "million/s" memory
    for count in $((EVENTS / 10)) $((EVENTS / 2)); do
        replay_row opens "$programs/workload" opens $((count / 2))
        replay_row misses "$programs/workload" misses "$count"
    done
    workload_grep
    replay_row grep "${command[@]}"
}
