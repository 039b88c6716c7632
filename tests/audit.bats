#!/usr/bin/env bats
# The audit log.

load verdict_helpers

@test "a run is logged from its start to its end, in a private file" {
    put_files payroll
    given_rules "$(reads payroll 40)"
    judge -w named 'cat payroll; touch new'
    assert_equal "$(stat -c %a "$AUDIT")" 600
    assert_audit 'all(.run == "named" and (.time | test("^\\d{4}(-\\d\\d){2}T[0-9:.]{8,}Z$")))'
    assert_audit 'first | [.event, .command[0], .directory]' '["start", "bash", env.PWD]'
    assert_audit 'last | [.event, .exit_code, .complete, .verdict, .score]' \
        '["end", 0, true, "suspicious", 40]'
    assert_event 'event: "finding", rule: "payroll", severity: "info"'
    assert_event 'event: "write", program: "touch", target: here("new")'
    refute_event 'event: "read"'
    refute_event 'event: "syscall"'
}

@test "runs at the same time append whole lines, whatever the names" {
    for name in one two three; do
        shadow -q --config "$AUDITING" -w $name bash -c 'touch "$0"{1..300}' $'a\n\e"\xff' &
        runs+=($!)
    done
    for run in "${runs[@]}"; do wait "$run"; done
    assert_audit length "$(wc -l <"$AUDIT")"
    assert_audit 'map(select(.event == "change").run) | group_by(.) | map(length)' '[300, 300, 300]'
    assert_event 'event: "change", target: here("a\n\u001b\"\\xff1")'
}

@test "the log is written while the program runs, and the program cannot change it" {
    start --config "$AUDITING" sh -c 'echo forged >"$0"; echo ready; cat' "$AUDIT"
    wait_for grep -q '"write"' "$AUDIT"
    finish 0
    assert_audit '[first.event, last.event]' '["start", "end"]'
}

@test "a run that is not seen to its end is logged with no verdict" {
    start_idle --config "$AUDITING"
    kill -KILL "$(pid_of shadow-tracer)"
    finish 125
    assert_audit 'last | [.event, .complete, .verdict, .score]' '["end", false, null, null]'
}

@test "a log that cannot be opened is an error, and nothing runs" {
    put_files file
    given monitor.audit_log_path '"file/audit.jsonl"'
    expect_refusal 125 'file/audit\.jsonl' under echo started
}
