#!/usr/bin/env bats
# The console is a terminal of its own, and the prompt is a shell's.

load dashboard_helpers

@test "python works, and the focus moves between it and the prompt" {
    launch 'PYTHON_BASIC_REPL=1 shadow-os python3 -q'
    await_screen '^>>>$'
    type_line '6 * 7'
    await_screen '^42$'
    press Up
    type_line '0'
    await_screen '^420$'
    type_line 'import signal; print("busy"); signal.pause()'
    await_screen '^busy$'
    on C-c KeyboardInterrupt
    on C-] 'Ctrl\+\] to the program'
    begin help 'monitor PID'
    begin 'echo second' 'a program is still running'
    on C-] 'Ctrl\+\] to the prompt'
    type_line 'exit(5)'
    await_screen 'exit status 5'
    leave 5
}

@test "vim edits a file, through a change of view" {
    command -v vim >/dev/null || skip 'vim is not installed'
    put notes $'first\nsecond'
    open_dashboard
    enter 'echo before' '^before$'
    type_line 'vim -u NONE -i NONE -N -n notes'
    await_all '^second$' '^~$'
    press F9
    await_no '─ Syscalls'
    press Down A
    press -l ' café 日本'
    await_screen '^second café 日本$'
    press Escape
    await_no INSERT
    type_line :wq
    await_idle
    enter 'cat notes' '^second café 日本$'
    assert_equal "$(screen_text | sed -n '/^before$/,/^first$/p')" 'before
shadow-os> vim -u NONE -i NONE -N -n notes
shadow-os> cat notes
first'
    assert_file notes first second
}

@test "bash has job control, and the console scrolls back" {
    open_dashboard env 'PS1=inside> ' bash --norc -i
    await_screen '^inside>$'
    type_line "sh -c 'echo ready; exec cat'"
    await_screen '^ready$'
    on C-z Stopped
    type_line 'kill -KILL %1; wait -f %1; seq 1001 1100'
    await_screen '^1100$'
    on S-PPage 'scrolled back'
    await_no '^1100$'
    on S-NPage '^1100$'
    for _ in {1..40}; do mouse 64 10 30; done
    await_screen '^1001$'
    type_line 'exit 4'
    await_screen 'exit status 4'
    leave 4
    assert_left '^1100$'
}

