#!/usr/bin/env bats
# The assistant, against a server on loopback that gives canned replies.

load dashboard_helpers

MOCK=$SCRATCH/mock
export MOCK_KEY=made-up-key-4711

setup() {
    mkdir "$MOCK"
    (cd "$MOCK" && canned_http 8080 3>&- 4>&-)
}

# open_assisted [KEY JSON]...: the dashboard, with those keys beside the mock's.
open_assisted() {
    given ai.endpoint '"http://127.0.0.1:8080/v1"' ai.model '"mock"' \
        ai.api_key_env '"MOCK_KEY"' "$@"
    open_dashboard --config "$POLICY"
}

# reply STATUS BODY: for the next request.
reply() {
    printf 'HTTP/1.1 %s Canned\r\nConnection: close\r\n\r\n%s' "$1" "$2" >"$MOCK/reply.part"
    mv "$MOCK/reply.part" "$MOCK/reply"
}

# completion CONTENT [FINISH_REASON]
completion() {
    jq -nc --arg content "$1" --arg reason "${2:-stop}" \
        '{choices: [{message: {role: "assistant", content: $content}, finish_reason: $reason}]}'
}

# proposes CONTENT COMMAND: such a reply puts that command at the prompt.
proposes() {
    reply 200 "$(completion "$1")"
    type_line '?something'
    await_typed "!$2"
}

# complains STATUS BODY PATTERN
complains() {
    reply "$1" "$2"
    enter "?request $((++request_count))" "^ai: .*$3"
    await_typed ''
}

@test "it is off by default, and then sends the instruction and the line alone" {
    put_files private-name
    open_assisted
    enter 'ai status' '^ai: off, mode prefix, model mock'
    enter '?anything' 'the assistant is off'
    enter 'ai on' '^ai: on'
    enter ls '^private-name$'
    assert_absent "$MOCK/request"

    type_line '?make a "new" file'
    wait_for test -e "$MOCK/request"
    assert_matches "$MOCK/request" '^POST /v1/chat/completions ' "^Authorization: Bearer $MOCK_KEY"
    refute_matches "$MOCK/request" "private-name|project|$SCRATCH"
    tail -n 1 "$MOCK/request" >"$MOCK/body"
    assert_json "$MOCK/body" 'del(.messages[0].content) | .temperature += 0' '{model: "mock", temperature: 0,
        max_tokens: 256,
        messages: [{role: "system"}, {role: "user", content: "make a \"new\" file"}]}'

    await_screen 'asking the assistant'
    on F3 'PID STATE'
    press F1
    reply 200 "$(completion 'touch new')"
    await_typed '!touch new'
    assert_pending
    type_line 'er; echo made'
    await_screen '^made$'
    await_idle
    leave 0
    assert_absent newer
    assert_pending 'created newer'
}

@test "in mode all every line is asked about, but for built-ins and those behind a !" {
    open_assisted ai.enabled true
    enter 'ai mode all' '^ai: on, mode all'
    enter '!echo as typed' '^as typed$'
    enter 'theme dark' '^theme: dark'
    assert_absent "$MOCK/request"
    type_line 'never mind'
    await_screen 'asking the assistant'
    wait_for test -e "$MOCK/request"
    press Escape
    await_no 'asking the assistant'
    type_line 'say hello'
    wait_for grep -q 'say hello' "$MOCK/request"
    reply 200 "$(completion 'echo hello')"
    await_typed '!echo hello'
    press C-c
    enter 'ai mode prefix' 'mode prefix'
    enter 'ai sideways' '^usage: ai'
    enter 'ai off' '^ai: off'
}

@test "fences are taken off, and a bad reply is explained" {
    open_assisted ai.enabled true
    for content in $'Try:\n```sh\nls -l\n```\nThat lists.' '`ls -l`' \
        $'<think>\nhm</think>\n$ ls -l\n'; do
        proposes "$content" 'ls -l'
        press C-c
        await_typed ''
    done
    complains 401 "{\"error\": {\"message\": \"bad key $MOCK_KEY\"}}" 'refused the key'
    complains 429 '' 'rate limit'
    complains 500 '{"error": {"message": "out of order"}}' 'HTTP 500: out of order'
    complains 400 "{\"error\": {\"message\": \"$MOCK_KEY\"}}" 'HTTP 400$'
    complains 200 '' empty
    complains 200 "$(completion ' ')" empty
    complains 200 '{"choices": [' malformed
    complains 200 '{"choices": []}' malformed
    complains 200 "$(completion $'true\ncommit')" 'not one plain line'
    complains 200 "$(completion $'ls \e]0;title\a')" 'not one plain line'
    complains 200 "$(completion 'rm -r ./' length)" 'cut off'
    complains 200 "$(completion "echo $MOCK_KEY")" 'holds your key'
    complains 200 "$(head -c 1100000 /dev/zero | tr '\0' x)" 'over 1 MB'
    kill "$(pid_of canned_http)"
    wait_for is_gone canned_http
    enter '?anybody' '^ai: cannot reach'
    refute_matches "$RAW" "$MOCK_KEY|"$'\e]'
}

@test "a time-out, a missing key and a missing endpoint are explained" {
    open_assisted ai.enabled true ai.timeout_ms 100
    enter '?slow' '^ai: timed out after 100 ms'
    leave 0
    open_assisted ai.enabled true ai.api_key_env '"NO_SUCH_KEY"'
    enter '?keyless' 'NO_SUCH_KEY.* is not set'
    leave 0
    open_dashboard
    enter 'ai on' '^ai: on'
    enter '?nowhere' 'needs ai.endpoint'
}

@test "a proposed commit or quit is not taken for a built-in" {
    open_assisted ai.enabled true
    enter 'echo new | tee file' '^new$'
    for name in commit quit; do
        proposes "$name" "$name"
        on Enter "$name: command not found"
        await_idle
    done
    assert_absent file
}

@test "the key is in no sandbox, report, audit log or recording" {
    given ai.api_key_env '"MOCK_KEY"' monitor.audit_log_path "\"$SCRATCH/audit.jsonl\""
    look='env; cat /proc/[0-9]*/environ; true'
    open_dashboard --config "$POLICY" --keep-env MOCK_KEY --watch all --report "$REPORT" \
        --record "$SCRATCH/run.rec" sh -c "($look) >first; echo \"key [\$MOCK_KEY]\""
    await_screen '^key \[\]$'
    await_idle
    enter "($look) >second; echo \"again [\$MOCK_KEY]\"" '^again \[\]$'
    leave 0
    expect 0 shadow --config "$POLICY" --keep-env MOCK_KEY sh -c "$look"
    read-recording "$SCRATCH/run.rec" >"$SCRATCH/recording.json"
    for file in "$RAW" "$STDOUT" "$REPORT" "$SCRATCH"/{audit.jsonl,recording.json}; do
        refute_matches "$file" "$MOCK_KEY"
    done
    assert_equal "$(grep -rslD skip PATH= "$XDG_STATE_HOME" | grep -cE '/(first|second)$')" 2
    assert_equal "$(grep -rslD skip "$MOCK_KEY" "$XDG_STATE_HOME")" ''
}
