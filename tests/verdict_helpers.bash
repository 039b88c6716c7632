# shellcheck shell=bash
# What the tests of decoys, rules, scans and verdicts share.

# shellcheck source=tests/policy_helpers.bash
source "${BASH_SOURCE[0]%/*}/policy_helpers.bash"

AUDIT=$SCRATCH/audit.jsonl
AUDITING=$SCRATCH/auditing.json
echo "{\"monitor\": {\"audit_log_path\": \"$AUDIT\"}}" >"$AUDITING"

needs_sinkhole() {
    [[ -r /dev/net/tun && -w /dev/net/tun ]] || skip 'this user cannot open /dev/net/tun'
}

# judge [OPTIONS] SCRIPT: `test` of a bash script that succeeds, whatever the verdict. It runs under
# the policy of `given`, and begins a new audit log.
judge() {
    local status=0
    rm -f "$AUDIT"
    sb_test --config "$AUDITING" ${POLICY:+--config "$POLICY"} "${@:1:$#-1}" \
        bash -eo pipefail -c "${*: -1}" </dev/null >"$STDOUT" 2>"$STDERR" || status=$?
    ((status <= 1)) || fail "status $status from: $*" || return
    assert_report .exit_code 0
}

# rule NAME WHEN [KEYS]: prints a rule. WHEN and KEYS are the insides of jq objects.
rule() {
    jq -nc "{name: \"$1\", severity: \"info\", summary: \"It met $1\", when: {$2}} + {${3:-}}"
}

# given_rules RULE...
given_rules() {
    local IFS=,
    given security.rules "[$*]"
}

# reads NAME POINTS: prints a rule that gives those points for reading the file NAME.
reads() {
    rule "$1" "event: \"read\", target: \"*/project/$1\"" "points: $2"
}

assert_verdict() {
    assert_report .verdict "\"$1\""
}

assert_alarm() {
    assert_report '.verdict | IN("suspicious", "dangerous")'
}

# assert_findings RULE...: all of them.
assert_findings() {
    assert_report '.findings | map(.rule) | sort' "$(jq -nc '$ARGS.positional | sort' --args "$@")"
}

# assert_finding RULE [FILTER VALUE]
assert_finding() {
    assert_report ".findings[] | select(.rule == \"$1\") | ${2:-true}" "${3:-true}"
}

# assert_audit FILTER [VALUE]: of the list of the log's lines.
assert_audit() {
    jq -s . "$AUDIT" >"$SCRATCH/audit.json"
    assert_json "$SCRATCH/audit.json" "$@"
}

# event_filter FIELDS TAG...: FIELDS is the inside of a jq object.
event_filter() {
    local tags=("${@:2}") IFS=,
    tags=("${tags[@]/#/\"}")
    echo "{$1} as \$wanted
        | any(.[]; . + \$wanted == . and [${tags[*]/%/\"}] - (.tags // []) == [])"
}

assert_event() { assert_audit "$(event_filter "$@")"; }
refute_event() { assert_audit "$(event_filter "$@")" false; }

# put_documents DIRECTORY COUNT
put_documents() {
    mkdir -p "$1"
    awk -v stem="$1/letter" -v count="$2" 'BEGIN { for (i = 1; i <= count; i++)
        for (line = 0; line < 300; line++)
            print "We thank you for order", rand() >(stem i ".txt") }'
}
