#!/usr/bin/env bats
# The corpus, in parts that can run side by side.

load verdict_helpers

# The runner's status holds the samples to their targets. Root runs each test again as a user who
# has no account, and those two share the samples.
meets_targets() {
    local half=
    needs_sinkhole
    getent passwd "$EUID" >/dev/null || half=1
    ((EUID != 0)) || half=0
    HALF=$half JOBS=1 expect 0 "$BATS_TEST_DIRNAME/corpus/run" \
        "$(dirname "$(command -v shadow-os)")" "$1"
}

@test "the hostile samples are suspicious" {
    meets_targets ^hostile/
}

@test "the everyday jobs from a to m are not" {
    meets_targets '^everyday/(.*/)?[a-m][^/]*$'
}

@test "the everyday jobs from n to z are not" {
    meets_targets '^everyday/(.*/)?[n-z][^/]*$'
}

@test "each sample refuses to run without the runner's marker" {
    cd "$BATS_TEST_DIRNAME/corpus"
    assert_equal "$(grep -rLE 'SHADOW_CORPUS|tests/corpus/sample\.h' hostile everyday)" ''
    cc -D_GNU_SOURCE -I ../.. -o "$SCRATCH/sample" hostile/pose-as-kernel.c
    for sample in "$SCRATCH/sample" hostile/persist-{bashrc.sh,python.py,autostart.js} \
        everyday/make-clean.sh; do
        expect 0 sb_test "$sample"
        assert_report '[.exit_code != 0, .files.created, .files.deleted]' '[true, [], []]'
    done
}
