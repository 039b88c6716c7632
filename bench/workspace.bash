# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# diff and commit, beside find and cp.

declare -A ms

# These take the directory in which the workspace has changes, and where it stores them.
under_find() { stopwatch find "$2" -ls; }
under_diff() { stopwatch_with_memory diff "$shadow_os" diff --stat; }

under_copy() {
    sync -f .
    # shellcheck disable=SC2016
    stopwatch sh -c 'cp -a "$0" "$1" && sync -f "$1"' "$2" "$(mktemp -d -p "$1.copies")"
}

under_commit() {
    sync -f .
    stopwatch_with_memory commit "$shadow_os" commit
}

# measure_workspace KIND COUNT: a run writes COUNT files, which are all new or all modified. It
# needs a new run for each commit, so it cannot race.
measure_workspace() {
    local tree=$PWD/$1-$2 stored round contender
    local -A samples
    rm -f "$scratch"/*.peaks
    mkdir "$tree.copies"
    for ((round = 0; round < WORKSPACE_ROUNDS; round++)); do
        seq -f "$tree/%.0f" 0 $(($2 / 100 - 1)) | xargs -d '\n' mkdir -p
        [[ $1 == new ]] || awk -v count="$2" -v tree="$tree" -v text=old "$WRITE_FILES"
        "$shadow_os" run --headless -q -w bench -- \
            awk -v count="$2" -v tree="$tree" -v text=newer "$WRITE_FILES"
        stored=$XDG_STATE_HOME/shadow-os/workspaces/bench/upper$tree
        ((round > 0)) || race "find diff" "$tree" "$stored"
        for contender in copy commit; do
            samples[$contender]+=$("under_$contender" "$tree" "$stored")$'\n'
        done
        # Not removed: for a while after that, ext4 is slow to find free inodes.
        mv "$tree" "$tree.$round"
    done
    for contender in copy commit; do
        ms[$contender]=$(printf %s "${samples[$contender]}" | median)
    done
    for contender in find diff copy commit; do
        ms[$contender-$2]=${ms[$contender]}
    done
}

growth() { ratio "$1-100000" "$1-10000"; }

section_workspace() {
    local kind count
    heading "Workspaces of small files: diff --stat beside find -ls, and commit beside cp -a
and sync, in $WORKSPACE_ROUNDS round(s). A cost is our time over the peer's; growth is for ten times
the files."
    row files "find -ls" "diff --stat" cost memory "cp, sync" commit cost memory
    for kind in new modified; do
        for count in 10000 100000; do
            measure_workspace $kind "$count"
            row "$((count / 1000))k $kind" \
                "$(time_of find)" "$(time_of diff)" "$(ratio diff find)" "$(peak_of diff)" \
                "$(time_of copy)" "$(time_of commit)" "$(ratio commit copy)" "$(peak_of commit)"
        done
        row growth "$(growth find)" "$(growth diff)" "" "" "$(growth copy)" "$(growth commit)"
    done
}
