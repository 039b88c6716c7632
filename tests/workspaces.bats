#!/usr/bin/env bats
# Workspaces: continuing, list, discard, and what is stored.

load helpers

WORKSPACES=$XDG_STATE_HOME/shadow-os/workspaces

after_reboot() {
    cat /proc/sys/kernel/random/uuid >"$SCRATCH/boot_id"
    with_mounts 'mount --bind "$SCRATCH/boot_id" /proc/sys/kernel/random/boot_id' "$@"
}

@test "each run starts afresh, unless -w continues a workspace" {
    put old text
    expect 0 sb -w work sh -c 'echo one >new; rm old'
    expect 0 sb ls
    assert_output old
    expect 0 sb -w work sh -c 'echo two >>new; ls; cat new'
    assert_output new one two
    assert_changes new '' old
}

@test "--rm tells the changes, and drops them" {
    expect 0 sb --rm touch new
    assert_said "$PWD/new"
    assert_changes new '' ''
    assert_no_workspace
}

@test "list gives each workspace with its command and size" {
    expect 0 sb -w first touch empty
    expect 0 sb -w second sh -c 'printf 12345 >five'
    expect 0 shadow list
    assert_printed '^first .*touch empty' '^second .*five'
    expect 0 shadow list --json
    assert_json "$STDOUT" 'map([.name, .changes, .size_bytes, .live])' \
        '[["second", 1, 5, false], ["first", 1, 0, false]]'
}

@test "list, like diff, counts no change that the real files have by now" {
    expect 0 sb sh -c 'echo text | tee one two'
    for name in one two; do
        echo text >$name
        expect 0 shadow list --json
        jq .[0].changes "$STDOUT" >>"$SCRATCH/counts"
    done
    assert_equal "$(xargs <"$SCRATCH/counts")" '1 0'
}

@test "discard drops the latest workspace, a named one, or all" {
    for name in a b c d; do
        expect 0 sb -w $name touch new
    done
    expect 0 shadow discard
    assert_workspaces c b a
    expect 0 shadow discard -w a
    assert_workspaces c b
    expect 0 shadow discard --all
    assert_equal "$(ls -A "$WORKSPACES")" ''
}

@test "what the program made unreadable is listed and discarded, and links are not followed" {
    put kept/file text
    expect 0 sb sh -ec 'mkdir locked; touch locked/file; chmod 0 locked/file locked
        ln -s "$PWD/kept" link'
    assert_changes 'link locked locked/file' '' ''
    expect 0 shadow diff --stat
    assert_printed locked/file
    expect 0 shadow discard
    assert_no_workspace
    assert_file kept/file text
}

@test "a live workspace is listed as such, and cannot be changed or joined" {
    start_idle -w busy
    expect 0 shadow list --json
    assert_json "$STDOUT" 'map([.name, .live])' '[["busy", true]]'
    expect_refusal 125 'busy.*in use' shadow discard -w busy
    expect_refusal 1 'busy.*in use' shadow commit -w busy
    expect_refusal 125 'busy.*in use' sb -w busy echo ran
    finish 0
}

@test "the workspace of a run that was killed can be continued" {
    start -w crashed sh -c 'echo text >new; echo ready; cat'
    kill_run
    expect 0 sb -w crashed cat new
    assert_output text
}

@test "a workspace that does not exist is named" {
    expect_refusal 125 nowhere shadow diff --stat -w nowhere
    expect_refusal 125 nowhere shadow discard -w nowhere
    expect_refusal 125 nowhere shadow commit -w nowhere
    expect_refusal 125 nowhere shadow snapshot -w nowhere name
}

@test "discard by path drops those changes only" {
    put_files edited removed tree/a tree/b
    change 'echo more >>edited; rm -r removed tree; mkdir new; touch new/a new/b'
    expect 0 shadow discard edited tree new/a
    assert_pending 'deleted removed' 'created new' 'created new/b'
}

@test "discard of one file in a deleted tree keeps that file, and its directories" {
    put_files tree/deep/kept tree/deep/lost tree/lost
    change -w work 'rm -r tree'
    expect 0 shadow discard tree/deep/kept
    expect 0 sb -w work find tree -type f
    assert_output tree/deep/kept
    expect 0 shadow commit
    assert_equal "$(find tree -type f)" tree/deep/kept
}

@test "discard of either name of a rename drops both halves" {
    put_files file directory/file
    for names in 'file directory' 'file2 directory2'; do
        change 'rename file file2; rename directory directory2; touch other'
        # shellcheck disable=SC2086
        expect 0 shadow discard $names
        assert_pending 'created other'
    done
}

@test "discard of a path without changes drops nothing" {
    change 'touch new'
    shadow discard mistyped || true
    assert_pending 'created new'
}

@test "discard --all spares a workspace that is in use" {
    change -w idle 'touch new'
    start -w busy sh -c 'touch new; echo ready; cat'
    shadow discard --all || true
    finish 0
    assert_workspaces busy
}

@test "after a reboot, a workspace that was not synced says that it may be incomplete" {
    change 'touch new'
    expect 0 shadow diff --stat
    refute_said incomplete
    for command in diff list 'commit --dry-run'; do
        # shellcheck disable=SC2086
        expect 0 after_reboot shadow $command
        assert_told incomplete
    done
}

@test "a snapshot or a commit syncs a workspace, until its next run" {
    for command in snapshot commit; do
        change -w work "touch part other"
        expect 0 after_reboot shadow diff --stat
        assert_said incomplete
        expect 0 shadow $command part
        expect 0 after_reboot shadow diff --stat
        refute_said incomplete
    done
}

@test "a workspace of a newer format is refused, and left as it is" {
    change -w future 'touch new'
    manifest=$(jq '.version = 999' "$WORKSPACES/future/manifest.json")
    put "$WORKSPACES/future/manifest.json" "$manifest"
    expect_refusal 125 newer shadow diff -w future
    expect_refusal 125 newer shadow commit -w future
    expect_refusal 125 newer sb -w future true
    assert_file "$WORKSPACES/future/manifest.json" "$manifest"
    assert_absent new
}

@test "a workspace of format 1 can be read, continued and committed" {
    put_files edited removed emptied/old
    upper=$WORKSPACES/old/upper$PWD
    put "$upper/edited" changed
    directory=$PWD
    while [[ $directory ]]; do
        chmod --reference="$directory" "$WORKSPACES/old/upper$directory"
        directory=${directory%/*}
    done
    put "$upper/emptied/new" text
    mknod "$upper/removed" c 0 0
    setfattr -n user.overlay.opaque -v y "$upper/emptied"
    put "$WORKSPACES/old/manifest.json" <<END
{"version": 1, "command": ["sh"], "directory": "$PWD", "home": "$HOME",
 "started": $(date +%s%N), "hidden": []}
END
    assert_pending 'modified edited' 'deleted removed' 'deleted emptied/old' 'created emptied/new'
    change -w old 'echo more >>edited'
    expect 0 shadow commit
    assert_file edited changed more
    assert_equal "$(echo * emptied/*)" 'edited emptied emptied/new'
}
