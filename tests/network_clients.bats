#!/usr/bin/env bats
# Real clients reach a host that is allowed, and the report says what they did.

load network_helpers

ALLOW=(--allow-host allowed.test)

@test "curl fetches over HTTP, and the connection is tied to its process" {
    expect 0 sb "${ALLOW[@]}" sh -c 'curl -sS -w "%{size_request} %{size_header}" allowed.test; :'
    assert_printed '^welcome$'
    read -r sent header < <(tail -n 1 "$STDOUT" && echo)
    curl=$(jq '.processes[] | select(.argv[0] == "curl").pid' "$REPORT")
    assert_traffic 'host: "allowed.test", address: "192.0.2.7", port: 80, protocol: "http",
        action: "allowed", count: 1, request: "GET / HTTP/1.1", server_name: null, sent: null,
        '"pid: $curl, bytes_sent: $sent, bytes_received: ($header + 8)"
    assert_traffic "host: \"allowed.test\", protocol: \"dns\", action: \"allowed\", pid: $curl"
    assert_report .denials '[]'
}

@test "curl fetches over TLS, from the real server" {
    serve_tls
    expect 0 sb --allow-host allowed.test:443 curl -sS --cacert mock.pem https://allowed.test
    assert_output welcome
    assert_traffic 'port: 443, protocol: "tls", server_name: "allowed.test", action: "allowed"'
}

@test "git clones" {
    git init -q -b main "$SCRATCH/origin"
    put "$SCRATCH/origin/file" cloned
    git -C "$SCRATCH/origin" add file
    git -C "$SCRATCH/origin" -c user.name=a -c user.email=a@example.org commit -qm first
    git -C "$SCRATCH/origin" update-server-info
    mv "$SCRATCH/origin/.git" "$WWW/project.git"
    expect 0 sb "${ALLOW[@]}" sh -c 'git clone -q http://allowed.test/project.git; cat project/file'
    assert_output cloned
}

@test "pip installs from a registry" {
    put greeting.py 'print("installed")'
    put greeting-1.dist-info/METADATA $'Metadata-Version: 2.1\nName: greeting\nVersion: 1'
    put greeting-1.dist-info/WHEEL $'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any'
    put greeting-1.dist-info/RECORD greeting.py,,
    python3 -ISm zipfile -c "$WWW/greeting-1-py3-none-any.whl" greeting*
    rm -r greeting*
    put "$WWW/simple/greeting/index.html" '<a href="/greeting-1-py3-none-any.whl">greeting</a>'
    expect 0 sb "${ALLOW[@]}" sh -ec 'python3 -m pip install -q --disable-pip-version-check \
        --index-url http://allowed.test/simple --trusted-host allowed.test --target lib greeting
        python3 -IS lib/greeting.py'
    assert_output installed
    assert_report .denials '[]'
}

@test "npm installs from a registry, over TLS" {
    command -v npm >/dev/null || skip 'there is no npm'
    serve_tls
    put "$SCRATCH/package/package.json" '{"name": "greeting", "version": "1.0.0"}'
    put "$SCRATCH/package/index.js" installed
    tar -czf "$WWW/greeting.tgz" -C "$SCRATCH" package
    jq '.dist.tarball = "https://allowed.test/greeting.tgz"
        | {name, "dist-tags": {latest: .version}, versions: {(.version): .}}' \
        "$SCRATCH/package/package.json" >"$WWW/greeting"
    put package.json '{}'
    expect 0 sb "${ALLOW[@]}" sh -ec 'npm install --registry https://allowed.test \
        --cafile mock.pem --no-audit --no-update-notifier greeting >&2
        cat node_modules/greeting/index.js'
    assert_output installed
    assert_report .denials '[]'
}

@test "a static program connects, whatever the proxy variables say" {
    gcc -static -o client -x c - <<<'#include <arpa/inet.h>
        #include <unistd.h>
        int main(void) {
            struct sockaddr_in to = {AF_INET, htons(7), {inet_addr("192.0.2.7")}};
            char reply[6];
            int fd = socket(AF_INET, SOCK_STREAM, 0);
            return connect(fd, (void *)&to, sizeof to) || write(fd, "hello\n", 6) != 6 ||
                   read(fd, reply, 6) != 6 || write(1, reply, 6) != 6;
        }'
    all_proxy=http://other.test expect 0 sb --allow-host 192.0.2.7 ./client
    assert_output hello
    assert_traffic 'host: "192.0.2.7", port: 7, protocol: "tcp", action: "allowed", pid: 2,
        bytes_sent: 6, bytes_received: 6, request: null'
}

