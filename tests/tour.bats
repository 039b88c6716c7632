#!/usr/bin/env bats
# The commands of docs/tour.md, run as they stand there.

load helpers

TREE=$BATS_TEST_DIRNAME/..

# blocks LANGUAGE: the lines of the tour's fenced blocks of that kind.
blocks() {
    awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$TREE/docs/tour.md"
}

@test "the tour prints what it says, in order, and writes only to its own directory" {
    [[ -e $TREE/docs/tour.md ]] || skip 'tests/run did not copy docs/'
    command -v npm >/dev/null || skip 'there is no npm'
    local line rest
    cd "$TREE"
    expect 0 bounded bash -ec "exec 2>&1; $(blocks sh)"
    rest=$(<"$STDOUT")
    while IFS= read -r line; do
        [[ $rest == *"$line"* ]] || fail "the tour did not print: $line"
        rest=${rest#*"$line"}
    done < <(blocks text)
    assert_equal "$(ls -A "$HOME")" $'project\nshadow-tour'
    assert_no_workspace
}
