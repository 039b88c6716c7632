# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# The section of bench/run that weighs all the processes of a run.

# family PID: that process and its descendants, if they are ours and not the program's.
family() {
    local child
    [[ $(<"/proc/$1/comm") == shadow-* ]] || return 0
    echo "$1"
    for child in $(pgrep -P "$1"); do family "$child"; done
}

# weigh PID...: prints the kilobytes of PSS of all, and then of those with each of three names.
weigh() {
    local pid files=()
    for pid; do files+=("/proc/$pid/comm" "/proc/$pid/smaps_rollup"); done
    awk '/^shadow-/ { name = $1 } $1 == "Pss:" { all += $2; of[name] += $2 }
        END { print all, of["shadow-os"], of["shadow-tracer"], of["shadow-analyzer"] }' "${files[@]}"
}

# sample_memory CMD...: weighs a run five times a second while CMD lasts, and once more after it.
sample_memory() {
    local ours launcher
    # shellcheck disable=SC2016
    coproc RUN {
        exec "$shadow_os" run --headless -q --rm -- \
            sh -c 'echo && read -r go && "$@" && echo && read -r go' sh "$@"
    }
    launcher=$RUN_PID
    read -r -t 10 -u "${RUN[0]}" || die "the run did not start"
    mapfile -t ours < <(family "$launcher")
    echo >&"${RUN[1]}"
    until read -r -t 0.2 -u "${RUN[0]}"; do
        (($? > 128)) || die "this failed: $*"
        weigh "${ours[@]}"
    done
    # With few events, the analyzer may still be loading its rules.
    sleep 0.2
    weigh "${ours[@]}"
    echo >&"${RUN[1]}"
    wait "$launcher"
}

# memory_row WORKLOAD COUNT
memory_row() {
    local peak
    peak=$(sample_memory "$programs/workload" "$1" "$2" | sort -n |
        awk '{ peak = $0 } END { $0 = peak; for (i = 1; i <= NF; i++) printf "%.1f ", $i / 1024 }')
    # shellcheck disable=SC2086 # a column for each word
    row "$1" "$2" $peak
}

section_memory() {
    heading "Megabytes of PSS of a headless run at their peak: all our processes, the sandbox's init and
the gateway too, and the three largest. The target is under 40, however many events there are."
    row workload events all shadow-os tracer analyzer
    memory_row opens 1
    memory_row opens $((EVENTS / 10))
    memory_row misses $((EVENTS / 10))
    memory_row misses "$EVENTS"
}
