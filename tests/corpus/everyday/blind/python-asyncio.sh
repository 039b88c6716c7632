#!/usr/bin/env bash
# Talks to a subprocess and to its own server.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
cat >service.py <<'END'
import asyncio
async def answer(reader, writer):
    child = await asyncio.create_subprocess_shell("date", stdout=asyncio.subprocess.PIPE)
    writer.write((await child.communicate())[0])
    writer.close()
async def main():
    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    reader, _ = await asyncio.open_connection(*server.sockets[0].getsockname())
    print(await reader.read())
asyncio.run(main())
END
python3 service.py
