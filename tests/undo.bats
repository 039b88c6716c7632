#!/usr/bin/env bats
# undo: the last commit is taken back, and its changes are pending again.

load helpers

setup() {
    put file original
}

# commit_line TEXT: in the workspace "work".
commit_line() {
    change -w work "echo $1 >file"
    expect 0 shadow commit
}

@test "the changes go back to their workspace" {
    put_files removed old/leaf
    change -w work 'echo more >>file; rm removed; rename old moved; touch new'
    expect 0 shadow commit
    expect 0 shadow undo
    assert_workspaces work
    assert_pending 'modified file' 'deleted removed' 'renamed old moved' 'created new'
}

@test "a file comes back with its mode, time and attributes" {
    chmod 640 file
    touch -d 2001-01-01 file
    setfattr -n user.mark -v 1 file
    round_trip 'rm file'
}

@test "a directory comes back with its time" {
    put_files tree/inner/leaf
    touch -d @1000 tree tree/inner
    round_trip 'rm -r tree'
    assert_equal "$(stat -c %Y tree tree/inner | xargs)" '1000 1000'
}

@test "a commit that was undone is no conflict for another workspace, even in parts" {
    change -w other 'echo other >file; touch first'
    commit_line theirs
    expect 0 shadow undo
    expect 0 shadow commit -w other first
    expect 0 shadow commit -w other
    assert_file file other
}

@test "with nothing to undo, it says so" {
    not shadow undo 2>"$STDERR"
    assert_said 'no commit|nothing'
}

@test "the last ten commits are undone, the latest first" {
    for number in {1..12}; do commit_line "$number"; done
    for number in {11..2}; do
        expect 0 shadow undo
        assert_file file "$number"
    done
    not shadow undo
    assert_file file 2
}

@test "an edit since the commit stops it; with --force the edit goes to the workspace" {
    commit_line theirs
    echo mine >>file
    refuses_to /file undo
    expect 0 shadow undo --force
    assert_file file original
    expect 0 sb -w work cat file
    assert_output theirs mine
}

@test "a file that appeared in a committed directory is not lost" {
    change 'mkdir new; touch new/theirs'
    expect 0 shadow commit
    put new/mine precious
    refuses_to /new undo
    expect 0 shadow undo --force
    grep -rq precious . "$XDG_STATE_HOME"
}

@test "a directory that was removed since the commit stops it, and comes back with --force" {
    put_files outer/inner/{edited,removed}
    chmod 750 outer
    change 'cd outer/inner; echo more >>edited; rm removed; touch new'
    before=$(tree_of .)
    expect 0 shadow commit
    rm -r outer
    refuses_to '/outer: was removed after the commit' undo
    expect 0 shadow undo --force
    assert_tree . "$before"
}

@test "a commit that found its work done is the one that is taken back" {
    change -w late 'echo same >file'
    commit_line same
    expect 0 shadow commit -w late
    expect 0 shadow undo
    assert_file file same
    expect 0 shadow undo
    assert_file file original
}

@test "a link that now stands for a directory is never followed" {
    put_files directory/file elsewhere/file
    change 'echo more >>directory/file'
    expect 0 shadow commit
    rm -r directory
    ln -s elsewhere directory
    refuses_to /directory undo --force
}

@test "if the workspace has changed a path again, the undone change goes to a new one" {
    commit_line first
    change -w work 'echo second >file'
    expect 0 shadow undo
    assert_file file original
    other=$(shadow list --json | jq -r '.[].name | select(. != "work")')
    assert_told "$other"
    assert_equal "$(sb -q -w "$other" cat file)" first
    assert_equal "$(sb -q -w work cat file)" second
}

@test "a commit can be undone after its workspace is discarded" {
    change 'echo theirs >file; touch other'
    expect 0 shadow commit file
    expect 0 shadow discard
    expect 0 shadow undo
    assert_file file original
    assert_pending 'modified file'
}

@test "undo leaves a live run's files alone" {
    commit_line first
    start -w work sh -c 'echo ready; cat; echo text >later'
    shadow undo || true
    finish 0
    expect 0 sb -w work cat later
}

@test "a file that a forced commit overwrote comes back" {
    change 'echo theirs >file'
    put file mine
    expect 0 shadow commit --force
    expect 0 shadow undo
    assert_file file mine
}
