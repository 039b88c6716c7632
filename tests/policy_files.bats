#!/usr/bin/env bats
# Policy files: where they come from, what each key does, and what a bad one gets.

load helpers

BLOCK_MKDIR='{"security": {"blocked_syscalls": ["mkdir", "mkdirat"]}}'

# on_violation ACTION: a policy to go on top of that one.
on_violation() {
    policy "{\"security\": {\"on_violation\": \"$1\"}}"
}

# rejects JSON PATTERN
rejects() {
    expect_refusal 125 "policy-.*\\.json.*$2" sb --config "$(policy "$1")" echo ran
}

@test "a blocked call fails, and the summary names it and the key" {
    expect 1 sb --config "$(policy "$BLOCK_MKDIR")" mkdir new
    assert_said 'not permitted' "mkdir.*$PWD/new.*security.blocked_syscalls"
    assert_denial mkdir security.blocked_syscalls
    assert_changes '' '' ''
}

@test "on_violation kill ends the run with 159, before the call" {
    expect 159 sb --config "$(policy "$BLOCK_MKDIR")" --config "$(on_violation kill)" \
        sh -c 'mkdir new; echo survived'
    assert_output ''
    assert_denial mkdir security.blocked_syscalls
    assert_changes '' '' ''
}

@test "on_violation log lets the call through, but not what the sandbox itself refuses" {
    expect 0 sb --config "$(policy "$BLOCK_MKDIR")" --config "$(on_violation log)" \
        sh -c 'mkdir new; attempt unshare'
    assert_output EPERM
    assert_report '.denials | map([.syscall, .refused])' '[["mkdir", false], ["unshare", true]]'
    assert_changes new '' ''
}

@test "a call may be blocked by number or by class, and may be a quiet one" {
    expect 1 sb --config "$(policy '{"security": {"blocked_syscalls": [110]}}')" call_storm 1 1 1
    assert_denial getppid security.blocked_syscalls
    expect 1 sb --config "$(policy '{"security": {"blocked_syscalls": ["%network"]}}')" \
        endpoint listen port
    assert_denial socket security.blocked_syscalls
}

@test "a later file cannot lift a ban" {
    expect 1 sb --config "$(policy "$BLOCK_MKDIR")" \
        --config "$(policy '{"security": {"blocked_syscalls": []}}')" mkdir new
}

@test "the policy comes from the configuration directory, never from the working directory" {
    put shadow_policy.json "$BLOCK_MKDIR"
    expect 0 sb mkdir new
    put ~/.config/shadow-os/shadow_policy.json "$BLOCK_MKDIR"
    expect 1 sb mkdir new
    XDG_CONFIG_HOME=$SCRATCH/elsewhere expect 0 sb mkdir new
}

@test "a policy may come through a pipe" {
    expect 1 sb --config <(echo "$BLOCK_MKDIR") mkdir new
    assert_denial mkdir security.blocked_syscalls
}

@test "engine.watch and engine.timeout_s work, and an option outranks them" {
    expect 124 sb --config "$(policy '{"engine": {"timeout_s": 0.1}}')" sleep 1000
    watch_all=$(policy '{"engine": {"watch": "all"}}')
    expect 0 sb --config "$watch_all" call_storm 10 1 1
    assert_report .syscalls.getppid 10
    expect 0 sb --watch security --config "$watch_all" call_storm 10 1 1
    assert_report .syscalls.getppid null
}

@test "vfs.reveal and runtime.keep_env work, with a tilde and globs" {
    put ~/.ssh/id.pub public
    put ~/.ssh/id private
    lenient=$(policy '{"vfs": {"reveal": ["~/.ssh/*.pub"]}, "runtime": {"keep_env": ["MY_*"]}}')
    MY_TOKEN=kept expect 0 sb --config "$lenient" sh -c 'cat ~/.ssh/*; echo $MY_TOKEN'
    assert_output public kept
}

@test "vfs.cow_dir moves the workspaces" {
    moved=$(policy '{"vfs": {"cow_dir": "~/moved"}}')
    expect 0 sb --config "$moved" touch new
    assert_report '.workspace.stored | startswith(home("moved/"))'
    assert_no_workspace
    expect 0 shadow diff --stat --config "$moved"
    assert_printed "$PWD/new"
}

@test "security.thresholds move the verdict" {
    expect 1 sb_test attempt ptrace
    assert_report .verdict '"suspicious"'
    lax=$(policy '{"security": {"thresholds": {"suspicious": 98, "dangerous": 99}}}')
    expect 0 sb_test --config "$lax" attempt ptrace
    assert_report .verdict '"notable"'
    strict=$(policy '{"security": {"thresholds": {"notable": 1, "suspicious": 2, "dangerous": 3}}}')
    expect 1 sb_test --config "$strict" attempt ptrace
    assert_report .verdict '"dangerous"'
}

@test "an unknown key is an error, with its file, its line and the nearest key" {
    rejects $'{\n"engine": {\n"wach": "all"}}' ':3.*engine.wach.*engine.watch'
}

@test "a bad value is an error that names its key" {
    rejects '{"engine": {"ring_size_mb": 0}}' engine.ring_size_mb
    rejects '{"engine": {"watch": "most"}}' 'engine.watch.*most'
    rejects '{"vfs": {"reveal": "~/.ssh"}}' 'vfs.reveal.*list'
    rejects '{"security": {"blocked_syscalls": ["mkdri"]}}' 'mkdri.*mkdir'
}

@test "a file that is missing, or is no JSON object, is an error" {
    rejects '{"engine": ' JSON
    rejects '[]' object
    expect_refusal 125 missing.json sb --config missing.json echo ran
}
