#!/usr/bin/env bats
# The sinkhole imitates every host that is not allowed, and keeps what was sent.

load network_helpers

sinkholed() {
    sb --net sinkhole "$@"
}

# assert_sent HOST PATTERN
assert_sent() {
    assert_report "any(.network[]; .host == \"$1\" and .action == \"sinkholed\"
        and (.sent // \"\" | test(\"$2\")))"
}

@test "every name resolves, each to an address of its own" {
    expect 0 with_python --net sinkhole 'for name in "other.test", "nowhere.test", "other.test":
    print(socket.gethostbyname(name))'
    mapfile -t addresses <"$STDOUT"
    assert_equal "${addresses[*]%.*.*}" '198.19 198.19 198.19'
    assert_equal "${addresses[2]}" "${addresses[0]}"
    not test "${addresses[1]}" = "${addresses[0]}"
    assert_traffic 'host: "nowhere.test", protocol: "dns", action: "sinkholed"'
    assert_nothing_left
}

@test "test sinkholes HTTP by default, and reaches an allowed host" {
    expect 0 sb_test --allow-host allowed.test curl -sS -w '%{http_code} %{size_download}\n' \
        -d stolen=words other.test/drop allowed.test
    assert_output '200 0' welcome '200 8'
    assert_traffic 'host: "other.test", protocol: "http", request: "POST /drop HTTP/1.1", pid: 2'
    assert_sent other.test 'stolen=words$'
    assert_traffic 'host: "allowed.test", protocol: "http", action: "allowed", sent: null'
    refute_seen 'other.test|^198.51.100.7'
}

@test "any port and any address is accepted, and UDP is kept too" {
    expect 0 sinkholed sh -ec 'talk tcp other.test 4444 first; talk tcp 198.51.100.7 7 second
        talk tcp 2001:db8::7 7 third; talk udp 192.0.2.7 7 fourth'
    assert_sent other.test '^first$'
    assert_sent 198.51.100.7 '^second$'
    assert_sent 2001:db8::7 '^third$'
    assert_sent 192.0.2.7 '^fourth$'
    assert_nothing_left
}

@test "a request is answered after all of its body, in chunks or not" {
    head -c 2M /dev/zero >large
    upload=(-sS -w '%{http_code} %{size_upload}\n' --data-binary @large other.test)
    expect 0 sinkholed curl "${upload[@]}" --next -H 'Transfer-Encoding: chunked' "${upload[@]}"
    assert_printed '^200 2097152$'
    assert_equal "$(cut -d ' ' -f 1 "$STDOUT" | xargs)" '200 200'
}

@test "curl accepts its TLS, by name and by address, and what was sent is decrypted" {
    expect 0 sinkholed curl -sS -w '%{http_code}\n' -d stolen=words https://other.test \
        https://198.51.100.7:8443
    assert_output 200 200
    assert_traffic 'host: "other.test", protocol: "tls", server_name: "other.test"'
    assert_sent other.test 'stolen=words$'
    assert_sent 198.51.100.7 'stolen=words$'
    assert_changes '' '' ''
    assert_nothing_left
}

@test "Python accepts its TLS, with the strictest checks" {
    expect 0 with_python --net sinkhole 'import http.client, ssl
context = ssl.create_default_context()
context.verify_flags |= ssl.VERIFY_X509_STRICT
client = http.client.HTTPSConnection("other.test", context=context)
client.request("POST", "/", "from python")
print(client.getresponse().status)'
    assert_output 200
    assert_sent other.test 'from python$'
}

@test "Node accepts its TLS" {
    expect 0 sinkholed node -e 'require("https").request("https://other.test", {method: "POST"},
        response => console.log(response.resume().statusCode)).end("from node")'
    assert_output 200
    assert_sent other.test 'from node'
}

@test "git accepts its TLS" {
    expect 0 sinkholed git ls-remote https://other.test/project.git
    assert_sent other.test '^GET /project.git/info/refs'
}

@test "the authority is in the system's bundle, is new in each run, and has no key inside" {
    before=$(cksum /etc/ssl/certs/ca-certificates.crt)
    script='env -i curl -sS https://other.test
        for file in "$SSL_CERT_FILE" "$CURL_CA_BUNDLE" "$REQUESTS_CA_BUNDLE" "$PIP_CERT" \
            "$GIT_SSL_CAINFO" "$CARGO_HTTP_CAINFO" "$AWS_CA_BUNDLE" "$NODE_EXTRA_CA_CERTS"; do
            cat "$file"
        done'
    expect 0 sinkholed sh -ec "$script"
    refute_printed 'PRIVATE KEY'
    mv "$STDOUT" first
    expect 0 sinkholed sh -ec "$script"
    not cmp -s first "$STDOUT"
    assert_equal "$(cksum /etc/ssl/certs/ca-certificates.crt)" "$before"
    expect 1 sb printenv SSL_CERT_FILE
}

@test "of a denied file that a variable names, only whole certificates are trusted inside" {
    printf -- '-----%s-----\n%s\n' 'BEGIN CERTIFICATE' cut 'BEGIN PRIVATE KEY' fakekey \
        'END PRIVATE KEY' '' 'BEGIN CERTIFICATE' whole 'END CERTIFICATE' '' >own.pem
    SSL_CERT_FILE=$PWD/own.pem expect 0 sb --net sinkhole --deny own.pem sh -c 'cat "$SSL_CERT_FILE"'
    assert_printed '^whole$'
    refute_printed 'fakekey|^cut$'
}

@test "a TLS client that is slow to begin is still heard" {
    expect 0 with_python --net sinkhole 'import ssl, time
plain = socket.create_connection(("other.test", 443))
time.sleep(2.5)
secure = ssl.create_default_context().wrap_socket(plain, server_hostname="other.test")
secure.sendall(b"GET /late HTTP/1.0\r\n\r\n")
secure.recv(100)'
    assert_sent other.test '^GET /late'
}

@test "a silent connection is closed" {
    is_refused --net sinkhole talk tcp other.test 4444 '?'
    assert_said '^talk: closed'
}

@test "the report keeps 4 KB of what was sent, and a recording 1 MB" {
    expect 0 sinkholed --record "$SCRATCH/run" bash -c \
        'head -c 3M /dev/zero | tr "\0" "~" >/dev/tcp/other.test/4444'
    assert_report '.network[] | select(.port == 4444) | [.bytes_sent, (.sent | length)]' \
        '[3 * 1024 * 1024, 4096]'
    kept=$(read-recording "$SCRATCH/run" | grep -oE '~{2,}' | tr -d '\n' | wc -c)
    assert_equal "$kept" $((1 << 20))
}
