#!/usr/bin/env bats
# Statuses, signals, and the life of the process tree.

load helpers

@test "the status is the program's own" {
    for status in 0 1 42 255; do
        expect $status sb sh -c "exit $status"
        assert_report '[.exit_code, .complete]' "[$status, true]"
    done
}

@test "the status is the first process's, not the last child's" {
    expect 134 sb sh -c 'ulimit -c 0; /bin/true; kill -ABRT $$'
}

@test "arguments are never split again" {
    expect 0 sb printf '[%s]' 'a b' '' '$x' --help
    assert_output '[a b][][$x][--help]'
}

@test "the umask, limits and ignored signals are the caller's" {
    umask 027
    ulimit -S -n 500
    trap '' USR2
    same_inside 0 bash -c 'umask; ulimit -n; pwd; ls /dev/fd/
        grep -E "^Sig(Ign|Blk)" /proc/self/status'
}

@test "SIGTERM to shadow-os reaches a program that traps it" {
    start sh -c 'trap "exit 42" TERM; sleep 1000 & echo ready; wait'
    kill -TERM "$RUN_PID"
    await_exit 42
}

@test "SIGHUP to shadow-os ends a program that does not trap it" {
    start_idle
    kill -HUP "$RUN_PID"
    await_exit 129
}

@test "a child that is stopped stays so until SIGCONT" {
    expect 0 sb python3 -c '
import os, signal, subprocess
child = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
child.send_signal(signal.SIGSTOP)
assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
os.write(child.stdin.fileno(), b"continued\n")
subprocess.run(["call_storm", "2000", "1", "1"])  # time enough for a child that was let go
print("stopped", flush=True)
child.send_signal(signal.SIGCONT)
assert os.WIFCONTINUED(os.waitpid(child.pid, os.WCONTINUED)[1])
child.communicate()'
    assert_output stopped continued
}

@test "exec from a thread runs, as one process" {
    expect 3 sb exec_from_thread sh -c 'echo $$; exit 3'
    assert_report '.processes | map([.pid, .argv[0], .exit_code])' "[[$(<"$STDOUT"), \"sh\", 3]]"
}

@test "SIGKILL to shadow-os ends every process inside" {
    start sh -c 'setsid sleep 1000 & echo ready; wait'
    wait_for is_running sleep
    sleeper=$(pgrep -f '^sleep 1000')
    kill -KILL "$RUN_PID"
    await_exit 137
    wait_for has_ended "$sleeper"
    wait_for is_gone 'shadow-.*'
}

@test "run ends what the first process leaves behind, and says so" {
    expect 0 sb sh -c 'mkfifo up; setsid sh -c "echo >up; exec tail -f /dev/null" & read _ <up'
    assert_said 'ended 1 process'
    assert_report '.processes | map(select(.ended_by_shadow_os)) | length' 1
    is_gone tail
}

@test "test gives what is left behind a while, but not for ever" {
    expect 0 sb_test sh -c 'mkfifo gone
        (cat gone; touch late; exec tail -f /dev/null) &
        exec 5>gone'
    assert_changes 'gone late' '' ''
    assert_said 'ended 1 process'
}

@test "orphans are reaped" {
    expect 0 sb sh -c 'orphan=$(sh -c "true & echo \$!"); tail --pid=$orphan -s 0.02 -f /dev/null'
}

@test "a program built with AddressSanitizer runs, and the summary names the leak check's switch" {
    gcc -fsanitize=address -x c -o sanitized - <<<'int main(void) { return 0; }'
    expect 1 sb ./sanitized
    assert_said '^shadow-os: .*ASAN_OPTIONS=detect_leaks=0'
    assert_report '[.verdict, .denials]' '["clean", []]'
    ASAN_OPTIONS=detect_leaks=0 expect 0 sb ./sanitized
}

@test "process substitution and /dev/stdout work" {
    expect 0 sb bash -c 'cat <(echo a) >/dev/stdout'
    assert_output a
    assert_equal "$(sb -q bash -c 'cat <(echo a) >/dev/stdout')" a
}

@test "openpty and POSIX semaphores work" {
    same_inside 0 python3 -c '
import multiprocessing, os
master, slave = os.openpty()
os.write(master, b"typed\n")
print(os.read(slave, 100), os.ttyname(slave).startswith("/dev/pts/"))
print(multiprocessing.Semaphore(1).acquire())'
}

@test "an ignored signal does not interrupt epoll_wait" {
    for watch in security all; do
        for disposition in ignored default; do
            expect 0 sb --watch $watch epoll_signal $disposition
            assert_output event
        done
    done
}

@test "a handled signal does interrupt epoll_wait" {
    expect 0 sb epoll_signal handled
    assert_output EINTR
}
