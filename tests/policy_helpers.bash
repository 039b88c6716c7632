# shellcheck shell=bash
# What the tests of policies share, on top of helpers.bash.

# shellcheck source=tests/helpers.bash
source "${BASH_SOURCE[0]%/*}/helpers.bash"

[[ -z ${THOROUGH:-} ]] || PATIENCE=3600

# setting KEY JSON [KEY JSON]...: prints a policy with those values. A KEY is dotted.
setting() {
    jq -nc '$ARGS.positional as $words | reduce range(0; $words | length; 2) as $i ({};
        setpath($words[$i] | split("."); $words[$i + 1] | fromjson))' --args "$@"
}

# use_policy FILE: the policy of `under`, from here on.
use_policy() {
    POLICY=$1
}

# given KEY JSON [KEY JSON]...: the same for a new file with those values.
given() {
    use_policy "$(policy "$(setting "$@")")"
}

# given_file NAME [TEXT]: the same for a file in any format. Without TEXT it reads standard input.
given_file() {
    use_policy "$SCRATCH/$1"
    put "$POLICY" "${@:2}"
}

# under [OPTIONS] CMD...: a run under that policy.
under() {
    sb --config "$POLICY" "$@"
}

# under_python CODE: os is imported.
under_python() {
    under python3 -ISc "import os; $1"
}

# assert_rule RULE: it denied something.
assert_rule() {
    assert_report "any(.denials[]; .rule == \"$1\")"
}

# build_static NAME STATEMENTS: a program that no preloaded library could watch.
build_static() {
    gcc -static -o "$1" -x c - <<<"#include <sys/stat.h>
        #include <unistd.h>
        int main(int argc, char **argv) { $2 }"
}

# start_tracer [OPTIONS] CMD...: as `start`, for the tracer alone.
start_tracer() {
    : >"$STDOUT"
    exec {RUN_INPUT}> >(exec shadow-tracer "$@" >"$STDOUT" 2>"$STDERR" 3>&- 4>&-)
    RUN_PID=$!
    await_output ready
}

# ---- Reloads

# A shell that runs each line of its input, and leaves stderr to shadow-os.
SHELL_INSIDE=(sh -c 'echo ready; exec sh 2>&1')

start_shell() {
    start --config "$POLICY" "$@" "${SHELL_INSIDE[@]}"
}

# inside STATUS SCRIPT: that shell runs it, and it gives that status.
inside() {
    send "$2; echo \"line $((++line_count)) gave \$?\""
    await_output "line $line_count gave [0-9]*"
    assert_printed "^line $line_count gave $1\$"
}

announcements() {
    grep -ciE 'reload|keep' "$STDERR" || true
}

announced_more_than() {
    (($(announcements) > $1))
}

# announced COMMAND...: returns when shadow-os has said what became of the policy.
announced() {
    local before
    before=$(announcements)
    "$@"
    wait_for announced_more_than "$before"
}

# save TEXT: as an editor does, by renaming a new file over the old.
save() {
    echo "$1" >"$POLICY.new"
    mv "$POLICY.new" "$POLICY"
}

# reload KEY JSON [KEY JSON]...
reload() {
    announced save "$(setting "$@")"
}
