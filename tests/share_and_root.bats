#!/usr/bin/env bats
# --share writes through to the host, and vfs.root_dir gives the program another root.

load helpers

SECRET=not-a-real-secret
ROOT=$SCRATCH/root

# A root with a shell and a few tools. Sets IN_ROOT to the option that chooses it.
build_root() {
    local tools=(/bin/{sh,cat,rm,mv})
    mkdir "$ROOT"
    ldd "${tools[@]}" | grep -oE '/[^ :]+' | sort -u | xargs cp --parents -L -t "$ROOT"
    put "$ROOT/etc/name" small
    IN_ROOT=--config=$(policy "{\"vfs\": {\"root_dir\": \"$ROOT\"}}")
}

@test "a shared directory is written at once, and is in no workspace" {
    put_files shared/removed
    start --share shared sh -c 'echo text >shared/new; rm shared/removed; touch beside
        echo ready; cat'
    assert_file shared/new text
    assert_absent shared/removed
    assert_absent beside
    finish 0
    assert_pending 'created beside'
}

@test "a single file can be shared, and so can a path in the policy" {
    put_files one two three
    change --share one --config "$(policy '{"vfs": {"share": ["~/project/two"]}}')" \
        'echo new | tee one two three'
    assert_equal "$(cat one two three | xargs)" 'new new three'
}

@test "a link in a shared directory does not share its target" {
    put_files private shared/file
    change --share shared 'ln -s ../private shared/link; echo more >>shared/link'
    assert_file private private
    assert_pending 'modified private'
}

@test "the host's sockets work in a shared directory" {
    endpoint listen socket 3>&-
    expect 0 sb --share . endpoint connect socket
}

@test "a shared path that does not exist is named" {
    expect_refusal 125 missing sb --share missing true
}

@test "secrets below a shared directory are empty and read-only" {
    put ~/.netrc $SECRET
    put ~/.ssh/id_ed25519 $SECRET
    change --share ~ 'test -z "$(cat ~/.netrc; ls -A ~/.ssh)"
        echo theirs | tee ~/.netrc ~/.ssh/id_ed25519 ~/.ssh/new || rm -rf ~/.netrc ~/.ssh ||
        mv ~/.netrc ~/moved || touch ~/ordinary'
    assert_file ~/.netrc $SECRET
    assert_equal "$(grep -rh . ~/.ssh)" $SECRET
    test -e ~/ordinary
}

@test "renaming a secret's parent below a shared directory does not uncover it, now or later" {
    put ~/.config/gh/hosts.yml $SECRET
    change --share ~ 'rename ~/.config/gh ~/.config/moved || true; rename ~/.config ~/moved || true
        grep -r . ~ || true'
    refute_printed $SECRET
    change 'grep -r . ~ || true'
    refute_printed $SECRET
    assert_file ~/.config/gh/hosts.yml $SECRET
}

@test "the workspaces stay hidden below a shared directory" {
    change -w other 'touch new'
    change --share "$XDG_STATE_HOME" 'find "$XDG_STATE_HOME"; rm -rf "$XDG_STATE_HOME"/* || true'
    refute_printed manifest
    assert_pending -w other 'created new'
}

@test "another root is all that the program sees, with /dev and /proc" {
    build_root
    expect 0 sb "$IN_ROOT" /bin/sh -ec 'cat /etc/name; test ! -e /etc/passwd
        test -c /dev/null; test -e /proc/self/status'
    assert_output small
    assert_no_workspace
}

@test "changes in another root are listed, committed and undone under their real paths" {
    build_root
    before=$(tree_of "$ROOT")
    expect 0 sb "$IN_ROOT" /bin/sh -ec 'echo more >>/etc/name; echo text >/new; rm /bin/mv'
    assert_tree "$ROOT" "$before"
    assert_pending "modified $ROOT/etc/name" "created $ROOT/new" "deleted $ROOT/bin/mv"
    expect 0 shadow commit
    assert_file "$ROOT/etc/name" small more
    expect 0 shadow undo
    assert_tree "$ROOT" "$before"
}

@test "a directory in another root can be renamed" {
    build_root
    put_files "$ROOT/etc/old/file"
    expect 0 sb "$IN_ROOT" /bin/mv /etc/old /etc/new
    assert_pending "renamed $ROOT/etc/old $ROOT/etc/new"
}

@test "the program starts in the working directory if the root has it, and else in /" {
    build_root
    assert_equal "$(sb -q "$IN_ROOT" /bin/sh -c 'pwd -P')" /
    mkdir -p "$ROOT$PWD"
    assert_equal "$(sb -q "$IN_ROOT" /bin/sh -c 'pwd -P')" "$PWD"
    cd "$ROOT/etc"
    assert_equal "$(sb -q "$IN_ROOT" /bin/sh -c 'pwd -P')" /etc
}

@test "an absolute link in another root stays in that root" {
    build_root
    put_files outside
    mkdir -p "$ROOT$PWD"
    ln -s "$PWD" "$ROOT/link"
    expect 0 sb "$IN_ROOT" /bin/sh -c 'echo text >/link/outside'
    expect 0 shadow commit
    assert_file outside outside
    assert_file "$ROOT$PWD/outside" text
}

@test "a root that does not exist is named" {
    expect_refusal 125 nowhere sb --config "$(policy '{"vfs": {"root_dir": "~/nowhere"}}')" true
}
