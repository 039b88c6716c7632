#!/usr/bin/env bats
# vfs.read and vfs.write: where a program may read and write.

load policy_helpers

setup() {
    put_files open/file closed/file
}

# reading PATH...: the system, and these.
reading() {
    jq -nc '["/usr", "/lib*", "/etc"] + $ARGS.positional' --args "$@"
}

# each_fails SCRIPT...: in one run.
each_fails() {
    expect 0 under bash -c 'for script; do (eval "$script") && echo "$script"; done; true' bash "$@"
    assert_output ''
}

@test "vfs.read limits reading, listing, entering and executing, but not stat" {
    put_script closed/tool '#!/bin/sh'
    ln -s ../closed/file open/link
    given vfs.read "$(reading open)"
    expect 0 under sh -ec 'cat open/file; ls open; stat -c %s closed/file; cd open'
    assert_output open/file file link 12
    each_fails 'cat closed/file' 'cat open/link' 'cat open/../closed/file' 'ls closed' \
        'cd closed' closed/tool 'ln closed/file open/hard && cat open/hard'
    assert_denial chdir vfs.read
    assert_denial execve vfs.read
}

@test "a forbidden read gives EACCES, and the summary names the call, the path and the key" {
    given vfs.read "$(reading open/file)"
    expect 1 under cat open/file closed/file
    assert_output open/file
    assert_said 'Permission denied' "openat.*$PWD/closed/file.*vfs.read"
    assert_report '.files.denied | index(here("closed/file")) != null'
}

@test "CMD, its interpreter and the devices are granted" {
    cp /bin/sh closed/shell
    put_script closed/tool "#!$PWD/closed/shell"$'\nhead -c 1 /dev/urandom >/dev/null'
    given vfs.read "$(reading)" vfs.write '[]'
    expect 0 under closed/tool
}

@test "/proc/self means /proc, so that it holds for a child too" {
    given vfs.read "$(reading /proc/self)"
    expect 0 under sh -c 'cat /proc/self/comm; true'
    assert_output cat
}

@test "vfs.write limits every kind of change" {
    mkdir closed/directory
    given vfs.write '["open"]'
    each_fails 'echo >>closed/file' ': >closed/new' 'truncate -s 0 closed/file' \
        'mkdir closed/new' 'rmdir closed/directory' 'chmod 600 closed/file' 'mkfifo closed/new' \
        'touch -c closed/file' 'ln -s file closed/new' 'mv closed/file closed/new' \
        'rm -f closed/file' 'cp open/file closed/new' ': >/tmp/new' ': >/dev/shm/new'
    assert_changes '' '' ''
    for call in openat mkdir rmdir unlinkat fchmodat; do
        assert_denial "$call" vfs.write
    done
}

@test "a forbidden write gives EACCES, through a link too" {
    ln -s ../closed/file open/link
    given vfs.write '["open"]'
    expect 1 under tee open/link </dev/null
    assert_said 'Permission denied' "$PWD/closed/file.*vfs.write"
    each_fails 'ln closed/file open/hard && echo >>open/hard'
}

@test "a vfs.write path may be read and changed at will, and stays copy-on-write" {
    given vfs.read "$(reading)" vfs.write '["~/project/op*"]'
    expect 0 under sh -ec 'cd open; cat file; mkdir new; mv file new; chmod 600 new/file'
    assert_output open/file
    assert_file open/file open/file
    assert_file "$(stored open/new/file)" open/file
}

@test "vfs.write may name one file" {
    given vfs.write '["open/file"]'
    expect 0 under sh -c 'echo more >>open/file; touch open/new; true'
    assert_changes '' open/file ''
}

@test "a rename from one vfs.write path to another gives EXDEV, so mv copies" {
    mkdir other
    given vfs.write '["open", "other"]'
    expect 1 under_python 'os.rename("open/file", "other/file")'
    assert_said 'cross-device'
    expect 0 under mv open/file other/file
}

@test "a share is not writable unless vfs.write allows it" {
    given vfs.write '["open"]'
    expect 1 under --share . touch open/new closed/new
    assert_file open/new ''
    assert_absent closed/new
}

@test "a forbidden path kills under kill, and is still denied under log" {
    given vfs.write '["open"]' security.on_violation '"kill"'
    expect 159 under sh -c 'touch closed/new; echo survived'
    assert_output ''
    given vfs.write '["open"]' security.on_violation '"log"'
    expect 1 under touch closed/new
    assert_report '.denials | map(.refused) | unique' '[true]'
}

@test "without Landlock, a policy that needs it is refused and others run" {
    given vfs.read "$(reading)"
    expect_refusal 125 Landlock bounded without landlock_create_ruleset shadow-os run --config "$POLICY" echo ran
    given vfs.deny '["closed"]'
    expect 1 bounded without landlock_create_ruleset shadow-os run --config "$POLICY" cat closed/file
}
