#!/usr/bin/env bats
# `trace` writes what strace writes: the same calls in the same order, with the same text.

load helpers
load strace_helpers

setup() {
    put_files one two tree/three tree/below/four
    seq 3000 >numbers
    ln -s one link
}

@test "programs that read files" {
    same_as_strace cat one missing
    same_as_strace head -c 100 numbers
    same_as_strace tail -n 2 numbers
    same_as_strace wc numbers
    same_as_strace sort -rn numbers
    same_as_strace sha256sum numbers
    same_as_strace grep -r three .
    same_as_strace sed -n 5p numbers
    same_as_strace awk 'END { print NR }' numbers
    same_as_strace diff one two
    assert_compared read write openat close mmap mprotect munmap brk access execve pread64 lseek \
        arch_prctl set_tid_address set_robust_list rseq prlimit64 getrandom fadvise64 exit_group
}

@test "programs that look around" {
    same_as_strace ls -l tree link
    same_as_strace find . -name four
    same_as_strace du -s tree
    same_as_strace readlink -f link
    same_as_strace id
    same_as_strace uname -a
    same_as_strace nproc
    same_as_strace sleep 0.06
    assert_compared statx getdents64 fcntl readlink getcwd getuid geteuid getgid getegid uname \
        sched_getaffinity clock_nanosleep
}

@test "programs that change files" {
    same_as_strace cp -p one copied
    same_as_strace mv one moved
    same_as_strace rm -r tree
    same_as_strace mkdir -p a/b
    same_as_strace ln -s one other
    same_as_strace chmod -R go-r tree
    same_as_strace touch new
    same_as_strace gzip one
    same_as_strace tar cf archive.tar one two
    assert_compared newfstatat utimensat renameat2 unlinkat mkdir symlinkat fchmodat umask
}

@test "interpreters, and git" {
    git init -q .
    same_as_strace bash -c 'trap : USR1; kill -USR1 $$; read -r line <one; echo "$line" >&2'
    PYTHONHASHSEED=1 same_as_strace python3 -sSc 'import json; print(json.dumps(open("one").read()))'
    PERL_HASH_SEED=1 same_as_strace perl -e 'open my $file, "<", "one"; print <$file>'
    same_as_strace git hash-object one
    same_as_strace env true
    assert_compared rt_sigaction rt_sigprocmask rt_sigreturn kill dup2 ioctl getpid getppid futex
}

@test "structures, sockets, signals and children" {
    same_as_strace varied_calls
    assert_compared fstat readv writev copy_file_range statfs chmod pipe2 dup3 socket socketpair \
        bind connect sendto recvfrom sendmsg recvmsg sendmmsg setsockopt getsockopt poll ppoll \
        pselect6 epoll_create1 epoll_ctl epoll_wait clone wait4 waitid sysinfo madvise mremap prctl
}

@test "the ways to start a child" {
    same_as_strace varied_calls spawn
    assert_compared clone clone3 exit
}

@test "bad pointers, strings with no end and huge lengths are shown as such" {
    expect 0 shadow trace --no-sandbox -o trace varied_calls bad
    assert_matches trace \
        'access\("xxx"\.\.\., F_OK\) += -1 EFAULT' \
        'access\(0x8, F_OK\) += -1 EFAULT' \
        'access\("y+"\.\.\., F_OK\) += -1 ENAMETOOLONG' \
        'write\(-1, "xxx"\.\.\., 9223372036854775807\)' \
        'writev\(-1, \[\{iov_base=0x8, iov_len=1\}, \{iov_base="xxx"\.\.\., iov_len=18446744073709551615\}\], 2\)' \
        'execve\("", \["xxx"\.\.\., 0x8\], 0x8\)' \
        'poll\(0x8, 4294967295, 0\)' \
        'sendmsg\(-1, 0x[0-9a-f]+ffd, 0\)'
}

@test "the JSON has typed values" {
    expect 0 shadow trace --no-sandbox --json -y -o lines varied_calls
    jq -s 'group_by(.syscall) | map({(.[0].syscall): .}) | add' lines >calls
    assert_json calls '.openat[] | select(.args[3]) | [.args, .detail.target]' \
        '[[{fd: "AT_FDCWD", target: env.PWD}, "a <b> \"c\" é",
           ["O_RDWR", "O_CREAT", "O_SYNC", "O_NOFOLLOW"], "0640"], here("a <b> \"c\" é")]'
    assert_json calls '.sendto[0].args[1:5]' \
        '["datagram", 8, [], {sa_family: "AF_INET", sin_port: 4711, sin_addr: "127.0.0.1"}]'
    assert_json calls '.poll[1].detail.ready | map(.revents)' '[["POLLOUT"]]'
    assert_json calls '.wait4[0].args' '[-1, {exited: 3}, [], null]'
    assert_json calls '.readlink[0] | [.args[1], .truncated]' \
        '["a target that is longer than thi", true]'
    assert_json calls '.rt_sigsuspend[0] | [.result, .errno]' '[null, "ERESTARTNOHAND"]'
}
