#!/usr/bin/env bats
# The example policies do what their names say, and the manual has every key.

load policy_helpers

EXAMPLES=$BATS_TEST_DIRNAME/../examples/policies

@test "every example is valid" {
    for example in "$EXAMPLES"/*; do
        expect 0 shadow validate-config "$example"
    done
}

@test "shadow_policy.json has every key at its default, and the manual describes each" {
    expect 0 shadow show-config
    assert_json "$STDOUT" . "$(<"$EXAMPLES/shadow_policy.json")"
    for key in $(jq -r 'paths | select(length == 2) | join(".")' "$STDOUT"); do
        assert_matches "$BATS_TEST_DIRNAME/../man/shadow_policy.5" "^\\.BR?( .*)? $key( |\$)"
    done
}

@test "build.json lets a build write its project and /tmp, and nothing else" {
    use_policy "$EXAMPLES/build.json"
    put main.c 'int main(void) { return 0; }'
    TMPDIR=/tmp expect 0 under sh -c 'make -s main && ./main'
    assert_changes main '' ''
    expect 1 under touch /var/tmp/new
    assert_rule vfs.write
    expect 1 under privilege_ladder main.c output
    assert_denial socket security.allow_socket
}

@test "untrusted-script.json keeps a script to the system's programs and its own directory" {
    use_policy "$EXAMPLES/untrusted-script.json"
    put script.sh 'seq 3 | sort -r >numbers && head -n 1 numbers'
    expect 0 under sh script.sh
    assert_output 3
    put_files ~/private
    expect 1 under cat ~/private
    assert_rule vfs.read
    expect 1 under touch ~/new
    assert_rule vfs.write
    expect 1 under privilege_ladder script.sh output
    assert_denial socket security.allow_socket
}

@test "read-only.json lets a program read, and change nothing" {
    use_policy "$EXAMPLES/read-only.json"
    put_files file
    expect 0 under sh -c 'cat file; cat file >/dev/null; touch new /tmp/new; rm -f file; true'
    assert_output file
    assert_changes '' '' ''
}
