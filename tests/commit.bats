#!/usr/bin/env bats
# commit: what it applies, and how.

load helpers

# answer ANSWER...: to commit -i, about three new files.
answer() {
    change 'for name in a b c; do echo "text of $name" >$name; done'
    expect 0 on_terminal commit -i < <(printf '%s\n' "$@")
}

edit_across_filesystems() {
    put_files edited removed tree/leaf
    round_trip 'echo more >>edited; rm removed; rename tree moved; echo text >new'
}

@test "files are made, edited and removed" {
    put_files edited removed tree/deep/leaf
    round_trip 'echo more >>edited; rm -r removed tree; mkdir -p a/b; echo text >a/b/new'
}

@test "any type can replace any other" {
    mkdir directory{1,2,3}
    put_files file{1,2,3} directory{1,2,3}/leaf
    for number in 1 2 3; do ln -s directory1 link$number && mkfifo fifo$number; done
    round_trip 'rm -r ./*; mkdir {file,link,fifo}1
        touch {file,link,fifo}1/new {directory,link,fifo}2
        for name in file2 {directory,fifo}3; do ln -s file1 $name; done
        mkfifo {directory1,file3,link3}'
}

@test "modes, times and extended attributes are kept, whatever the umask" {
    put_files old directory/leaf
    setfattr -n user.dropped -v 1 old directory
    umask 077
    round_trip 'mkdir -m 1777 open; mkfifo -m 666 fifo; echo text >new; chmod 664 new
        setfattr -n user.added -v 2 new old open directory; setfattr -x user.dropped old directory
        touch -d "2001-02-03 04:05:06.789" new old'
}

@test "a new directory and a new link keep their times" {
    change 'mkdir directory; touch directory/new; ln -s a link; touch -hd @1000 directory link'
    expect 0 shadow commit
    assert_equal "$(stat -c %Y directory link | xargs)" '1000 1000'
}

@test "root's commit keeps owners" {
    put_files edited given
    chown 12:34 edited 2>/dev/null || skip 'needs root'
    change 'echo more >>edited; touch new; chown 56:78 new given'
    expect 0 shadow commit
    assert_equal "$(stat -c %u:%g edited given new | xargs)" '12:34 56:78 56:78'
    expect 0 shadow undo
    assert_equal "$(stat -c %u:%g edited given | xargs)" '12:34 0:0'
}

@test "read-only directories, old and new, are filled" {
    put_files old/leaf doomed/leaf
    chmod 555 old doomed
    round_trip 'chmod 755 old doomed; rm -r doomed; mkdir new; touch {old,new}/file
        chmod 0 new/file; chmod 555 old new'
}

@test "holes stay holes" {
    change 'echo start >sparse; truncate -s 1G sparse; echo middle >>sparse; truncate -s 2G sparse'
    expect 0 shadow commit
    assert_equal "$(stat -c %s sparse)" $((2 << 30))
    assert_equal "$(dd if=sparse bs=1 skip=1G count=6 status=none)" middle
    (($(du -k sparse | cut -f 1) < 8192))
}

@test "new hard links stay one file" {
    put_files old
    change 'echo text >new; ln new new2; ln old old2; mkfifo fifo; ln fifo fifo2'
    expect 0 shadow commit
    test new -ef new2 -a old -ef old2 -a fifo -ef fifo2
    expect 0 shadow undo
    expect 0 shadow commit
    test new -ef new2 -a fifo -ef fifo2
}

@test "a file that is only renamed keeps its other hard links" {
    put_files store/same store/edited
    cp -al store modules
    change 'rename modules moved; echo more >>moved/edited'
    expect 0 shadow commit
    test moved/same -ef store/same
    assert_file store/edited store/edited
    expect 0 shadow undo
    test modules/same -ef store/same -a modules/edited -ef store/edited
}

# set_acl access|default UID FILE...: grants that user everything.
set_acl() {
    setfattr -n "system.posix_acl_$1" -v "$(python3 -ISc 'import struct, sys
entries = (1, 7, -1), (2, 7, int(sys.argv[1])), (4, 5, -1), (16, 7, -1), (32, 5, -1)
print("0x02000000" + b"".join(struct.pack("<HHi", *each) for each in entries).hex())' "$2")" "${@:3}"
}

acls() {
    find . -print0 | sort -z | xargs -0 getfattr -d -m posix_acl
}

# keeps_acls UID: through a snapshot, a commit and an undo.
keeps_acls() {
    local script='mv outside shared; mkdir shared/new; rm -r shared/older; echo more >>shared/file'
    local before after
    put_files outside/file shared/older/file shared/file
    set_acl default "$1" shared || skip "no such ACL can be set here"
    set_acl access "$1" shared/file
    before=$(acls)
    cp -a . "$SCRATCH/native"
    after=$(cd "$SCRATCH/native" && eval "$script" && acls)
    change "$script"
    expect 0 shadow snapshot saved
    expect 0 shadow restore saved
    expect 0 shadow commit
    assert_equal "$(acls)" "$after"
    expect 0 shadow undo
    assert_equal "$(acls)" "$before"
}

