#!/usr/bin/env bats
# What `make install` and `make deb` deliver, from the programs that are already built.

load helpers

TREE=$BATS_TEST_DIRNAME/..

needs_packaging() {
    [[ -e $TREE/Makefile && -d $TREE/packaging ]] || skip 'tests/run did not copy the packaging'
}

make_built() {
    needs_packaging
    expect 0 bounded make -C "$TREE" --old-file=all BUILD="$TREE" "$@"
}

# does_main_job PREFIX: with no other copy of the programs on the PATH.
does_main_job() {
    local PATH=$1/bin:/usr/bin:/bin
    assert_equal "$(command -v shadow-os)" "$1/bin/shadow-os"
    expect 0 sb sh -c 'echo hello >new'
    assert_absent new
    expect 0 shadow diff
    assert_printed '^\+hello$'
    expect 0 shadow commit
    assert_file new hello
}

# offers WORD...: what bash offers for the last word.
offers() {
    local COMP_WORDS=(shadow-os "$@") COMP_CWORD=$# COMPREPLY
    _shadow_os shadow-os "${*: -1}"
    echo "${COMPREPLY[*]}"
}

@test "an installed tree does the main job, and uninstall leaves no file" {
    make_built install PREFIX="$SCRATCH/a prefix"
    does_main_job "$SCRATCH/a prefix"
    assert_matches "$SCRATCH/a prefix/share/shadow-os/apparmor-profile" "$SCRATCH/a prefix/bin/"
    make_built uninstall PREFIX="$SCRATCH/a prefix"
    assert_equal "$(find "$SCRATCH/a prefix" ! -type d)" ''
}

@test "the package names its libraries, and its contents do the main job" {
    command -v dpkg-shlibdeps >/dev/null || skip 'there is no dpkg-shlibdeps'
    make_built deb DEB_DIR="$SCRATCH"
    expect 0 dpkg-deb --field "$SCRATCH"/*.deb Depends
    assert_printed 'libc6 \(>= ' libseccomp libslirp
    dpkg-deb --extract "$SCRATCH"/*.deb "$SCRATCH/root"
    ls "$SCRATCH"/root/usr/share/{man/man1/shadow-os.1.gz,man/man5/shadow_policy.5.gz} \
        "$SCRATCH"/root/usr/share/{bash-completion/completions/,zsh/vendor-completions/_}shadow-os
    assert_matches "$SCRATCH/root/usr/share/shadow-os/apparmor-profile" '"/usr/bin/shadow-'
    does_main_job "$SCRATCH/root/usr"
}

@test "the man page has an entry for every subcommand and option" {
    local name names
    sed -n '/^\.TP/ { n; s/\\-/-/g; p }' "$TREE/man/shadow-os.1" >entries
    mapfile -t names < <(shadow --help | grep -oE '^  ([a-z][a-z-]+|(-.,|   ) --[a-z-]+)' |
        grep -oE '[^ ,]+')
    ((${#names[@]} > 60))
    for name in "${names[@]}"; do
        assert_matches entries "fB$name.fR"
    done
}

@test "bash completes subcommands, options and their values" {
    needs_packaging
    # shellcheck source=packaging/completion.bash
    source "$TREE/packaging/completion.bash"
    change -w first 'touch new'
    assert_equal "$(offers validate-c)" validate-config
    assert_equal "$(offers commit --d)" --dry-run
    assert_equal "$(offers --net s)" sinkhole
    assert_equal "$(offers learn --format '')" 'json txt oci'
    assert_equal "$(offers diff -w '')" first
    assert_equal "$(offers --allow-host a.test : 80 --headl)" --headless
    assert_equal "$(offers run ls --headl)" ''
}

@test "zsh completes subcommands, options and their values" {
    needs_packaging
    command -v zsh >/dev/null || skip 'there is no zsh'
    install -D -m 644 "$TREE/packaging/completion.zsh" "$SCRATCH/functions/_shadow-os"
    put ~/.zshrc "PS1='zsh> '; fpath+=('$SCRATCH/functions'); autoload compinit; compinit -u -D"
    terminal new-session -d -x 200 -y 40 zsh -d
    await_prompt 'zsh>'
    local pair
    for pair in 'validate-c:onfig' 'commit --dr:y-run' '--net s:inkhole' 'run --watch a:ll' \
        'run shadow-tra:cer'; do
        press C-u
        press -l -- "shadow-os ${pair%:*}"$'\t'
        await_screen "^zsh> shadow-os ${pair/:/}\$"
    done
}
