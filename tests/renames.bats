#!/usr/bin/env bats
# Directories that existed before the run can be renamed, and a rename is one change.

load helpers

setup() {
    put_files old/file old/deep/leaf
}

has_begun_to_move() {
    [[ -n $(find "$XDG_STATE_HOME" -name 'file1*' -print -quit 2>/dev/null) ]]
}

kill_a_large_rename() {
    put_many old 3000
    WHOLE=$(tree_of old)
    start -w work bash -c "$(declare -f rename); echo ready; rename old new; cat"
    wait_for has_begun_to_move
    kill_run
}

# Under either name.
assert_whole() {
    [[ $(ls -A) =~ ^(old|new)$ ]] || fail "found: $(ls -A)"
    assert_tree "$(ls -A)" "$WHOLE"
}

@test "rename(2) of an old directory succeeds, and after commit only the new name exists" {
    chmod 750 old
    setfattr -n user.mark -v 1 old old/deep old/file
    ln -s file old/link
    mkfifo old/fifo
    round_trip 'rename old new'
}

@test "git mv of a directory is one rename" {
    git init -q && git add old
    change 'git mv old new'
    assert_pending 'renamed old new' 'modified .git/index'
}

@test "changes inside a renamed directory are listed beside the rename" {
    change 'rename old new; echo more >>new/file; rm new/deep/leaf; touch new/extra'
    expect 0 shadow diff --json
    assert_json "$STDOUT" 'map(.kind) | sort' '["created", "deleted", "modified", "renamed"]'
}

@test "a directory that is renamed twice, over two runs, is one rename" {
    change -w work 'rename old between'
    change -w work 'rename between new'
    assert_pending 'renamed old new'
}

@test "a directory that is renamed and renamed back is no change" {
    change 'rename old new; rename new old'
    assert_no_workspace
}

@test "directories can swap names, and a child can take its parent's place" {
    put_files one/a two/b
    round_trip 'rename one spare; rename two one; rename spare two
        rename old/deep spare; rm -r old; rename spare old'
}

@test "a directory that is renamed over another takes its place, until undo" {
    mkdir -m 700 empty
    setfattr -n user.mark -v 1 empty
    round_trip 'rename old empty'
}

@test "a rename that must fail gives the native error, and is no change" {
    put_files full/file
    for target in full old/deep/below full/file missing/new; do
        same_inside 1 python3 -c "import os; os.rename('old', '$target')"
    done
    assert_no_workspace
}

@test "a file that is open goes on being written after its directory is renamed" {
    round_trip 'exec 5>>old/file; rename old new; echo more >&5'
}

@test "mv of a directory works while a process stands in it" {
    round_trip 'top=$PWD; cd old/deep; mv "$top/old" "$top/new"'
}

@test "commit of either name of a rename applies both halves" {
    put_files file
    before=$(tree_of .)
    after=$(natively 'mv old new; mv file moved')
    change 'rename old new; rename file moved'
    for names in 'old file' 'new moved'; do
        # shellcheck disable=SC2086
        expect 0 shadow commit $names
        assert_tree . "$after"
        expect 0 shadow undo
        assert_tree . "$before"
    done
}

@test "commit of one file's old name in a renamed directory never loses both copies" {
    change 'rename old new'
    shadow commit old/file || true
    grep -rqx old/file .
}

@test "commit of a removed directory brings the file that was moved out of it" {
    change 'mv old/file rescued; rm -r old'
    expect 0 shadow commit old
    assert_file rescued old/file
}

@test "a run killed in the middle of a large rename can be committed with nothing lost" {
    kill_a_large_rename
    expect 0 shadow commit
    assert_whole
}

@test "a run killed in the middle of a large rename can be continued with nothing lost" {
    kill_a_large_rename
    change -w work 'test "$(find . -type f | wc -l)" = 3002'
    expect 0 shadow commit
    assert_whole
}
