# shellcheck shell=bash
# What the bats files share. tests/run starts each test in the empty directory ~/project, in a
# scratch home, with the built programs and those of tests/programs on its PATH.

: "${SCRATCH:?run the tests through tests/run, which isolates them}"

STDOUT=$SCRATCH/stdout
STDERR=$SCRATCH/stderr
REPORT=$SCRATCH/report.json
PATIENCE=${PATIENCE:-30} # seconds, for any one command or event

# bats shows this only if the test fails.
teardown() {
    local file
    for file in "$STDOUT" "$STDERR"; do
        [[ ! -s $file ]] || { echo "--- last ${file##*/}" && head -n 60 "$file" | cat -v; }
    done
    [[ ! -e $SCRATCH/tmux ]] || { echo "--- screen" && screen_text && terminal kill-server; }
    [[ -z ${RUN_PID:-} ]] || kill -KILL "$RUN_PID" 2>/dev/null || true
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# bash's own `!` never fails a test.
not() {
    ! "$@" || fail "should have failed: $*"
}

# wait_for COMMAND...: until it succeeds.
wait_for() {
    local deadline=$((SECONDS + PATIENCE))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*" || return
        sleep 0.02
    done
}

# ---- Running

# Descriptors 3 and 4 are bats's.
bounded() {
    timeout --foreground --verbose --signal=KILL "$PATIENCE" "$@" 3>&- 4>&-
}

shadow() {
    bounded shadow-os "$@"
}

# sb [OPTIONS] CMD...: a run, with its report kept for assert_report.
sb() {
    shadow run --headless --report "$REPORT" "$@"
}

# sb_test [OPTIONS] CMD...: the same for `shadow-os test`.
sb_test() {
    shadow test --headless --report "$REPORT" "$@"
}

# expect STATUS COMMAND...: checks the status, and keeps the output for the assertions below.
expect() {
    local status=0
    "${@:2}" >"$STDOUT" 2>"$STDERR" || status=$?
    ((status == $1)) || fail "status $status, not $1, from: ${*:2}"
}

# expect_refusal STATUS PATTERN COMMAND...: one line of explanation, and nothing else.
expect_refusal() {
    expect "$1" "${@:3}"
    assert_said "^shadow-[a-z]+: .*($2)"
    assert_equal "$(wc -l <"$STDERR")" 1
    assert_output ''
}

# with_mounts SCRIPT COMMAND...: runs COMMAND, which may be a helper or an exported function, on a
# host where SCRIPT has run as root. An ordinary user is that root only in a user namespace.
with_mounts() {
    local enter=(unshare --mount) leave=()
    if ((EUID != 0)); then
        enter+=(--map-root-user)
        leave=(unshare --map-user="$EUID" --map-group="$(id -g)")
    fi
    "${enter[@]}" bash -ec "$1"$'\n''exec "$@"' bash "${leave[@]}" \
        bash -ec 'source "$0"; "$@"' "${BASH_SOURCE[0]}" "${@:2}"
}

needs_tmpfs_attributes() {
    touch /dev/shm/probe
    setfattr -n user.probe /dev/shm/probe || skip "this kernel's tmpfs takes no user attributes"
    rm /dev/shm/probe
}

# killed_at SYSCALL N ARGUMENT...: shadow-os, killed as it begins the Nth such call.
killed_at() {
    bounded strace -f -o /dev/null -e "trace=$1" -e "inject=$1:signal=KILL:when=$2" \
        shadow-os "${@:3}"
}

# change [OPTIONS] SCRIPT: a run of the shell that succeeds. There, `rename OLD NEW` is rename(2)
# alone, where mv would fall back to copying.
change() {
    expect 0 sb "${@:1:$#-1}" bash -ec "$(declare -f rename); ${*: -1}"
}

rename() {
    python3 -ISc 'import os, sys; os.rename(*sys.argv[1:])' "$@"
}

# ---- A run in the background

# start [OPTIONS] CMD...: returns when CMD has printed the line "ready".
start() {
    : >"$STDOUT"
    exec {RUN_INPUT}> >(exec shadow-os run --headless --report "$REPORT" "$@" \
        >"$STDOUT" 2>"$STDERR" 3>&- 4>&-)
    RUN_PID=$!
    await_output ready
}

# start_idle [OPTIONS]: a run that does nothing until `finish`.
start_idle() {
    start "$@" sh -c 'echo ready; cat'
}

send() {
    echo "$1" >&"$RUN_INPUT"
}

await_output() {
    wait_for grep -qx -- "$1" "$STDOUT"
}

# await_exit STATUS
await_exit() {
    local status=0
    wait_for has_ended "$RUN_PID"
    wait "$RUN_PID" || status=$?
    RUN_PID=
    ((status == $1)) || fail "the run ended with status $status, not $1"
}

kill_run() {
    kill -KILL "$RUN_PID"
    await_exit 137
    wait_for is_gone 'shadow-.*'
}

# finish STATUS: ends the run's input first.
finish() {
    exec {RUN_INPUT}>&-
    await_exit "$1"
}

# pid_of NAME: the oldest such process. A test sees only its own.
pid_of() {
    pgrep --oldest --exact "$1"
}

is_running() {
    pgrep --runstates D,R,S,T,t --exact "$1" >/dev/null
}

is_gone() {
    ! is_running "$1"
}

# status_field PID FIELD
status_field() {
    awk -v field="$2:" '$1 == field { print $2 }' "/proc/$1/status" 2>/dev/null
}

has_ended() {
    [[ $(status_field "$1" State) != [DRSTt] ]]
}

is_stopped() {
    [[ $(status_field "$1" State) == [Tt] ]]
}

# ---- A terminal

# on_terminal ARGUMENT...: shadow-os, with standard input typed at it and its raw output printed.
on_terminal() {
    PAGER=${PAGER-cat} bounded script -qec "stty cols 200 rows 40; shadow-os ${*@Q}" /dev/null
}

terminal() {
    tmux -S "$SCRATCH/tmux" -f /dev/null "$@" 3>&- 4>&-
}

# An interactive bash, in which `sb` is a run without a summary.
open_terminal() {
    printf '#!/bin/sh\nexec shadow-os run --headless -q "$@"\n' | put_script "$SCRATCH/bin/sb"
    terminal new-session -d -x 200 -y 40 \
        env PATH="$SCRATCH/bin:$PATH" PS1='outside> ' HISTFILE= bash --norc -i
    await_prompt 'outside>'
}

screen_text() {
    terminal capture-pane -p -J | sed 's/ *$//; /^$/d'
}

# press KEY...: by tmux's names, such as C-c.
press() {
    terminal send-keys "$@"
}

type_line() {
    press -l -- "$1"$'\r'
}

screen_shows() {
    screen_text | grep -qE -- "$1"
}

await_screen() {
    wait_for screen_shows "$1"
}

last_line_is() {
    [[ $(screen_text | tail -n 1) == "$1" ]]
}

await_prompt() {
    wait_for last_line_is "$1"
}

# await_status STATUS: of the outer shell's last command.
await_status() {
    await_prompt 'outside>'
    type_line 'echo "status $?"'
    await_screen '^status [0-9]+$'
    screen_shows "^status $1\$"
}

# ---- Fixtures

# put FILE [TEXT]: makes the file and its directories. Without TEXT it reads standard input.
put() {
    [[ $1 != ?*/* || -d ${1%/*} ]] || mkdir -p -- "${1%/*}"
    if (($# > 1)); then printf '%s\n' "$2"; else cat; fi >"$1"
}

put_script() {
    put "$@"
    chmod +x "$1"
}

# put_files FILE...: each holds its own name.
put_files() {
    local file
    for file; do put "$file" "$file"; done
}

# put_many DIRECTORY COUNT: files named file1, file2 and so on.
put_many() {
    mkdir -p "$1"
    seq "$2" | awk -v stem="$1/file" '{ print >(stem $1); close(stem $1) }'
}

# policy JSON: prints the name of a new file that holds it.
policy() {
    local file
    file=$(mktemp "$SCRATCH/policy-XXXX.json")
    put "$file" "$1"
    echo "$file"
}

# fingerprint DIRECTORY: all that a program could change there.
fingerprint() {
    find "$1" -printf '%p %y %m %U:%G %n %s %T@ %C@ %l\n' -type f -exec cksum {} + | sort
}

# tree_of DIRECTORY: all that a commit carries over. A user namespace lets an ordinary user read
# their own files whatever the mode.
tree_of() {
    if ((EUID == 0)); then describe-tree "$1"; else unshare --map-root-user describe-tree "$1"; fi
}

# stored PATH: where the last report says that the workspace keeps it.
stored() {
    echo "$(jq -r .workspace.stored "$REPORT")$(realpath -ms -- "$1")"
}

# ---- Assertions. A PATTERN is an extended regular expression that some line must match.

assert_equal() {
    [[ $1 == "$2" ]] || fail "expected: $2" "     got: $1"
}

# assert_file FILE LINE...: all that it holds.
assert_file() {
    assert_equal "$(cat -- "$1")" "$(printf '%s\n' "${@:2}")"
}

assert_absent() {
    [[ ! -e $1 && ! -L $1 ]] || fail "$1 exists"
}

# assert_matches FILE PATTERN...
assert_matches() {
    local pattern
    for pattern in "${@:2}"; do
        grep -qaE -- "$pattern" "$1" || fail "nothing in ${1##*/} matches: $pattern" || return
    done
}

refute_matches() {
    [[ -e $1 ]] || fail "$1 is missing" || return
    ! grep -aE -- "$2" "$1" || fail "${1##*/} should not match: $2"
}

assert_output() { assert_file "$STDOUT" "$@"; }
assert_printed() { assert_matches "$STDOUT" "$@"; }
refute_printed() { refute_matches "$STDOUT" "$@"; }
assert_said() { assert_matches "$STDERR" "$@"; }
refute_said() { refute_matches "$STDERR" "$@"; }

# assert_told PATTERN...: on either stream.
assert_told() {
    cat "$STDOUT" "$STDERR" >"$SCRATCH/output"
    assert_matches "$SCRATCH/output" "$@"
}

# assert_tree DIRECTORY DESCRIPTION: as tree_of gave it.
assert_tree() {
    diff -u --label expected --label "$1" <(echo "$2") <(printf '%s\n' "$(tree_of "$1")")
}

# assert_pending [-w NAME] CHANGE...: all that `diff` lists, each as "KIND NAME" or as "renamed OLD
# NEW", with names below the working directory.
assert_pending() {
    local options=() listed
    [[ ${1:-} != -w ]] || { options=("${@:1:2}") && shift 2; }
    listed=$(shadow diff --json "${options[@]}")
    assert_equal "$(jq -r '.[] | [.kind, (.from // empty, .path | ltrimstr(env.PWD + "/"))]
        | join(" ")' <<<"$listed" | sort)" "$(printf '%s\n' "$@" | sort)"
}

# refuses_to PATTERN ARGUMENT...: shadow-os exits with 1, says why, and leaves the home untouched.
refuses_to() {
    local before
    before=$(fingerprint "$HOME")
    expect 1 shadow "${@:2}"
    assert_told "$1"
    assert_equal "$(fingerprint "$HOME")" "$before"
}

# assert_json FILE FILTER [VALUE]: the jq FILTER gives VALUE, or true. In both, `here("x")` and
# `home("x")` are absolute paths.
assert_json() {
    local paths='def here(name): "\(env.PWD)/\(name)"; def home(name): "\(env.HOME)/\(name)";'
    local actual expected=${3:-true}
    actual=$(jq -cS "$paths $2" "$1") || return
    [[ $actual == "$expected" ]] || expected=$(jq -ncS "$paths $expected") || return
    [[ $actual == "$expected" ]] ||
        fail "$2" "expected: $expected" "     got: $actual" \
            "      in: $(jq -c . "$1" | head -c 4000)"
}

assert_report() {
    assert_json "$REPORT" "$@"
}

# assert_changes CREATED MODIFIED DELETED: each a list of names below the working directory.
assert_changes() {
    local kind names
    for kind in created modified deleted; do
        names=$(jq -nc --arg names "$1" '$names | split(" ") | sort')
        assert_report ".files.$kind | map(ltrimstr(here(\"\"))) | sort" "$names"
        shift
    done
}

# assert_denial SYSCALL RULE
assert_denial() {
    assert_report "any(.denials[]; .syscall == \"$1\" and .rule == \"$2\")"
}

# assert_workspaces NAME...: the latest first.
assert_workspaces() {
    assert_equal "$(shadow list --json | jq -c 'map(.name)')" \
        "$(jq -nc '$ARGS.positional' --args "$@")"
}

assert_no_workspace() {
    assert_equal "$(shadow list --json | jq -c 'map(.name)')" '[]'
}

# same_inside STATUS CMD...: CMD gives that status and the same output inside and then outside.
same_inside() {
    local before
    before=$(fingerprint "$HOME")
    expect "$1" sb -q "${@:2}"
    assert_equal "$(fingerprint "$HOME")" "$before"
    mv "$STDOUT" "$STDOUT.inside"
    mv "$STDERR" "$STDERR.inside"
    expect "$1" bounded "${@:2}"
    diff -u "$STDOUT" "$STDOUT.inside"
    diff -u "$STDERR" "$STDERR.inside"
}

# natively SCRIPT: prints the tree that SCRIPT makes of a copy of the working directory.
natively() {
    local copy
    copy=$(mktemp -d)
    cp -a . "$copy"
    (cd "$copy" && bash -ec "$(declare -f rename); $1" >&2) && tree_of "$copy"
}

# round_trip SCRIPT: a run and a commit do what SCRIPT does natively, and undo takes that back.
round_trip() {
    local before after
    before=$(tree_of .)
    after=$(natively "$1")
    change "$1"
    assert_tree . "$before"
    expect 0 shadow commit
    assert_tree . "$after"
    expect 0 shadow undo
    assert_tree . "$before"
}
