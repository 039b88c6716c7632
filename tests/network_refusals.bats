#!/usr/bin/env bats
# A host that is not allowed sees nothing, and the program learns so at once.

load network_helpers

ALLOW=(--allow-host allowed.test)

# is_cut_off STEP...: on a connection to the address that allowed.test shares with neighbour.test.
# The server gets no byte of the request that names the other site.
is_cut_off() {
    is_refused "${ALLOW[@]}" talk tcp allowed.test 80 "$@" '?'
    refute_seen 'neigh|secret'
}

@test "by default a name does not exist, and the summary gives the option" {
    expect 6 sb curl -sS allowed.test
    assert_nothing_left
    assert_said 'refused +allowed\.test, by curl \(network\.allow\)' '--allow-host allowed\.test '
    assert_traffic 'host: "allowed.test", protocol: "dns", action: "blocked", pid: 2'
    assert_rule network.allow
}

@test "an address is refused, over TCP and UDP, IPv4 and IPv6" {
    for address in 192.0.2.7 2001:db8::7; do
        for kind in tcp udp; do
            is_refused talk "$kind" "$address" 7 secret '?'
            assert_said "--allow-host '?\\[?$address"
            assert_traffic "address: \"$address\", port: 7, protocol: \"$kind\",
                action: \"blocked\""
        done
    done
    assert_nothing_left
}

@test "an allowed name opens no other name or address, nor its own before a lookup" {
    expect 0 sb "${ALLOW[@]}" sh -c 'for host in other.test sub.allowed.test notallowed.test \
        allowed.test.other.test 198.51.100.7 192.0.2.7 ::ffff:198.51.100.7; do
            talk tcp $host 7; echo $?; done'
    assert_output 1 1 1 1 1 1 1
    assert_nothing_left
}

@test "a query with data in its name does not leave, whichever server is asked" {
    for server in 192.0.2.53 198.51.100.53; do
        for kind in udp tcp; do
            is_refused "${ALLOW[@]}" --allow-host 198.51.100.53 \
                talk dns "$kind" "$server" c2VjcmV0.other.test
            assert_said 'has code 3'
        done
    done
    assert_nothing_left
}

@test "a query for an allowed name is written anew, and goes to the host's resolver" {
    for kind in udp tcp; do
        expect 0 sb "${ALLOW[@]}" talk dns "$kind" 198.51.100.53 aLLoWed.TeSt secret
        assert_output 192.0.2.7
    done
    assert_seen '^192.0.2.53 53 lookup allowed.test$'
    refute_seen '^198.51.100.53|secret|aLLoWed'
}

@test "a query goes to the server that was asked if its address is allowed" {
    expect 0 sb "${ALLOW[@]}" --allow-host 198.51.100.53 talk dns udp 198.51.100.53 allowed.test
    assert_output 192.0.2.7
    assert_seen '^198.51.100.53 53 lookup allowed.test$'
    refute_seen '^192.0.2.53'
}

@test "what is not DNS does not leave through port 53" {
    expect 0 sb "${ALLOW[@]}" sh -ec 'talk udp 192.0.2.53 53 "a secret, and no query"
        talk tcp 192.0.2.53 53 "\0\6secret"; ! talk dns udp 192.0.2.53 other.test'
    assert_nothing_left
}

@test "an address that a second thread flips is judged as the kernel saw it" {
    expect 0 sb --allow-host 192.0.2.7 flip_address 200 192.0.2.7 198.51.100.7
    assert_output connected refused
    assert_seen '^192.0.2.7 7 connection'
    refute_seen '^198.51.100.7'
    assert_report '[.network[] | [.address, .action]] | unique' \
        '[["192.0.2.7", "allowed"], ["198.51.100.7", "blocked"]]'
}

@test "an entry with a port opens no other" {
    for entry in allowed.test:7 192.0.2.7:7 192.0.2.0/24:7; do
        host=192.0.2.7
        [[ $entry != allowed* ]] || host=allowed.test
        expect 1 sb --allow-host "$entry" sh -c "talk tcp $host 7 hello '?' && talk tcp $host 22"
        assert_output hello
    done
    refute_seen ' 22 '
}

@test "a wildcard opens the names below it, and not the name itself" {
    echoes --allow-host '*.WILD.test' tcp a.b.wild.test
    is_refused --allow-host '*.wild.test' talk tcp wild.test 7
    refute_seen 'lookup wild.test'
}

@test "an address entry opens no name" {
    is_refused --allow-host 192.0.2.0/24 talk tcp allowed.test 7
    assert_nothing_left
}

@test "a name does not open UDP port 443, though an address does" {
    is_refused "${ALLOW[@]}" talk udp allowed.test 443 hello '?'
    refute_seen ' 443 '
    expect 0 sb --allow-host 192.0.2.7 talk udp 192.0.2.7 443 hello '?'
    assert_output hello
}

@test "a shared address opens no other site over HTTP" {
    is_cut_off "$(get neighbour.test /secret)"
    assert_said '--allow-host neighbour\.test'
    assert_traffic 'host: "neighbour.test", protocol: "http", action: "blocked"'
    expect 0 sb "${ALLOW[@]}" --allow-host neighbour.test \
        curl -sSH 'Host: neighbour.test' allowed.test
    assert_output welcome
}

