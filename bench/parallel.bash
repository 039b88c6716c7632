# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# The sections of bench/run that keep every core busy.

under_one_lane() { under_policy one-lane "$@"; }
under_native_pair() { both under_native "$@"; }
under_run_pair() { both under_run "$@"; }

# both CONTENDER CMD...: two at once. Prints the time of the slower.
both() {
    local first second
    exec {first}< <("$@")
    second=$("$@")
    printf '%s\n' "$second" "$(cat <&"$first")" | sort -g | tail -n 1
    wait $!
}

# beside_neighbour CMD...: another process spins meanwhile, for as long as this script lives.
# It has a session of its own, as the sandbox has, since the scheduler shares time between sessions.
beside_neighbour() {
    local neighbour
    setsid setpriv --pdeathsig KILL sh -c 'while :; do :; done' &
    neighbour=$!
    "$@"
    kill "$neighbour"
}

# compute_row TITLE PEER OURS MILLIONS
compute_row() {
    warm_up=false race "$2 $3" "$programs/workload" compute "$4"
    row "$1" "$(time_of "$2")" "$(time_of "$3")" "$(ratio "$3" "$2")"
}

section_compute() {
    heading "CPU-bound work, a thread on every core: alone, beside a process that spins, and twice at
once, each under a shadow-os of its own. The cost is our time over the native one; the target is 1.03x."
    row "" native run cost
    compute_row alone native run 2000
    beside_neighbour compute_row neighbour native run 1400
    compute_row "two at once" native_pair run_pair 1000
}

section_compile() {
    local build="make -s -j$cores -C sources build/shared.a"
    heading "make -j$cores of the code that our own programs share. A cost is our time over the
native one; the target is 1.10x."
    row "C files" native run cost "one lane" cost
    mkdir sources
    cp -r "$root"/{Makefile,base,wire,shm,policy,workspace,tracer,analyzer,ui} sources
    echo '{"engine": {"lanes": 1}}' >one-lane.json
    # Preprocessing brings the compiler and the headers into the cache, in less time than a build.
    under_native sh -c "$build CFLAGS=-E && rm -r sources/build" >/dev/null
    warm_up=false race "native run one_lane" sh -c "$build && rm -r sources/build"
    row "$(find sources/{base,wire,shm,policy,workspace} -name '*.c' | wc -l)" "$(time_of native)" \
        "$(time_of run)" "$(ratio run native)" "$(time_of one_lane)" "$(ratio one_lane native)"
}