@test "no escape sequence of the program's reaches the outer terminal" {
    put_script noisy <<'END'
#!/bin/bash
stty -echo -icanon
printf '\e]0;%s\a\e]2;%s\e\\\e]52;c;%s\a' LEAK{1,2,3}
printf '\ePtmux;%s\e\\\e_%s\e\\\e]8;;%s\a' LEAK{4,5,6}
printf '\xc2\x9d0;%s\xc2\x9c\e[21t\e[>q\e[?1003h\ec' title
printf '\e[3;7H\e[6n'
read -rd R answers # a later libvterm gives its version first
place=${answers##*[}
printf '\e[c'
read -rd c kind
echo "at $place, a ${kind:2}"
touch $'\e]0;name\a'
exec -a $'\e]0;program\a' cat $'\e]0;name\a' -
END
    open_dashboard ./noisy
    await_screen 'at 3;7, a \?1;2$'
    on F2 'openat\(.*name'
    on F3 'running .*program'
    on F4 'created .*name'
    on Enter '# .*name'
    press F1 C-c
    await_idle
    enter 'diff --stat' name
    leave 130
    wait_for grep -q 'left with' "$RAW"
    refute_matches "$RAW" $'LEAK|\a|\e[]P_]|\xc2\x9d|\e\\[(6n|c|21t|>q|\\?1003h)'
}

@test "output that would break libvterm, and a flood, leave the dashboard working" {
    put_script garble <<'END'
#!/bin/bash
many=$(printf '1;%.0s' {1..500})
printf '\e[9b\e[%sm\e [%sm\e[99999999999999999999C' "$many" "$many"
printf '\r\xc2\x80\xc2\x80\e[K\e#6\e[5;9s\e[?69h'
printf '\xe3\x82\x99%.0s' {1..300}
printf '\e]0;never ended'
END
    open_dashboard
    type_line './garble; exit 9'
    await_screen 'exit status 9'
    await_idle
    type_line 'yes flood'
    await_screen '^flood$'
    on F3 'running .* yes flood'
    press F1 C-c
    await_screen 'exit status 130'
    await_idle
    enter 'echo fine' '^fine$'
}

@test "lines have quotes, pipes and redirection, one workspace, and a cd that lasts" {
    put_files sub/old
    open_dashboard
    enter "printf '[%s]' 'a b' '' '\$x' | tr a A; echo" '^\[A b\]\[\]\[\$x\]$'
    enter 'mkdir fresh; echo kept >fresh/file; word=set; cd fresh; echo made' '^made$'
    enter 'cat <file; echo "in $PWD, ${word:-unset}"' '^kept$' '/project/fresh, unset$'
    enter 'diff file' '^\+kept$'
    enter '!diff file ../sub/old' '^< kept$' 'exit status 1'
    enter 'test -e file && echo found' '^found$'
    enter 'cd nowhere' 'No such file'
    enter pwd '/project/fresh$'
    enter 'read -r word <&- || no-such-program' 'exit status 127'
    leave 0
    assert_absent fresh
    assert_pending 'created fresh' 'created fresh/file'
}

@test "the prompt edits, recalls and completes" {
    put_files 'long name' sub/inner caf{é,è}
    open_dashboard
    press -l 'cho one twö junk'
    press C-w BSpace C-a e C-e C-b BSpace Left Right w
    await_typed 'echo one twö'
    press Home C-f C-f C-f C-f C-k
    await_typed echo
    on C-u '^shadow-os>$'
    enter 'echo first | tee made-inside' '^first$'
    enter 'echo second' '^second$'
    press Up Up
    await_typed 'echo first | tee made-inside'
    press Down
    await_typed 'echo second'
    press C-c snaps Tab
    await_typed snapshot
    press C-c './c' Tab
    await_screen '^cafè +café$'
    prompt_is ./caf
    press C-c sha256s Tab lo Tab s Tab Tab made- Tab
    await_typed 'sha256sum long\ name sub/inner made-inside'
    on Enter '^[0-9a-f]{64}  long name$'
    await_idle
    type_line clear
    await_no 'second|openat'
}

@test "diff, commit, undo, discard, snapshot and restore work on the session's workspace" {
    put file old
    open_dashboard
    enter diff 'no changes'
    enter restore 'no snapshot yet'
    enter 'snapshot empty' empty
    enter 'echo new | tee file other third' '^new$'
    enter 'diff file' '^-old$' '^\+new$'
    enter snapshot snapshot-
    enter 'echo newer | tee file' '^newer$'
    enter restore 'restored'
    enter 'commit file' 'committed'
    assert_file file new
    enter undo 'took the last commit back'
    assert_file file old
    enter 'discard other' 'discarded'
    assert_pending 'modified file' 'created third'
    enter 'commit $HOME' 'takes plain words'
    enter 'commit *' 'takes plain words'
    enter "discard '\$a' \\[b]" 'no change at \$a$'
    enter 'discard --all' 'takes no --all'
    enter 'restore empty now' 'one word at most'
    enter 'seq 1500 >long; echo made' '^made$'
    type_line 'diff long'
    await_screen '^\[15[0-9][0-9] lines, of which'
    enter 'restore empty' 'restored'
    assert_pending

    begin 'echo pid $$; exec cat 7<file' '^pid 2$'
    on F3 'running .* cat'
    press F1 C-]
    begin 'snapshot 999' 'no such process'
    begin 'snapshot 2' 'maps and descriptors'
    saved=("$XDG_STATE_HOME"/shadow-os/workspaces/*/snapshots/pid-2)
    assert_matches "${saved[0]}/maps" '/cat$'
    assert_matches "${saved[0]}/descriptors" '^7 .*/file$'
}

@test "test and scan explain a command, and monitor attaches to a process" {
    open_dashboard --net block_all
    enter test 'usage: test CMD'
    type_line 'test cat ~/.ssh/id_rsa >/dev/null'
    await_screen 'threat: (notable|suspicious|dangerous)'
    await_idle
    on F6 'id_rsa'
    on F9 '[Vv]erdict'
    begin 'scan true' '[Cc]lean'
    await_idle
    enter monitor 'usage: monitor PID'

    ((EUID == 0)) || ! grep -qs '[123]' /proc/sys/kernel/yama/ptrace_scope || return 0
    sh -c 'while sleep 0.05; do : >beat; done' 3>&- 4>&- &
    RUN_PID=$!
    type_line "monitor $RUN_PID"
    on F1 'Ctrl\+\] to' 'openat\(.*beat"'
    press C-c
    await_idle
    assert_equal "$(status_field "$RUN_PID" TracerPid)" 0
    not has_ended "$RUN_PID"
}
