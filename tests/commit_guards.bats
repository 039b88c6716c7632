#!/usr/bin/env bats
# commit: what it refuses, and what it leaves out. All the secrets here are fake.

load helpers

SECRET=not-a-real-secret

commit_under_a_mount() {
    refuses_to mounted commit --force
}

@test "a file that was edited, made or removed since the run stops it all, until --force" {
    put_files edited went doomed
    change 'for name in edited went appeared innocent; do echo theirs >$name; done; rm doomed'
    for name in edited appeared doomed; do echo mine >$name; done
    rm went
    refuses_to /edited commit
    assert_told /went /appeared /doomed --force
    refuses_to /edited commit --dry-run
    expect 0 shadow commit --force
    assert_equal "$(cat ./* | xargs)" 'theirs theirs theirs theirs'
}

@test "an edit during the run is a conflict" {
    put_files file
    start sh -c 'echo theirs >>file; echo ready; cat'
    echo mine >>file
    finish 0
    refuses_to /file commit
}

@test "an edit between two runs of a workspace is a conflict" {
    put_files file
    change -w work 'echo theirs >>file'
    echo mine >>file
    change -w work 'touch other'
    refuses_to /file commit
}

@test "an edit that a later run has seen is no conflict" {
    put_files file
    change -w work 'touch other'
    echo mine >>file
    change -w work 'echo theirs >>file'
    expect 0 shadow commit
    assert_file file file mine theirs
}

@test "an edit that keeps the size and the time is a conflict, and so is a chmod" {
    put disguised aaaa
    put_files chmodded
    touch -d 2001-01-01 disguised
    change 'echo theirs | tee disguised >chmodded'
    put disguised bbbb
    touch -d 2001-01-01 disguised
    chmod 600 chmodded
    refuses_to /disguised commit
    assert_told /chmodded
}

@test "an edit below a directory that the run renamed is a conflict" {
    put_files old/file
    change 'rename old new'
    echo mine >>old/file
    refuses_to /file commit
}

@test "diff says when the real file behind a rename has changed" {
    put_files file old/leaf
    change 'rename file moved; rename old new'
    echo mine | tee -a file >>old/leaf
    expect 0 shadow diff
    assert_printed '/moved .*the real one changed too' '/new/leaf .*the real one changed too'
}

@test "edits to other files, in the same directory too, are no conflict" {
    put_files d/theirs d/mine d/contested
    change 'echo more | tee -a d/theirs >>d/contested'
    echo more | tee -a d/mine d/new >>d/contested
    expect 0 shadow commit d/theirs
    assert_file d/theirs d/theirs more
    assert_file d/mine d/mine more
}

@test "the commit of one workspace is a conflict for another" {
    put_files file
    change -w one 'echo one >file'
    change -w two 'echo two >file'
    expect 0 shadow commit -w one
    refuses_to /file commit -w two
}

@test "a file that appeared in a deleted directory is kept, even with --force" {
    put_files tree/old tree/deep/old
    change 'rm -r tree'
    put_files tree/deep/mine
    refuses_to /mine commit
    expect 0 shadow commit --force
    assert_equal "$(find tree -type f)" tree/deep/mine
}

@test "setuid and setgid need --force" {
    change 'touch setuid setgid; chmod u+xs setuid; chmod g+xs setgid'
    refuses_to /setuid commit
    assert_told /setgid --force
    expect 0 shadow commit --force
    test -u setuid -a -g setgid
}

@test "capabilities need --force" {
    ((EUID == 0)) || skip 'needs root'
    change 'touch capable
        setfattr -n security.capability -v 0x0100000200040000000000000000000000000000 capable'
    refuses_to /capable commit
}

@test "a link or a file that now stands for a directory is never followed" {
    put_files {linked,filed}/edited linked/removed elsewhere/{edited,removed}
    change 'echo more | tee -a {linked,filed}/edited >linked/new; rm linked/removed'
    rm -r linked filed
    ln -s elsewhere linked
    touch filed
    refuses_to /linked commit --force linked
    refuses_to /filed commit --force filed
}

