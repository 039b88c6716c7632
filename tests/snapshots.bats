#!/usr/bin/env bats
# snapshot and restore.

load helpers

# assert_inside FILE LINE...
assert_inside() {
    expect 0 sb -w work cat "$1"
    assert_output "${@:2}"
}

@test "restore goes back to a snapshot, as often as asked" {
    put_files removed later old/leaf
    change -w work 'echo one >new; rm removed; rename old moved'
    expect 0 shadow snapshot saved
    for _ in 1 2; do
        change -w work 'echo two >>new; touch removed extra; rm -r later moved'
        expect 0 shadow restore saved
        assert_pending 'created new' 'deleted removed' 'renamed old moved'
        assert_inside new one
    done
}

@test "snapshots are listed, and go with their workspace" {
    change -w work 'touch new'
    expect 0 shadow snapshot saved
    for form in --json --; do
        expect 0 shadow list $form
        assert_printed saved
    done
    expect 0 shadow discard
    change -w work 'touch new'
    expect_refusal 125 saved shadow restore saved
}

@test "a snapshot is replaced only with --force" {
    change -w work 'echo one >new'
    expect 0 shadow snapshot saved
    change -w work 'echo two >new'
    expect_refusal 125 --force shadow snapshot saved
    expect 0 shadow snapshot --force saved
    change -w work 'echo three >new'
    expect 0 shadow restore saved
    assert_inside new two
}

@test "a bad or unknown name changes nothing" {
    change 'touch new'
    expect_refusal 125 name shadow snapshot ../outside
    expect_refusal 125 name shadow restore ..
    expect_refusal 125 unknown shadow restore unknown
    assert_pending 'created new'
}

@test "a workspace with a snapshot stays, even without changes" {
    change -w work 'echo one >new'
    expect 0 shadow snapshot saved
    change -w work 'rm new'
    expect 0 shadow restore -w work saved
    assert_inside new one
}

@test "a snapshot keeps holes, hard links and what is unreadable" {
    change -w work 'truncate -s 1G sparse; echo one >a; ln a b; mkdir locked; touch locked/file
        chmod 0 locked/file locked'
    expect 0 shadow snapshot saved
    expect 0 shadow restore saved
    assert_pending 'created '{sparse,a,b,locked,locked/file}
    (($(du -k "$(stored sparse)" | cut -f 1) < 8192))
    change -w work 'test a -ef b'
}

@test "a snapshot asks for reflinks" {
    change 'echo text >new'
    expect 0 bounded strace -f -e trace=ioctl,copy_file_range shadow-os snapshot saved
    assert_said 'FICLONE|copy_file_range'
}

@test "a restore does not hide a conflict" {
    put_files file
    change -w work 'echo theirs >file'
    expect 0 shadow snapshot saved
    echo mine >file
    expect 0 shadow restore saved
    refuses_to /file commit
}

@test "a live run can be saved but not restored, and goes on unharmed" {
    start -w work sh -c 'exec 5>log; echo before >&5; echo ready; cat; echo after >&5'
    shadow snapshot saved
    expect_refusal 125 'in use' shadow restore saved
    finish 0
    assert_inside log before after
    expect 0 shadow restore saved
    assert_inside log before
}

@test "a snapshot shares the verdict on the run in which it was taken, and on no later one" {
    change -w work 'touch harmless'
    shadow snapshot earlier
    start -w work --config "$(policy '{"security": {"thresholds": {"suspicious": 10, "dangerous": 10}}}')" \
        sh -c 'echo more >>~/.bashrc; echo ready; cat'
    shadow snapshot during
    finish 0
    expect 0 shadow restore during
    refuses_to dangerous commit
    expect 0 shadow restore earlier
    expect 0 shadow commit
}

@test "a live snapshot is of one moment" {
    start -w work bash -c 'grow() { for name in file{100..300}; do echo >>$name; done; }
        grow; echo ready; until read -t 0; do grow; done'
    shadow snapshot saved
    finish 0
    expect 0 shadow restore saved
    expect 0 sb -w work sh -c 'stat -c %s file*'
    sort -c -rn "$STDOUT"
    (($(uniq "$STDOUT" | wc -l) <= 2))
}

@test "a snapshot that is killed does not leave the run frozen" {
    start -w work sh -c 'echo text >new; echo ready; cat'
    not killed_at /^mkdir 3 snapshot saved
    send alive
    await_output alive
    finish 0
}
