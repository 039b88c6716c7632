#!/usr/bin/env bats
# `learn`: a command passes under the policy that was learned from it, and little else does.

load policy_helpers

setup() {
    use_policy "$SCRATCH/learned.json"
    put words $'pear\napple\nfig'
    put_files tree/{a,b,deep/c}
}

learn() {
    shadow learn --headless --rm -o "$POLICY" "$@"
}

# passes_again CMD...: under a policy learned afresh, with the same output and with no denial.
passes_again() {
    local runs=2 output
    [[ -z ${THOROUGH:-} ]] || runs=10
    rm -f "$POLICY"
    expect 0 learn "$@"
    output=$(<"$STDOUT")
    for (( ; runs > 0; runs--)); do
        expect 0 under --rm "$@"
        assert_output "$output"
        assert_report .denials '[]'
    done
}

assert_learned() {
    assert_json "$POLICY" "$@"
}

@test "text tools pass under their learned policies" {
    passes_again cat words
    passes_again sort -o sorted words
    passes_again grep -r deep tree
    passes_again sed -i s/fig/date/ words
    passes_again awk '{ print length($0) | "sort" }' words
    passes_again jq -R length words
    passes_again vim -u NONE -i NONE -es +sort +wq words
}

@test "file tools pass under their learned policies" {
    passes_again ls -lR tree
    passes_again find tree -type f -exec cksum {} +
    passes_again cp -a tree copy
    passes_again mv tree moved
    passes_again rm -r tree
    passes_again tar czf tree.tgz tree
    passes_again zstd -q -T2 words
}

@test "interpreters pass under their learned policies" {
    passes_again bash -c 'sleep 1000 & sort <(cat words) | head -n 1; cat <<<here; kill $!'
    passes_again perl -MFile::Temp=tempfile -e 'tempfile(UNLINK => 1); print `cat words`'
    passes_again python3 -c 'import concurrent.futures as f, subprocess, tempfile
with tempfile.TemporaryDirectory(), f.ThreadPoolExecutor(2) as pool:
    print(*pool.map(subprocess.getoutput, ["echo a", "echo b"]))'
    passes_again node -e 'const fs = require("fs/promises");
        fs.readFile("words").then(text => fs.writeFile("copy", text))'
}

@test "git and make pass under their learned policies" {
    export GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.org}
    git init -q && git add .
    passes_again git commit -qm first
    put main.c 'int main(void) { return 0; }'
    put other.c 'int other;'
    put Makefile 'main: main.o other.o'
    passes_again make -s -j2 CC=gcc
}

@test "what a background process does just after the command ends is learned" {
    expect 0 learn sh -c '(while kill -0 $$; do :; done; exec setsid true) 2>/dev/null &'
    assert_learned '.security.allowed_syscalls | index("setsid") != null'
}

@test "commands pass under a learned syscalls.txt" {
    use_policy "$SCRATCH/syscalls.txt"
    passes_again tar czf tree.tgz tree
    passes_again call_storm 10 2 2
    assert_matches "$POLICY" '^getppid\b' '^futex\b'
    expect 159 under mkdir new
}

@test "commands pass under a learned OCI profile, which has what a runtime needs" {
    use_policy "$SCRATCH/profile.json"
    for command in 'ls tree' 'privilege_ladder words output'; do
        expect 0 learn --format oci sh -c "$command"
        expect 0 under sh -c "$command"
    done
    assert_learned .defaultAction '"SCMP_ACT_ERRNO"'
    assert_learned '["execve", "prctl", "setgroups", "socket"] - [.syscalls[].names[]]' '[]'
    expect 1 under mkdir new
}

@test "a static program is learned and held, in each format" {
    build_static static 'return argc > 1 && mkdir(argv[1], 0777);'
    for row in 'json policy.json 1' 'oci profile.json 1' 'txt syscalls.txt 159'; do
        read -r format name violation <<<"$row"
        use_policy "$SCRATCH/$name"
        expect 0 learn --format "$format" ./static
        expect 0 under ./static
        expect "$violation" under ./static new
    done
}

@test "a learned policy is short, and grants little more than was used" {
    put ~/private text
    expect 0 learn cat words
    expect 0 shadow validate-config "$POLICY"
    assert_learned '.security | [.allow_fork, .allow_exec, .allow_socket, .allow_signals]' \
        '[false, false, false, false]'
    assert_learned .vfs.write '[]'
    assert_learned '.vfs.read | length < 12 and index("/usr") != null'
    assert_learned '.security.allowed_syscalls | [index("futex", "mkdir") != null]' '[true, false]'
    expect 1 under cat ~/private
    assert_denial openat vfs.read
}

