#!/usr/bin/env bats
# The modes, what a policy adds to them, and servers inside.

load network_helpers

ALLOW=(--allow-host allowed.test)

# A server that answers one connection, at the address in its argument.
SERVER=(python3 -ISc 'import socket, sys
family = socket.AF_INET6 if ":" in sys.argv[1] else socket.AF_INET
listener = socket.create_server((sys.argv[1], 8000), family=family)
print("ready", flush=True)
channel = listener.accept()[0]
channel.sendall(channel.recv(100).upper())
sys.stdin.read()')

# is_published PORT ADDRESS OPTION...: a server inside at ADDRESS answers on that port of the host.
is_published() {
    start "${@:3}" "${SERVER[@]}" "$2"
    assert_equal "$(ss -Hltn "sport = $1" | awk '$4 !~ /^(127.0.0.1|\[::1\]):/')" ''
    assert_equal "$(bounded talk tcp 127.0.0.1 "$1" hello '?')" HELLO
    finish 0
}

start_bash() {
    given_file policies/live.json "$(setting "$@")"
    start --config "$POLICY" bash -c 'echo ready; exec bash 2>&1'
}

@test "monitor reaches any host, and reports it" {
    expect 0 sb --net monitor curl -sS other.test 192.0.2.8
    assert_output welcome welcome
    assert_traffic 'host: "other.test", address: "198.51.100.7", protocol: "http",
        action: "allowed"'
    assert_traffic 'host: "192.0.2.8", action: "allowed"'
    assert_report .denials '[]'
}

@test "loopback_only refuses even an allowed host, and still names it" {
    is_refused --net loopback_only "${ALLOW[@]}" talk tcp allowed.test 7
    assert_said 'allowed\.test.*network\.mode'
    assert_traffic 'host: "allowed.test", protocol: "dns", action: "blocked", bytes_sent: null'
    is_refused --net loopback_only --allow-host 192.0.2.7 talk tcp 192.0.2.7 7
    assert_rule network.mode
    assert_nothing_left
    expect 0 sb --net loopback_only sh -c 'endpoint listen port && endpoint connect port'
}

@test "block_all takes the loopback down too, and leaves Unix sockets" {
    is_refused --net block_all --allow-host 192.0.2.7 talk tcp 192.0.2.7 7
    assert_rule network.mode
    expect 1 sb --net block_all sh -c 'endpoint listen port && endpoint connect port'
    assert_said '^endpoint: '
    expect 6 sb --net block_all curl -s allowed.test
    assert_said 'refused +a name lookup, by curl'
    expect 0 sb --net block_all sh -ec 'endpoint listen socket; endpoint connect socket
        python3 -ISc "import asyncio; asyncio.run(asyncio.sleep(0))"'
    assert_nothing_left
}

@test "a policy sets the mode and the hosts, and the options add to it" {
    given network.allow '["allowed.test"]'
    expect 0 under --allow-host other.test curl -sS allowed.test other.test
    assert_output welcome welcome
    given network.mode '"loopback_only"' network.allow '["allowed.test"]'
    is_refused --config "$POLICY" talk tcp allowed.test 7
    echoes --config "$POLICY" --net allowlist tcp allowed.test
    expect_refusal 125 'open' sb --net open true
}

@test "test follows test.network_mode, and not network.mode" {
    given network.mode '"monitor"' test.network_mode '"allowlist"'
    expect 0 sb_test --config "$POLICY" sh -c 'talk tcp 192.0.2.7 7; echo $?'
    assert_output 1
    assert_nothing_left
}

@test "without /dev/net/tun, a default mode becomes loopback_only and says so" {
    expect 1 without_tun sb "${ALLOW[@]}" talk tcp allowed.test 7
    assert_said '/dev/net/tun' 'loopback_only' 'allowed\.test'
    expect 0 without_tun sb_test true
    assert_said '/dev/net/tun'
    expect 0 without_tun sb --net loopback_only true
    refute_said '/dev/net/tun'
    assert_nothing_left
}

@test "without /dev/net/tun, a mode that was asked for fails" {
    for mode in allowlist sinkhole monitor; do
        expect_refusal 125 /dev/net/tun without_tun sb --net "$mode" echo started
    done
    given network.mode '"monitor"'
    expect_refusal 125 /dev/net/tun without_tun sb --config "$POLICY" echo started
}

@test "on_violation kill ends the run at the first refused host" {
    given security.on_violation '"kill"'
    for host in other.test 198.51.100.7; do
        expect 159 under "${ALLOW[@]}" sh -c "talk tcp allowed.test 7 hello '?'
            talk tcp $host 7; exec tail -f /dev/null"
        assert_output hello
        assert_said "$host"
        assert_rule network.allow
    done
    refute_seen 'other.test|^198.51.100.7'
}

@test "on_violation log lets a host through, and lists it" {
    given security.on_violation '"log"'
    echoes --config "$POLICY" tcp other.test
    assert_report 'any(.denials[]; .rule == "network.allow" and (.target | test("other.test")))'
    assert_report 'any(.denials[]; .refused)' false
}

@test "a reload resets the connections that are no longer allowed, and only those" {
    start_bash network.allow '["allowed.test", "other.test"]'
    inside 0 'exec 5<>/dev/tcp/allowed.test/7 6<>/dev/tcp/other.test/7 7<>/dev/udp/other.test/7'
    inside 0 'echo before >&6; read -u 6; echo before >&7; head -n 1 <&7'
    reload network.allow '["allowed.test"]'
    inside 1 'cat <&6'
    assert_printed 'Connection reset'
    inside 1 'echo after >&7; cat <&7'
    inside 1 'talk tcp 198.51.100.7 7 after'
    inside 0 'echo kept >&5; read -u 5'
    finish 0
    assert_seen kept
    refute_seen after
    assert_report '.reloads | map([.changed, .needs_new_run])' '[[["network.allow"], []]]'
}

@test "a reload opens a host, before the first packet or after it" {
    start_bash network.allow '[]'
    reload network.allow '["allowed.test"]'
    inside 0 'talk tcp allowed.test 7'
    inside 1 'talk tcp other.test 7'
    reload network.allow '["other.test"]'
    inside 0 'talk tcp other.test 7'
    finish 0
}

@test "a change of mode is live, unless it is to sinkhole" {
    start_bash network.mode '"allowlist"'
    inside 1 'talk tcp other.test 7'
    reload network.mode '"monitor"'
    inside 0 'exec 5<>/dev/tcp/other.test/7'
    reload network.mode '"loopback_only"'
    inside 1 'cat <&5'
    inside 1 'talk tcp 198.51.100.7 7'
    reload network.mode '"sinkhole"'
    inside 1 'talk tcp other.test 7'
    finish 0
    assert_report '.reloads | map(.needs_new_run)' '[[], [], ["network.mode"]]'
}

@test "a reload to block_all cuts every way out, and a published port too" {
    given_file policies/live.json "$(setting network.allow '["allowed.test", "localhost:7"]')"
    start --config "$POLICY" --publish 8000:8080 bash -c 'echo ready; exec bash 2>&1'
    inside 0 'exec 5<>/dev/tcp/allowed.test/7 6<>/dev/tcp/127.0.0.1/7 7<>/dev/udp/allowed.test/7'
    inside 0 'endpoint listen port'
    exec {published}<>/dev/tcp/127.0.0.1/8000
    inside 0 'echo before >&6; read -u 6'
    reload network.allow '["allowed.test", "localhost:7"]' network.mode '"block_all"'
    inside 1 'cat <&5'
    inside 1 'cat <&6'
    inside 1 'echo after >&7; cat <&7'
    inside 1 'talk tcp allowed.test 7 after "?"'
    inside 1 'talk tcp 127.0.0.1 7 after "?"'
    expect 1 bounded cat <&"$published"
    expect 1 bounded talk tcp 127.0.0.1 8000 '?'
    finish 0
    refute_seen after
}

@test "--publish reaches a server on the sandbox's loopback, or on every address" {
    is_published 8000 127.0.0.1 --publish 8000
    is_published 8080 0.0.0.0 --publish 8081:81 --publish 8080:8000
    is_published 8000 ::1 --publish 8000
}

@test "--publish works in every mode but block_all" {
    for mode in sinkhole monitor loopback_only; do
        is_published 8000 127.0.0.1 --net "$mode" --publish 8000
    done
    expect_refusal 125 block_all sb --net block_all --publish 8000 echo started
}

@test "a port that is not published is closed, and one that is taken is an error" {
    start "${SERVER[@]}" 0.0.0.0
    not talk tcp 127.0.0.1 8000
    kill_run
    expect_refusal 125 '80.*in use' sb --publish 80 echo started
    for port in 0 65536 http 80: 1:2:3; do
        expect_refusal 125 publish sb --publish "$port" echo started
    done
}

@test "the gateway is confined, and its death ends the run with 125 and no verdict" {
    start "${ALLOW[@]}" sh -c 'talk tcp allowed.test 7 && echo ready; exec tail -f /dev/null'
    gateway=$(pid_of shadow-gateway)
    assert_equal "$(for field in NoNewPrivs Seccomp CapEff; do
        status_field "$gateway" "$field"
    done | xargs)" '1 2 0000000000000000'
    kill -KILL "$gateway"
    await_exit 125
    assert_said shadow-gateway
    assert_report '[.complete, .verdict, .score]' '[false, null, null]'
    wait_for is_gone 'tail|shadow-.*'
    assert_equal "$(ls -A /dev/shm)" ''
}

@test "the gateway does not outlive a killed run" {
    start "${ALLOW[@]}" sh -c 'talk tcp allowed.test 7 && echo ready; exec tail -f /dev/null'
    is_running shadow-gateway
    kill_run
}
