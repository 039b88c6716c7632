# shellcheck shell=bash disable=SC2034,SC2154 # bench/run sets and reads the variables
# The dashboard section of bench/run.

# at_terminal TASK OPTION SCRIPT: a run of the shell, in which `cue` tells the typist to begin.
at_terminal() {
    LC_ALL=C.UTF-8 TERM=xterm-256color "$programs/typist" "$1" "$shadow_os" run -q --rm "$2" -- \
        sh -c "cue() { printf '\\302\\266\\n'; }; $3"
}

# These take a script, and time it until its end is on the terminal.
under_headless() { at_terminal time --headless "$1; cue"; }
under_dashboard() { at_terminal time --watch=security "$1; cue"; }

# measure_ui SCRIPT COMMAND...: after SCRIPT, COMMAND gets the /proc directory of an idle shadow-ui.
measure_ui() {
    local pid input
    coproc typist { at_terminal hold --watch=security "$1; cue; exec cat"; }
    input=${typist[1]}
    read -r -t 600 -u "${typist[0]}" pid || die "the dashboard did not open"
    "${@:2}" "/proc/$(pgrep --parent "$pid" --exact shadow-ui)"
    exec {input}>&-
    wait
}

peak_memory() { awk '$1 == "VmHWM:" { printf "%.0f MB", $2 / 1024 }' "$1/status"; }

cpu_share() {
    local seconds=5 before after
    read -r before _ <"$1/schedstat"
    sleep $seconds
    read -r after _ <"$1/schedstat"
    awk -v used=$((after - before)) -v all=$seconds 'BEGIN { printf "%.2f%%", used / all / 1e7 }'
}

section_dashboard() {
    local storm="${programs@Q}/workload opens" delays
    heading "The dashboard at 120x36, under a storm of opens: from a key until the terminal shows
it. The target is 50."
    row keys median worst
    delays=$(at_terminal keys --watch=security "cue; $storm 2000000000" | sort -g)
    ms[median]=$(median <<<"$delays") ms[worst]=${delays##*$'\n'}
    row "$(wc -l <<<"$delays")" "$(time_of median)" "$(time_of worst)"

    heading "Such a storm, with start-up. The cost is its time with the dashboard over that without;
the target is under 1.10x."
    row opens headless dashboard cost
    race "headless dashboard" "$storm 200000"
    row 200000 "$(time_of headless)" "$(time_of dashboard)" "$(ratio dashboard headless)"

    heading "shadow-ui's share of a core while the program waits, and its peak memory after a storm.
The target is under 1%. ui.history is 100000, so both storms fill it."
    row "" idle "200k opens" "600k opens"
    row shadow-ui "$(measure_ui true cpu_share)" "$(measure_ui "$storm 200000" peak_memory)" \
        "$(measure_ui "$storm 600000" peak_memory)"
}
