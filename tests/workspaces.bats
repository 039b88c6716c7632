#!/usr/bin/env bats
# Workspaces: continuing, diff --stat, list and discard.

load helpers

# assert_workspaces NAME...: the latest first.
assert_workspaces() {
    assert_equal "$(shadow list --json | jq -r 'map(.name) | join(" ")')" "$*"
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

@test "diff --stat lists each kind of change, in the latest workspace or a named one" {
    put edited text
    put removed text
    expect 0 sb -w first sh -c 'touch made; echo more >>edited; rm removed'
    expect 0 sb -w second touch later
    expect 0 shadow diff --stat
    assert_printed /later
    refute_printed /made
    expect 0 shadow diff --stat -w first
    assert_printed "created +$PWD/made" "modified +$PWD/edited" "deleted +$PWD/removed"
}

@test "diff --stat keeps to the paths given" {
    expect 0 sb sh -c 'mkdir a ab; touch a/wanted ab/other'
    expect 0 shadow diff --stat a
    assert_printed /a/wanted
    refute_printed /ab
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

@test "discard drops the latest workspace, a named one, or all" {
    for name in a b c d; do
        expect 0 sb -w $name touch new
    done
    expect 0 shadow discard
    assert_workspaces c b a
    expect 0 shadow discard -w a
    assert_workspaces c b
    expect 0 shadow discard --all
    assert_equal "$(ls -A "$XDG_STATE_HOME/shadow-os/workspaces")" ''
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

@test "a live workspace is listed as such, and can be neither discarded nor joined" {
    start_idle -w busy
    expect 0 shadow list --json
    assert_json "$STDOUT" 'map([.name, .live])' '[["busy", true]]'
    expect_refusal 125 'busy.*in use' shadow discard -w busy
    expect_refusal 125 'busy.*in use' sb -w busy echo ran
    finish 0
}

@test "the workspace of a run that was killed can be continued" {
    start -w crashed sh -c 'echo text >new; echo ready; cat'
    kill -KILL "$RUN_PID"
    await_exit 137
    wait_for is_gone 'shadow-.*'
    expect 0 sb -w crashed cat new
    assert_output text
}

@test "a workspace that does not exist is named" {
    expect_refusal 125 nowhere shadow diff --stat -w nowhere
    expect_refusal 125 nowhere shadow discard -w nowhere
}
