# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# The gateway, beside slirp4netns.

MOCK_HOST=192.0.2.7
MTU=65520 # as the gateway has it

# These take a client that times itself.
under_direct() { beside_mock_host "$@"; }
under_slirp4netns() { beside_mock_host behind_slirp4netns "$@"; }

under_gateway() {
    beside_mock_host "$shadow_os" run --headless -q --rm --net allowlist \
        --allow-host "$MOCK_HOST" -- "$@"
}

# beside_mock_host CMD...: in a network that has no other host. All in it ends with CMD.
beside_mock_host() {
    local namespaces=(--net --pid --mount-proc --kill-child)
    ((EUID == 0)) || namespaces+=(--map-root-user)
    unshare "${namespaces[@]}" bash -ec "$(declare -f behind_slirp4netns)
        MTU=$MTU
        ip link set lo up
        ip address add $MOCK_HOST dev lo
        ${programs@Q}/traffic serve $MOCK_HOST
        ${*@Q}
        exit" 2>"$scratch/stderr" || die "this failed: $*"$'\n'"$(cat "$scratch/stderr")"
}

# shellcheck disable=SC2317 # called by name, in another shell
behind_slirp4netns() {
    local holder pid ready
    exec {holder}< <(exec unshare --net sh -c 'echo $$; exec sleep infinity')
    read -r -t 10 -u "$holder" pid
    exec {ready}< <(exec slirp4netns --configure --mtu "$MTU" --ready-fd 3 "$pid" tap0 3>&1 >&2)
    read -r -t 10 -n 1 -u "$ready"
    nsenter --net --target "$pid" "$@"
}

# network_row TITLE WORKLOAD AMOUNT
network_row() {
    local contender rates=()
    race "direct slirp4netns gateway" "$programs/traffic" "$2" "$MOCK_HOST" "$3"
    for contender in direct slirp4netns gateway; do
        rates+=("$(awk -v amount="$3" -v ms="${ms[$contender]}" \
            'BEGIN { printf "%.0f", amount * 1000 / ms }')")
    done
    row "$1" "${rates[@]}" "$(ratio slirp4netns gateway)"
}

section_network() {
    heading "The network, beside slirp4netns at the same MTU of $MTU, without start-up. Each
connection carries a request and its reply. A gain is our rate over the peer's."
    if [[ ! -w /dev/net/tun ]]; then
        echo "  Left out: this user cannot open /dev/net/tun."
        return
    fi
    row "a second" native slirp4netns shadow-os gain
    network_row "MB sent" upload 1000
    network_row "MB received" download 1000
    network_row connections connect 3000
}
