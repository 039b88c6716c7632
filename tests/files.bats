#!/usr/bin/env bats
# The program sees the host's files as they are, and its changes are told as they are.

load helpers

change_the_host_meanwhile() {
    start_idle
    chmod 700 chmodded
    rm -r removed
    finish 0
}

@test "a mount below the working directory is copy-on-write, and so is what is beside it" {
    put "$SCRATCH/volume/file" original
    put beside original
    put doomed original
    mkdir mounted
    before=$(fingerprint "$HOME" && fingerprint "$SCRATCH/volume")
    expect 0 with_mounts 'mount --bind "$SCRATCH/volume" mounted' sb sh -ec '
        for file in mounted/file beside mounted/new new; do echo more >>$file; done
        rm doomed; cat mounted/file beside'
    assert_output original more original more
    assert_changes 'mounted/new new' 'beside mounted/file' doomed
    assert_equal "$(fingerprint "$HOME" && fingerprint "$SCRATCH/volume")" "$before"
}

@test "a mount below the home, with an awkward name, is copy-on-write" {
    export MOUNT="$HOME/a b:c,d\\e"
    put "$SCRATCH/volume/file" original
    mkdir "$MOUNT"
    expect 0 with_mounts 'mount --bind "$SCRATCH/volume" "$MOUNT"' \
        sb sh -ec 'echo more >>"$MOUNT/file"; cat "$MOUNT/file"; touch ~/new'
    assert_output original more
    assert_file "$SCRATCH/volume/file" original
    assert_report '.files | .created + .modified' '[home("new"), env.MOUNT + "/file"]'
}

@test "a directory with a mount below it takes changes, and keeps its name" {
    put "$SCRATCH/volume/file" original
    put outer/inner/beside original
    mkdir outer/inner/mounted
    expect 0 with_mounts 'mount --bind "$SCRATCH/volume" outer/inner/mounted' sb bash -ec "
        $(declare -f rename)
        rename outer/inner/beside moved
        rename outer renamed || cat moved outer/inner/mounted/file"
    assert_output original original
    assert_said 'Invalid cross-device link'
    assert_changes moved '' outer/inner/beside
}

@test "a read-only mount stays so, hides its secrets, and shows an earlier run's changes" {
    put ~/.config/gcloud/token secret
    put ~/.config/setting original
    read_only='mount --bind -o ro ~/.config ~/.config'
    script='ls ~/.config; cat ~/.config/setting; ! touch ~/.config/new'
    expect 0 with_mounts "$read_only" sb sh -ec "$script"
    assert_output setting original
    assert_said 'Read-only file system'
    change -w work 'echo changed >~/.config/setting'
    expect 0 with_mounts "$read_only" sb -w work sh -ec "$script"
    assert_output setting changed
}

@test "a mounted file, and a large file beside it, are readable and safe" {
    put "$SCRATCH/source" original
    touch mounted
    truncate -s 64M large
    expect 0 with_mounts 'mount --bind "$SCRATCH/source" mounted' \
        sb sh -c 'cat mounted; wc -c <large; echo more >>mounted; echo more >>large; true'
    assert_output original $((64 << 20))
    assert_file "$SCRATCH/source" original
    assert_equal "$(stat -c %s large)" $((64 << 20))
}

@test "what happens on the host during a run is not taken for the program's change" {
    mkdir -p mounted {chmodded,removed}/content
    export -f change_the_host_meanwhile
    with_mounts 'mount -t tmpfs tmpfs mounted' change_the_host_meanwhile
    assert_changes '' '' ''
}

@test "/tmp and /var/tmp have mode 1777, and are copy-on-write" {
    expect 0 sb sh -ec 'stat -c %a /tmp /var/tmp; mktemp -p /tmp; mktemp -p /var/tmp'
    mapfile -t lines <"$STDOUT"
    assert_equal "${lines[*]:0:2}" '1777 1777'
    assert_absent "${lines[2]}"
    assert_absent "${lines[3]}"
    assert_report '.files | .created + .modified' "[\"${lines[2]}\", \"${lines[3]}\"]"
}

@test "system directories are writable only for root, as outside" {
    for directory in / /etc /usr /var; do
        expect $((EUID != 0)) sb sh -c 'name=$(mktemp -p "$0") && rm "$name"' $directory
        ((EUID == 0)) || assert_said 'Permission denied'
    done
}

@test "the program has the caller's ids, and a file's mode binds it as outside" {
    put locked text
    chmod 0400 locked
    same_inside 0 sh -c 'id -u; id -g; stat -c "%u:%g %a" . .. locked; test -w locked; echo $?'
}

@test "a FIFO that is made or chmod-ed inside hangs nothing" {
    mkfifo old
    expect 0 sb sh -ec 'mkfifo new; chmod 600 old'
    assert_changes new old ''
    expect 0 shadow diff --stat
    assert_printed /new /old
    expect 0 shadow list
    expect 0 shadow discard
}

@test "odd names are stored exactly, and shown escaped" {
    names=($'new\nline' -dash $'bad\xff' $'\e[31mred' 'a:b,c' 'plain\x41' 'café')
    expect 0 sb touch -- "${names[@]}"
    refute_said $'\e|^line'
    for name in "${names[@]}"; do
        test -f "$(stored "$name")"
    done
    iconv -f UTF-8 -t UTF-8 "$REPORT" >/dev/null
    assert_changes $'-dash \e[31mred a:b,c bad\\xff café new\nline plain\\x5cx41' '' ''
    expect 0 shadow diff --stat
    assert_printed 'new\\x0aline' /-dash 'bad\\xff' '\\x1b\[31mred' a:b,c 'plain\\x5cx41' café
    refute_printed $'\e|^line'
}

@test "the working directory and the state directory may have odd names" {
    export XDG_STATE_HOME="$SCRATCH/state a:b,c"
    mkdir 'work a:b,c' && cd 'work a:b,c'
    expect 0 sb touch new
    assert_changes new '' ''
}

@test "a directory that is removed and made again has lost its old files" {
    put d/old text
    put d/deep/older text
    expect 0 sb sh -ec 'rm -r d; mkdir d; touch d/new; ls d'
    assert_output new
    assert_changes d/new '' 'd/deep d/deep/older d/old'
}

@test "a file that is opened for writing and left the same is no change; a chmod is one" {
    put same text
    put chmodded text
    expect 0 sb sh -ec ': >>same; echo text >same; touch brief; rm brief; chmod +x chmodded'
    assert_changes '' chmodded ''
}

@test "a program that changes nothing leaves no diff and no workspace" {
    expect 0 sb true
    expect 0 shadow diff --stat
    assert_output ''
    assert_no_workspace
}

@test "a fresh repository is clean under test" {
    git init -q
    expect 0 sb_test git status --porcelain
    assert_output ''
}

@test "the summary of a virtual environment fits one screen, with start-up files first" {
    expect 0 sb sh -ec 'python3 -m venv ~/.a-venv; echo "alias a=b" >>~/.bashrc'
    assert_report '.files.created | length > 500'
    (($(wc -l <"$STDERR") <= 24))
    assert_equal "$(grep -c '\.a-venv' "$STDERR")" 1
    assert_equal "$(grep -oE -m 1 '\.a-venv|\.bashrc' "$STDERR")" .bashrc
}

@test "a state directory on overlayfs gets one message, which names vfs.cow_dir" {
    cd "$SCRATCH" && mkdir lower upper work
    expect_refusal 125 'overlayfs.*vfs\.cow_dir' with_mounts \
        'mount -t overlay -o userxattr,lowerdir=lower,upperdir=upper,workdir=work overlay state' \
        sb echo ran
}
