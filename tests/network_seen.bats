#!/usr/bin/env bats
# What is seen of the network: on the loopback, in a capture, and by `learn`.

load network_helpers

@test "traffic on the loopback is told from its first bytes" {
    expect 0 with_python 'import os, ssl
def connection(port):
    listeners.append(socket.create_server(("127.0.0.1", port)))
    return socket.create_connection(("127.0.0.1", port))
listeners = []
connection(8001).sendall(b"GET /inside HTTP/1.1\r\nHost: localhost\r\n\r\n")
with connection(8002) as channel: os.write(channel.fileno(), b"SSH-2.0-inside\r\n")
connection(8003).sendmsg([b"\xff", b"plain"])
channel = connection(8004)
channel.setblocking(False)
channel = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(
    channel, server_hostname="inside.test", do_handshake_on_connect=False)
try: channel.do_handshake()
except ssl.SSLWantReadError: pass'
    assert_report '.network | map([.port, .protocol, .request, .server_name]) | sort' '[
        [8001, "http", "GET /inside HTTP/1.1", null], [8002, "ssh", "SSH-2.0-inside", null],
        [8003, "tcp", null, null], [8004, "tls", null, "inside.test"]]'
    assert_report '.network | map([.action, .pid, .bytes_sent]) | unique' '[["allowed", 2, null]]'
    assert_nothing_left
}

@test "connections are added up for each process" {
    expect 0 sb --allow-host 192.0.2.7 bash -c 'say() { echo "$1" >/dev/tcp/192.0.2.7/9; }
        say a; say bcd; (say efghi); :'
    assert_report '.network | map([.pid, .count, .bytes_sent]) | sort' \
        "[[2, 2, 6], [$(jq '.processes[1].pid' "$REPORT"), 1, 6]]"
}

@test "a name and a request line that are not text are escaped" {
    expect 0 sb --net sinkhole sh -c 'talk dns udp 192.0.2.53 "$(printf "a\033[2Jb.test")"
        talk tcp other.test 80 "GET /\x1b[2J\xff HTTP/1.1\r\nHost: other.test\r\n\r\n"'
    refute_said $'\e'
    assert_report 'any(.network[]; .sent // "" | contains("\\xff"))'
}

@test "tshark reads the capture, which has refused packets too" {
    expect 7 sb --allow-host allowed.test --pcap packets.pcap \
        curl -sS allowed.test/index.html 198.51.100.7
    assert_equal "$(stat -c %a packets.pcap)" 600
    bounded tshark -n -r packets.pcap >"$SCRATCH/packets"
    assert_matches "$SCRATCH/packets" 'DNS .*response .*allowed.test A 192.0.2.7' \
        'HTTP .*GET /index.html' 'HTTP .*200 OK' '198.51.100.7 .*\[SYN\]' '198.51.100.7 .*\[RST'
    refute_matches "$SCRATCH/packets" Malformed
}

@test "a run with no packets leaves an empty capture, and a bad path is an error" {
    expect 0 sb --pcap packets.pcap true
    expect 0 bounded capinfos -Trc packets.pcap
    assert_output $'packets.pcap\t0'
    expect_refusal 125 missing/packets.pcap sb --pcap missing/packets.pcap echo started
}

@test "learn writes the hosts that were reached, and the command passes under them" {
    use_policy "$SCRATCH/learned.json"
    command=(curl -sS allowed.test 192.0.2.8 'http://[2001:db8::8]/')
    expect 0 shadow learn --headless --net monitor -o "$POLICY" "${command[@]}"
    assert_json "$POLICY" '.network.allow | sort' \
        '["192.0.2.8:80", "[2001:db8::8]:80", "allowed.test:80"]'
    expect 0 under "${command[@]}"
    assert_output welcome welcome welcome
    expect 6 under curl -sS other.test
}

@test "learn leaves out a host that was refused" {
    use_policy "$SCRATCH/learned.json"
    expect 6 shadow learn --headless --allow-host allowed.test -o "$POLICY" \
        curl -sS allowed.test 198.51.100.7 other.test
    assert_json "$POLICY" .network.allow '["allowed.test:80"]'
}
