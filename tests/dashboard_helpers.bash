# shellcheck shell=bash
# What the tests of the dashboard share. It runs in tmux, below an interactive shell.

# shellcheck source=tests/policy_helpers.bash
source "${BASH_SOURCE[0]%/*}/policy_helpers.bash"

RAW=$SCRATCH/raw # all that the outer terminal is sent

# It has to come before `start`, or tmux would hold that run's input open.
open_screen() {
    open_terminal
    terminal pipe-pane "exec cat >$RAW"
}

# launch COMMAND: types it at the outer shell, through a script that notes its status and the modes
# around it. The shell's line editor would hide a change of modes.
launch() {
    [[ -e $SCRATCH/tmux ]] || open_screen
    put "$SCRATCH/caller" "clear; stty -g >$SCRATCH/before; $1
        echo \"left with \$?\"; stty -g >$SCRATCH/after; read -r line"
    rm -f "$SCRATCH/after"
    type_line "sh $SCRATCH/caller"
}

# open_dashboard [ARGUMENT...]
open_dashboard() {
    launch "shadow-os ${*@Q}"
    await_screen 'Ctrl\+Q quit|allow once'
}

# await_leaving STATUS: and the terminal is as it was.
await_leaving() {
    wait_for test -s "$SCRATCH/after"
    await_screen '^left with '
    screen_shows "^left with $1\$"
    assert_terminal_restored
    diff "$SCRATCH/before" "$SCRATCH/after"
    screen_text >"$SCRATCH/left"
    press Enter
    await_prompt 'outside>'
}

# assert_left PATTERN...: on the screen, once the dashboard had gone.
assert_left() { assert_matches "$SCRATCH/left" "$@"; }

assert_terminal_restored() {
    assert_equal "$(terminal display -p \
        '#{alternate_on} #{mouse_any_flag} #{keypad_cursor_flag} #{cursor_flag}')" '0 0 0 1'
}

# leave STATUS
leave() {
    press C-q
    await_leaving "$1"
}

# await_all PATTERN...
await_all() {
    local pattern
    for pattern; do await_screen "$pattern" || return; done
}

await_no() {
    wait_for not screen_shows "$1" 2>/dev/null
}

# on KEY PATTERN...: the key brings those to the screen.
on() {
    press "$1"
    await_all "${@:2}"
}

# Until then, keys go to the program.
await_idle() {
    await_screen 'Tab complete|F5 to allow'
    await_no 'Ctrl\+\] to'
}

# follows LINE PATTERN: in the console, below the echo of that line.
follows() {
    local text echo="shadow-os> $1"$'\n'
    text=$(screen_text | head -n -2)
    [[ $text == *"$echo"* ]] && grep -qE -- "$2" <<<"${text##*"$echo"}"
}

# begin LINE PATTERN...: types the line at the prompt, and waits for that output.
begin() {
    local pattern
    type_line "$1"
    for pattern in "${@:2}"; do wait_for follows "$1" "$pattern" || return; done
}

# enter LINE PATTERN...: the same, and for the line to be over.
enter() {
    begin "$@"
    await_idle
}

prompt_is() {
    [[ $(screen_text | tail -n 2 | head -n 1) == "shadow-os>${1:+ $1}" ]]
}

# await_typed TEXT: the prompt holds it.
await_typed() {
    wait_for prompt_is "$1"
}

# mouse BUTTON COLUMN ROW: from 1. Button 0 is the left one, and 64 and 65 are the wheel.
mouse() {
    local report
    if [[ $(terminal display -p '#{mouse_sgr_flag}') == 1 ]]; then
        report=$'\e'"[<$1;$2;$3M"
        (($1 > 0)) || report+=$'\e'"[<0;$2;$3m"
    else
        report=$(awk -v b="$1" -v x="$2" -v y="$3" 'BEGIN { printf "\033[M%c%c%c", b + 32, x + 32,
            y + 32; if (!b) printf "\033[M#%c%c", x + 32, y + 32 }')
    fi
    press -l -- "$report"
}

# resize COLUMNS ROWS
resize() {
    terminal resize-window -x "$1" -y "$2"
}
