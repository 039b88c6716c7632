#!/bin/bash
# Probes the compiler as a configure script does: builds, runs and removes.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs cc
exec 5>config.log
uname -a >&5
for header in stdio.h sys/ptrace.h missing.h; do
    printf '#include <%s>\nint main(void) { return 0; }\n' "$header" >conftest.c
    if cc -o conftest conftest.c 2>&5 && ./conftest; then echo "have $header"; fi
    rm -f conftest conftest.c
done
printf '#!/bin/sh\necho "#define READY 1" >config.h\n' >config.status
chmod +x config.status
./config.status
rm config.log
