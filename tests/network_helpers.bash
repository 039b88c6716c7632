# shellcheck shell=bash
# What the tests of the network share. A file that loads this gets the addresses, the resolver and
# the names of tests/mock-hosts.

# shellcheck source=tests/policy_helpers.bash
source "${BASH_SOURCE[0]%/*}/policy_helpers.bash"

WWW=$SCRATCH/www
SEEN=$SCRATCH/seen

setup() {
    [[ -r /dev/net/tun && -w /dev/net/tun ]] || skip 'this user cannot open /dev/net/tun'
    put "$WWW/index.html" welcome
    mock-hosts "$SCRATCH" >&2 3>&- 4>&-
}

# without_tun COMMAND...: on a host that has no /dev/net/tun.
without_tun() {
    with_mounts 'mount -t tmpfs tmpfs /dev/net' "$@"
}

# serve_tls: the mock hosts get a certificate, which a client finds in ./mock.pem.
serve_tls() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock \
        -addext 'subjectAltName = DNS:allowed.test, DNS:neighbour.test, IP:192.0.2.7' \
        -keyout "$SCRATCH/server.pem" -out mock.pem 2>/dev/null
    cat mock.pem >>"$SCRATCH/server.pem"
}

# get HOST [PATH]: an HTTP request, as a step for `talk`.
get() {
    printf 'GET %s HTTP/1.1\\r\\nHost: %s\\r\\n\\r\\n' "${2:-/}" "$1"
}

# with_python [OPTIONS] CODE: a run of that code, for which socket is imported.
with_python() {
    sb "${@:1:$#-1}" python3 -ISc "import socket"$'\n'"${*: -1}"
}

# ---- Assertions

assert_seen() { assert_matches "$SEEN" "$@"; }
refute_seen() { refute_matches "$SEEN" "$@"; }
await_seen() { wait_for grep -qE -- "$1" "$SEEN"; }

# Every mock host is behind the loopback of the test, so its counter misses no packet, whatever the
# port or the protocol.
assert_nothing_left() {
    assert_file "$SEEN"
    assert_equal "$(awk '$1 == "lo:" { print $3 }' /proc/net/dev) packets" '0 packets'
}

# assert_traffic FIELDS: some entry of the report's `network` has them all. FIELDS is the inside of
# a jq object.
assert_traffic() {
    assert_report "{$1} as \$wanted | any(.network[]; . + \$wanted == .)"
}

# is_refused [OPTIONS] talk...: at once, and not by silence.
is_refused() {
    expect 1 sb "$@"
    assert_said '^talk: '
}

# echoes [OPTIONS] KIND HOST: its port 7 is reached.
echoes() {
    expect 0 sb "${@:1:$#-2}" talk "${@: -2}" 7 hello '?'
    assert_output hello
}
