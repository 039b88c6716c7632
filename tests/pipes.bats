#!/usr/bin/env bats
# A program gets pipes of its own in place of the caller's, and they behave as those would.

load helpers

@test "a script that is piped to a shell gets no line from the program" {
    printf '%s\n' 'shadow-os -q sh -c "echo touch injected >/proc/self/fd/0"' 'touch next' |
        bounded bash
    assert_equal "$(ls)" next
}

@test "what others have written to the program's output pipe cannot be read back" {
    {
        echo made-up secret
        sb -q sh -c 'dd if=/proc/self/fd/5 iflag=nonblock >&2' 5>&1 2>"$STDERR" || true
        touch over
    } | { wait_for test -e over && cat >"$STDOUT"; }
    assert_said '^dd: .*temporarily unavailable'
    assert_output 'made-up secret'
}

@test "binary data passes through stdin and stdout" {
    head -c 3000000 /dev/urandom | tee input | sb -q cat | cat >output
    cmp input output
}

@test "a reader that leaves gives the program SIGPIPE" {
    sb -q yes | head -n 1
    assert_equal "${PIPESTATUS[0]}" 141
}

@test "a program that is idle learns that its reader has left" {
    sb -q python3 -c 'import select
print("ready", flush=True)
output = select.poll()
output.register(1, 0)
exit(output.poll() == [(1, select.POLLERR)] and 7)' | head -n 1
    assert_equal "${PIPESTATUS[0]}" 7
}

@test "what the program does not read stays in the pipe, named or not" {
    share_input() {
        sb -q true
        sb -q sh -c 'read line; echo "$line"'
        sb -q head -c 300001
        sb -q sh -c 'head -c 5 <&5; head -c 5; head -c 5 /dev/stdin' 5<&0
        cat
    }
    seq 200000 | tee input | share_input >output
    cmp input output
    mkfifo named
    cat input >named 3>&- &
    share_input <named >output
    cmp input output
}

@test "a request is answered before the next is sent" {
    start_idle
    for word in one two three; do
        send $word
        await_output $word
    done
    finish 0
}

@test "lines stay whole when two runs fill one pipe" {
    for letter in a b; do
        sb -q sh -c 'for i in $(seq 3000); do echo $0; done' "$(printf "$letter%.0s" {1..99})" &
    done | dd bs=1 status=none | sort | uniq -c | awk '{ print $1, length($2) }' >"$STDOUT"
    assert_output '3000 99' '3000 99'
}

@test "make's job server is shared with a make inside" {
    put Makefile 'all: ; +@shadow-os -q make --no-print-directory -f inner.mk'
    put inner.mk 'both: a b
a: ; @mkfifo meet; cat meet
b: ; @until [ -p meet ]; do sleep 0.02; done; echo met >meet'
    style=$(make --help | grep -o -e --jobserver-style) || true
    expect 0 bounded make -j2 ${style:+"$style=pipe"}
    assert_output met
}

@test "a pipe whose number is above the limit on descriptors is left out" {
    expect 0 bounded prlimit --nofile=100 shadow-os -q ls /proc/self/fd 200< <(:)
    assert_printed '^0$'
    refute_printed 200
}

# stalled COMMAND...: nobody reads its output until it has ended. It leaves the status, and how many
# bytes came.
stalled() {
    { "$@" 2>"$STDERR" && echo 0 >status || echo $? >status; } |
        { wait_for test -s status && wc -c >count; }
}

@test "a time-out ends a run whose reader is stalled" {
    stalled sb -q --timeout 0.5 yes
    assert_file status 124
}

@test "a signal ends a run whose reader is stalled, and what was written is not lost" {
    stalled sb -q sh -c 'head -c 100000 /dev/zero; echo ready >&2; exec sleep 1000' 3>&- &
    wait_for grep -qs ready "$STDERR"
    kill -TERM "$(pid_of shadow-os)"
    wait $!
    assert_file status 143
    assert_file count 100000
}