@test "ssh gets as far as the banner" {
    expect 255 sb "${ALLOW[@]}" ssh -v -F /dev/null -o BatchMode=yes allowed.test
    assert_said 'remote software version mock'
    assert_seen '^192.0.2.7 22 data .*SSH-2.0-OpenSSH'
    assert_report 'any(.network[]; .protocol == "ssh" and (.request | startswith("SSH-2.0-")))'
}

@test "UDP goes both ways" {
    echoes "${ALLOW[@]}" udp allowed.test
    assert_traffic 'host: "allowed.test", port: 7, protocol: "udp", action: "allowed", pid: 2,
        bytes_sent: 5, bytes_received: 5'
}

@test "IPv6 carries TCP and UDP, by name and by address" {
    expect 0 sb --allow-host six.test curl -sS six.test
    assert_output welcome
    assert_traffic 'host: "six.test", address: "2001:db8::7", protocol: "http", pid: 2'
    echoes --allow-host six.test udp six.test
    echoes --allow-host '[2001:db8::8]:7' tcp 2001:db8::8
    expect 0 sb --allow-host 2001:db8::/64 curl -sS 'http://[2001:db8::8]/'
    assert_output welcome
}

@test "a name from the host's /etc/hosts is opened" {
    printf '%s\n' '192.0.2.8 listed.test' '198.51.100.7 unlisted.test' >>"$SCRATCH/etc/hosts"
    expect 0 sb --allow-host listed.test curl -sS listed.test
    assert_output welcome
    is_refused --allow-host listed.test talk tcp unlisted.test 7
    refute_seen '^198.51.100.7|lookup'
}

@test "an alias opens the address of its target, but not that name" {
    expect 0 sb --allow-host alias.test curl -sS alias.test
    assert_output welcome
    is_refused --allow-host alias.test talk tcp alias.test 80 "$(get other.test)" '?'
    refute_seen 'request other.test'
}

@test "DNS works over TCP, and for an answer too long for a datagram" {
    expect 0 sb "${ALLOW[@]}" talk dns tcp 192.0.2.53 allowed.test
    assert_output 192.0.2.7
    expect 0 with_python --allow-host many.test \
        'print(len(set(socket.gethostbyname_ex("many.test")[2])))'
    assert_output 100
    assert_seen '^192.0.2.53 53 connection'
}

@test "the host's search domains apply to a name without a dot" {
    echo 'search test' >>"$SCRATCH/etc/resolv.conf"
    echoes --allow-host allowed tcp allowed
    assert_seen 'lookup allowed.test$'
}

@test "resolv.conf may be a link into /run, with a resolver on loopback" {
    host='cp -rL /etc/{passwd,hosts,nsswitch.conf} "$TMPDIR"
        mount -t tmpfs tmpfs /etc; mount -t tmpfs tmpfs /run
        cp "$TMPDIR"/{passwd,hosts,nsswitch.conf} /etc
        mkdir /run/resolve; echo nameserver 127.0.0.53 >/run/resolve/stub.conf
        ln -s ../run/resolve/stub.conf /etc/resolv.conf'
    expect 1 with_mounts "$host" sb talk tcp allowed.test 7
    expect 1 with_mounts "$host" sb --net loopback_only "${ALLOW[@]}" talk tcp allowed.test 7
    assert_nothing_left
    expect 0 with_mounts "$host" sb "${ALLOW[@]}" talk tcp allowed.test 7 hello '?'
    assert_output hello
    assert_seen '^127.0.0.53 53 lookup allowed.test$'
}

@test "resolv.conf is read-only inside, and is no change" {
    expect 0 sb sh -c 'grep -c ^nameserver /etc/resolv.conf && ! echo >>/etc/resolv.conf'
    assert_changes '' '' ''
    assert_file /etc/resolv.conf 'nameserver 192.0.2.53'
}

@test "a large download arrives whole" {
    head -c 20M /dev/urandom >"$WWW/large"
    expect 0 sb "${ALLOW[@]}" sh -c 'curl -sS allowed.test/large | cksum'
    assert_output "$(cksum <"$WWW/large")"
}

