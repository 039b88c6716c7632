#!/usr/bin/env bats
# What the dashboard asks, and what each answer does.

load network_helpers
load dashboard_helpers

# Each makes an attempt for each line of its input, and prints "LINE gave STATUS".
MAKER=(sh -c 'echo ready; while read -r name; do mkdir $name; echo $name gave $?; done')
FETCHER=(sh -c 'echo ready; while read -r url; do curl -so /dev/null $url; echo $url gave $?; done')

# asks LINE PATTERN KEY STATUS: the line raises that question, and that answer gives that status.
asks() {
    type_line "$1"
    await_all "wants to $2" '1 allow once +2 allow always +3 deny'
    not screen_shows "^$1 gave"
    on "$3" "^$1 gave $4\$"
}

# gives LINE STATUS: with no question.
gives() {
    type_line "$1"
    await_screen "^$1 gave $2\$"
}

@test "a syscall is denied, allowed once, or allowed always" {
    given security.on_violation '"ask"' security.blocked_syscalls '["mkdir", "rmdir"]'
    open_dashboard --config "$POLICY" "${MAKER[@]}"
    await_screen '^ready$'
    asks denied 'call mkdir' 3 1
    asks once 'call mkdir' 1 0
    asks escaped 'call mkdir' Escape 1
    assert_json "$POLICY" .security.blocked_syscalls '["mkdir", "rmdir"]'
    asks always 'call mkdir' 2 0
    gives unasked 0
    assert_json "$POLICY" .security '{on_violation: "ask", blocked_syscalls: ["rmdir"]}'
    press C-d
    await_idle
    enter 'mkdir next && echo made' '^made$'
    leave 0
    assert_pending 'created '{once,always,unasked,next}
}

# Whether the dashboard's terminal holds a key that has not been read.
has_unread_key() {
    python3 -ISc 'import os, select, sys
sys.exit(not select.select([os.open(sys.argv[1], os.O_RDONLY | os.O_NOCTTY)], [], [], 0)[0])' \
        "$(terminal display -p '#{pane_tty}')"
}

# The dashboard is stopped, so it finds the question and the key together, however slow the host is.
@test "a key that was typed before a question could be read allows nothing" {
    given security.on_violation '"ask"' security.blocked_syscalls '["mkdir"]'
    open_screen
    start --config "$POLICY" "${MAKER[@]}"
    open_dashboard watch --config "$POLICY"
    await_screen 'Console: sh'
    dashboard=$(pid_of shadow-ui)
    kill -STOP "$dashboard"
    wait_for is_stopped "$dashboard"
    press -l 21
    wait_for has_unread_key
    # A second dashboard shows when the question has been sent.
    terminal new-window shadow-os watch
    await_screen 'Console: sh'
    send early
    await_screen 'wants to call mkdir'
    terminal last-window
    kill -CONT "$dashboard"
    await_screen '1 allow once'
    press 3
    await_output 'early gave 1'
    assert_json "$POLICY" .security.blocked_syscalls '["mkdir"]'
    finish 0
}

@test "a host is denied, allowed once, or allowed always" {
    given security.on_violation '"ask"'
    open_dashboard --config "$POLICY" "${FETCHER[@]}"
    await_screen '^ready$'
    asks other.test 'reach other\.test' 3 6
    gives other.test/again 6
    asks 198.51.100.7 'reach 198\.51\.100\.7' 3 7
    assert_nothing_left
    asks wild.test 'reach wild\.test' 1 0
    gives wild.test/again 0
    asks 192.0.2.7 'reach 192\.0\.2\.7' 1 0
    asks allowed.test 'reach allowed\.test' 2 0
    assert_seen 'request wild.test GET /again' 'request allowed.test'
    assert_json "$POLICY" .network.allow '["allowed.test"]'
    on F5 '^blocked +dns +other\.test' '^allowed +http +wild\.test:80 +curl .*GET /again'
}

@test "when the last dashboard leaves, what is waiting is denied" {
    given security.on_violation '"ask"' security.blocked_syscalls '["mkdir"]'
    open_screen
    start --config "$POLICY" sh -c 'echo ready
        while read -r line; do $line; echo $line gave $?; done'
    for line in 'mkdir new' 'curl -s allowed.test'; do
        open_dashboard watch
        await_screen 'Console: sh'
        send "$line"
        await_screen 'wants to'
        leave 0
        await_output "$line gave [16]"
    done
    send 'mkdir unasked'
    await_output 'mkdir unasked gave 1'
    finish 0
    assert_nothing_left
}

@test "a host that was blocked is allowed from the network view" {
    open_dashboard "${FETCHER[@]}"
    await_screen '^ready$'
    gives allowed.test 6
    await_screen 'blocked allowed\.test: F5 to allow'
    gives other.test 6
    on F5 '^blocked +dns +allowed\.test' '^blocked +dns +other\.test'
    on Enter 'by curl'
    press Enter
    on C-o 'allowed allowed\.test for this session'
    press End
    on C-a 'allowed other\.test always'
    assert_json ~/.config/shadow-os/shadow_policy.json . '{network: {allow: ["other.test"]}}'
    press F1
    gives allowed.test/again 0
    press C-d
    await_idle
    enter 'curl -s allowed.test other.test | uniq -c' '2 welcome$'
}
