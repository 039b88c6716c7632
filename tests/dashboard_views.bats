#!/usr/bin/env bats
# Each view of the dashboard, and its keys.

load dashboard_helpers

@test "F keys, Alt and the mouse reach every view at 80x24" {
    titles=('─ Syscalls, .*─ Processes' '─ Syscalls: [0-9]+ kept' 'PID STATE' 'CHANGE +SIZE'
        'ACTION +KIND' 'POINTS RULE' '─ Syscalls [0-9]+ a second' '^KIND +WHAT' '^ready$')
    open_screen
    resize 80 24
    open_dashboard sh -c 'echo ready; exec cat'
    await_all '^ready$' '─ CPU [0-9]+%' '─ Memory [0-9]' '─ Console: sh -c'
    await_all ' 2 cat$' 'clean 0$'
    tabs=$(screen_text | head -n 1)
    for view in {2..9} 1; do on "F$view" "${titles[view - 1]}"; done
    for view in {2..9} 1; do on "M-$view" "${titles[view - 1]}"; done
    for view in {2..9} 1; do
        before=${tabs%%"$view"*}
        mouse 0 $((${#before} + 3)) 1
        await_screen "${titles[view - 1]}"
    done
    mouse 0 5 23
    await_screen 'to the program'
    mouse 0 5 15
    await_screen 'to the prompt'
}

@test "syscalls are filtered, searched, paused, counted, and bounded by ui.history" {
    open_dashboard --config "$(policy '{"ui": {"history": 150}}')" bash -c \
        'for i in {1..200}; do : >"file$i"; done; echo ready; read -r; : >latest; read -r'
    await_screen '^ready$'
    on F2 '150 kept' '/file200"'
    on Home paused '/file51"'
    not screen_shows '/file50"'
    on NPage '/file8[0-9]"'
    on End '/file200"'
    press F1 Enter
    await_screen '/latest"'
    on F2 paused '/file200"'
    not screen_shows '/latest"'
    on Space '/latest"'

    press C-f
    type_line file7
    on Enter '^openat\(.*/file79"' 'real path: .*/project/file79'
    press Enter C-n
    on Enter '^openat\(.*/file78"'
    press Enter C-f
    type_line absent
    await_screen 'no earlier call matches'

    type_line /FILE19
    await_all 'filter FILE19' '/file190"'
    await_no '/file200"|/file189"'
    mouse 0 10 4
    on Enter '^openat\(.*/file191"'
    on Enter 'filter FILE19'
    on Escape '/file200"'
    on Tab 'CALLS SYSCALL' '^ +2[0-9][0-9] openat$'
}

@test "processes are shown as a tree, and get signals" {
    put_script family <<'END'
#!/bin/bash
trap 'echo got USR1' USR1
sleep 1001 &
sleep 1002 &
until wait; do :; done
echo alone
read -r
read -r
END
    open_dashboard ./family
    on F7 '─ CPU' '─ Memory [0-9.]+ [kKM]' '[0-9]% +[0-9.]+ [kKM]i?B +sleep 1002'
    on F3 'running .*B .*family' 'running .*B   sleep 1001' 'running .*B   sleep 1002'
    press C-s
    type_line nonsense
    await_screen 'no signal nonsense'
    press C-s
    type_line usr1
    on F1 '^got USR1$'
    press F3 Down
    on Enter '/sleep$' '^in .*/project$'
    press Enter
    on C-t 'exit 143 .* sleep 1001'
    on C-t 'not running'
    mouse 0 20 5
    on C-k 'exit 137 .* sleep 1002'
    mouse 64 20 5
    press C-s
    type_line 9
    await_screen 'exit 137 .*family'
    leave 137
}

@test "files show their diffs, and the selection is committed or discarded" {
    put_files a b
    open_dashboard sh -c 'echo edited >a; rm b; echo new | tee c >d; echo over'
    await_screen '^over$'
    await_idle
    on F4 'modified .*/a$' 'deleted .*/b$' 'created .*/c$' 'created .*/d$'
    on Enter '^-a$' '^\+edited$'
    on Escape 'CHANGE +SIZE'
    press Space Down Space
    await_all '^\* modified .*/a$' '^\* created .*/c$'
    on C-o 'commit 2 paths\?'
    on n '^shadow-os>$'
    assert_file a a
    press C-o y
    await_no '/[ac]$'
    assert_file a edited
    assert_file c new
    press End
    on C-x 'discard 1 path\?'
    press y
    await_no '/d$'
    leave 0
    assert_pending 'deleted b'
}

@test "findings raise the threat level while the program runs, and give their evidence" {
    put_files payroll
    given security.rules '[{"name": "payroll", "severity": "high", "points": 45,
        "summary": "It read the payroll", "when": {"event": "read", "target": "*/payroll"}}]'
    open_dashboard --config "$POLICY" sh -c 'read -r go; cat payroll -'
    await_screen 'threat: clean 0'
    on F6 'No rule has matched'
    press F1 Enter
    await_all 'threat: suspicious 45' '─ Findings: 1' '45 It read the payroll'
    on F6 '45 payroll +It read the payroll'
    on Enter '^Who: .*cat' '^Evidence:' '^  .*payroll'
    press F1 C-d
    await_idle
    enter 'echo harmless' '^harmless$'
    screen_shows 'threat: suspicious 45'
}

@test "the policy view has the keys in force, denials and reloads" {
    given security.blocked_syscalls '["mkdir"]'
    open_dashboard --config "$POLICY" sh -c 'mkdir new; exec cat'
    on F8 '^denial .*mkdir' '^in force security.blocked_syscalls.*mkdir'
    save "$(setting security.blocked_syscalls '["rmdir"]')"
    await_all '^reload ' '^in force security.blocked_syscalls.*rmdir'
    save '{"security": 1}'
    await_screen '^reload .*security'
    on End '^in force ui\.'
}
