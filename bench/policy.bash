# shellcheck shell=bash disable=SC2154,SC2034 # bench/run sets the variables
# Reloads, and many path rules.

declare -A ms

# under_policy NAME CMD...
under_policy() { stopwatch "$shadow_os" run --headless -q --rm --config "$1.json" -- "${@:2}"; }
under_few_rules() { under_policy few "$@"; }
under_many_rules() { under_policy many "$@"; }
under_no_reloads() { while_saving unwatched/live.json under_policy watched/live "$@"; }
under_reloads() { while_saving watched/live.json under_policy watched/live "$@"; }

# while_saving FILE CMD...: FILE gets a new policy 100 times a second.
while_saving() {
    local saver
    "$programs/reloads" keep-saving "$1" "$(blocking mkdir)" "$(blocking rmdir)" >/dev/null &
    saver=$!
    "${@:2}"
    kill "$saver"
}

blocking() { echo "{\"security\": {\"blocked_syscalls\": [\"$1\"]}}"; }

# path_rules KEY COUNT [PATH...]: a policy whose vfs.KEY lists that many files of ./ruled, and more.
path_rules() {
    jq -n --arg key "$1" --argjson count "$2" --args \
        '{vfs: {($key): ([range($count) | "ruled/\(. / 100 | floor)/\(.)"] + $ARGS.positional)}}' \
        "${@:3}"
}

# reload_delays COUNT: prints the time from each rename until a call inside gets the new verdict.
reload_delays() {
    local calls=(chdir mkdir) round verdicts saved changed
    blocking mkdir >watched/live.json
    exec {verdicts}< <("$shadow_os" run --headless -q --rm --config watched/live.json -- \
        "$programs/reloads" probe "$1")
    read -r -t 10 -u "$verdicts" || die "the probe did not start"
    for ((round = 0; round < $1; round++)); do
        saved=$("$programs/reloads" save watched/live.json "$(blocking "${calls[round % 2]}")")
        read -r -t 10 -u "$verdicts" changed || die "a reload did not take effect"
        awk -v delay=$((changed - saved)) 'BEGIN { print delay / 1e6 }'
    done
    wait $!
}

section_policy() {
    local delays key starts granted=()
    mkdir watched unwatched
    heading "From the rename of a new policy file until the program meets it."
    row reloads median worst
    delays=$(reload_delays 50 | sort -g)
    ms[median]=$(median <<<"$delays") ms[worst]=${delays##*$'\n'}
    row 50 "$(time_of median)" "$(time_of worst)"

    heading "A storm of opens, in $ROUNDS round(s). With no reloads, the same files are saved where
nobody watches."
    row "" "no reloads" "100 a second" cost
    race "no_reloads reloads" "$programs/workload" opens 50000
    row opens "$(time_of no_reloads)" "$(time_of reloads)" "$(ratio reloads no_reloads)"

    heading "A longer storm under path rules, each for a file that exists. Its time includes the
start-up, which is also shown alone."
    row rules 10 10000 cost "start: 10" 10000
    mkdir -p ruled/{0..99}
    awk -v count=10000 -v tree=ruled -v text=rule "$WRITE_FILES"
    for key in deny read; do
        [[ $key == deny ]] || granted=(/usr /lib /etc)
        path_rules "$key" 10 "${granted[@]}" >few.json
        path_rules "$key" 10000 "${granted[@]}" >many.json
        race "few_rules many_rules" true
        starts=("$(time_of few_rules)" "$(time_of many_rules)")
        race "few_rules many_rules" "$programs/workload" opens 100000
        row "vfs.$key" "$(time_of few_rules)" "$(time_of many_rules)" \
            "$(ratio many_rules few_rules)" "${starts[@]}"
    done
}
