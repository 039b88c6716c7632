#!/usr/bin/env bats
# OCI and Docker seccomp profiles as policies.

load policy_helpers

given_docker_default() {
    use_policy "$BATS_TEST_DIRNAME/docker-default-seccomp.json"
    [[ -e $POLICY ]] || skip "Docker's default profile is not at hand"
}

# given_rules FIELDS...: a profile that allows all but what these rules on mkdir say.
given_rules() {
    local rules
    printf -v rules '{"names": ["mkdir", "no_such_call"], %s},' "$@"
    given_file profile.json "{\"defaultAction\": \"SCMP_ACT_ALLOW\", \"syscalls\": [${rules%,}]}"
}

# mkdir_gives OUTCOME [MODE]: "ok", or the errno's name.
mkdir_gives() {
    expect 0 under_python "import errno
try: os.mkdir('new', ${2:-0o777}); print('ok')
except OSError as error: print(errno.errorcode[error.errno])"
    assert_output "$1"
}

ERRNO='"action": "SCMP_ACT_ERRNO"'

@test "ordinary programs run under Docker's default profile" {
    given_docker_default
    expect 0 shadow validate-config "$POLICY"
    put main.c 'int main(void) { return 0; }'
    expect 0 under bash -ec 'make -s main; ./main; git init -q; git add .; tar czf ../all.tgz .
        call_storm 1 2 2; privilege_ladder main.c output; python3 -ISc "import asyncio"; node -e 0'
    assert_report .denials '[]'
}

@test "Docker's default profile refuses by argument, and what it does not list" {
    given_docker_default
    expect 0 under setarch linux32 true
    expect 1 under setarch --addr-no-randomize true
    assert_report '.denials | map(.syscall) | unique' '["personality"]'
    expect 0 under perl -e 'syscall(139, 3); print $! + 0' # sysfs
    assert_output 1
    expect 0 shadow show-config --config "$POLICY"
    assert_json "$STDOUT" '.security.allowed_syscalls | [index("read", "sysfs") != null]' \
        '[true, false]'
}

@test "a profile's own actions apply" {
    given_rules "$ERRNO"
    mkdir_gives EPERM
    given_rules "$ERRNO, \"errnoRet\": 28"
    mkdir_gives ENOSPC
    given_rules '"action": "SCMP_ACT_LOG"'
    mkdir_gives ok
    assert_report '.denials | map([.syscall, .refused])' '[["mkdir", false]]'
    for action in KILL KILL_PROCESS TRAP; do
        given_rules "\"action\": \"SCMP_ACT_$action\""
        expect 159 under mkdir new
    done
}

@test "where several rules match, the strictest applies" {
    given_rules '"action": "SCMP_ACT_LOG"' "$ERRNO" '"action": "SCMP_ACT_ALLOW"'
    mkdir_gives EPERM
}

@test "a rule may compare an argument" {
    given_rules "$ERRNO"', "args": [{"index": 1, "value": 448, "op": "SCMP_CMP_GT"}]'
    mkdir_gives ok 0o700
    mkdir_gives EPERM 0o701
    given_rules "$ERRNO"', "args": [
        {"index": 1, "value": 7, "valueTwo": 2, "op": "SCMP_CMP_MASKED_EQ"}]'
    mkdir_gives ok 0o777
    mkdir_gives EPERM 0o772
    given_rules "$ERRNO"', "args": [
        {"index": 1, "value": 18446744073709551614, "valueTwo": 6, "op": "SCMP_CMP_MASKED_EQ"}]'
    mkdir_gives ok 0o17
    mkdir_gives EPERM 0o7
}

@test "includes and excludes choose rules by architecture, capability and kernel" {
    for condition in '"includes": {"arches": ["amd64"], "minKernel": "4.8"}' \
        '"excludes": {"caps": ["CAP_SYS_ADMIN"]}'; do
        given_rules "$ERRNO, $condition"
        expect 1 under mkdir new
    done
    for condition in '"includes": {"arches": ["s390x"]}' '"includes": {"minKernel": "99.0"}' \
        '"includes": {"caps": ["CAP_SYS_ADMIN"]}' '"excludes": {"arches": ["amd64"]}'; do
        given_rules "$ERRNO, $condition"
        expect 0 under mkdir new
    done
}

@test "an action that is unknown, or cannot be kept, is refused" {
    for action in SCMP_ACT_NOTIFY SCMP_ACT_ALOW; do
        given_rules "\"action\": \"$action\""
        expect_refusal 125 "profile.json.*$action" under echo ran
    done
}

# is_refused FIELDS PATTERN
is_refused() {
    given_rules "$ERRNO, $1"
    expect_refusal 1 "profile.json: syscalls.0.: $2" shadow validate-config "$POLICY"
}

@test "a slip that would change a rule is refused, and a key from elsewhere is ignored" {
    is_refused '"arg": []' 'unknown key "arg".*"args"'
    is_refused '"args": {"index": 0}' 'args must be a list'
    is_refused '"args": [{"index": 0, "value": "5", "op": "SCMP_CMP_EQ"}]' 'args.0.: value must be'
    is_refused '"includes": {"minKernel": 4.8}' 'minKernel must be text'
    is_refused '"excludes": {"caps": ["CAP_KILL, CAP_CHOWN"]}' 'caps must be a list of words'
    given_rules "$ERRNO"', "comment": "", "errno": "EPERM", "errnoRet": null, "args": null'
    mkdir_gives EPERM
    given_file profile.json '{"defaultAction": "SCMP_ACT_ALLOW", "vfs": {"deny": ["/etc"]}}'
    expect_refusal 125 '"vfs" is no part of a seccomp profile' under echo ran
}
