#!/usr/bin/env bats
# diff: piped, on a terminal, --stat and --json.

load helpers

# patches SCRIPT: the diff of its run, given to patch, does what SCRIPT does natively.
patches() {
    local after
    after=$(natively "$1")
    change "$1"
    expect 0 shadow diff
    bounded patch --batch --fuzz=0 -p1 -d / <"$STDOUT"
    assert_tree . "$after"
}

setup() {
    put_files bystander # or patch would remove a directory that it has emptied
}

@test "patch applies edits, new files and removals" {
    seq 100 >edited
    put_files removed
    patches 'sed -i "3d; 50s/^/x/; \$a end" edited; rm removed; mkdir -p a/b; echo text >a/b/new'
}

@test "patch applies renames, with and without an edit" {
    seq 20 | tee plain >edited
    patches 'mv plain plain2; mv edited edited2; echo more >>edited2'
}

@test "patch applies the rename of a directory" {
    put_files old/a old/deep/b
    patches 'rename old new; echo more >>new/a'
}

@test "patch applies modes" {
    put_files script both
    patches 'chmod +x script; echo more >>both; chmod 600 both; echo text >new; chmod +x new'
}

@test "patch applies links that are made, changed and removed" {
    ln -s a changed
    ln -s a removed
    patches 'ln -s target new; ln -sfn b changed; rm removed'
}

@test "patch turns a file into a link, and a link into a file" {
    put_files file
    ln -s a link
    patches 'rm file link; ln -s b file; echo text >link'
}

@test "patch applies empty files" {
    touch filled removed
    put_files emptied
    patches 'touch new; echo text >filled; : >emptied; rm removed'
}

@test "patch keeps final newlines, carriage returns and control characters exact" {
    printf 'a\nb' | tee gains >lacks
    printf 'a\nb\n' >loses
    printf 'a\r\nb\r\n' >dos
    patches 'echo >>gains; printf c >>lacks; printf "a\nb" >loses; printf "c\r\n" >>dos
        printf "\e[31m\xff\n--- a\n+++ b\n" >odd'
}

# From 2.8 on, patch makes no file with a newline in its name.
@test "patch finds files with odd names" {
    put_files 'a b' $'tab\t' $'bad\xff' $'\e[31m' '"quoted"' 'back\slash' \
        -dash café 'end '
    patches 'for name in *; do echo more >>"$name"; echo text >"$name.new"; done; mv "a b" "c d"'
}

@test "what patch cannot express is one line each, and does not get in its way" {
    change 'mkdir directory; mkfifo fifo; printf "\0content" >binary; echo text >plain
        yes content | head -c 65M >huge'
    expect 0 shadow diff
    assert_printed '^#.*/directory' '^#.*/fifo' '^#.*/binary' '^#.*/huge'
    refute_printed content
    bounded patch --batch -p1 -d / <"$STDOUT"
    assert_equal "$(echo *)" 'bystander plain'
}

@test "a name cannot break out of its line of description" {
    change "mkdir $'x\n--- a'; ln -s $'y\n+++ b' link; rm link; mkfifo $'y\n+++ b'"
    expect 0 shadow diff
    refute_printed '^[^#]'
}

@test "on a terminal the diff is coloured, unless NO_COLOR is set" {
    change 'echo text >new'
    expect 0 on_terminal diff </dev/null
    assert_printed $'\e\\[[0-9;]*m\\+text'
    NO_COLOR=1 expect 0 on_terminal diff </dev/null
    assert_printed '^\+text'
    refute_printed $'\e'
}

@test "on a terminal, no name, content or link can send a control character" {
    change 'printf "a\e]0;title\a\rb\n" >$(printf "\e[2J"); ln -s $(printf "\e[2J") link'
    NO_COLOR=1 expect 0 on_terminal diff </dev/null
    assert_printed title
    refute_printed $'\e|\a|\r.'
}

@test "PAGER gets the diff on a terminal, and only there" {
    change 'echo text >new'
    export PAGER='sed s/^/paged:/'
    expect 0 on_terminal diff </dev/null
    assert_printed '^paged:.*\+text'
    expect 0 shadow diff
    refute_printed paged:
}

