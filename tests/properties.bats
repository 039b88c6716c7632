#!/usr/bin/env bats
# Random operations on a random tree give the same errors and the same tree through a workspace as
# natively. A failure prints its seed; SEEDS='N N' runs that one alone.

load helpers

set -a # with_mounts needs these functions exported

# for_seeds COUNT PROPERTY: BEFORE and AFTER describe the tree around the native operations.
for_seeds() {
    local base=$PWD
    # shellcheck disable=SC2086 # one number or two
    for SEED in $(seq ${SEEDS:-$1}); do
        echo "seed $SEED"
        cd "$(mktemp -d -p "$base")" || return
        random-tree plant native "$SEED" >/dev/null
        BEFORE=$(tree_of native)
        random-tree change native "$SEED" >"$SCRATCH/results"
        AFTER=$(tree_of native)
        RANDOM=$SEED
        "$2"
        chmod -R u+rwX "$PWD" "$XDG_STATE_HOME"
        rm -rf "$PWD" "${XDG_STATE_HOME:?}"/*
    done
}

# A new tree, and no workspaces.
plant() {
    mkdir -p tree
    chmod -R u+rwX tree "$XDG_STATE_HOME"
    rm -rf tree "${XDG_STATE_HOME:?}"/*
    random-tree plant tree "$SEED" >/dev/null
}

# run_steps [FIRST LAST]
run_steps() {
    expect 0 sb -q -w work random-tree change tree "$SEED" "$@"
    diff -u <(sed -n "${1:-1},${2:-\$}p" "$SCRATCH/results") "$STDOUT"
}

plant_and_run() {
    plant
    run_steps
}

commit_gives_after() {
    expect 0 shadow commit
    assert_tree tree "$AFTER"
}

undo_gives_before() {
    expect 0 shadow undo
    assert_tree tree "$BEFORE"
}

# Sets PICKED to one of the paths in the diff, and fails if there is none.
pick_change() {
    local paths
    mapfile -d '' paths < <(shadow diff --json | jq -j '.[] | (.from // empty, .path) + "\u0000"')
    ((${#paths[@]} > 0)) && printf -v PICKED %b "${paths[RANDOM % ${#paths[@]}]}"
}

# ---- Properties

there_and_back() {
    plant_and_run
    assert_tree tree "$BEFORE"
    commit_gives_after
    assert_pending
    undo_gives_before
    commit_gives_after
}

over_several_runs() {
    plant
    run_steps 1 20
    run_steps 21 40
    expect 0 shadow snapshot saved
    expect 0 sb -w work random-tree change tree "astray$SEED"
    expect 0 shadow restore saved
    run_steps 41 60
    commit_gives_after
    undo_gives_before
}

path_by_path() {
    local commits=0
    plant_and_run
    while pick_change; do
        if ((++commits == 10)); then # no more can be undone
            expect 0 shadow commit
            break
        fi
        echo "commit ${PICKED@Q}"
        expect 0 shadow commit "$PICKED"
    done
    assert_tree tree "$AFTER"
    for (( ; commits > 1; commits--)); do
        expect 0 shadow undo
    done
    undo_gives_before
}

without_some_paths() {
    local other_before seen
    plant_and_run
    random-tree plant other "other$SEED" >/dev/null
    other_before=$(tree_of other)
    expect 0 sb -w work random-tree change other "other$SEED"
    expect 0 shadow discard other
    commit_gives_after
    assert_tree other "$other_before"

    undo_gives_before
    for _ in 1 2 3; do
        pick_change || break
        echo "discard ${PICKED@Q}"
        expect 0 shadow discard "$PICKED"
        assert_equal "$(shadow diff --json "$PICKED" | jq length)" 0
    done
    seen=$(sb -q -w work describe-tree tree)
    expect 0 shadow commit
    diff -u <(echo "$seen") <(describe-tree tree)
}

# ---- Kills

WRITING_CALLS='/^(rename|unlink|mkdir|rmdir|mknod|symlink|link|f?chmod|f?chown|utimens'
WRITING_CALLS+='|[fl]?(set|remove)xattr|p?write|copy_file_range|sendfile|ftruncate|f(data)?sync|syncfs)'

# kill_and_recover PREPARE COMMAND RECOVER: one whole COMMAND shows where the others can be killed.
kill_and_recover() {
    local points point
    "$1"
    expect 0 bounded strace -o "$SCRATCH/calls" -e "trace=$WRITING_CALLS" shadow-os "$2"
    mapfile -t points < <(awk -F '(' '/^[a-z]/ { print $1, ++count[$1] }' "$SCRATCH/calls")
    for _ in 1 2 3 4; do
        point=${points[RANDOM % ${#points[@]}]}
        echo "$2 killed at $point"
        "$1"
        expect 137 killed_at "${point% *}" "${point#* }" "$2"
        "$3"
    done
}

plant_run_and_commit() {
    plant_and_run
    commit_gives_after
}

finish_the_commit() {
    commit_gives_after
    undo_gives_before
}

# There is nothing to undo if the kill came before a commit had begun, or after an undo had ended.
go_back() {
    shadow undo || true
    assert_tree tree "$BEFORE"
    commit_gives_after
}

killed_commit_is_finished() { kill_and_recover plant_and_run commit finish_the_commit; }
killed_commit_is_undone() { kill_and_recover plant_and_run commit go_back; }
killed_undo_is_finished() { kill_and_recover plant_run_and_commit undo go_back; }

# ---- Full disks

# squeeze COMMAND FROM TO: gives COMMAND more and more room on $DISK, until it succeeds.
squeeze() {
    local room
    for room in 0 4 8 16 32 64 128 256 512 1024 2048 4096; do
        cat /dev/zero >>"$DISK/ballast" 2>/dev/null || true
        truncate -s "-${room}K" "$DISK/ballast"
        echo "$1 with $room KB"
        if shadow "$1" >"$STDOUT" 2>"$STDERR"; then break; fi
        assert_said 'No space|full'
        # A failure to tidy up comes when the real files are all in place.
        if grep -q unfinished "$STDERR"; then assert_tree tree "$3"; else assert_tree tree "$2"; fi
    done
    rm "$DISK/ballast"
    assert_tree tree "$3"
}

on_a_full_disk() {
    plant_and_run
    squeeze commit "$BEFORE" "$AFTER"
    squeeze undo "$AFTER" "$BEFORE"
    commit_gives_after
}

set +a

# with_small_disk SCRIPT COMMAND...: SCRIPT moves something onto the disk.
with_small_disk() {
    needs_tmpfs_attributes
    export DISK=$SCRATCH/disk
    mkdir "$DISK"
    with_mounts 'mount -t tmpfs -o size=16m tmpfs "$DISK"; mkdir "$DISK"/{files,state}; '"$1" \
        "${@:2}"
}

@test "commit gives the native tree, undo the first, and commit the native one again" {
    for_seeds 8 there_and_back
}

@test "the operations may be spread over runs, with a snapshot and a restore between" {
    for_seeds 4 over_several_runs
}

@test "the changes may be committed path by path, in any order, and undone one by one" {
    for_seeds 2 path_by_path
}

@test "after discards by path, commit gives what the workspace shows" {
    for_seeds 2 without_some_paths
}

@test "a commit that is killed anywhere is finished by another" {
    for_seeds 1 killed_commit_is_finished
}

@test "a commit that is killed anywhere can be undone" {
    for_seeds 1 killed_commit_is_undone
}

@test "an undo that is killed anywhere is finished by another" {
    for_seeds 1 killed_undo_is_finished
}

@test "a full disk under the real files loses nothing, and leaves nothing behind" {
    with_small_disk 'cd "$DISK/files"' for_seeds 1 on_a_full_disk
}

@test "a full disk under the state directory loses nothing" {
    with_small_disk 'XDG_STATE_HOME=$DISK/state' for_seeds 1 on_a_full_disk
}

@test "a full disk under both loses nothing" {
    with_small_disk 'cd "$DISK/files"; XDG_STATE_HOME=$DISK/state' for_seeds 1 on_a_full_disk
}
