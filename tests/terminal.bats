#!/usr/bin/env bats
# On a terminal, keys, job control and modes work as they do without the sandbox.

load helpers

setup() {
    open_terminal
}

start_python() {
    type_line 'PYTHON_BASIC_REPL=1 sb python3 -q'
    await_prompt '>>>'
}

# await_python_answer NUMBER: it still reads the terminal.
await_python_answer() {
    type_line "$1 * 1"
    await_screen "^(>>> )?$1\$"
}

# keeping_modes COMMAND: types it. The shell's line editor would hide a change of modes.
keeping_modes() {
    put "$SCRATCH/caller" "stty -g >before; $1; stty -g >after"
    type_line "sh $SCRATCH/caller"
}

assert_modes_kept() {
    wait_for test -s after
    diff before after
}

@test "the program has a terminal of the same size and modes" {
    type_line 'stty erase ^H; stty -a >outside; sb stty -a >inside; echo over'
    await_screen '^over$'
    diff outside inside
}

@test "Ctrl-C reaches python3, which goes on" {
    start_python
    type_line 'import signal; print("busy"); signal.pause()'
    await_screen '^busy$'
    press C-c
    await_screen KeyboardInterrupt
    await_python_answer 42
    press C-d
    await_status 0
}

@test "Ctrl-C ends a program that does not catch it" {
    type_line "sb sh -c 'echo ready; exec cat'"
    await_screen '^ready$'
    press C-c
    await_status 130
}

@test "Ctrl-C ends the caller's loop too" {
    type_line "for round in 1 2; do sb sh -c 'echo ready; exec cat'; done"
    await_screen '^ready$'
    press C-c
    await_status 130
}

@test "Ctrl-C ends the calling script too" {
    put script.sh "sb sh -c 'echo ready; exec cat'; echo went on"
    type_line 'bash script.sh'
    await_screen '^ready$'
    press C-c
    await_status 130
}

@test "Ctrl-Z stops python3, and fg resumes it" {
    start_python
    for round in 1 2; do
        press C-z
        await_prompt 'outside>'
        is_stopped "$(pid_of python3)"
        type_line fg
        wait_for not is_stopped "$(pid_of python3)"
        await_python_answer $round
    done
    press C-d
    await_status 0
}

@test "a resize reaches the program" {
    type_line "sb sh -c 'trap \"stty size\" WINCH; sleep 1000 & echo ready; wait; wait'"
    await_screen '^ready$'
    terminal resize-window -x 90 -y 30
    await_screen '^30 90$'
}

@test "after an interactive shell, the caller has its terminal back in its old modes" {
    keeping_modes 'sb env PS1="inside> " bash --norc -i; echo back; read x; echo "got $x"'
    await_prompt 'inside>'
    type_line 'stty -echo; exit'
    await_screen '^back$'
    type_line 'a line'
    await_screen '^got a line$'
    assert_modes_kept
}

@test "a shell inside has job control" {
    type_line 'sb env PS1="inside> " bash --norc -i'
    await_prompt 'inside>'
    type_line "sh -c 'echo ready; exec cat'"
    await_screen '^ready$'
    press C-z
    await_screen Stopped
    await_prompt 'inside>'
    type_line 'kill -KILL %1; wait -f %1; exit 3'
    await_status 3
}

@test "the modes come back when the tracer is killed" {
    keeping_modes 'sb sh -c "echo ready; cat"'
    await_screen '^ready$'
    kill -KILL "$(pid_of shadow-tracer)"
    assert_modes_kept
}

@test "in a pipeline, the program reads the terminal and the lines stay straight" {
    type_line "sb sh -c 'echo ready; read x; echo got \$x; echo straight; read x' | cat"
    await_screen '^ready$'
    type_line typed
    await_screen '^ *straight$'
    screen_shows '^got typed$'
    screen_shows '^straight$'
    type_line ''
    await_status 0
}

@test "in a pipeline, the keys are left to a pager" {
    type_line "sb sh -c 'echo ready; exec yes' | sh -c 'head -n 1; read x </dev/tty; echo got \$x'"
    await_screen '^ready$'
    type_line typed
    await_screen '^got typed$'
    await_status 0
}

@test "a password prompt on /dev/tty works while stdin is a pipe" {
    put ask.py 'import getpass; print(len(getpass.getpass()), input())'
    type_line 'echo piped | sb python3 ask.py'
    await_prompt Password:
    type_line hunter2
    await_screen '^7 piped$'
    not screen_shows hunter2
    await_status 0
}

@test "a background job runs, and leaves the keys to the shell" {
    type_line "sb sh -c 'echo ready; exec sleep 1000' &"
    await_screen '(^|> )ready$'
    type_line 'jobs'
    await_screen Running
    type_line 'kill %1; wait %1'
    await_status 143
}

@test "a background job that reads the terminal stops until fg" {
    type_line "set -b; sb sh -c 'read x; echo got \$x' &"
    await_screen Stopped
    type_line fg
    await_screen '^sb sh'
    type_line typed
    await_screen '^got typed$'
    await_status 0
}

@test "the program cannot type into the caller's shell" {
    put type.py 'import fcntl, termios
for key in b"touch typed\n": fcntl.ioctl(0, termios.TIOCSTI, bytes([key]))'
    type_line 'sb python3 type.py; echo over'
    await_screen 'over$'
    await_status 0
    assert_absent typed
}

@test "closing the terminal ends the run" {
    type_line "sb sh -c 'echo ready; exec tail -f /dev/null'"
    await_screen '^ready$'
    terminal new-window \; kill-window -t 0
    wait_for is_gone 'tail|shadow-.*'
}