@test "less is the default pager, shows the colours, and can be left early" {
    change 'seq 100000 >new'
    open_terminal
    type_line 'shadow-os diff'
    await_screen '^\+10$'
    not screen_shows 'ESC|^\+100000$'
    press q
    await_prompt 'outside>'
}

@test "the diff is shown even if the pager is missing" {
    change 'echo text >new'
    PAGER=no-such-pager on_terminal diff </dev/null >"$STDOUT" || true
    assert_printed 'no-such-pager|\+text'
}

@test "a diff that cannot be written is a failure" {
    change 'echo text >new'
    not shadow diff >/dev/full
}

@test "diff --stat lists each kind of change, in the latest workspace or a named one" {
    put edited text
    put removed text
    expect 0 sb -w first sh -c 'touch made; echo more >>edited; rm removed'
    expect 0 sb -w second touch later
    expect 0 shadow diff --stat
    assert_printed /later
    refute_printed /made
    expect 0 shadow diff --stat -w first
    assert_printed "created +$PWD/made" "modified +$PWD/edited" "deleted +$PWD/removed"
}

@test "diff --stat keeps to the paths given" {
    expect 0 sb sh -c 'mkdir a ab; touch a/wanted ab/other'
    expect 0 shadow diff --stat a
    assert_printed /a/wanted
    refute_printed /ab
}

@test "paths narrow every form, from any directory" {
    put_files removed/wanted
    change 'rm -r removed; echo text >other'
    mkdir elsewhere && cd elsewhere
    for form in --stat --json --; do
        expect 0 shadow diff $form ../removed/
        assert_printed removed/wanted
        refute_printed other
    done
}

@test "diff --stat tells where a file is stored" {
    change 'echo text >new'
    expect 0 shadow diff --stat
    assert_printed "$(stored new)"
}

@test "diff --json describes each change" {
    put_files edited removed old
    change 'echo more >>edited; chmod 755 edited; rm removed; mv old moved
        ln -s a link; mkdir tree'
    assert_pending 'modified edited' 'deleted removed' 'renamed old moved' 'created link' \
        'created tree'
    expect 0 shadow diff --json
    assert_json "$STDOUT" 'map(keys) | add | unique | contains(["details", "from", "kind",
        "new_mode", "old_mode", "path", "size", "stored", "type"])'
    assert_json "$STDOUT" 'map(.type) | unique | length' 3
    expect 0 shadow diff --json edited
    assert_json "$STDOUT" '.[0] | [.size, .old_mode != .new_mode]' '[12, true]'
    assert_file "$(jq -r '.[0].stored' "$STDOUT")" edited more
}

@test "diff --json is an empty list when nothing has changed" {
    expect 0 shadow diff --json
    assert_json "$STDOUT" . '[]'
}

@test "start-up files, hooks and new executables come first" {
    git init -q
    change 'echo a >~/.a; echo a >.a; echo a >>~/.zshrc; echo a >.git/hooks/pre-commit
        echo a >tool; chmod +x tool'
    for form in --stat --; do
        expect 0 shadow diff $form
        order=$(grep -oE '/(\.a|\.zshrc|pre-commit|tool)\b' "$STDOUT" | uniq | xargs)
        [[ $order == *tool*/.a && $order != */.a\ * ]] || fail "$order"
    done
}

@test "a large tree is one line in --stat and on a terminal, unless it is named or piped" {
    put_many removed 30
    change 'cp -r removed new; rm -r removed'
    expect 0 shadow diff --stat
    assert_printed /new /removed
    refute_printed file7
    expect 0 on_terminal diff </dev/null
    refute_printed file7
    expect 0 shadow diff --stat new
    assert_printed new/file7
    expect 0 shadow diff
    assert_printed new/file7 removed/file7
}

@test "a touch is no change; an attribute is, and so is a time in the past or the future" {
    put_files touched marked past future
    change 'touch touched; setfattr -n user.mark -v 1 marked
        touch -d 2001-01-01 past; touch -d "next year" future'
    assert_pending 'modified marked' 'modified past' 'modified future'
}

@test "an edit that keeps the size and the time is a change" {
    put edited aaaa
    change 'cp -p edited model; echo bbbb >edited; touch -r model edited; rm model'
    assert_pending 'modified edited'
}

@test "a copy and a removal are not taken for a rename" {
    put_files old
    change 'cp -p old new; rm old'
    assert_pending 'created new' 'deleted old'
}