@test "nor in a later request of the connection" {
    is_cut_off "$(get allowed.test)" '?' "$(get neighbour.test /secret)"
    assert_printed '^welcome$'
    is_cut_off 'POST / HTTP/1.1\r\nHost: allowed.test\r\nContent-Length: 3\r\n\r\nabc' '?' \
        "$(get neighbour.test /secret)"
    assert_printed '^welcome$'
    is_cut_off "$(get allowed.test)$(get neighbour.test /secret)" '?'
}

@test "nor in a request that is split into pieces" {
    is_cut_off G 'ET /secret HT' 'TP/1.1\r\nHo' 'st: neigh' 'bour.test\r' '\n\r\n'
    is_cut_off 'GET /secret HTTP/1.1\r\nHost: allowed.test' '.neighbour.test\r\n\r\n'
    is_cut_off 'GET /secret HTTP/1.1\r\nHost: allowed.test\r\n' 'Host: neighbour.test\r\n\r\n'
    is_cut_off "$(get allowed.test)GET /secret" '?' ' HTTP/1.1\r\nHost: neighbour.test\r\n\r\n'
    assert_printed '^welcome$'
    expect 0 sb "${ALLOW[@]}" talk tcp allowed.test 80 G 'ET / HTTP/1.1\r\nHo' 'st: allo' \
        'wed.test:80\r\n' '\r\n' '?'
    assert_printed '^welcome$'
}

@test "nor in a request that ends in the middle of its Host, which some servers answer" {
    expect 1 with_python "${ALLOW[@]}" 'channel = socket.create_connection(("allowed.test", 80))
channel.sendall(b"GET /secret HTTP/1.1\r\nHost: neighbour.test")
channel.shutdown(socket.SHUT_WR)
channel.recv(1)'
    assert_traffic 'host: "neighbour.test", protocol: "http", action: "blocked", bytes_sent: 0'
    refute_seen ' data '
}

@test "nor through a port of the host's loopback" {
    is_refused --allow-host localhost:80 talk tcp localhost 80 'GET /secret HTTP/1.1\r\n' \
        'Host: neighbour.test\r\n\r\n' '?'
    expect 1 with_python --allow-host localhost:80 '
channel = socket.create_connection(("localhost", 80))
channel.sendall(b"GET /secret HTTP/1.1\r\nHost: neighbour.test")
channel.shutdown(socket.SHUT_WR)
channel.recv(1)'
    refute_seen ' data '
    expect 0 sb --allow-host localhost:80 talk tcp localhost 80 'GET / HTTP/1.1\r\nHo' \
        'st: localhost\r\n\r\n' '?'
    assert_printed '^welcome$'
}

@test "nor by another spelling, a second Host, or a request to a proxy" {
    is_cut_off 'GET /secret HTTP/1.1\r\nhOsT:\tneighbour.test \r\n\r\n'
    is_cut_off 'GET /secret HTTP/1.1\r\nHost: allowed.test\r\nHost: neighbour.test\r\n\r\n'
    is_cut_off "$(get allowed.test http://neighbour.test/secret)"
    is_cut_off 'CONNECT neighbour.test:443 HTTP/1.1\r\nHost: allowed.test\r\n\r\n'
}

@test "a body that looks like a request is only a body" {
    printf %b "$(get neighbour.test)" >body
    expect 0 sb "${ALLOW[@]}" curl -sS --data-binary @body allowed.test allowed.test
    assert_output welcome welcome
}

@test "a shared address opens no other site over TLS" {
    serve_tls
    expect 35 sb "${ALLOW[@]}" curl -sS --cacert mock.pem --connect-to ::allowed.test: \
        https://neighbour.test
    assert_said '--allow-host neighbour\.test'
    assert_traffic 'protocol: "tls", server_name: "neighbour.test", action: "blocked"'
    refute_seen neighbour
}

@test "nor with a TLS greeting that is split into records and packets" {
    serve_tls
    greet='import ssl
outgoing = ssl.MemoryBIO()
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
client = context.wrap_bio(ssl.MemoryBIO(), outgoing, server_hostname=input())
try: client.do_handshake()
except ssl.SSLWantReadError: greeting = outgoing.read()[5:]
channel = socket.create_connection(("allowed.test", 443))
channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
for at in range(0, len(greeting), 100):
    part = greeting[at : at + 100]
    channel.sendall(b"\x16\3")
    channel.sendall(b"\1\0" + bytes([len(part)]) + part)
print(channel.recv(1)[0])'
    expect 1 with_python "${ALLOW[@]}" "$greet" <<<neighbour.test
    assert_traffic 'server_name: "neighbour.test", action: "blocked"'
    assert_said ConnectionResetError
    refute_seen " data b'.+'"
    expect 0 with_python "${ALLOW[@]}" "$greet" <<<allowed.test
    assert_output 22
}

@test "the host's loopback needs an entry of its own, even in monitor or under a range" {
    is_refused --net monitor talk tcp 10.0.2.2 7 hello '?'
    is_refused --allow-host 0.0.0.0/0 talk tcp 10.0.2.2 7 hello '?'
    assert_nothing_left
    echoes --allow-host 127.0.0.1 tcp 10.0.2.2
}

@test "a bad entry is refused before the program starts" {
    for entry in '' 'a b' 'http://allowed.test/' allowed.test:0 allowed.test:65536 192.0.2.0/33 \
        'a.*.test' '[2001:db8::7'; do
        expect_refusal 125 'allow' sb --allow-host "$entry" echo started
    done
}