@test "a link that now stands for a file is replaced, not followed" {
    put_files file elsewhere
    change 'echo theirs >file'
    ln -sf elsewhere file
    refuses_to /file commit
    expect 0 shadow commit --force
    assert_file elsewhere elsewhere
    assert_file file theirs
}

@test "links that the run makes or replaces are not followed" {
    put_files directory/file elsewhere/file
    ln -s elsewhere link
    round_trip 'rm -r directory link; ln -s elsewhere directory; mkdir link; echo new >link/file'
}

@test "a file below a link that the run replaced does not land in its target" {
    put_files elsewhere/file
    ln -s elsewhere link
    change 'rm link; mkdir link; echo new >link/file'
    expect 0 shadow commit link/file
    assert_file elsewhere/file elsewhere/file
    assert_file link/file new
}

@test "a directory that may not be written stops it all" {
    ((EUID != 0)) || skip 'root may write anywhere'
    mkdir locked
    change 'touch innocent locked/new'
    chmod 555 locked
    refuses_to /locked commit
}

@test "a mount point stops it all" {
    put_files mounted source
    change 'echo more >>mounted; touch innocent'
    export -f commit_under_a_mount
    with_mounts 'mount --bind source mounted' commit_under_a_mount
}

@test "a change to a hidden secret is shown and left out, even with --force" {
    put ~/.netrc $SECRET
    put ~/.ssh/id_ed25519 $SECRET
    change 'echo theirs >~/.netrc; mkdir ~/.ssh; echo theirs >~/.ssh/id_ed25519; touch innocent'
    for form in -- --stat --json; do
        expect 0 shadow diff $form
        assert_printed '\.netrc' '\.ssh'
        refute_printed $SECRET
    done
    expect 0 shadow commit --force
    assert_told '\.netrc' '\.ssh'
    assert_file ~/.netrc $SECRET
    assert_file ~/.ssh/id_ed25519 $SECRET
    test -e innocent
}

@test "removing a secret's parent leaves the secret" {
    put ~/.config/gh/hosts.yml $SECRET
    put ~/.config/gh/config.yml ordinary
    change 'rm -r ~/.config'
    expect 0 shadow diff
    refute_printed $SECRET
    expect 0 shadow commit --force
    assert_equal "$(grep -rh . ~/.config)" $SECRET
}

@test "replacing or renaming a secret's parent leaves the secret" {
    put ~/.config/gh/hosts.yml $SECRET
    for script in 'rm -r ~/.config; touch ~/.config' 'rm -r ~/.config; ln -s project ~/.config' \
        'mv ~/.config ~/moved; ! grep -r . ~/moved'; do
        change "$script"
        expect 0 shadow diff
        refute_printed $SECRET
        shadow commit --force || true
        assert_equal "$(grep -rl $SECRET ~)" ~/.config/gh/hosts.yml
    done
}

@test "a secret that appeared after the run is neither shown nor overwritten" {
    change 'echo theirs >~/.netrc'
    put ~/.netrc $SECRET
    expect 0 shadow diff
    refute_printed $SECRET
    shadow commit --force || true
    assert_file ~/.netrc $SECRET
}

@test "a revealed secret can be changed" {
    put ~/.netrc $SECRET
    change --reveal ~/.netrc 'echo more >>~/.netrc'
    expect 0 shadow commit
    assert_file ~/.netrc $SECRET more
}

@test "the state directory is neither written nor removed" {
    change -w other 'touch new'
    change 'rm -rf "$XDG_STATE_HOME"; mkdir -p "$XDG_STATE_HOME/shadow-os"
        touch "$XDG_STATE_HOME/shadow-os/planted" innocent'
    expect 0 shadow commit --force
    assert_absent "$XDG_STATE_HOME/shadow-os/planted"
    assert_pending -w other 'created new'
}