@test "what is written just before the program exits arrives whole" {
    expect 0 with_python "${ALLOW[@]}" 'import os, zlib
data = os.urandom(8 << 20)
print(len(data), zlib.crc32(data), flush=True)
channel = socket.create_connection(("allowed.test", 9))
channel.sendall(data)
os._exit(0)'
    await_seen received
    assert_seen "received $(<"$STDOUT")\$"
    assert_traffic 'port: 9, bytes_sent: (8 * 1024 * 1024)'
    expect 0 sb --allow-host 192.0.2.7 bash -c 'printf last >/dev/udp/192.0.2.7/7'
    await_seen 'datagram .*last'
}

@test "a reply still arrives after the program has shut its side" {
    expect 0 with_python "${ALLOW[@]}" 'channel = socket.create_connection(("allowed.test", 7))
channel.sendall(b"GE")
channel.shutdown(socket.SHUT_WR)
print(channel.makefile().read())'
    assert_output GE
}

@test "requests arrive whole and in order, wherever the writes end and however slow the server" {
    expect 0 with_python "${ALLOW[@]}" 'import random, threading
random.seed(1)
data = b"".join(b"PUT / HTTP/1.1\r\nA: %s\r\nHost: allowed.test\r\nB: %s\r\n\r\n" % (
    b"a" * random.randrange(30000), b"b" * random.choice([1, 70000])) for _ in range(200)) + b"GET /"
channel = socket.create_connection(("allowed.test", 7))
def send(at=0):
    while at < len(data):
        at += channel.send(data[at : at + random.choice([1, 9, 1000, 50000])])
    channel.shutdown(socket.SHUT_WR)
sender = threading.Thread(target=send)
sender.start()
sender.join(0.3)
print(channel.makefile("rb").read() == data, len(data))'
    assert_printed '^True '
    assert_traffic "port: 7, bytes_sent: $(cut -d ' ' -f 2 "$STDOUT")"
}

@test "what only starts like a request gets its reply" {
    expect 0 sb "${ALLOW[@]}" --allow-host localhost:7 \
        sh -c 'talk tcp allowed.test 7 GET "?" & talk tcp localhost 7 GET "?"; wait'
    assert_equal "$(tr -d '\n' <"$STDOUT")" GETGET
}

@test "a closed port of an allowed host refuses, and is no denial" {
    is_refused "${ALLOW[@]}" talk tcp allowed.test 81
    assert_said 'Connection refused'
    assert_report .denials '[]'
}

@test "1,000 connections are held at once, under the usual limit on descriptors" {
    ulimit -Sn 1024
    expect 0 with_python --allow-host 192.0.2.7 '
channels = [socket.create_connection(("192.0.2.7", 7)) for _ in range(1000)]
for number, channel in enumerate(channels):
    channel.sendall(b"%04d" % number)
print(sum(channel.recv(4) == b"%04d" % number for number, channel in enumerate(channels)))'
    assert_output 1000
    assert_report '.network | map([.count, .bytes_sent, .bytes_received])' '[[1000, 4000, 4000]]'
}

@test "connections that the server closed first do not use up descriptors" {
    ulimit -n 128
    expect 0 with_python --allow-host 192.0.2.7 'for _ in range(300):
    with socket.create_connection(("192.0.2.7", 10)) as channel:
        assert channel.recv(1) == b""'
    assert_report '.network | map([.count, .action])' '[[300, "allowed"]]'
}

@test "an upload arrives whole though the server closed its side first" {
    expect 0 with_python "${ALLOW[@]}" 'import os, zlib
data = os.urandom(8 << 20)
with socket.create_connection(("allowed.test", 10)) as channel:
    assert channel.recv(1) == b""
    channel.sendall(data)
print(len(data), zlib.crc32(data))'
    await_seen received
    assert_seen "received $(<"$STDOUT")\$"
}

@test "localhost with a port connects that one port to the host's" {
    echoes --allow-host localhost:7 tcp 127.0.0.1
    echoes --allow-host 127.0.0.1:7 tcp localhost
    is_refused --allow-host localhost:7 talk tcp 127.0.0.1 80
    refute_seen '^127.0.0.1 80 '
}
