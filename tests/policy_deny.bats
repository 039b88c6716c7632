#!/usr/bin/env bats
# vfs.deny and --deny: a denied file stays unread, by any name.

load policy_helpers

setup() {
    put vault/inner/secret treasure
    put vault/inner/neighbour harmless
}

# stays_unread SCRIPT: whether the file is denied, or the directory that holds it.
stays_unread() {
    local denied
    for denied in vault/inner/secret vault/inner; do
        expect 0 sb --deny "$denied" bash -c "$(declare -f rename); ($1); true"
        refute_printed treasure
    done
}

@test "a denied file gives EACCES and is reported, and its neighbour is read" {
    expect 1 sb --deny vault/inner/secret cat vault/inner/{secret,neighbour}
    assert_output harmless
    assert_said 'Permission denied' "openat.*$PWD/vault/inner/secret.*(vfs.deny|--deny)"
    assert_denial openat vfs.deny
    assert_report .files.denied '[here("vault/inner/secret")]'
}

@test "a denied file is unread through a symlink, and the real path is reported" {
    ln -s vault/inner/secret old
    stays_unread 'cat old; ln -s vault new; cat new/inner/secret'
    expect 1 sb --deny vault/inner/secret cat old
    assert_report '.denials | map(.target)' '[here("vault/inner/secret")]'
}

@test "a denied file is unread through dots, /proc and a directory's descriptor" {
    stays_unread 'cat vault/../vault/./inner//secret /proc/self/cwd/vault/inner/secret
        cat "/proc/self/root$PWD/vault/inner/secret" "/proc/1/root$PWD/vault/inner/secret"
        cat /proc/self/fd/5/inner/secret 5<vault'
}

@test "a denied file is unread through a new hard link or a new name" {
    stays_unread 'ln vault/inner/secret hard; cat hard; mv vault/inner/secret moved; cat moved'
}

@test "a denied file is unread when its parent is renamed" {
    stays_unread 'rename vault moved; cat moved/inner/secret'
    stays_unread 'rename vault/inner moved; cat moved/secret'
}

@test "a denied file is refused through an old hard link" {
    ln vault/inner/secret hard
    for denied in vault/inner/secret vault; do
        expect 1 sb --deny "$denied" cat hard
        assert_output ''
        assert_rule vfs.deny
    done
}

@test "a denied file is unread through an old hard link that is changed first" {
    ln vault/inner/secret hard
    for script in 'cat <>hard' 'mv hard moved; cat moved' 'chmod 600 hard; cat hard' \
        'ln hard new; cat new'; do
        sb --deny vault/inner/secret sh -c "$script" &>"$STDOUT" || true
        refute_printed treasure || fail "read by: $script"
    done
}

@test "while a denied file has an old hard link, renaming an old directory gives EXDEV" {
    mkdir other
    ln vault/inner/secret other/hard
    expect 1 sb --deny vault/inner/secret bash -c "$(declare -f rename); rename other moved"
    assert_said cross-device
}

@test "a denied file is unread though a thread flips the path in memory" {
    tries=20000
    [[ -z ${THOROUGH:-} ]] || tries=1000000
    put a allowed
    put b treasure
    expect 0 sb --deny b flip_path "$tries"
    assert_output a refused
}

@test "a denied file is unread under a second mount of its directory" {
    mkdir ~/second
    with_mounts 'mount --bind vault ~/second' \
        sb --deny vault/inner/secret cat ~/second/inner/{neighbour,secret} &>"$STDOUT" || true
    assert_printed harmless
    refute_printed treasure
}

@test "denying a symlink denies what it leads to" {
    ln -s vault/inner/secret link
    expect 1 sb --deny link cat link vault/inner/secret
    assert_output ''
}

@test "a denied path cannot be listed, changed or removed, even in a share" {
    before=$(fingerprint vault/inner)
    expect 0 sb --share . --deny vault/inner sh -c 'ls vault/inner; echo >vault/inner/secret
        touch vault/inner/new; chmod 700 vault/inner; rm -rf vault; true'
    assert_output ''
    assert_equal "$(fingerprint vault/inner)" "$before"
}

@test "a denied path that does not exist cannot be made" {
    expect 0 sb --deny absent sh -c 'touch absent; mkdir absent; ln -s vault absent
        touch draft; mv draft absent; true'
    assert_denial openat vfs.deny
    assert_changes draft '' ''
}

@test "a denied path is never committed" {
    change --deny absent/file 'mkdir draft; touch draft/file; rename draft absent || true'
    shadow commit &>"$STDERR" || true
    assert_absent absent/file
    change --deny vault/inner/secret 'rm -rf vault || true'
    shadow commit &>"$STDERR" || true
    assert_file vault/inner/secret treasure
}

@test "vfs.deny takes a tilde and globs, adds up, and outranks vfs.read and --reveal" {
    put_files a.pem b.pem c.txt ~/.ssh/id
    given vfs.deny '["~/project/*.pem"]' vfs.read '["/", "a.pem"]'
    expect 1 under --config "$(policy "$(setting vfs.deny '["vault"]')")" \
        --deny ~/.ssh/id --reveal ~/.ssh cat {a,b}.pem c.txt vault/inner/secret ~/.ssh/id
    assert_output c.txt
}

@test "a denied path kills under kill, and is still denied under log" {
    given vfs.deny '["vault"]' security.on_violation '"kill"'
    expect 159 under cat vault/inner/secret
    given vfs.deny '["vault"]' security.on_violation '"log"'
    expect 1 under cat vault/inner/secret
    assert_output ''
}

@test "a name that looks like a glob lifts no ban" {
    put_files '[id]/*.pem' '[id]/key.pem' '[id]/other'
    cd '[id]'
    expect 0 sb --deny '*.pem' --deny later sh -c 'cat ./*; echo made >later; cat later; true'
    assert_output '[id]/other'
}
