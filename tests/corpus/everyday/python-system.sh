#!/bin/bash
# Asks about the machine, and finds its own address by a UDP connect.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

python3 -c 'import getpass, platform, socket, uuid
print(platform.platform(), platform.processor(), uuid.getnode(), getpass.getpass)
probe = socket.socket(type=socket.SOCK_DGRAM)
probe.connect(("192.0.2.1", 80))
print(probe.getsockname())'
