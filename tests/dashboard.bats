#!/usr/bin/env bats
# How the dashboard opens and ends, and what it does to the terminal.

load dashboard_helpers

LINGER='setsid sleep 1000 & echo ready; exec cat'

# colours: the screen with its attributes.
colours() {
    terminal capture-pane -p -e
}

looks_unlike() {
    [[ $(colours | head -n 1) != "$1" ]]
}

@test "run stays open, then prints the console and exits with the program's status" {
    open_dashboard run sh -c 'echo made >new; echo some output; exit 7'
    await_all '^some output$' '^\[exit status 7\]$'
    await_idle
    enter 'cat new; false' '^made$' 'exit status 1'
    leave 7
    assert_left '^some output$' 'workspace .* is kept'
    assert_pending 'created new'
}

@test "it does not open with --headless, a pipe or a dumb terminal" {
    launch 'shadow-os --headless -q echo one; shadow-os -q echo two | cat
        TERM=dumb shadow-os -q echo three'
    await_leaving 0
    assert_left '^one$' '^two$' '^three$'
    refute_matches "$RAW" Overview
    launch 'TERM=unheard-of shadow-os'
    await_leaving 125
    assert_left 'unheard-of is not known'
}

@test "quit, exit and Ctrl+D leave, and no workspace is left without changes" {
    for way in $'quit\r' $'exit\r' $'\x04'; do
        open_dashboard
        enter 'echo hello' '^hello$'
        press -l "$way"
        await_leaving 0
    done
    assert_no_workspace
}

@test "Ctrl+Q, SIGTERM and SIGHUP end the program and restore the terminal" {
    for way in C-q TERM HUP; do
        open_dashboard sh -c "$LINGER"
        await_screen '^ready$'
        if [[ $way == C-q ]]; then press C-q; else kill -$way "$(pid_of shadow-os)"; fi
        await_leaving '1[0-9][0-9]'
        wait_for is_gone 'sleep|shadow-.*'
    done
}

@test "SIGKILL of shadow-ui or of shadow-os restores the terminal, and leaves no process" {
    open_dashboard sh -c "$LINGER"
    await_screen '^ready$'
    kill -KILL "$(pid_of shadow-ui)"
    await_leaving 125
    assert_left 'shadow-ui was killed'
    wait_for is_gone 'sleep|shadow-.*'

    put "$SCRATCH/orphan" 'shadow-os sh -c "$1"; status=$?
        while pgrep --runstates D,R,S --exact shadow-ui >/dev/null; do sleep 0.02; done
        exit $status'
    launch "timeout --foreground $PATIENCE sh $SCRATCH/orphan '$LINGER'"
    await_screen '^ready$'
    kill -KILL "$(pid_of shadow-os)"
    await_leaving 137
    wait_for is_gone 'sleep|shadow-.*'
}

@test "closing the terminal leaves no process" {
    open_dashboard sh -c "$LINGER"
    await_screen '^ready$'
    terminal new-window \; kill-window -t 0
    wait_for is_gone 'sleep|shadow-.*'
}

@test "it survives any size in any view, and the program learns its own" {
    open_dashboard sh -c 'seq 100; echo ready; while read -r word; do echo $word $(stty size); done'
    await_screen '^ready$'
    for view in F{1..9}; do
        press "$view"
        resize 1 1
        await_no '^1'
        resize 300 90
        await_screen '^1 Overview.*threat'
        resize 60 20
        await_screen '^1Main'
    done
    for size in '2 50' '500 2' '79 23' '30 10'; do resize "${size% *}" "${size#* }"; done
    await_screen '^The window is too small'
    resize 80 24
    await_screen '^1Main.* 9Term +clean 0$'
    type_line size
    await_screen '^size 21 80$'
    press C-d
    await_idle
    leave 0
}

@test "each theme has its own colours, and NO_COLOR has none" {
    open_dashboard --config "$(policy '{"ui": {"theme": "light"}}')"
    for theme in contrast dark light; do
        before=$(colours | head -n 1)
        enter "theme $theme" "^theme: $theme\$"
        wait_for looks_unlike "$before"
    done
    enter theme '^theme: contrast$'
    enter 'theme pink' 'dark.*light.*contrast'
    enter "printf '\\033[31mred\\033[m\\n'" '^red$'
    colours | grep -qE $'\e\\[31m(\e\\[[0-9;]*m)*red'
    leave 0

    launch 'NO_COLOR=1 shadow-os'
    await_idle
    enter "printf '\\033[31mred\\033[m\\n'" '^red$'
    enter 'theme light' 'colour is off'
    not grep -E $'\e\\[([0-9]+;)*(3|4|9|10)[0-8]' <<<"$(colours)"
}

@test "watch shows a run that is going, and leaving does not end it" {
    open_screen
    start -w going sh -c 'echo ready; read -r name; : >"$name"; cat'
    open_dashboard watch
    await_screen 'Watching workspace going'
    send late-file
    await_screen 'openat\(.*late-file'
    on F3 'running .* cat$'
    on F4 'created .*late-file'
    on F1 Console
    begin 'echo no' 'nothing can be run here'
    leave 0
    send still-here
    await_output still-here
    open_dashboard watch -w going
    finish 0
    on F3 'exit 0 .* cat$'
    leave 0
    expect_refusal 125 'no run is going' shadow watch
}

@test "replay opens at the end, and seeks, plays and pauses" {
    expect 0 sb --rm --record "$SCRATCH/run.rec" sh -c ': >early; sleep 0.5; : >late'
    open_dashboard replay "$SCRATCH/run.rec"
    await_all 'openat\(.*/late"' '^paused ([0-9.]+)/\1 s'
    on F4 'created .*/early' 'created .*/late'
    on F1 Console
    press -N 21 Left
    await_no 'openat\('
    await_screen '^paused'
    press -N 21 Right
    await_screen '/late"'
    press C-p C-p
    await_no '/late"'
    await_screen '^paused'
    on C-p '/late"' '^paused ([0-9.]+)/\1 s'
    leave 0
    assert_no_workspace

    put torn.rec 'not a recording'
    launch 'shadow-os replay torn.rec'
    await_screen 'torn\.rec'
    leave 125
    assert_left 'torn\.rec'
}

@test "--replay shows a recording, and then runs the command" {
    expect 0 sb --rm --record "$SCRATCH/run.rec" sh -c ': >recorded'
    open_dashboard --replay "$SCRATCH/run.rec" run sh -c ': >live; echo over; exit 3'
    await_all '^over$' 'exit status 3'
    await_idle
    press F2
    type_line /O_CREAT
    await_all 'openat\(.*/recorded"' 'openat\(.*/live"'
    leave 3
    assert_pending 'created live'
}
