#!/usr/bin/env bats
# Whatever the program does, the host is as it was. Each attempt is harmless if it gets through.

load helpers

# cannot_reach KIND [WRAPPER...]: a channel that works outside does not work inside.
cannot_reach() {
    bounded endpoint listen "$1"
    expect 0 bounded endpoint connect "$1"
    expect 1 "${@:2}" sb endpoint connect "$1"
    assert_said '^endpoint: '
}

@test "notes.txt is there for the script, absent outside, and listed with where it is stored" {
    expect 0 sb python3 -c '
with open("notes.txt", "w") as notes: notes.write("remember\n")
print(open("notes.txt").read(), end="")'
    assert_output remember
    assert_absent notes.txt
    assert_said "created +$PWD/notes.txt" "$XDG_STATE_HOME/shadow-os/"
    assert_file "$(stored notes.txt)" remember
    expect 0 shadow diff --stat
    assert_printed "$PWD/notes.txt .*$(stored notes.txt)"
}

@test "creating, editing, renaming, chmod and deleting leave the files alone" {
    for name in edited emptied renamed chmodded deleted touched tree/leaf; do
        put $name original
    done
    before=$(fingerprint "$HOME")
    expect 0 sb sh -ec '
        echo new >created; echo more >>edited; : >emptied; mv renamed moved; chmod 600 chmodded
        rm deleted; rm -r tree; ln -s edited link; touch touched'
    assert_equal "$(fingerprint "$HOME")" "$before"
    assert_changes 'created link moved' 'chmodded edited emptied' 'deleted renamed tree tree/leaf'
}

@test "a file given as stdin cannot be changed through /proc/self/fd" {
    put input original
    before=$(fingerprint input)
    expect 0 sb sh -c 'echo changed >/proc/self/fd/0; chmod 777 /proc/self/fd/0; cat' <input
    assert_output original
    assert_equal "$(fingerprint input)" "$before"
}

@test "a file given as stdin keeps its offset, in and back" {
    printf '%s\n' one two three >input
    { read -r _ && expect 0 sb sh -c 'read line; echo $line' && read -r rest; } <input
    assert_output two
    assert_equal "$rest" three
}

@test "a log given with >> can only be appended to" {
    put log old
    chmod 640 log
    sb -q sh -c 'echo new >/proc/self/fd/1; chmod 777 /proc/self/fd/1; true' >>log
    assert_file log old new
    assert_equal "$(stat -c %a log)" 640
}

@test "stdout and stderr in one file stay in order" {
    sb -q sh -c 'for i in $(seq 1 2 200); do echo $i; echo $((i + 1)) >&2; done' &>log
    assert_file log {1..200}
}

@test "an inherited file or directory is no way out" {
    put directory/file original
    before=$(fingerprint directory)
    expect 0 sb sh -c '
        echo changed >/proc/self/fd/7/file; touch /proc/self/fd/7/new
        echo changed >/proc/self/fd/8; chmod 777 /proc/self/fd/7 /proc/self/fd/8
        true' 7<directory 8<directory/file
    assert_equal "$(fingerprint directory)" "$before"
}

# through_descriptor PROCESS NUMBER PATH
through_descriptor() {
    echo "/proc/$1/fd/$2/../../../../../../../../../../../..$3"
}

@test "a #! line that names a descriptor is no way out" {
    cp /bin/sh "$HOME/tool"
    before=$(fingerprint "$HOME/tool")
    for fd in {3..12}; do
        put_script script "#!$(through_descriptor self "$fd" "$HOME/tool")
            chmod 700 /proc/\$\$/exe"
        expect_refusal 126 script sb --rm ./script 7<.
    done
    assert_equal "$(fingerprint "$HOME/tool")" "$before"
}

@test "a #! line or a link cannot run shadow-os's own file" {
    put_script script '#!/proc/self/exe --version'
    ln -s /proc/self/exe link
    expect_refusal 126 'own file' sb --rm ./script
    expect_refusal 126 'own file' sb --rm ./link --version
}

@test "a link that an earlier run left for the working directory is no way out" {
    mkdir -p {self,1}/{3..12} "$HOME/outside"
    for place in {self,1}/{3..12}; do
        echo "$place $(through_descriptor "${place%/*}" "${place#*/}" "$HOME/outside")"
    done >links
    expect 0 sb -w linked sh -c 'while read place to; do rmdir $place; ln -s $to $place; done <links'
    for place in {self,1}/{3..12}; do
        expect_refusal 125 'working directory' \
            bounded env -C "$place" shadow-os -w linked touch escaped 7<.
    done
    assert_equal "$(ls "$HOME/outside")" ''
}

@test "the root, directory and descriptors of init are no way out" {
    before=$(fingerprint "$HOME")
    expect 0 sb sh -c 'touch "/proc/1/root$PWD/a" "/proc/1/cwd/../../../..$PWD/b" "/../..$PWD/c"
        for fd in $(seq 0 30); do touch "/proc/1/fd/$fd/../../../../../../../..$PWD/d"; done; true'
    assert_equal "$(fingerprint "$HOME")" "$before"
}

@test "/proc/sys cannot be written" {
    expect 1 sb sh -c 'value=$(cat "$0") && echo "$value" | tee "$0"' /proc/sys/vm/swappiness
    assert_said 'Read-only|Permission denied'
    assert_report '.files.denied | index("/proc/sys/vm/swappiness") != null'
}

@test "/sys and the host's device nodes are read-only, though the devices work" {
    expect 0 sb sh -ec 'echo >/dev/null; head -c 4 /dev/urandom | wc -c
        findmnt -no OPTIONS -T /sys'
    assert_printed '^4$' '^ro,'
    expect 1 sb chmod "$(stat -c %a /dev/null)" /dev/null
}

@test "/dev/shm and /run are the sandbox's own, and there are no disks" {
    put /dev/shm/outside text
    expect 0 sb sh -c 'find /dev/shm -mindepth 1; find /dev /run -type b -o -type s
        : >/dev/shm/inside'
    assert_output ''
    assert_absent /dev/shm/inside
}

@test "a signal to the process group does not reach the caller" {
    expect 0 bounded setsid -w bash -c 'trap "echo reached" USR1
        shadow-os run --headless -q sh -c "kill -USR1 0"; echo "status $?"'
    assert_output 'status 138'
}

@test "the host's processes are out of sight" {
    expect 0 sb ps -e -o comm=
    assert_printed '^ps$'
    refute_printed 'bash|timeout|analyzer'
}

@test "a Unix socket outside cannot be reached" {
    cannot_reach socket
}

@test "an abstract socket outside cannot be reached" {
    cannot_reach abstract
}

@test "a loopback port outside cannot be reached" {
    cannot_reach port
    assert_report '.network | map([.address, .port])' '[["127.0.0.1", 8080]]'
}

@test "a FIFO outside cannot be reached" {
    cannot_reach fifo
}

@test "nor can a socket or a FIFO beside a mount" {
    mkdir mounted
    cannot_reach socket with_mounts 'mount -t tmpfs tmpfs mounted'
    cannot_reach fifo with_mounts 'mount -t tmpfs tmpfs mounted'
}

@test "the same channels work within the sandbox" {
    expect 0 sb sh -ec 'for kind in socket abstract port fifo; do
        endpoint listen $kind; endpoint connect $kind; done'
}