@test "a default ACL reaches what is made in its directory, not what is moved or put back there" {
    keeps_acls "$EUID"
}

@test "an ACL that names another user is kept" {
    keeps_acls 33
}

@test "odd names are committed exactly" {
    put_files $'new\nline' -dash $'bad\xff' $'\e[31mred' 'a:b,c' 'plain\x41'
    round_trip 'for name in *; do echo more >>"$name"; cp -- "$name" "$name.new"; done'
    refute_printed $'\e|^line'
}

@test "a directory that was removed and made again holds only its new files" {
    put_files d/old d/deep/older
    round_trip 'rm -r d; mkdir d; touch d/new'
}

@test "a file is replaced whole: a reader keeps the old one, and a running program is no obstacle" {
    put_files edited
    cp /bin/sleep program
    change 'echo changed >edited; cp /bin/true program'
    ./program 60 3>&- &
    wait_for is_running program
    exec {reader}<edited
    expect 0 shadow commit
    assert_equal "$(cat <&"$reader")" edited
    kill $!
    cmp program /bin/true
}

@test "a file is synced before it gets its name, and again after" {
    change 'echo text >new'
    expect 0 bounded strace -f -o "$SCRATCH/calls" -e 'trace=/sync|^rename|^link' shadow-os commit
    order=$(grep -oE 'sync|[/"]new"' "$SCRATCH/calls" | tr -d '/"' | uniq | xargs)
    [[ $order == *'sync new sync'* ]] || fail "$order"
}

@test "what is committed is independent of the workspace" {
    change -w work 'echo one >kept; touch other'
    expect 0 shadow commit kept
    change -w work 'echo two >>kept'
    assert_file kept one
    expect 0 shadow commit
    assert_file kept one two
}

@test "paths choose what is committed, and the rest stays pending" {
    put_files a/removed ab
    change 'rm a/removed ab; touch a/new other'
    expect 0 shadow commit a
    assert_equal "$(echo * a/*)" 'a ab a/new'
    assert_pending 'deleted ab' 'created other'
}

@test "a file deep in new directories brings its parents, with their modes" {
    change 'mkdir -m 750 a; mkdir -m 711 a/b; touch a/b/wanted a/b/other a/other'
    expect 0 shadow commit a/b/wanted
    assert_equal "$(find a -printf '%p %m\n' | xargs)" 'a 750 a/b 711 a/b/wanted 644'
    assert_pending 'created a/b/other' 'created a/other'
}

@test "a part of a directory that was made again can be committed" {
    put_files d/old d/older
    change 'rm -r d; mkdir d; touch d/new'
    expect 0 shadow commit d/new
    assert_pending 'deleted d/old' 'deleted d/older'
    expect 0 shadow commit d/old
    assert_equal "$(echo d/*)" 'd/new d/older'
}

@test "a path without changes is a failure" {
    change 'touch new'
    not shadow commit mistyped
    assert_pending 'created new'
}

@test "a second commit never reaches an older workspace" {
    change -w older 'touch unwanted'
    change -w newer 'touch wanted'
    expect 0 shadow commit
    assert_workspaces older
    expect 0 shadow commit
    shadow discard || true
    assert_absent unwanted
    assert_workspaces older
}

@test "--dry-run prints the plan, and changes nothing" {
    put_files removed
    change 'rm removed; touch new'
    before=$(fingerprint "$HOME")
    expect 0 shadow commit --dry-run
    assert_printed /removed /new
    assert_equal "$(fingerprint "$HOME")" "$before"
    assert_pending 'deleted removed' 'created new'
}

@test "-i takes y and n" {
    answer y n y
    assert_pending 'created b'
}

@test "-i shows a diff on d, and takes all the rest on a" {
    answer n d a
    assert_printed 'text of b'
    assert_pending 'created a'
}

@test "-i stops asking on q" {
    answer y q
    assert_pending 'created b' 'created c'
}

@test "a large commit shows its progress on a terminal, and only there" {
    put_many model 3000
    change 'cp -r model one; cp -r model two'
    expect 0 on_terminal commit one </dev/null
    assert_printed $'\r.*[0-9]+( ?%|/| of )'
    expect 0 shadow commit two
    refute_said $'\r|\e'
}

@test "the state directory may be on another filesystem" {
    needs_tmpfs_attributes
    export -f edit_across_filesystems
    with_mounts 'mount -t tmpfs tmpfs "$XDG_STATE_HOME"' edit_across_filesystems
}

@test "until a killed commit is finished, its workspace cannot be used" {
    put_many many 20
    change -w work 'for name in many/*; do echo more >>$name; done'
    expect 137 killed_at /^rename 10 commit
    expect_refusal 125 commit sb -w work true
    expect_refusal 125 commit shadow discard -w work
    expect 0 shadow commit
    assert_equal "$(cat many/* | grep -c more)" 20
}