@test "the privileges that were used are learned" {
    expect 0 learn privilege_ladder words output
    assert_learned '.security | [.allow_fork, .allow_exec, .allow_socket, .allow_signals]' \
        '[true, true, true, false]'
    rm "$POLICY"
    expect 0 learn call_storm 1 1 2
    assert_learned .security.allow_fork false
}

@test "a directory with many files in use is granted whole, but never the home" {
    put_many many 100
    put_many ~ 100
    put ~/private text
    expect 0 learn cat many/* ~/file*
    assert_learned '.vfs.read | map(select(contains("many"))) | length' 1
    expect 0 under cat many/* ~/file*
    expect 1 under cat ~/private
}

@test "a name that looks like a glob is learned as itself" {
    put_files 'odd/[a]*' odd/another
    passes_again cat 'odd/[a]*'
    expect 1 under cat odd/another
}

@test "mktemp, /proc/self and the terminal are learned, with no write on the root" {
    script='file=$(mktemp); cat /proc/self/comm >"$file"; cat "$file" >/dev/tty; rm "$file"'
    expect 0 on_terminal learn --headless -o "$POLICY" sh -ec "$script" </dev/null
    expect 0 on_terminal run --headless --config "$POLICY" sh -ec "$script" </dev/null
    assert_printed '^cat'
    assert_learned '.vfs.write | map(select(startswith("/dev") | not))' '[env.TMPDIR]'
}

@test "a program that is stopped and continued in its sleep passes under a learned allowlist" {
    use_policy "$SCRATCH/syscalls.txt"
    script='$| = 1; $SIG{USR1} = sub { exit 7 }; print "ready\n"; sleep shift'
    expect 0 learn perl -e "$script" 0
    sed -i '/restart_syscall/d; /rt_sigreturn/d' "$POLICY"
    start --config "$POLICY" perl -e "$script" 1000
    sleeper=$(pid_of perl)
    wait_for grep -q '^230 ' "/proc/$sleeper/syscall" # clock_nanosleep
    kill -STOP "$sleeper"
    wait_for is_stopped "$sleeper"
    kill -CONT "$sleeper"
    wait_for grep -q '^219 ' "/proc/$sleeper/syscall" # restart_syscall
    kill -USR1 "$sleeper"
    await_exit 7
}

@test "a second run widens the policy, and keeps its other keys" {
    expect 0 learn cat words
    put "$POLICY" "$(jq '.monitor.max_cpu_s = 60' "$POLICY")"
    expect 1 under mkdir tree/new
    expect 0 learn mkdir tree/new
    expect 0 under mkdir tree/new
    expect 0 under cat words
    assert_learned .monitor.max_cpu_s 60
    before=$(<"$POLICY")
    expect 0 learn cat words
    assert_file "$POLICY" "$before"
}

@test "a second run widens a syscalls.txt and a profile, in their own formats" {
    for format in txt oci; do
        use_policy "$SCRATCH/$format/syscalls.${format/oci/json}"
        mkdir "${POLICY%/*}"
        expect 0 learn --format "$format" mkdir new
        expect 0 learn rmdir --ignore-fail-on-non-empty tree
        assert_matches "$POLICY" '\bmkdir\b' '\brmdir\b'
        refute_matches "$POLICY" allowed_syscalls
    done
}

@test "learn runs CMD in the sandbox, and exits with its status" {
    expect 3 learn sh -c 'touch new; exit 3'
    assert_absent new
    expect 0 shadow validate-config "$POLICY"
}

@test "learn refuses misuse before CMD runs, and leaves a file that is no policy alone" {
    expect_refusal 125 '-o|--output' shadow learn echo ran
    expect_refusal 125 yaml learn --format yaml echo ran
    expect_refusal 125 missing/ shadow learn -o missing/policy.json echo ran
    expect_refusal 127 'not found' learn no-such-program
    assert_absent "$POLICY"
    put "$POLICY" '{"name": "a package"}'
    expect_refusal 125 learned.json learn echo ran
    assert_file "$POLICY" '{"name": "a package"}'
}

@test "hosts are learned from the sinkhole too, and one that was refused is named" {
    [[ -r /dev/net/tun && -w /dev/net/tun ]] || skip 'this user cannot open /dev/net/tun'
    expect 0 learn --net sinkhole curl -sS https://index.example http://203.0.113.7
    assert_learned '.network.allow | sort' '["203.0.113.7:80", "index.example:443"]'
    expect 6 learn curl -sS other.example
    assert_said 'leaves out refused hosts, such as other\.example'
    assert_learned '.network.allow | length' 2
}
