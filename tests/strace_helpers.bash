# shellcheck shell=bash
# Compares our trace of a program with strace's.

# One line for each call. The threads come one after another, as they first appear, with no ids.
join_lines() {
    awk '{
        thread = $1
        sub(/^[0-9]+ +/, "")
        if (!(thread in lines)) order[++threads] = thread
        if (sub(/^<\.\.\. [a-z0-9_]+ resumed>/, "")) $0 = begun[thread] $0
        if (sub(/ <unfinished \.\.\.>$/, "")) { begun[thread] = $0; $0 = "" }
        lines[thread] = lines[thread] ($0 == "" ? "" : $0 "\n")
    }
    END { for (i = 1; i <= threads; i++) printf "%s", lines[order[i]] }'
}

# What differs between any two runs. The addresses do not, but for the stack's, which move with the
# environment.
blank_accidents() {
    sed -E '
        s/\) +=/) =/
        s/0x7ffffff[0-9a-f]{5}/STACK/g
        s/^((getp?pid|gettid|getpgrp|set_tid_address|clone3?|v?fork|wait4)\(.*= )[1-9][0-9]*$/\1PID/
        s/^(kill|wait4|rt_sigqueueinfo|sched_getaffinity|prlimit64)\([1-9][0-9]*/\1(PID/
        s/^tgkill\([0-9]+, [0-9]+/tgkill(PID, PID/
        s/(pid=|parent_tid=\[|\/proc\/)[1-9][0-9]*/\1PID/g
        s/^(flistxattr\(.*, )(STACK|""), 0\)/\1UNUSED, 0)/
        s/(pipe|socket):\[[0-9]+\]/\1/g
        s/(\/dev\/pts\/|TIOCGPTN, \[)[0-9]+/\1N/g
        s/(si_[us]time=)[0-9]+( \/\* [0-9.]+ s \*\/)?/\1N/g
        s/(uptime|freeram|sharedram|bufferram|freeswap|procs|f_bfree|f_bavail|f_ffree)=[0-9]+/\1=N/g
        s/loads=\[[0-9, ]+\]/loads=N/
        s/^(read\([0-9]+<\/dev\/urandom>, )".*"/\1RANDOM/
        /^getrandom/ s/\\x[0-9a-f]{2}/\\xNN/g'
}

# Where we follow strace 7, and older ones write something else.
blank_changes_of_strace() {
    sed -i -E '
        s/^rseq\(0x[0-9a-f]+, 0x20,/rseq(AREA, 32,/
        s/^rseq\(\{.*\}, 32,/rseq(AREA, 32,/
        s/data=\{u32=([0-9]), u64=[0-9]\}/data=0x\1/g' "$@"
}

# trace_to FILE TRACER...: in a fresh copy of the working directory, which has the same name each
# time. On one core, since we would otherwise pin the program.
trace_to() {
    local core
    core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    rm -rf "$SCRATCH/copy"
    cp -a . "$SCRATCH/copy"
    find "$SCRATCH/copy" -exec touch -h -d '2001-02-03 04:05:06.7' {} +
    (cd "$SCRATCH/copy" && bounded setarch -R taskset -c "$core" "${@:2}" </dev/null &>"$STDOUT") || true
    join_lines <"$SCRATCH/raw" | blank_accidents >"$1"
    rm "$SCRATCH/raw"
}

# same_as_strace CMD...: every line is the same. They are added to $SCRATCH/compared.
same_as_strace() {
    trace_to "$SCRATCH/theirs" strace -f -y -o "$SCRATCH/raw" "$@"
    trace_to "$SCRATCH/ours" shadow-os trace --no-sandbox -y -o "$SCRATCH/raw" "$@"
    [[ $(strace -V) != *'version '[56].* ]] || blank_changes_of_strace "$SCRATCH"/{theirs,ours}
    assert_matches "$SCRATCH/ours" '^execve\(.* = 0$' '^\+\+\+ exited with [0-9]+ \+\+\+$'
    diff -U1 --label "strace $*" --label ours "$SCRATCH/theirs" "$SCRATCH/ours"
    cat "$SCRATCH/ours" >>"$SCRATCH/compared"
}

# assert_compared SYSCALL...
assert_compared() {
    local name
    for name; do assert_matches "$SCRATCH/compared" "^$name\("; done
}
