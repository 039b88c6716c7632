# shellcheck shell=bash disable=SC2154,SC2016 # bench/run sets the variables; sh expands the rest
# What it costs that the program has pipes of its own.

# These take a pipeline, in which "$@" stands before the program.
under_plain_pipes() { stopwatch sh -c "$1" sh env; }
under_relays() { stopwatch sh -c "$1" sh "$shadow_os" run --headless -q --rm --; }

# pipes_row TITLE PIPELINE
pipes_row() {
    race "plain_pipes relays" "$2"
    row "$1" "$(time_of plain_pipes)" "$(time_of relays)" "$(ratio relays plain_pipes)"
}

section_pipes() {
    heading "The program in a pipeline, start-up included. The cost is our time over the native one."
    seq 50000000 >lines
    row "" native run cost
    pipes_row "440 MB in" 'cat lines | "$@" wc -l'
    pipes_row "440 MB out" '"$@" cat lines | wc -l'
    pipes_row "read by byte" 'seq 100000 | "$@" sh -c "while read line; do :; done"'
    rm lines
}
