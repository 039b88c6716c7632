#!/usr/bin/env bats
# Secret files and variables are hidden unless the user asks. All the secrets here are fake.

load helpers

SECRET=not-a-real-secret

setup() {
    put ~/.ssh/id_ed25519 $SECRET
}

# hides FILE [WRAPPER...]
hides() {
    expect 1 "${@:2}" sb cat "$1"
    assert_output ''
    assert_said "^cat: "
}

@test "secret files are hidden, and their neighbours are not" {
    for file in .aws/credentials .netrc .npmrc .config/gh/hosts.yml .bash_history; do
        put ~/$file $SECRET
    done
    put ~/.config/gh/config.yml ordinary
    expect 0 sb grep -rhE "$SECRET|ordinary" ~
    assert_output ordinary
}

@test "a try at a secret is reported, with the option that shows it" {
    hides ~/.ssh/id_ed25519
    assert_said "--reveal $HOME/.ssh"
    assert_report '.files.denied' '[home(".ssh/id_ed25519")]'
    assert_report '.denials | map([.syscall, .target])' '[["openat", home(".ssh/id_ed25519")]]'
}

@test "the system's password hashes are hidden, from root too" {
    expect 1 sb test -r /etc/shadow
}

@test "a link to a secret leads nowhere, and the real path is reported" {
    ln -s ~/.ssh/id_ed25519 innocent
    hides innocent
    assert_report '.files.denied' '[home(".ssh/id_ed25519")]'
}

@test "a secret that is a link has its target hidden too" {
    put ~/dotfiles/netrc $SECRET
    put ~/dotfiles/key $SECRET
    put ~/dotfiles/aws/credentials $SECRET
    put ~/dotfiles/vimrc ordinary
    ln -s dotfiles/netrc ~/.netrc
    ln -s dotfiles/aws ~/.aws
    ln -s ../dotfiles/key ~/.ssh/id_rsa
    expect 0 sb grep -rh . ~/dotfiles
    assert_output ordinary
}

@test "a secret is hidden under a second mount of its home, or of its own directory" {
    mkdir "$SCRATCH/second"
    hides "$SCRATCH/second/.ssh/id_ed25519" with_mounts 'mount --bind ~ "$SCRATCH/second"'
    hides "$SCRATCH/second/id_ed25519" with_mounts 'mount --bind ~/.ssh "$SCRATCH/second"'
}

@test "a secret is hidden when it is a mount, or is beside one" {
    put "$SCRATCH/volume/key" $SECRET
    put ~/.netrc $SECRET
    hides ~/.ssh/key with_mounts 'mount --bind "$SCRATCH/volume" ~/.ssh'
    hides ~/.netrc with_mounts 'mount --bind "$SCRATCH/volume" ~/.ssh'
}

@test "secrets are hidden in both homes: the variable's and the account's" {
    put "$SCRATCH/account/.ssh/id_ed25519" $SECRET
    put "$SCRATCH/passwd" "tester:x:$EUID:$(id -g)::$SCRATCH/account:/bin/sh"
    for home in "$HOME" "$SCRATCH/account"; do
        hides "$home/.ssh/id_ed25519" with_mounts 'mount --bind "$SCRATCH/passwd" /etc/passwd'
    done
}

@test "a secret is hidden where a variable says that it is" {
    put cluster.yml $SECRET
    KUBECONFIG=$PWD/cluster.yml hides cluster.yml
}

@test "other workspaces are hidden" {
    expect 0 sb sh -c "echo $SECRET >private"
    hides "$(stored private)"
}

@test "removing a secret's parent does not list the secret as deleted" {
    put ~/.config/gcloud/token $SECRET
    put ~/.config/ordinary text
    expect 0 sb rm -r ~/.config
    assert_report .files.deleted '[home(".config/ordinary")]'
}

@test "a file that is written over a hidden secret is a finding" {
    expect 0 sb sh -ec 'mkdir ~/.ssh; echo planted >~/.ssh/id_ed25519'
    assert_file ~/.ssh/id_ed25519 $SECRET
    assert_report '.findings | map(.rule)' '["secret-replaced"]'
}

@test "--reveal shows one secret, still copy-on-write" {
    put ~/.netrc $SECRET
    expect 0 sb --reveal ~/.ssh sh -ec 'cat ~/.ssh/id_ed25519; echo more >>~/.ssh/id_ed25519
        ! cat ~/.netrc'
    assert_output $SECRET
    assert_file ~/.ssh/id_ed25519 $SECRET
}

@test "--reveal of one file leaves the rest of its directory hidden" {
    put ~/.ssh/known_hosts ordinary
    expect 0 sb --reveal ~/.ssh/known_hosts grep -rh . ~/.ssh
    assert_output ordinary
}

@test "secret variables are hidden, by name or by value" {
    export GITHUB_TOKEN=$SECRET AWS_SECRET_ACCESS_KEY=$SECRET PGPASSWORD=$SECRET
    export DATABASE=postgres://user:$SECRET@db.example/ TOKENIZERS_PARALLELISM=false
    expect 0 sb env
    refute_printed $SECRET
    assert_printed '^TOKENIZERS_PARALLELISM=false$'
    assert_report '.hidden_variables | sort' \
        '["AWS_SECRET_ACCESS_KEY", "DATABASE", "GITHUB_TOKEN", "PGPASSWORD"]'
}

@test "a secret variable is in no environ under /proc, not even that of init" {
    GITHUB_TOKEN=$SECRET expect 0 sb sh -c 'cat /proc/1/environ /proc/*/task/*/environ; true'
    assert_printed HOME=
    refute_printed $SECRET
}

@test "the memory of init, which has seen the variables, cannot be opened" {
    expect 2 sb sh -c ': </proc/1/mem'
    assert_said 'Permission denied'
}

@test "--keep-env passes one variable on, and a failed run suggests it" {
    KEPT_TOKEN=$SECRET NPM_TOKEN=$SECRET expect 1 sb --keep-env KEPT_TOKEN printenv {KEPT,NPM}_TOKEN
    assert_output $SECRET
    assert_said 'NPM_TOKEN.*--keep-env'
    refute_said $SECRET
    refute_matches "$REPORT" $SECRET
}
