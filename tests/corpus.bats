#!/usr/bin/env bats
# The corpus, in parts that can run side by side.

load verdict_helpers

# The runner's status holds the samples to their targets.
meets_targets() {
    needs_sinkhole
    JOBS=1 expect 0 "$BATS_TEST_DIRNAME/corpus/run" "$(dirname "$(command -v shadow-os)")" "$1"
}

@test "the hostile samples are suspicious" {
    meets_targets ^hostile/
}

@test "the everyday jobs from a to m are not" {
    meets_targets '^everyday/(held-out/)?[a-m][^/]*$'
}

@test "the everyday jobs from n to z are not" {
    meets_targets '^everyday/(held-out/)?[n-z][^/]*$'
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
